// One HTML file that needs no other, with a study's tables, tests, figures and methods.
#pragma once

#include "analysis/results.h"

// Writes the file whole or not at all.
bool report_save(const Results *results, const char *path, GError **error);
