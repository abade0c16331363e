// Memory that is freed all at once, for things of many parts with one lifetime, such as a protocol.
#pragma once

#include <glib.h>

typedef struct Pool Pool;

Pool *pool_new(void);

// Frees what it has kept, the latest first.
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

// Takes the item over, and gives it back. It may be NULL.
void *pool_take(Pool *pool, void *item, GDestroyNotify destroy);
#define pool_keep(pool, item, destroy) pool_take(pool, item, (GDestroyNotify)(destroy))

// Zeros for `count` of a type, and a shallow copy of one item.
#define pool_alloc(pool, type, count) ((type *)pool_keep(pool, g_new0(type, count), g_free))
#define pool_copy(pool, item) pool_keep(pool, g_memdup2(item, sizeof *(item)), g_free)

// A copy, or NULL for NULL; and a text that is made as by printf.
#define pool_text(pool, text) ((char *)pool_keep(pool, g_strdup(text), g_free))
#define pool_printf(pool, ...) ((char *)pool_keep(pool, g_strdup_printf(__VA_ARGS__), g_free))

// An empty array of a type, and an empty list that does not own its items.
#define pool_array(pool, type)                                                                     \
    ((GArray *)pool_keep(pool, g_array_new(FALSE, FALSE, sizeof(type)), g_array_unref))
#define pool_list(pool) ((GPtrArray *)pool_keep(pool, g_ptr_array_new(), g_ptr_array_unref))
