#include "tests/protocols/vocabulary.h"

Protocol *try_protocol(const char *text, GError **error) {
    static const char *const methods[] = {"average", "dnn17",    "dnn37",    "cnn-dnn",
                                          "jsvr",    "spectral", "unfitted", NULL};
    static const char *const scores[] = {"within_15_pct", "front_back_pct", NULL};
    return protocol_parse(text, "p.ini", &(Vocabulary){methods, scores}, error);
}

Protocol *valid_protocol(const char *text) {
    g_autoptr(GError) error = NULL;
    Protocol *protocol = try_protocol(text, &error);
    g_assert_no_error(error);
    return protocol;
}
