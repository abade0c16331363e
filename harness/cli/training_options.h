// The options that the commands which train models share.
#pragma once

#include "estimators/training/trainer.h"
#include "harness/cli/command.h"

// clang-format off
#define DATABASE_OPTION \
    {"database", "DIR", "A folder of SOFA files, or CIPIC in its published layout", true}
#define MEASUREMENTS_OPTION \
    {"measurements", "CSV", "The table of measurements for a folder of SOFA files", false}
#define SUBJECTS_OPTION \
    {"subjects", "LIST", "The database's IDs (default: all whom every method can use)", false}
#define EXCLUDE_OPTION \
    {"exclude", "LIST", "IDs to leave out altogether, such as a dummy head's", false}
#define EPOCHS_OPTION {"epochs", "N", "Train networks for N epochs (default: the paper's)", false}
#define JOBS_OPTION {"jobs", "N", "Use N cores (default: all)", false}
#define CACHE_OPTION \
    {"cache", "DIR", "Keep the folds' models here (default: ~/.cache/earshot)", false}
#define TRUST_OPTION {"trust", NULL, "Take SOFA files whose cues were altered on purpose", false}
#define TRAINING_OPTIONS \
    DATABASE_OPTION, \
    MEASUREMENTS_OPTION, \
    {"flip", "off|azimuths|ears", "What to swap if the SOFA files are mirrored", false}, \
    TRUST_OPTION, \
    {"methods", "LIST", "The methods, separated by commas", false}, \
    {"azimuths", "LIST", "Degrees, 'all' for the horizontal plane or 'sphere' for the whole " \
                         "grid (default: the test's eight)", false}, \
    {"elevations", "LIST", "Degrees, crossed with the azimuths (default: 0)", false}, \
    {"directions", "LIST", "AZIMUTH/ELEVATION pairs, in place of those two", false}, \
    SUBJECTS_OPTION, \
    EXCLUDE_OPTION, \
    EPOCHS_OPTION, \
    {"seed", "N", "The seed of the random numbers (default: 1)", false}, \
    JOBS_OPTION, \
    {"shard", "I/N", "Train only share I of N; a last run without this merges the shares", false}
// clang-format on

enum { MOST_FOLDS = 1000 };

typedef struct {
    TrainingRequest request;
    Trainer trainer;
} TrainingOptions;

// What stands in for options that were left out. NULL gives the usual: every method that the
// database serves, every subject that they can use, the test's eight azimuths.
typedef struct {
    const char *methods, *subjects;
    Region directions;
} TrainingDefaults;

// Reads those of TRAINING_OPTIONS that the command has. The call owns the result.
TrainingOptions *training_options_read(const Call *call, TrainingDefaults defaults, GError **error);

// Tells how to merge, after a shard's work.
void say_shard_finished(const Trainer *trainer);
