// UTF-8 text in the columns of a terminal, where some characters take two and some none.
#pragma once

// Of the first line.
int line_columns(const char *text);

// The end of as much of the first line as fits.
const char *line_fitting_end(const char *text, int columns);

// Printable lines of at most `columns`, broken at spaces where there are any. Free the list with
// g_strfreev.
char **lines_wrap(const char *text, int columns);
