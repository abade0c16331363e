#include "harness/study/texts.h"

enum { MOST_FAULTS_SHOWN = 100 };

GPtrArray *texts_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

void texts_add(GPtrArray *texts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(texts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void texts_add_all(GPtrArray *texts, const GPtrArray *others) {
    for (size_t i = 0; i < others->len; i++)
        g_ptr_array_add(texts, g_strdup(others->pdata[i]));
}

char *texts_join(const GPtrArray *texts, const char *separator) {
    if (texts->len == 0)
        return NULL;
    GString *joined = g_string_new(texts->pdata[0]);
    for (size_t i = 1; i < texts->len; i++)
        g_string_append_printf(joined, "%s%s", separator, (const char *)texts->pdata[i]);
    return g_string_free(joined, FALSE);
}

bool check_no_faults(const GPtrArray *faults, GError **error) {
    if (faults->len == 0)
        return true;
    g_autoptr(GPtrArray) shown = texts_new();
    for (size_t i = 0; i < MIN(faults->len, MOST_FAULTS_SHOWN); i++)
        texts_add(shown, "%s", (const char *)faults->pdata[i]);
    if (faults->len > MOST_FAULTS_SHOWN)
        texts_add(shown, "and %u more", faults->len - MOST_FAULTS_SHOWN);
    g_autofree char *lines = texts_join(shown, "\n");
    return fail(error, "%s", lines);
}
