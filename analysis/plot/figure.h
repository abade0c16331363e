// The files that figures are saved as.
#pragma once

#include "common/error.h"

typedef enum { FIGURE_SVG, FIGURE_PDF, FIGURE_PNG } FigureFormat;

// The format that the extension asks for.
bool figure_format_of_path(const char *path, FigureFormat *format, GError **error);
