// The options that the commands which train models share.
#pragma once

#include "estimators/training/trainer.h"
#include "harness/cli/command.h"

// clang-format off
#define DATABASE_OPTION {"database", "DIR", "The CIPIC database, in its published layout", true}
#define SUBJECTS_OPTION \
    {"subjects", "LIST", "CIPIC's numbers (default: those that all the methods can use)", false}
#define EPOCHS_OPTION {"epochs", "N", "Train networks for N epochs (default: the paper's)", false}
#define JOBS_OPTION {"jobs", "N", "Use N cores (default: all)", false}
#define CACHE_OPTION \
    {"cache", "DIR", "Keep the folds' models here (default: ~/.cache/earshot)", false}
#define TRAINING_OPTIONS \
    DATABASE_OPTION, \
    {"methods", "LIST", "The methods, separated by commas", false}, \
    {"azimuths", "LIST", "Degrees, 'all' for the horizontal plane or 'sphere' for all 1,250 " \
                         "directions (default: the test's eight)", false}, \
    SUBJECTS_OPTION, \
    EPOCHS_OPTION, \
    {"seed", "N", "The seed of the random numbers (default: 1)", false}, \
    JOBS_OPTION, \
    {"shard", "I/N", "Train only share I of N; a last run without this merges the shares", false}
// clang-format on

enum { MOST_FOLDS = 1000 };

typedef struct {
    TrainingRequest request; // borrows the arrays below
    Trainer trainer;
    GPtrArray *methods;
    GArray *directions;
    char **subject_ids;
} TrainingOptions;

// What stands in for options that were left out. NULL gives the usual: every method that a protocol
// can name, every subject that they can use, the test's eight azimuths.
typedef struct {
    const char *methods, *subjects;
    Region directions;
} TrainingDefaults;

// Reads those of TRAINING_OPTIONS that the command has.
TrainingOptions *training_options_read(const Call *call, TrainingDefaults defaults, GError **error);
void training_options_free(TrainingOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrainingOptions, training_options_free)

// For Trainer.report: prints progress and the time left, at most every few seconds.
void say_progress(Progress progress);

// Tells how to merge, after a shard's work.
void say_shard_finished(const Trainer *trainer);
