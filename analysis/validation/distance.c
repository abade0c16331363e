#include "analysis/validation/distance.h"

#include "estimators/datasets/cipic.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/spectrum.h"

static double log_spectral_distance(const float *measured, const float *estimated, Band band) {
    double measured_db[USUAL_FFT_SIZE / 2 + 1], estimated_db[USUAL_FFT_SIZE / 2 + 1];
    log_magnitude_db(measured, CIPIC_TAPS, band.fft_size, measured_db);
    log_magnitude_db(estimated, CIPIC_TAPS, band.fft_size, estimated_db);
    double sum = 0, count = 0;
    for (size_t bin = 0; bin <= band.fft_size / 2; bin++) {
        double frequency_hz = (double)(bin * CIPIC_RATE_HZ) / (double)band.fft_size;
        if (frequency_hz >= band.lowest_hz && frequency_hz <= band.highest_hz) {
            sum += pow(measured_db[bin] - estimated_db[bin], 2);
            count++;
        }
    }
    return sqrt(sum / count);
}

Distance distance_between(const float *measured, const float *estimated, bool in_minimum_phase,
                          Band band) {
    float undelayed[CIPIC_TAPS];
    if (in_minimum_phase)
        minimum_phase(measured, CIPIC_TAPS, undelayed);
    const float *waveform = in_minimum_phase ? undelayed : measured;

    double error_energy = 0, measured_energy = 0, estimated_energy = 0;
    for (size_t i = 0; i < CIPIC_TAPS; i++) {
        error_energy += pow(waveform[i] - estimated[i], 2);
        measured_energy += pow(waveform[i], 2);
        estimated_energy += pow(estimated[i], 2);
    }
    return (Distance){
        .rmse_db = power_to_db(error_energy / CIPIC_TAPS),
        .lsd_db = estimated_energy > 0 ? log_spectral_distance(measured, estimated, band) : NAN,
        .fit_pct = 100 * (1 - error_energy / measured_energy),
        .itd_error_us = NAN,
    };
}
