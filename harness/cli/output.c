#include "harness/cli/output.h"

#include "common/text.h"

#include <stdio.h>

void say(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *safe = text_printable(message);
    fprintf(stderr, "%s\n", safe);
}
