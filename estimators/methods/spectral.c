// Log magnitude as a ridge regression on a person's size, and the baseline without the size.
#include "estimators/methods/methods.h"
#include "estimators/regression/size.h"
#include "estimators/regression/stored.h"
#include "stimuli/dsp/spectrum.h"

enum { FFT_SIZE = 1024, BINS = FFT_SIZE / 2 + 1 };

static void observe_spectra(size_t subject, const void *context, double *spectra_db) {
    const Training *training = context;
    const HrirSet *hrirs = training->subjects[subject]->hrirs;
    for (size_t i = 0; i < hrirs->count * EAR_COUNT; i++)
        log_magnitude_db(&hrirs->samples[i * CIPIC_TAPS], CIPIC_TAPS, FFT_SIZE,
                         &spectra_db[i * BINS]);
}

static Weights *train_on(const Training *training, MeasurementSet measurements) {
    size_t count = training->subjects[0]->hrirs->count * EAR_COUNT * BINS;
    Weights *weights = weights_new();
    SizeModel *size = weights_add_struct(weights, "size", SizeModel);
    *size = size_model_learn(training, measurements);
    float *means_db = weights_add(weights, "mean_db", count);
    float *slopes_db = weights_add(weights, "slope_db", count);
    size_regression(size, training, observe_spectra, training, count, means_db, slopes_db);
    return weights;
}

static Weights *train_spectral(const Training *training, G_GNUC_UNUSED GError **error) {
    return train_on(training, FIRST_MEASUREMENTS(MEASUREMENT_COUNT));
}

static Weights *train_mean(const Training *training, G_GNUC_UNUSED GError **error) {
    return train_on(training, 0);
}

static bool estimate(const Weights *weights, const Person *person, Estimate *out, GError **error) {
    size_t responses = out->direction_count * EAR_COUNT;
    const SizeModel *model = weights_get_struct(weights, "size", SizeModel, error);
    const float *means_db = model ? weights_get(weights, "mean_db", responses * BINS, error) : NULL;
    const float *slopes_db =
        means_db ? weights_get(weights, "slope_db", responses * BINS, error) : NULL;
    if (!slopes_db)
        return false;

    double size = size_of(model, person, out->notes);
    for (size_t i = 0; i < responses; i++) {
        double magnitude_db[BINS];
        for (size_t bin = 0; bin < BINS; bin++)
            magnitude_db[bin] = means_db[i * BINS + bin] + size * slopes_db[i * BINS + bin];
        minimum_phase_from_db(magnitude_db, FFT_SIZE, &out->samples[i * CIPIC_TAPS], CIPIC_TAPS);
    }
    return true;
}

const Method spectral_method = {
    .name = "spectral",
    .recipe = "log magnitude by ridge regression on the measurements' first principal component; "
              "minimum phase; ITD from head size",
    .pooled = true,
    .minimum_phase = true,
    .learns_from_all = true,
    .train = train_spectral,
    .estimate = estimate,
};

const Method mean_spectrum_method = {
    .name = "mean-spectrum",
    .recipe = "the mean of the log magnitudes; minimum phase; ITD from head size",
    .pooled = true,
    .minimum_phase = true,
    .evaluation_only = true,
    .train = train_mean,
    .estimate = estimate,
};
