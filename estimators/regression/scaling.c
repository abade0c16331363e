#include "estimators/regression/scaling.h"

#include <math.h>

Scaling scaling_learn(const Training *training, MeasurementSet inputs) {
    Scaling scaling = {.inputs = measurement_list(inputs)};
    for (size_t i = 0; i < scaling.inputs.count; i++) {
        InputRange range =
            input_range(training->subjects, training->subject_count, scaling.inputs.indices[i]);
        if (range.deviation > 0) {
            scaling.mean[i] = (float)range.mean;
            scaling.deviation[i] = (float)range.deviation;
        }
    }
    return scaling;
}

static void note_limit(GPtrArray *notes, size_t index, double value, double limit) {
    const Measurement *measurement = measurement_at(index);
    g_autofree char *note = g_strdup_printf(
        "%s (%s) was limited from %g to %.3g %s, %d standard deviations from the training mean",
        measurement->column, measurement->plain_name, value, limit, measurement->unit,
        MOST_STANDARD_SCORE);
    if (!g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
        g_ptr_array_add(notes, g_steal_pointer(&note));
}

uint64_t scaling_apply(const Scaling *scaling, const Person *person,
                       double scores[MEASUREMENT_COUNT], GPtrArray *notes) {
    uint64_t used = 0;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        double value = person->measurements[scaling->inputs.indices[i]];
        scores[i] = 0;
        if (isnan(value) || scaling->deviation[i] <= 0)
            continue;
        used |= (uint64_t)1 << i;
        double score = (value - scaling->mean[i]) / scaling->deviation[i];
        scores[i] = CLAMP(score, -MOST_STANDARD_SCORE, MOST_STANDARD_SCORE);
        if (notes && scores[i] != score)
            note_limit(notes, scaling->inputs.indices[i], value,
                       scaling->mean[i] + scores[i] * scaling->deviation[i]);
    }
    return used;
}

double *scaling_apply_to_all(const Scaling *scaling, const Training *training) {
    double *scores = g_new(double, training->subject_count *MEASUREMENT_COUNT);
    for (size_t s = 0; s < training->subject_count; s++)
        scaling_apply(scaling, &training->subjects[s]->person, &scores[s * MEASUREMENT_COUNT],
                      NULL);
    return scores;
}
