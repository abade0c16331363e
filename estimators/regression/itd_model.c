#include "estimators/regression/itd_model.h"

#include "estimators/regression/pca.h"
#include "estimators/regression/size.h"
#include "stimuli/hrtf/interaural.h"

#include <gsl/gsl_statistics_double.h>

// Smaller ITDs say more about how a subject sat than about the head.
static const double least_telling_itd_s = 100e-6;

// No head comes near this. It keeps a doctored model file from moving a response out of its taps.
static const double longest_itd_s = 1.2e-3;

// A person's ITDs are the typical ones times one factor, so they keep their sign and their order.
static double stretch_of(const double *own_s, const double *typical_s, size_t directions) {
    double prior = least_telling_itd_s * least_telling_itd_s;
    return (prior + dot_product(own_s, typical_s, directions)) /
           (prior + dot_product(typical_s, typical_s, directions));
}

void itd_model_train(const Training *training, Weights *weights) {
    size_t subjects = training->subject_count, directions = training->subjects[0]->hrirs->count;
    g_autofree double *itds_s = g_new(double, subjects *directions);
    g_autofree double *typical_s = g_new(double, directions);
    g_autofree double *column_s = g_new(double, subjects);
    float *stored_s = weights_add(weights, "itd.typical_s", directions);
    for (size_t d = 0; d < directions; d++) {
        for (size_t s = 0; s < subjects; s++)
            column_s[s] = itds_s[s * directions + d] = hrir_itd_s(training->subjects[s]->hrirs, d);
        // The median, since behind the ear some subjects' correlation peaks a period late.
        typical_s[d] = gsl_stats_median(column_s, 1, subjects);
        stored_s[d] = (float)typical_s[d];
    }

    SizeModel head = size_model_learn(training, training->measurements & HEAD_SIZE_MEASUREMENTS);
    weights_save(weights, "itd.head", size_model_fields(&head));
    float *line = weights_add(weights, "itd.mean_and_slope", 2);
    g_autofree double *stretches = g_new(double, subjects);
    for (size_t s = 0; s < subjects; s++)
        stretches[s] = stretch_of(&itds_s[s * directions], typical_s, directions);
    size_regression(&head, training, stretches, 1, &line[0], &line[1]);
}

double *itd_model_predict(const Weights *weights, const Person *person, const Estimate *estimate,
                          GError **error) {
    SizeModel head = {.scaling.inputs =
                          measurement_list(estimate->measurements & HEAD_SIZE_MEASUREMENTS)};
    const float *typical_s = weights_get(weights, "itd.typical_s", estimate->grid_count, error);
    const float *line = typical_s ? weights_get(weights, "itd.mean_and_slope", 2, error) : NULL;
    if (!line || !weights_load(weights, "itd.head", size_model_fields(&head), error))
        return NULL;

    double stretch = line[0] + line[1] * size_of(&head, person, estimate->notes);
    double *itds_s = g_new(double, estimate->grid_count);
    for (size_t d = 0; d < estimate->grid_count; d++)
        itds_s[d] = CLAMP(stretch * typical_s[d], -longest_itd_s, longest_itd_s);
    return itds_s;
}
