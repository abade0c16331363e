// Cross-validation of several methods: who is tested by which models, and the words that say so.
#pragma once

#include "analysis/table.h"
#include "analysis/validation/papers.h"

typedef struct {
    TrainingRequest training;
    DatasetSource test; // if it has a folder, its subjects are tested and no folds are made
    Trainer trainer;
    const char *cache;  // as for folds_train
    const Paper *paper; // sets the split and the FFT's size; may be NULL
    size_t fold_count;  // 0 for the paper's split, or else to leave out one subject at a time
    double lowest_hz, highest_hz; // of the LSD; 0 and 0 for all frequencies
} ValidationRequest;

typedef struct {
    ValidationRequest request;
    Cohort *cohort, *tested; // the same, unless another database is tested
    Band band;
    GPtrArray *evaluations; // of Evaluation, one for each method that has been run
} Validation;

// Reads the data, and trains nothing yet.
Validation *validation_new(const ValidationRequest *request, GError **error);
void validation_free(Validation *validation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Validation, validation_free)

// Trains what the cache lacks, and tests it. A shard only trains.
bool validation_run(Validation *validation, GError **error);

// A row for each method, direction and ear, and one for each method over all of them, with notes on
// how the figures came about. `by_subject` gives these rows for each subject. With a paper, its
// printed figures stand beside ours.
Table *validation_table(const Validation *validation, bool by_subject);
