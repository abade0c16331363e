// A mean of responses that arrive at different times would comb. So the magnitudes are blended in
// dB, which blends their minimum phases too, and the delays are blended apart from them.
#include "stimuli/hrtf/interpolation.h"

#include "stimuli/dsp/delay.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/grid.h"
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
    double complex logs[]; // [EAR_COUNT][bins], of the minimum-phase spectra
} Corner;

typedef struct {
    const HrirSet *set;
    Grid *grid;
    Fft *ffts[EAR_COUNT];
    Corner **corners; // [set->count], each made when it is first needed
} Interpolator;

static Interpolator *interpolator_new(const HrirSet *set) {
    const double widest_bin_hz = 50; // as hrir_itd_s has them
    size_t size = fft_size_for(MAX(2 * set->taps, (size_t)(set->rate_hz / widest_bin_hz)));
    Interpolator *interpolator = g_new(Interpolator, 1);
    *interpolator = (Interpolator){set,
                                   grid_new(set->directions, set->count),
                                   {fft_new(size), fft_new(size)},
                                   g_new0(Corner *, set->count)};
    return interpolator;
}

static void interpolator_free(Interpolator *interpolator) {
    for (size_t i = 0; i < interpolator->set->count; i++)
        g_free(interpolator->corners[i]);
    g_free(interpolator->corners);
    fft_free(interpolator->ffts[EAR_LEFT]);
    fft_free(interpolator->ffts[EAR_RIGHT]);
    grid_free(interpolator->grid);
    g_free(interpolator);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interpolator, interpolator_free)

static const Corner *corner_at(Interpolator *interpolator, size_t index) {
    if (interpolator->corners[index])
        return interpolator->corners[index];
    const HrirSet *set = interpolator->set;
    Fft *fft = interpolator->ffts[0];
    Corner *corner = g_malloc(sizeof *corner + EAR_COUNT * fft->bins * sizeof *corner->logs);
    corner->onset_frames = (double)hrir_onset_frames(set, index);
    corner->itd_s = hrir_itd_s(set, index);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        fft_forward_signal(fft, hrir_set_response(set, index, ear), set->taps);
        for (size_t bin = 0; bin < fft->bins; bin++)
            fft->spectrum[bin] = log(fmax(squared_magnitude(fft->spectrum[bin]), 1e-20)) / 2;
        add_minimum_phase(fft);
        memcpy(corner->logs + ear * fft->bins, fft->spectrum, fft->bins * sizeof *corner->logs);
    }
    return interpolator->corners[index] = corner;
}

static void interpolate(Interpolator *interpolator, const Blend *blend, float *pair) {
    const HrirSet *set = interpolator->set;
    Fft **ffts = interpolator->ffts;
    size_t bins = ffts[0]->bins;
    double onset_frames = 0, itd_s = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        memset(ffts[ear]->spectrum, 0, bins * sizeof(double complex));
    for (size_t i = 0; i < blend->count; i++) {
        const Corner *corner = corner_at(interpolator, blend->corners[i]);
        onset_frames += blend->weights[i] * corner->onset_frames;
        itd_s += blend->weights[i] * corner->itd_s;
    }
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (size_t bin = 0; bin < bins; bin++) {
            double complex sum = 0;
            for (size_t i = 0; i < blend->count; i++)
                sum += blend->weights[i] *
                       interpolator->corners[blend->corners[i]]->logs[ear * bins + bin];
            ffts[ear]->spectrum[bin] = cexp(sum);
        }
    g_autofree double complex *cross = g_new(double complex, bins);
    for (size_t bin = 0; bin < bins; bin++)
        cross[bin] = ffts[EAR_LEFT]->spectrum[bin] * conj(ffts[EAR_RIGHT]->spectrum[bin]);
    CrossSpectrum own = {cross, bins, set->rate_hz / (double)ffts[0]->size};
    double lag_frames = (itd_s - cross_spectrum_itd_s(&own)) * set->rate_hz;
    double lead_frames = round(fmax(onset_frames, (double)MIN(DELAY_SPREAD_FRAMES, set->taps / 8)));
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double delay_frames = lead_frames + fmax(ear == EAR_LEFT ? lag_frames : -lag_frames, 0);
        double complex turn = cexp(-2 * G_PI * I * delay_frames / (double)ffts[ear]->size),
                       phasor = 1;
        for (size_t bin = 0; bin < bins; bin++, phasor *= turn)
            ffts[ear]->spectrum[bin] *= phasor;
        fft_inverse(ffts[ear]);
        for (size_t tap = 0; tap < set->taps; tap++)
            pair[ear * set->taps + tap] = (float)ffts[ear]->samples[tap];
    }
}

static void *fail_in_hole(const HrirSet *set, Direction target, const char *name, GError **error) {
    Direction nearest = set->directions[hrir_set_nearest(set, target, 180, 0)];
    g_autofree char *holds = grid_description(set->directions, set->count);
    return fail_null(error,
                     "%s has a hole at azimuth %g and elevation %g, too wide to interpolate: it "
                     "holds %s, and the nearest, at azimuth %g and elevation %g, is %.1f degrees "
                     "off; choose other directions, or raise max_offset_deg to play that one",
                     name, target.azimuth_deg, target.elevation_deg, holds, nearest.azimuth_deg,
                     nearest.elevation_deg, direction_separation_deg(target, nearest));
}

HrirSet *hrir_set_at(const HrirSet *set, const Direction *targets, size_t count,
                     double max_offset_deg, const char *name, GError **error) {
    g_autoptr(HrirSet) result = hrir_set_new(targets, count, set->taps, set->rate_hz);
    g_autoptr(Interpolator) interpolator = NULL;
    for (size_t i = 0; i < count; i++) {
        gssize nearest = hrir_set_nearest(set, targets[i], max_offset_deg, set->distances_m[0]);
        if (nearest >= 0) {
            hrir_set_copy_pair(result, i, set, nearest);
            continue;
        }
        if (!interpolator)
            interpolator = interpolator_new(set);
        Blend blend;
        if (!grid_blend(interpolator->grid, targets[i], &blend))
            return fail_in_hole(set, targets[i], name, error);
        interpolate(interpolator, &blend, hrir_set_response(result, i, EAR_LEFT));
        result->distances_m[i] = set->distances_m[blend.corners[0]];
        result->interpolated[i] = true;
    }
    return g_steal_pointer(&result);
}
