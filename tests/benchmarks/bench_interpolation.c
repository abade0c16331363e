// Interpolates 1,000 directions from 440 of 256 taps, as peer_interpolation.py does. It reads the
// arrays that the peer saved, and says how far its own result lies from the peer's.
#include "common/files.h"
#include "stimuli/hrtf/interpolation.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { TAPS = 256, RATE_HZ = 44100, RUNS = 5 };

int main(void) {
    g_autoptr(GBytes) grid = file_read("grid.f64", SIZE_MAX, NULL);
    g_autoptr(GBytes) targets = file_read("targets.f64", SIZE_MAX, NULL);
    g_autoptr(GBytes) measured = file_read("measured.f32", SIZE_MAX, NULL);
    g_autoptr(GBytes) peers = file_read("interpolated.f32", SIZE_MAX, NULL);
    g_autoptr(HrirSet) set = hrir_set_new(
        g_bytes_get_data(grid, NULL), g_bytes_get_size(grid) / sizeof(Direction), TAPS, RATE_HZ);
    memcpy(set->samples, g_bytes_get_data(measured, NULL), g_bytes_get_size(measured));
    const float *expected = g_bytes_get_data(peers, NULL);
    size_t count = g_bytes_get_size(targets) / sizeof(Direction);

    double best_ms = INFINITY, error = 0;
    for (int run = 0; run < RUNS; run++) {
        clock_t start = clock();
        g_autoptr(HrirSet) result =
            hrir_set_at(set, g_bytes_get_data(targets, NULL), count, 0, "", NULL);
        best_ms = fmin(best_ms, 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
        for (size_t i = 0; i < count * EAR_COUNT * TAPS; i++)
            error += pow(result->samples[i] - expected[i], 2) / RUNS;
    }
    printf("ms,difference_db\n%.1f,%.0f\n", best_ms,
           10 * log10(error / response_energy(expected, count * EAR_COUNT * TAPS)));
    return 0;
}
