#include "harness/conditions/levels.h"

#include "stimuli/loudness.h"
#include "stimuli/render.h"

#include <math.h>

// Noise is drawn afresh for each trial, so its bounds come from its steady level. One sample in
// 10^12 of Gaussian noise lies more than 7.1 standard deviations, or 17 dB, from zero.
static const double NOISE_PEAK_DB = 17, NOISE_SWELL_DB = 3;

// loudness_predict can be this far below the level of a rendered file.
static const double PREDICTION_MARGIN_DB = 1;

struct Leveller {
    double level_lufs;
    const Sound *source;
    SourceSpectra *spectra;
    SourceSpectra *steady_noise; // one burst without ramps; NULL for a file
};

const Bursts FIT_BURSTS = {.count = 3, .burst_s = 0.12, .gap_s = 0.04, .ramp_s = 0.01};

Bursts protocol_bursts(const Protocol *protocol) {
    return (Bursts){protocol->bursts, protocol->burst_ms / 1000, protocol->gap_ms / 1000,
                    protocol->ramp_ms / 1000};
}

Sound *protocol_noise(const Protocol *protocol, uint64_t seed) {
    Bursts bursts = protocol_bursts(protocol);
    return pink_bursts(&bursts, seed, STUDY_RATE_HZ);
}

Leveller *leveller_new(double level_lufs, const Sound *source, Bursts bursts) {
    Leveller *leveller = g_new(Leveller, 1);
    *leveller = (Leveller){.level_lufs = level_lufs, .source = source};
    if (source) {
        leveller->spectra = source_spectra_new(source);
        return leveller;
    }
    g_autoptr(Sound) noise = pink_bursts(&bursts, 0, STUDY_RATE_HZ);
    g_autoptr(Sound) steady =
        pink_bursts(&(Bursts){.count = 1, .burst_s = bursts.burst_s}, 0, STUDY_RATE_HZ);
    leveller->spectra = source_spectra_new(noise);
    leveller->steady_noise = source_spectra_new(steady);
    return leveller;
}

void leveller_free(Leveller *leveller) {
    g_clear_pointer(&leveller->steady_noise, source_spectra_free);
    source_spectra_free(leveller->spectra);
    g_free(leveller);
}

// A view that owns nothing.
static HrirSet one_direction(const HrirSet *set, size_t index) {
    return (HrirSet){set->rate_hz,
                     set->taps,
                     1,
                     &set->directions[index],
                     &set->distances_m[index],
                     &set->interpolated[index],
                     hrir_set_response(set, index, EAR_LEFT),
                     set->has_other_distances};
}

bool leveller_match(const Leveller *leveller, Stimuli *stimuli, GError **error) {
    const HrirSet *hrirs = stimuli->hrirs;
    double mean_lufs = 0, mean_dbfs = 0, highest_dbfs = -INFINITY;
    for (size_t i = 0; i < hrirs->count; i++) {
        HrirSet pair = one_direction(hrirs, i);
        Loudness loudness = loudness_predict(leveller->spectra, &pair);
        if (!isfinite(loudness.loudness_lufs))
            return fail(error,
                        "the response at azimuth %g and elevation %g is silent or not finite",
                        hrirs->directions[i].azimuth_deg, hrirs->directions[i].elevation_deg);
        double level_dbfs = leveller->steady_noise
                                ? loudness_predict(leveller->steady_noise, &pair).highest_level_dbfs
                                : loudness.highest_level_dbfs;
        mean_lufs += loudness.loudness_lufs / (double)hrirs->count;
        mean_dbfs += level_dbfs / (double)hrirs->count;
        highest_dbfs = fmax(highest_dbfs, level_dbfs);
    }
    double gain_db = stimuli->gain_db = leveller->level_lufs - mean_lufs;
    stimuli->mean_level_dbfs = mean_dbfs + gain_db;
    if (leveller->source) {
        stimuli->peak_dbfs = render_peak_dbfs(leveller->source, hrirs, highest_dbfs) + gain_db;
        stimuli->highest_level_dbfs = highest_dbfs + PREDICTION_MARGIN_DB + gain_db;
    } else {
        stimuli->peak_dbfs = highest_dbfs + NOISE_PEAK_DB + gain_db;
        stimuli->highest_level_dbfs = highest_dbfs + NOISE_SWELL_DB + gain_db;
    }
    return true;
}
