// A paper's methods section, filled in from what was run.
#pragma once

#include "analysis/results.h"

// An array of plain-text paragraphs.
GPtrArray *methods_paragraphs(const Results *results);
