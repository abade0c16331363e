#include "common/pool.h"
#include "tests/support/testing.h"

static GString *freed;

static void note(void *name) {
    g_string_append(freed, name);
}

static void the_latest_is_freed_first(void) {
    g_autoptr(GString) order = freed = g_string_new(NULL);
    Pool *pool = pool_new();
    g_assert_cmpstr(pool_keep(pool, "a", note), ==, "a");
    g_assert_null(pool_keep(pool, NULL, note));
    g_assert_null(pool_text(pool, NULL));
    pool_keep(pool, "b", note);
    g_assert_cmpstr(order->str, ==, "");
    pool_free(pool);
    g_assert_cmpstr(order->str, ==, "ba");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/pool/order", the_latest_is_freed_first);
    return testing_run();
}
