// UTF-8 text in the columns of a terminal, where some characters take two and some none.
#pragma once

#include <stdio.h>

// Of the first line.
int line_columns(const char *text);

// The end of as much of the first line as fits.
const char *line_fitting_end(const char *text, int columns);

// Printable lines of at most `columns`, broken at spaces where there are any. Free the list with
// g_strfreev.
char **lines_wrap(const char *text, int columns);

// The width of the terminal behind the stream, or 0 for a file or a pipe.
int stream_columns(FILE *stream);

// Prints printable text and a line end. Unless `columns` is 0, longer lines are broken at spaces
// and go on indented. What may be copied stays whole: a word, a quoted 'earshot ...',
// and a line that begins with COMMAND_INDENT.
#define COMMAND_INDENT "    "
void lines_print(FILE *stream, const char *text, int columns);
