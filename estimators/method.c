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

const char *const *method_names(void) {
    static const char *names[G_N_ELEMENTS(methods) + 1];
    static gsize filled;
    if (g_once_init_enter(&filled)) {
        for (size_t i = 0, count = 0; i < G_N_ELEMENTS(methods); i++)
            if (!methods[i]->evaluation_only)
                names[count++] = methods[i]->name;
        g_once_init_leave(&filled, 1);
    }
    return names;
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
    const char *names[G_N_ELEMENTS(methods) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        names[i] = methods[i]->name;
    g_autofree char *choices = text_choices(name, "methods", names);
    return fail_call_null(error, "there is no method '%s'.%s", name, choices);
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
