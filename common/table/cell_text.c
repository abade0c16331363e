#include "common/table/cell_text.h"

#include <glib.h>
#include <string.h>

bool cell_is_missing(const char *text) {
    static const char *const spellings[] = {"", "NA", "N/A", "#N/A", "NaN"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_ascii_strcasecmp(text, spellings[i]) == 0)
            return true;
    return false;
}

bool cell_looks_like_formula(const char *text) {
    text += strspn(text, " \t\n");
    WrittenNumber number;
    return *text && strchr("=+-@", *text) && text[1] && !number_scan(text, &number);
}
