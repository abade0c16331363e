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
    char *path;          // for the caller to set; freed with the blueprint
} Blueprint;

// `withheld` holds the subjects of whom the model must learn nothing, and may be NULL.
Blueprint *blueprint_new(const Cohort *cohort, const Method *method, GPtrArray *withheld);
void blueprint_free(Blueprint *blueprint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blueprint, blueprint_free)

// The digest's first bytes in hexadecimal, to name files by.
char *blueprint_tag(const Blueprint *blueprint);

// Trains one part, and gives it as stored. A network's seed depends on its direction and ear, and
// not on which others are trained or when.
GBytes *blueprint_train_part(const Blueprint *blueprint, size_t part, GError **error);
