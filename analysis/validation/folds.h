// Cross-validation: for each subject, models that were trained without that subject.
#pragma once

#include "estimators/model/model.h"
#include "estimators/training/trainer.h"

// The cohort must outlive its folds.
typedef struct Folds Folds;

// Deals the cohort's subjects in turn to `count` folds; 0 leaves one subject out at a time.
Folds *folds_new(const Cohort *cohort, size_t count, GError **error);

// One fold: the first subjects train, and the rest are tested.
Folds *folds_split(const Cohort *cohort, size_t training_count, GError **error);

// One model learns from the whole cohort, and is tested on another.
Folds *folds_across(const Cohort *cohort, const Cohort *tested);

void folds_free(Folds *folds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folds, folds_free)

// Trains what the cache folder lacks; NULL is the user's own, ~/.cache/earshot. Models are named
// by a hash of their data and recipe, so runs can share the folder.
bool folds_train(Folds *folds, const Method *method, const char *cache, const Trainer *trainer,
                 GError **error);

bool folds_test(const Folds *folds, const Subject *subject);

// The model for a tested subject, once folds_train has trained the method.
Model *folds_open_model(const Folds *folds, const Method *method, const Subject *subject,
                        GError **error);
