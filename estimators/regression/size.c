#include "estimators/regression/size.h"

#include "estimators/regression/pca.h"

#include <math.h>

// Probabilistic PCA with one component.
SizeModel size_model_learn(const Training *training, MeasurementSet measurements) {
    const double least_noise = 0.05;
    SizeModel model = {.scaling = scaling_learn(training, measurements), .noise = 1};
    size_t measured = 0;
    uint64_t used = 0;
    for (size_t s = 0; s < training->subject_count; s++) {
        double scores[MEASUREMENT_COUNT];
        uint64_t own = scaling_apply(&model.scaling, &training->subjects[s]->person, scores, NULL);
        measured += own != 0;
        used |= own;
    }
    if (measured == 0)
        return model;

    g_autofree double *scores = scaling_apply_to_all(&model.scaling, training);
    double axis[MEASUREMENT_COUNT], variance;
    pca(scores, training->subject_count, MEASUREMENT_COUNT, 1, axis, &variance);
    variance *= (double)training->subject_count / (double)measured;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        model.loadings[i] = (float)(axis[i] * sqrt(variance));
    model.noise = (float)fmax(1 - variance / __builtin_popcountll(used), least_noise);
    return model;
}

WeightFields size_model_fields(SizeModel *model) {
    size_t inputs = model->scaling.inputs.count;
    return (WeightFields){{{"means", model->scaling.mean, inputs},
                           {"deviations", model->scaling.deviation, inputs},
                           {"loadings", model->loadings, inputs},
                           {"noise", &model->noise, 1}}};
}

double size_of(const SizeModel *model, const Person *person, GPtrArray *notes) {
    double scores[MEASUREMENT_COUNT], evidence = 0, weight = model->noise;
    uint64_t known = scaling_apply(&model->scaling, person, scores, notes);
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        if (known >> i & 1) {
            evidence += model->loadings[i] * scores[i];
            weight += (double)model->loadings[i] * model->loadings[i];
        }
    }
    return weight > 0 ? evidence / weight : 0;
}

// What the leave-one-out error needs of a subject, whose residuals are its values less their means.
typedef struct {
    double size;
    double own;     // residuals · residuals
    double on_sums; // residuals · sums, where sums adds up size * residuals over the subjects
} Moments;

static double best_penalty(const Moments *subjects, size_t count, double sums_squared,
                           double sizes_squared) {
    enum { DOUBLINGS = 12 };
    double best = 1, least_error = INFINITY;
    for (int doubling = 0; doubling <= DOUBLINGS; doubling++) {
        double penalty = ldexp(1, doubling), error = 0;
        for (const Moments *one = subjects; one < subjects + count; one++) {
            // Left out, the subject is predicted as gain * (sums - size * residuals).
            double gain = one->size / (sizes_squared - one->size * one->size + penalty);
            double kept = 1 + gain * one->size;
            error += kept * kept * one->own - 2 * kept * gain * one->on_sums +
                     gain * gain * sums_squared;
        }
        if (error < least_error) {
            least_error = error;
            best = penalty;
        }
    }
    return best;
}

void size_regression(const SizeModel *model, const Training *training, double *values, size_t count,
                     float *means, float *slopes) {
    size_t subject_count = training->subject_count;
    g_autofree Moments *moments = g_new(Moments, subject_count);
    g_autofree double *totals = g_new0(double, count), *sums = g_new0(double, count);
    for (size_t s = 0; s < subject_count; s++)
        for (size_t i = 0; i < count; i++)
            totals[i] += values[s * count + i];
    for (size_t i = 0; i < count; i++)
        means[i] = (float)(totals[i] / (double)subject_count);

    double sizes_squared = 0;
    for (size_t s = 0; s < subject_count; s++) {
        double size = moments[s].size = size_of(model, &training->subjects[s]->person, NULL);
        sizes_squared += size * size;
        for (size_t i = 0; i < count; i++) {
            values[s * count + i] -= means[i];
            sums[i] += size * values[s * count + i];
        }
    }
    for (size_t s = 0; s < subject_count; s++) {
        moments[s].own = dot_product(&values[s * count], &values[s * count], count);
        moments[s].on_sums = dot_product(&values[s * count], sums, count);
    }
    double penalty =
        best_penalty(moments, subject_count, dot_product(sums, sums, count), sizes_squared);
    for (size_t i = 0; i < count; i++)
        slopes[i] = (float)(sums[i] / (sizes_squared + penalty));
}
