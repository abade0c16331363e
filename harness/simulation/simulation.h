// Virtual listeners take a study's test, through its real schedule and stimuli.
#pragma once

#include "estimators/training/trainer.h"
#include "harness/participants/enrolment.h"

// Lets a listener with the ears of libmysofa's KEMAR answer all that is left of an enrolled
// participant's trials. The study must be a simulated one.
bool study_answer_simulated(Study *study, const char *id, GError **error);

typedef struct {
    size_t listeners, trials;
} SimulationSize;

typedef struct {
    TrainingRequest request; // its methods and directions are ignored, for the protocol's
    Trainer trainer;
    size_t folds;
    const char *cache; // as for folds_train
} CrossValidation;

// Both of these make a new study in `folder`, whole or not at all, and only read the original.

// The listeners are CIPIC's subjects, each with models that were trained without them.
bool simulate_subjects(Study *original, const char *folder, const CrossValidation *validation,
                       SimulationSize *size, GError **error);

// Each listener has the ears in their SOFA file, and gets the protocol's own models.
bool simulate_enrolments(Study *original, const char *folder, const Enrolment *enrolments,
                         size_t count, SimulationSize *size, GError **error);
