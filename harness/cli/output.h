// How commands print: data on standard output, everything else on standard error.
#pragma once

#include "analysis/table.h"
#include "harness/cli/command.h"

// A line of progress or a warning, with users' text made safe for the terminal and wrapped to it.
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Says each string of the list on a line of its own.
void say_each(const char *prefix, const GPtrArray *texts);

// The option that print_table reads.
#define FORMAT_CHOICES "table|csv|json|markdown|latex|tsv"
#define FORMAT_OPTION                                                                              \
    { "format", FORMAT_CHOICES, "How to print the table (default: table)", false }

bool print_table(const Call *call, const Table *table, GError **error);

// The format that --format asks for.
bool call_format(const Call *call, TableFormat *format, GError **error);
