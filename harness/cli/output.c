#include "harness/cli/output.h"

#include "common/lines.h"

#include <stdio.h>

void say(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    lines_print(stderr, message, stream_columns(stderr));
}

void say_each(const char *prefix, const GPtrArray *texts) {
    for (size_t i = 0; i < texts->len; i++)
        say("%s%s", prefix, (const char *)texts->pdata[i]);
}

bool call_format(const Call *call, TableFormat *format, GError **error) {
    // FORMAT_OPTION lists the formats in the order of their values.
    int index = FORMAT_TEXT;
    bool known = call_choice(call, "format", &index, error);
    *format = (TableFormat)index;
    return known;
}

bool print_table(const Call *call, const Table *table, GError **error) {
    TableFormat format;
    if (!call_format(call, &format, error))
        return false;
    table_write(table, format, stdout);
    fflush(stdout);
    if (format_is_data(format))
        table_write_notes(table, stderr);
    return true;
}
