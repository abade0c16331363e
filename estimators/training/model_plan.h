// A model that is yet to be trained: its record, its subjects and its file.
#pragma once

#include "estimators/model/record.h"
#include "estimators/model/section.h"
#include "estimators/training/cohort.h"

typedef struct {
    ModelRecord record;
    GBytes *encoded_record;
    Digest digest;       // of the record, which settles the whole model
    GPtrArray *subjects; // of const Subject
    size_t *places;      // the index, in their HRIRs, of each of the record's directions
    const char *path;    // for the caller to set
} ModelPlan;

// `withheld` holds the subjects of whom the model must learn nothing, and may be NULL. The pool
// keeps the plan, which the cohort must outlive.
ModelPlan *model_plan_new(Pool *pool, const Cohort *cohort, const Method *method,
                          GPtrArray *withheld);

// The digest's first bytes in hexadecimal, to name files by.
char *model_plan_tag(const ModelPlan *plan);

// Trains one part, and gives it as stored. A network's seed depends on its direction and ear, and
// not on which others are trained or when.
GBytes *model_plan_train_part(const ModelPlan *plan, size_t part, GError **error);
