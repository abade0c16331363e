// One method's errors on the subjects that its folds test.
#pragma once

#include "analysis/validation/distance.h"
#include "analysis/validation/folds.h"

typedef struct {
    const Cohort *cohort;
    const Method *method;
    Folds *folds;
    GPtrArray *subjects; // of const Subject
    Distance *distances; // [subject][the cohort's direction][ear]
} Evaluation;

// Takes over the folds, in which the method is trained. A minimum-phase method is compared before
// its ITD is restored.
Evaluation *evaluation_new(const Cohort *cohort, Folds *folds, const Method *method, Band band,
                           unsigned jobs, GError **error);
void evaluation_free(Evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluation, evaluation_free)

enum { EVERY = -1 };

// Indices, or EVERY.
typedef struct {
    int subject, direction, ear;
} Selection;

// The mean of the single responses' figures, in their own units, over the ears that were trained.
Distance evaluation_mean(const Evaluation *evaluation, Selection selection);

// A tested subject's estimate for the cohort's directions, as it is compared.
HrirSet *evaluation_estimate(const Evaluation *evaluation, const Subject *subject, GError **error);
