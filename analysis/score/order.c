#include "analysis/score/order.h"

#include "estimators/method.h"

#include <string.h>

int compare_names(const char *a, const char *b) {
    return a == b ? 0 : strverscmp(a, b);
}

static void *list_known_methods(G_GNUC_UNUSED void *nothing) {
    return method_names();
}

static size_t method_rank(const char *name) {
    static GOnce once = G_ONCE_INIT;
    char *const *known = g_once(&once, list_known_methods, NULL);
    size_t rank = 0;
    while (known[rank] && strcmp(known[rank], name) != 0)
        rank++;
    return rank + (strcmp(name, "measured") == 0);
}

int compare_methods(const char *a, const char *b) {
    if (a == b)
        return 0;
    int order = (int)method_rank(a) - (int)method_rank(b);
    return order != 0 ? order : compare_names(a, b);
}
