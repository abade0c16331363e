#include "stimuli/hrtf/diffuse_field.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/grid.h"

static const double LOWEST_HZ = 100, HIGHEST_HZ = 18000, LARGEST_BOOST_DB = 15;
static const double FILTER_S = 0.012;

// The running sum over the bins, [bins + 1], so that any band's power is one difference.
static double *cumulative_power(const HrirSet *set, Fft *fft) {
    g_autofree double *areas = grid_areas(set->directions, set->count);
    double *sums = g_new0(double, fft->bins + 1);
    for (size_t i = 0; i < set->count; i++)
        for (Ear ear = 0; ear < EAR_COUNT && areas[i] > 0; ear++) {
            fft_forward_signal(fft, hrir_set_response(set, i, ear), set->taps);
            for (size_t bin = 0; bin < fft->bins; bin++)
                sums[bin + 1] += areas[i] / EAR_COUNT * squared_magnitude(fft->spectrum[bin]);
        }
    for (size_t bin = 0; bin < fft->bins; bin++)
        sums[bin + 1] += sums[bin];
    return sums;
}

// Smoothed over a twelfth of an octave, or as much more as the filter's length asks for.
static double level_db_at(const double *sums, size_t bin, double bin_hz) {
    const double half_width = 0.029, narrowest_hz = 40, silence = 1e-20;
    size_t reach = (size_t)round(fmax((double)bin * half_width, narrowest_hz / bin_hz));
    size_t first = bin - MIN(reach, bin), end = bin + reach + 1;
    return power_to_db(fmax((sums[end] - sums[first]) / (double)(end - first), silence));
}

HrirSet *diffuse_field_filter(const HrirSet *set) {
    size_t taps = (size_t)round(FILTER_S * set->rate_hz);
    g_autoptr(Fft) fft = fft_new(fft_size_for(MAX(set->taps, 3 * taps)));
    g_autofree double *sums = cumulative_power(set, fft);
    double bin_hz = set->rate_hz / (double)fft->size;
    size_t lowest = (size_t)round(LOWEST_HZ / bin_hz);
    size_t highest = (size_t)round(fmin(HIGHEST_HZ, 0.45 * set->rate_hz) / bin_hz);

    // The rest, against which a boost is measured, is the level that pink noise would have.
    double pink = 0, octaves = 0;
    for (size_t bin = lowest; bin <= highest; bin++) {
        pink += (sums[bin + 1] - sums[bin]) / (double)bin;
        octaves += 1 / (double)bin;
    }
    double floor_db = power_to_db(pink / octaves) - LARGEST_BOOST_DB;
    g_autofree double *gains_db = g_new(double, fft->bins);
    for (size_t bin = 0; bin < fft->bins; bin++)
        gains_db[bin] = -fmax(level_db_at(sums, CLAMP(bin, lowest, highest), bin_hz), floor_db);

    HrirSet *filter = hrir_set_new(&(Direction){0, 0}, 1, taps, set->rate_hz);
    minimum_phase_from_db(gains_db, fft->size, filter->samples, taps);
    memcpy(hrir_set_response(filter, 0, EAR_RIGHT), filter->samples, taps * sizeof(float));
    return filter;
}
