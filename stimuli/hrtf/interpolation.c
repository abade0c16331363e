// A mean of responses that arrive at different times would comb. So the magnitudes are blended in
// dB, which blends their minimum phases too, and the delays are blended apart from them.
#include "stimuli/hrtf/interpolation.h"

#include "stimuli/dsp/delay.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/interaural.h"

#include <math.h>

static const double TIE = 1e-3; // in degrees or metres

// Reasons to prefer a measurement, weightiest first; lower is better. Only the last tells left from
// right, and it decides only for a target in the median plane.
typedef struct {
    double keys[6];
} Rank;

static Rank rank(const HrirSet *set, size_t index, Direction target, double distance_m) {
    Direction direction = set->directions[index];
    return (Rank){{
        direction_separation_deg(direction, target),
        fabs(set->distances_m[index] - distance_m),
        fabs(azimuth_lateral(direction.azimuth_deg)),
        fabs(direction.azimuth_deg),
        -direction.elevation_deg,
        -direction.azimuth_deg,
    }};
}

static bool is_better(const Rank *a, const Rank *b) {
    for (size_t i = 0; i < G_N_ELEMENTS(a->keys); i++)
        if (fabs(a->keys[i] - b->keys[i]) > TIE)
            return a->keys[i] < b->keys[i];
    return false;
}

gssize hrir_set_nearest(const HrirSet *set, Direction target, double max_offset_deg,
                        double distance_m) {
    gssize best = -1;
    Rank best_rank = {{max_offset_deg, INFINITY}};
    for (size_t i = 0; i < set->count; i++) {
        if (fabs(set->directions[i].elevation_deg - target.elevation_deg) > best_rank.keys[0] + TIE)
            continue;
        Rank candidate = rank(set, i, target, distance_m);
        if (is_better(&candidate, &best_rank)) {
            best = (gssize)i;
            best_rank = candidate;
        }
    }
    return best;
}

// A measured pair, taken apart.
typedef struct {
    double onset_frames, itd_s;
    float logs[]; // [EAR_COUNT][bins][2]: log magnitudes and their minimum phases
} Corner;

typedef struct {
    const HrirSet *set;
    Fft *ffts[EAR_COUNT];
    size_t itd_bins;
    double complex *cross; // [itd_bins]
    Corner **corners;      // [set->count], each made when it is first needed
} Interpolator;

// Of the spectra that the two Ffts hold, as far as `itd_bins`.
static double current_itd_s(const Interpolator *interpolator) {
    const Fft *left = interpolator->ffts[EAR_LEFT], *right = interpolator->ffts[EAR_RIGHT];
    size_t bins = interpolator->itd_bins;
    memcpy(interpolator->cross, left->spectrum, bins * sizeof *left->spectrum);
    multiply_by_conjugate(interpolator->cross, right->spectrum, bins);
    double bin_hz = interpolator->set->rate_hz / (double)left->size;
    return cross_spectrum_itd_s(&(CrossSpectrum){interpolator->cross, bins, bin_hz});
}

static const Corner *corner_at(const Interpolator *interpolator, size_t index) {
    if (interpolator->corners[index])
        return interpolator->corners[index];
    const HrirSet *set = interpolator->set;
    size_t bins = interpolator->ffts[0]->bins;
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        fft_forward_signal(interpolator->ffts[ear], hrir_set_response(set, index, ear), set->taps);
    Corner *corner = g_malloc(sizeof *corner + EAR_COUNT * bins * 2 * sizeof *corner->logs);
    *corner = (Corner){(double)hrir_onset_frames(set, index), current_itd_s(interpolator)};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        Fft *fft = interpolator->ffts[ear];
        for (size_t bin = 0; bin < bins; bin++)
            fft->spectrum[bin] = logf((float)squared_magnitude(fft->spectrum[bin]) + 1e-20F) / 2;
        add_minimum_phase(fft);
        for (size_t i = 0; i < 2 * bins; i++)
            corner->logs[ear * 2 * bins + i] = (float)((double *)fft->spectrum)[i];
    }
    return interpolator->corners[index] = corner;
}

// Fills the first `bins` of one ear's spectrum. A negative delay counts as none.
WIDE_VECTORS static void blend_spectrum(const Interpolator *interpolator, const Blend *blend,
                                        Ear ear, double delay_frames, size_t bins) {
    Fft *fft = interpolator->ffts[ear];
    const float *logs[3];
    float weights[3];
    for (size_t i = 0; i < 3; i++) {
        logs[i] = corner_at(interpolator, blend->corners[i < blend->count ? i : 0])->logs +
                  ear * 2 * fft->bins;
        weights[i] = (float)blend->weights[i];
    }
    double *parts = (double *)fft->spectrum, turn = -2 * G_PI * delay_frames / (double)fft->size;
    for (size_t i = 0; i < 2 * bins; i++)
        parts[i] = weights[0] * logs[0][i] + weights[1] * logs[1][i] + weights[2] * logs[2][i];
    for (int bin = 0; bin < (int)bins && delay_frames > 0; bin++)
        parts[2 * bin + 1] += turn * bin;
    exponentiate(fft->spectrum, bins);
}

