// Random bytes fail every checksum, so besides whole files this feeds the parsers behind them.
#include "estimators/model/model.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void open_as_file(const uint8_t *data, size_t size) {
    int descriptor = memfd_create("model", MFD_CLOEXEC);
    g_assert_true(write(descriptor, data, size) == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model = model_open(path, &error);
    g_assert_true(model || error);
    close(descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    open_as_file(data, size);

    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    ModelRecord record = {0};
    g_autoptr(Pool) pool = pool_new();
    if (record_decode(pool, bytes, 1 + (int)(size % 2), &record, NULL))
        g_assert_cmpuint(record_part_count(&record), >, 0);

    g_autoptr(Weights) weights = weights_decode(bytes, NULL);
    g_autoptr(GBytes) again = weights ? weights_encode(weights) : NULL;
    g_assert_true(!again || g_bytes_equal(again, bytes));
    return 0;
}
