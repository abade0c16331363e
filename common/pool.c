#include "common/pool.h"

struct Pool {
    void *item;
    GDestroyNotify destroy;
    Pool *earlier;
};

Pool *pool_new(void) {
    return g_new0(Pool, 1);
}

void pool_free(Pool *pool) {
    while (pool) {
        g_autofree Pool *link = pool;
        if (link->item)
            link->destroy(link->item);
        pool = link->earlier;
    }
}

void *pool_take(Pool *pool, void *item, GDestroyNotify destroy) {
    *pool = (Pool){item, destroy, g_memdup2(pool, sizeof *pool)};
    return item;
}
