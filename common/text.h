// Users' text, made safe to show and matched against known names; and the parts of messages.
#pragma once

#include "common/error.h"

// A copy that cannot steer a terminal: invalid bytes, direction overrides and control characters
// other than the line feed become U+FFFD.
char *text_printable(const char *text);

// As text_printable, with spaces for tabs and line ends.
char *text_one_line(const char *text);

// The index of the text in a NULL-ended list, in any letter case. Else -1, also for NULL.
static inline int text_index(const char *text, const char *const *names) {
    for (int i = 0; text && names[i]; i++)
        if (g_ascii_strcasecmp(text, names[i]) == 0)
            return i;
    return -1;
}

// Among structs that begin with their `char *name`, the one with this name in any letter case, or
// NULL. The name NULL finds one that has none.
void *find_named(const GPtrArray *items, const char *name);

// The name in the NULL-ended list that `typed` is most likely a slip for, or NULL if none is close.
const char *text_nearest(const char *typed, const char *const *names);

// " Did you mean 'NAME'?" or "", to end a message about an unknown name.
char *text_suggestion(const char *typed, const char *const *names);

// That, and " The KINDS are a, b, c".
char *text_choices(const char *typed, const char *kinds, const char *const *names);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// What goes before item `index` of "a, b and c".
static inline const char *joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

// Lists of strings, such as faults and notes, that end up in one message.
GPtrArray *texts_new(void);
void texts_add(GPtrArray *texts, const char *format, ...) G_GNUC_PRINTF(2, 3);
void texts_add_all(GPtrArray *texts, const GPtrArray *others);

// NULL for an empty list.
char *texts_join(const GPtrArray *texts, const char *separator);

// Fails with the faults, one on each line, if there are any.
bool check_no_faults(const GPtrArray *faults, GError **error);
