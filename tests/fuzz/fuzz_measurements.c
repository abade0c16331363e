// Whatever the file holds, a row without a problem has only possible values.
#include "estimators/measurements/table.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int descriptor = memfd_create("table", MFD_CLOEXEC);
    g_assert_true(write(descriptor, data, size) == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(GError) error = NULL;
    g_autoptr(MeasurementTable) table =
        measurement_table_read(path, (const char *[]){"left_ear", NULL}, &error);
    close(descriptor);

    g_assert_true(!table != !error);
    for (guint i = 0; table && i < table->rows->len; i++) {
        const MeasurementRow *row = table->rows->pdata[i];
        g_assert_true(row->problem || measurements_check(row->measurements, NULL));
    }
    return 0;
}
