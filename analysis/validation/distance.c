#include "analysis/validation/distance.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/spectrum.h"

static double log_spectral_distance(const float *measured, const float *estimated,
                                    const HrirSet *like, Band band) {
    double measured_db[USUAL_FFT_SIZE / 2 + 1], estimated_db[USUAL_FFT_SIZE / 2 + 1];
    log_magnitude_db(measured, like->taps, band.fft_size, measured_db);
    log_magnitude_db(estimated, like->taps, band.fft_size, estimated_db);
    double sum = 0, count = 0;
    for (size_t bin = 0; bin <= band.fft_size / 2; bin++) {
        double frequency_hz = (double)bin * like->rate_hz / (double)band.fft_size;
        if (frequency_hz >= band.lowest_hz && frequency_hz <= band.highest_hz) {
            sum += pow(measured_db[bin] - estimated_db[bin], 2);
            count++;
        }
    }
    return sqrt(sum / count);
}

Distance distance_between(const float *measured, const float *estimated, const HrirSet *like,
                          bool in_minimum_phase, Band band) {
    g_autofree float *undelayed = g_new(float, like->taps);
    if (in_minimum_phase)
        minimum_phase(measured, like->taps, undelayed);
    const float *waveform = in_minimum_phase ? undelayed : measured;

    double error_energy = 0, measured_energy = 0, estimated_energy = 0;
    for (size_t i = 0; i < like->taps; i++) {
        error_energy += pow(waveform[i] - estimated[i], 2);
        measured_energy += pow(waveform[i], 2);
        estimated_energy += pow(estimated[i], 2);
    }
    return (Distance){
        .rmse_db = power_to_db(error_energy / (double)like->taps),
        .lsd_db =
            estimated_energy > 0 ? log_spectral_distance(measured, estimated, like, band) : NAN,
        .fit_pct = 100 * (1 - error_energy / measured_energy),
        .itd_error_us = NAN,
    };
}
