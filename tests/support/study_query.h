// A study's database, read as another program would read it, also while a test is running.
#pragma once

#include <glib.h>

// The first column of every row, with "" for NULL. Free the list with g_strfreev.
char **query_column(const char *study, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The first cell, which must be there.
double query_number(const char *study, const char *format, ...) G_GNUC_PRINTF(2, 3);
