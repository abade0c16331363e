// Log magnitude as a ridge regression on a person's size, and the baseline without the size.
#include "estimators/methods/methods.h"
#include "estimators/regression/size.h"
#include "stimuli/dsp/fft.h"
#include "stimuli/dsp/spectrum.h"

static size_t fft_size_of(const HrirSet *hrirs) {
    return fft_size_for(4 * hrirs->taps);
}

static void observe_spectra(size_t subject, const void *context, double *spectra_db) {
    const Training *training = context;
    const HrirSet *hrirs = training->subjects[subject]->hrirs;
    size_t fft_size = fft_size_of(hrirs);
    for (size_t i = 0; i < hrirs->count * EAR_COUNT; i++)
        log_magnitude_db(&hrirs->samples[i * hrirs->taps], hrirs->taps, fft_size,
                         &spectra_db[i * (fft_size / 2 + 1)]);
}

static Weights *train_on(const Training *training, MeasurementSet measurements) {
    const HrirSet *first = training->subjects[0]->hrirs;
    size_t count = first->count * EAR_COUNT * (fft_size_of(first) / 2 + 1);
    Weights *weights = weights_new();
    SizeModel size = size_model_learn(training, measurements);
    weights_save(weights, "size", size_model_fields(&size));
    float *means_db = weights_add(weights, "mean_db", count);
    float *slopes_db = weights_add(weights, "slope_db", count);
    size_regression(&size, training, observe_spectra, training, count, means_db, slopes_db);
    return weights;
}

static bool estimate_on(MeasurementSet measurements, const Weights *weights, const Person *person,
                        Estimate *out, GError **error) {
    size_t fft_size = fft_size_of(out->hrirs), bins = fft_size / 2 + 1;
    size_t count = out->grid_count * EAR_COUNT * bins;
    SizeModel model = {.scaling.inputs = measurement_list(measurements)};
    const float *means_db = weights_get(weights, "mean_db", count, error);
    const float *slopes_db = means_db ? weights_get(weights, "slope_db", count, error) : NULL;
    if (!slopes_db || !weights_load(weights, "size", size_model_fields(&model), error))
        return false;

    double size = size_of(&model, person, out->notes);
    g_autofree double *magnitude_db = g_new(double, bins);
    for (size_t d = 0; d < out->hrirs->count; d++) {
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            size_t first = (out->places[d] * EAR_COUNT + ear) * bins;
            for (size_t bin = 0; bin < bins; bin++)
                magnitude_db[bin] = means_db[first + bin] + size * slopes_db[first + bin];
            minimum_phase_from_db(magnitude_db, fft_size, hrir_set_response(out->hrirs, d, ear),
                                  out->hrirs->taps);
        }
    }
    return true;
}

static Weights *train_spectral(const Training *training, G_GNUC_UNUSED GError **error) {
    return train_on(training, training->measurements);
}

static bool estimate_spectral(const Weights *weights, const Person *person, Estimate *out,
                              GError **error) {
    return estimate_on(out->measurements, weights, person, out, error);
}

static Weights *train_mean(const Training *training, G_GNUC_UNUSED GError **error) {
    return train_on(training, 0);
}

static bool estimate_mean(const Weights *weights, const Person *person, Estimate *out,
                          GError **error) {
    return estimate_on(0, weights, person, out, error);
}

const Method spectral_method = {
    .name = "spectral",
    .recipe = "log magnitude by ridge regression on the measurements' first principal component; "
              "minimum phase; ITD from head size",
    .optional = ALL_MEASUREMENTS,
    .pooled = true,
    .minimum_phase = true,
    .learns_from_all = true,
    .train = train_spectral,
    .estimate = estimate_spectral,
};

const Method mean_spectrum_method = {
    .name = "mean-spectrum",
    .recipe = "the mean of the log magnitudes; minimum phase; ITD from head size",
    .pooled = true,
    .minimum_phase = true,
    .evaluation_only = true,
    .train = train_mean,
    .estimate = estimate_mean,
};