static void interpolate(const Interpolator *interpolator, const Blend *blend, float *pair) {
    const HrirSet *set = interpolator->set;
    double onset_frames = 0, itd_s = 0;
    for (size_t i = 0; i < blend->count; i++) {
        const Corner *corner = corner_at(interpolator, blend->corners[i]);
        onset_frames += blend->weights[i] * corner->onset_frames;
        itd_s += blend->weights[i] * corner->itd_s;
    }
    // Minimum phase has a small ITD of its own.
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        blend_spectrum(interpolator, blend, ear, 0, interpolator->itd_bins);
    double lag_frames = (itd_s - current_itd_s(interpolator)) * set->rate_hz;
    // A fractional delay needs room before the onset.
    size_t lead = MAX((size_t)round(onset_frames), MIN(DELAY_SPREAD_FRAMES, set->taps / 8));
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        Fft *fft = interpolator->ffts[ear];
        blend_spectrum(interpolator, blend, ear, ear == EAR_LEFT ? lag_frames : -lag_frames,
                       fft->bins);
        fft_inverse(fft);
        for (size_t tap = 0; tap < set->taps; tap++) // the size is a power of two
            pair[ear * set->taps + tap] = (float)fft->samples[(tap - lead) & (fft->size - 1)];
    }
}

HrirSet *hrir_set_blended(const HrirSet *set, const Blend *blends, const Direction *targets,
                          size_t count) {
    g_autoptr(Fft) left = fft_new(hrir_itd_fft_size(set));
    g_autoptr(Fft) right = fft_new(left->size);
    size_t itd_bins = (size_t)(ITD_BAND_HZ / set->rate_hz * (double)left->size) + 3;
    g_autofree double complex *cross = g_new(double complex, itd_bins);
    g_autofree Corner **corners = g_new0(Corner *, set->count);
    Interpolator interpolator = {set, {left, right}, itd_bins, cross, corners};
    HrirSet *result = hrir_set_new(targets, count, set->taps, set->rate_hz);
    for (size_t i = 0; i < count; i++) {
        if (blends[i].count == 1) {
            hrir_set_copy_pair(result, i, set, blends[i].corners[0]);
            continue;
        }
        interpolate(&interpolator, &blends[i], hrir_set_response(result, i, EAR_LEFT));
        result->distances_m[i] = set->distances_m[blends[i].corners[0]];
        result->interpolated[i] = true;
    }
    for (size_t i = 0; i < set->count; i++)
        g_free(corners[i]);
    return result;
}

static void *fail_in_hole(const HrirSet *set, Direction target, const char *name, GError **error) {
    Direction nearest = set->directions[hrir_set_nearest(set, target, 180, 0)];
    g_autofree char *holds = grid_description(set->directions, set->count);
    g_autofree char *distance = g_strdup_printf(
        ", at %g m of the several distances that distance_m chooses from,", set->distances_m[0]);
    return fail_null(error,
                     "%s%s has a hole at azimuth %g and elevation %g, too wide to interpolate: it "
                     "holds %s, and the nearest, at azimuth %g and elevation %g, is %.1f degrees "
                     "off; choose other directions",
                     name, set->has_other_distances ? distance : "", target.azimuth_deg,
                     target.elevation_deg, holds, nearest.azimuth_deg, nearest.elevation_deg,
                     direction_separation_deg(target, nearest));
}

HrirSet *hrir_set_at(const HrirSet *set, const Direction *targets, size_t count,
                     double max_offset_deg, const char *name, GError **error) {
    g_autofree Blend *blends = g_new0(Blend, count);
    g_autoptr(Grid) grid = NULL;
    for (size_t i = 0; i < count; i++) {
        gssize nearest = hrir_set_nearest(set, targets[i], max_offset_deg, set->distances_m[0]);
        blends[i] = (Blend){1, {nearest}, {1}};
        if (nearest >= 0)
            continue;
        if (!grid)
            grid = grid_new(set->directions, set->count);
        if (!grid_blend(grid, targets[i], &blends[i]))
            return fail_in_hole(set, targets[i], name, error);
        // Minimum phase would turn the room into a colouring.
        if (hrir_is_reverberant(set, blends[i].corners[0]))
            return fail_null(
                error,
                "%s holds a room, which cannot be interpolated, and has no measurement within %g "
                "degrees of azimuth %g and elevation %g; choose other directions, or raise "
                "max_offset_deg",
                name, max_offset_deg, targets[i].azimuth_deg, targets[i].elevation_deg);
    }
    return hrir_set_blended(set, blends, targets, count);
}
