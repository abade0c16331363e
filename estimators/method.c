#include "estimators/method.h"

#include "common/text.h"
#include "estimators/measurements/measurements.h"
#include "estimators/methods/methods.h"

static const Method *const methods[] = {
    &average_method,   &dnn17_method,         &dnn37_method,
    &cnn_dnn_method,   &cnn_dnn_zca_method,   &cnn_dnn_zca_shift_method,
    &jsvr_method,      &svr_method,           &njsvr_method,
    &spectral_method,  &fitted_method,        &unfitted_method,
    &mean_sdir_method, &mean_spectrum_method, &silence_method,
};

static char **list_names(bool with_evaluation_only) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (with_evaluation_only || !methods[i]->evaluation_only)
            g_strv_builder_add(names, methods[i]->name);
    return g_strv_builder_end(names);
}

char **method_names(void) {
    return list_names(false);
}

const Method *method_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (g_ascii_strcasecmp(methods[i]->name, name) == 0)
            return methods[i];
    return NULL;
}

const Method *method_require(const char *name, GError **error) {
    const Method *method = method_find(name);
    if (method)
        return method;
    g_auto(GStrv) names = list_names(true);
    g_autofree char *listed = g_strjoinv(", ", names);
    g_autofree char *suggestion = text_suggestion(name, (const char *const *)names);
    fail_call(error, "there is no method '%s'.%s The methods are %s", name, suggestion, listed);
    return NULL;
}

MeasurementSet method_measurements(const Method *method) {
    return method->required | method->optional |
           (method->minimum_phase ? HEAD_SIZE_MEASUREMENTS : 0);
}

char *method_lacks(const Method *method, MeasurementSet available, const Person *person) {
    MeasurementSet missing =
        method->required & available & ~measurements_known(person->measurements);
    if (!method->needs_ear_image || person->has_ear_image)
        return missing ? measurement_set_text(missing) : NULL;
    g_autofree char *measurements = measurement_set_text(missing);
    return g_strconcat(measurements, missing ? ", " : "", "an ear photo", NULL);
}
