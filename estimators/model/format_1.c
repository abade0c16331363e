#include "estimators/model/format_1.h"

#include "estimators/datasets/cipic.h"
#include "estimators/regression/cepstra.h"
#include "estimators/regression/joint_svr.h"
#include "estimators/regression/size.h"

#include <string.h>

// A row has a value for each of the 37 measurements, used or not.
enum {
    ROW = 37,
    SDIR_TAPS = 100,
    SIZE_MODEL_VALUES = 3 * ROW + 1,
    REGRESSION_VALUES = 100 + 2 + 1,
    SDIR_MODEL_VALUES = 3 * SDIR_TAPS + 12 * ROW + 2 * REGRESSION_VALUES,
};

void format_1_upgrade_record(GKeyFile *record, const Method *method) {
    g_key_file_set_integer(record, "model", "rate_hz", CIPIC_RATE_HZ);
    g_key_file_set_integer(record, "model", "taps", CIPIC_TAPS);
    g_key_file_set_string(record, "data", "name", CIPIC_NAME);
    g_key_file_set_string(record, "data", "credit", CIPIC_CREDIT);
    g_key_file_set_string(record, "data", "licence", CIPIC_LICENCE);
    g_key_file_set_string(record, "data", "changes", "");
    MeasurementList used = measurement_list(method_measurements(method));
    for (size_t i = 0; i < used.count; i++) {
        const char *name = measurement_at(used.indices[i])->column;
        g_autofree char *range = g_key_file_get_value(record, "ranges", name, NULL);
        g_key_file_set_value(record, "measurements", name, range ? range : "");
    }
}

// Each of these takes values from `*from`, and moves it on.

static void take(const float **from, size_t count, void *to) {
    memcpy(to, *from, count * sizeof **from);
    *from += count;
}

static void take_row(const float **from, const MeasurementList *inputs, float *to, size_t stride) {
    for (size_t i = 0; i < inputs->count; i++)
        to[i * stride] = (*from)[inputs->indices[i]];
    *from += ROW;
}

static Scaling take_scaling(const float **from, MeasurementSet inputs) {
    Scaling scaling = {.inputs = measurement_list(inputs)};
    take_row(from, &scaling.inputs, scaling.mean, 1);
    take_row(from, &scaling.inputs, scaling.deviation, 1);
    return scaling;
}

static void take_size_model(const float **from, MeasurementSet inputs, Weights *weights,
                            const char *group) {
    SizeModel model = {.scaling = take_scaling(from, inputs)};
    take_row(from, &model.scaling.inputs, model.loadings, 1);
    take(from, 1, &model.noise);
    weights_save(weights, group, size_model_fields(&model));
}

static bool upgrade_itd(Weights *weights, GError **error) {
    const float *from = weights_get(weights, "itd.stretch", SIZE_MODEL_VALUES + 2, error);
    if (!from)
        return false;
    take_size_model(&from, HEAD_SIZE_MEASUREMENTS, weights, "itd.head");
    take(&from, 2, weights_add(weights, "itd.mean_and_slope", 2));
    return true;
}

static bool upgrade_spectral(Weights *weights, const ModelRecord *record, GError **error) {
    const float *from = weights_get(weights, "size", SIZE_MODEL_VALUES, error);
    g_autoptr(Fft) fft = fft_new(1024);
    size_t count = (size_t)record->directions->len * EAR_COUNT;
    const float *means_db = from ? weights_get(weights, "mean_db", count * fft->bins, error) : NULL;
    const float *slopes_db =
        means_db ? weights_get(weights, "slope_db", count * fft->bins, error) : NULL;
    if (!slopes_db)
        return false;
    take_size_model(&from, record->method->optional, weights, "size");
    cepstra_store(weights, "mean_cepstra", means_db, count, fft, fft->bins);
    cepstra_store(weights, "slope_cepstra", slopes_db, count, fft, fft->bins);
    *weights_add(weights, "faded_taps", 1) = 0;
    return true;
}

static float *add_for_ear(Weights *weights, Ear ear, const char *name, size_t count) {
    g_autofree char *whole = g_strjoin(".", ear_name(ear), name, NULL);
    return weights_add(weights, whole, count);
}

static bool upgrade_svr(Weights *weights, const ModelRecord *record, Ear ear, GError **error) {
    g_autofree char *old = g_strconcat(ear_name(ear), ".sdir", NULL);
    const float *from = weights_get(weights, old, SDIR_MODEL_VALUES, error);
    if (!from)
        return false;
    take(&from, SDIR_TAPS, add_for_ear(weights, ear, "mean_sdir", SDIR_TAPS));
    take(&from, 2 * SDIR_TAPS, add_for_ear(weights, ear, "components", 2 * SDIR_TAPS));
    JointSvr svr = {.scaling = take_scaling(&from, joint_svr_inputs(record->measurements, ear))};
    for (size_t i = 0; i < JOINT_SVR_INPUTS; i++)
        take_row(&from, &svr.scaling.inputs, (float *)svr.projection + i, JOINT_SVR_INPUTS);
    for (size_t c = 0; c < ICA_COMPONENTS; c++) {
        take(&from, JOINT_SVR_INPUTS * JOINT_SVR_INPUTS, svr.regressions[c].form);
        take(&from, COUPLING_QUADRATIC, svr.regressions[c].coupling);
        take(&from, 1, &svr.regressions[c].bias);
    }
    g_autofree char *group = g_strconcat(ear_name(ear), ".svr", NULL);
    weights_save(weights, group, joint_svr_fields(&svr));
    return true;
}

// The networks and `average` had named arrays already.
bool format_1_upgrade_weights(Weights *weights, const ModelRecord *record, GError **error) {
    if (!record->method->minimum_phase)
        return true;
    if (!upgrade_itd(weights, error))
        return false;
    if (weights_count(weights, "size"))
        return upgrade_spectral(weights, record, error);
    return upgrade_svr(weights, record, EAR_LEFT, error) &&
           upgrade_svr(weights, record, EAR_RIGHT, error);
}
