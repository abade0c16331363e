#include "analysis/names.h"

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

const char *method_label(const char *name) {
    static const char *const labels[][2] = {
        {"average", "Average"},
        {"dnn17", "DNN(17)"},
        {"dnn37", "DNN(37)"},
        {"cnn-dnn", "CNN–DNN"},
        {"svr", "SVR"},
        {"jsvr", "JSVR"},
        {"njsvr", "NJSVR"},
        {"spectral", "Spectral"},
        {"mean-spectrum", "Mean spectrum"},
        {"fitted", "Fitted"},
        {"measured", "Measured"},
        {"mean-sdir", "Mean SDIR"},
        {"silence", "Silence"},
        {"cnn-dnn-zca", "CNN–DNN with ZCA"},
        {"cnn-dnn-zca-shift", "CNN–DNN with ZCA and shift"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (strcmp(name, labels[i][0]) == 0)
            return labels[i][1];
    return name;
}
