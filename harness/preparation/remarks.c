#include "harness/preparation/remarks.h"

#include "common/text.h"

enum { MOST_NAMED = 10 };

typedef struct {
    Remark remark;
    char *subject, *sentence;
} Entry;

static void entry_clear(void *data) {
    Entry *entry = data;
    g_free(entry->subject);
    g_free(entry->sentence);
}

GArray *remarks_new(void) {
    GArray *remarks = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(remarks, entry_clear);
    return remarks;
}

void remarks_add(GArray *remarks, Remark remark, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Entry entry = {remark, g_strdup(remark.subject), g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(remarks, entry);
}

void remarks_take(GArray *remarks, GArray *others) {
    size_t count;
    g_autofree Entry *entries = g_array_steal(others, &count);
    g_array_append_vals(remarks, entries, (guint)count);
}

static int compare_entries(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    int by_kind = (int)first->remark.kind - (int)second->remark.kind;
    return by_kind ? by_kind : g_strcmp0(first->subject, second->subject);
}

static char *group_text(const Entry *entries, size_t count) {
    const Entry *largest = entries;
    for (size_t i = 1; i < count; i++)
        if (entries[i].remark.size > largest->remark.size)
            largest = &entries[i];
    GString *text = g_string_new(largest->sentence);
    size_t others = count - 1, named = others > MOST_NAMED ? MOST_NAMED - 1 : others;
    if (others > 0)
        g_string_append_printf(text, ".\n  Likewise participant%s ", plural(others));
    for (size_t i = 0; i < named; i++)
        g_string_append_printf(text, "%s%s", joint(i, others),
                               entries[i + (&entries[i] >= largest)].remark.id);
    if (named < others)
        g_string_append_printf(text, " and %zu more", others - named);
    return g_string_free(text, FALSE);
}

bool remarks_tell(GArray *remarks, bool grouped, GPtrArray *texts) {
    g_array_sort(remarks, compare_entries); // stable, so people stay in the order of enrolment
    const Entry *entries = (const Entry *)(void *)remarks->data;
    size_t told = 0;
    for (size_t first = 0, end; first < remarks->len; first = end, told++) {
        end = first + 1;
        while (grouped && end < remarks->len && !compare_entries(&entries[first], &entries[end]))
            end++;
        g_ptr_array_add(texts, group_text(&entries[first], end - first));
    }
    return told < remarks->len;
}
