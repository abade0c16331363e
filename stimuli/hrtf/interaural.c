#include "stimuli/hrtf/interaural.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/delay.h"
#include "stimuli/dsp/fft.h"

static const double ITD_BAND_HZ = 3000;
static const double LAG_STEP_S = 20e-6;
enum { LAG_STEPS = 75 }; // to each side

static double correlation_at(const CrossSpectrum *cross, int step) {
    // The band ends inside its last bin, and bin 0 has no twin at a negative frequency.
    double edge = fmin(ITD_BAND_HZ / cross->bin_hz + 0.5, (double)cross->bins - 1);
    size_t bin = (size_t)edge;
    double complex turn = cexp(2 * G_PI * I * cross->bin_hz * step * LAG_STEP_S);
    double complex sum = cross->values[bin] * (edge - (double)bin);
    while (bin-- > 0)
        sum = sum * turn + cross->values[bin];
    return creal(sum - cross->values[0] / 2);
}

double cross_spectrum_itd_s(const CrossSpectrum *cross) {
    int best = 0;
    double peak = correlation_at(cross, 0);
    for (int step = -LAG_STEPS; step <= LAG_STEPS; step++) {
        double value = correlation_at(cross, step);
        if (value > peak) {
            peak = value;
            best = step;
        }
    }
    double before = correlation_at(cross, best - 1), after = correlation_at(cross, best + 1);

    // The top of the parabola through the peak and its neighbours.
    double curvature = 2 * peak - before - after;
    bool is_summit = curvature > 0 && peak >= before && peak >= after;
    return (best + (is_summit ? (after - before) / (2 * curvature) : 0)) * LAG_STEP_S;
}

double hrir_itd_s(const HrirSet *set, size_t index) {
    // Fine bins make the band's edge the same at every rate and length.
    const double widest_bin_hz = 50;
    size_t size = fft_size_for(MAX(2 * set->taps, (size_t)(set->rate_hz / widest_bin_hz)));
    g_autoptr(Fft) left = fft_new(size);
    g_autoptr(Fft) right = fft_new(size);
    fft_forward_signal(left, hrir_set_response(set, index, EAR_LEFT), set->taps);
    fft_forward_signal(right, hrir_set_response(set, index, EAR_RIGHT), set->taps);
    for (size_t bin = 0; bin < left->bins; bin++)
        left->spectrum[bin] *= conj(right->spectrum[bin]);
    return cross_spectrum_itd_s(
        &(CrossSpectrum){left->spectrum, left->bins, set->rate_hz / (double)size});
}

static double energy(const HrirSet *set, size_t index, Ear ear) {
    const float *response = hrir_set_response(set, index, ear);
    double sum = 0;
    for (size_t i = 0; i < set->taps; i++)
        sum += (double)response[i] * response[i];
    return sum;
}

double hrir_ild_db(const HrirSet *set, size_t index) {
    return power_to_db(energy(set, index, EAR_RIGHT) / energy(set, index, EAR_LEFT));
}

// Delays both ears by `lead_frames`, and one of them by as much more as gives the ITD. Cutting the
// tails moves the ITD a little, so the result is measured and the delay corrected.
static void shift_to_itd(HrirSet *set, size_t index, double itd_s, double lead_frames) {
    const double tolerance_s = 0.5e-6;
    const int most_attempts = 6;
    float *pair = hrir_set_response(set, index, EAR_LEFT);
    size_t pair_bytes = EAR_COUNT * set->taps * sizeof *pair;
    g_autofree float *original = g_memdup2(pair, pair_bytes);

    double shift_frames = 0, miss_s = itd_s - hrir_itd_s(set, index);
    for (int attempt = 0; attempt < most_attempts; attempt++) {
        shift_frames += miss_s * set->rate_hz;
        memcpy(pair, original, pair_bytes);
        delay_response(pair, set->taps, lead_frames + fmax(shift_frames, 0));
        delay_response(pair + set->taps, set->taps, lead_frames + fmax(-shift_frames, 0));
        miss_s = itd_s - hrir_itd_s(set, index);
        if (fabs(miss_s) < tolerance_s)
            break;
    }
}

void hrir_restore_itd(HrirSet *set, size_t index, double itd_s) {
    shift_to_itd(set, index, itd_s, DELAY_SPREAD_FRAMES);
}

HrirSet *hrir_set_with_itds(const HrirSet *set, const double *itds_s) {
    size_t longest_shift = (size_t)ceil(2 * LAG_STEPS * LAG_STEP_S * set->rate_hz);
    HrirSet *result =
        hrir_set_padded(set, DELAY_SPREAD_FRAMES, longest_shift + DELAY_SPREAD_FRAMES);
    for (size_t i = 0; i < set->count; i++)
        shift_to_itd(result, i, itds_s[i], 0);
    return result;
}

double direction_rightward(Direction direction) {
    return sin(to_radians(direction.azimuth_deg)) * cos(to_radians(direction.elevation_deg));
}

double spherical_head_itd_s(Direction direction) {
    const double radius_m = 0.0875, sound_speed_m_s = 343;
    double sine = direction_rightward(direction);
    return radius_m / sound_speed_m_s * (asin(sine) + sine);
}
