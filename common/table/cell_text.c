#include "common/table/cell_text.h"

#include "common/text.h"

#include <glib.h>
#include <string.h>

bool cell_is_missing(const char *text) {
    return text_index(text, (const char *const[]){"", "NA", "N/A", "#N/A", "NaN", NULL}) >= 0;
}

bool cell_looks_like_formula(const char *text) {
    text += strspn(text, " \t\n");
    WrittenNumber number;
    return *text && strchr("=+-@", *text) && text[1] && !number_scan(text, &number);
}

char *cell_name_key(const char *name) {
    g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_ALL);
    char *key = g_utf8_casefold(plain, -1);
    size_t digits = strspn(key, "0123456789"), length = strlen(key);
    if (digits > 0 && (!key[digits] || g_str_equal(key + digits, ".0"))) {
        size_t zeros = strspn(key, "0");
        memmove(key, key + zeros, digits - zeros);
        key[digits - zeros] = '\0';
    } else if (g_str_has_suffix(key, ".")) {
        key[length - 1] = '\0';
    }
    return key;
}
