// Virtual listeners take a study's test, through its real schedule and stimuli.
#pragma once

#include "analysis/listener/hearing.h"
#include "estimators/training/trainer.h"
#include "harness/participants/enrolment.h"

// Lets a listener with the ears of libmysofa's KEMAR answer all that is left of an enrolled
// participant's trials. The study must be a simulated one.
bool study_answer_simulated(Study *study, const char *id, GError **error);

typedef struct {
    Study *original;    // is only read
    const char *folder; // of the new study, which is made whole or not at all
    ListenerModel model;
    double guessing;     // the share of the model's answers in a fit that are random
    const char *command; // if not NULL, it answers in the model's place
    double timeout_s;    // for each of the command's answers

    size_t listeners, scored; // what the new study holds
    GPtrArray *notes;         // gets sentences for the user
} Simulation;

typedef struct {
    TrainingRequest request; // its methods and directions are ignored, for the protocol's
    Trainer trainer;
    size_t folds;      // 0 for five, or one for each of fewer subjects
    const char *cache; // as for folds_train
} CrossValidation;

// The listeners are a dataset's subjects, each with models that were trained without them.
bool simulate_subjects(Simulation *simulation, const CrossValidation *validation, GError **error);

// Each listener has the ears in their SOFA file, and gets the protocol's own models.
bool simulate_enrolments(Simulation *simulation, const Enrolment *enrolments, size_t count,
                         GError **error);
