// Judged against target azimuth, or lateral and polar angle, drawn in ASCII within 80 columns.
#pragma once

#include "analysis/results.h"

bool terminal_scatter_write(const Results *results, FILE *stream, GError **error);
