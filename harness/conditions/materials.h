// All that a protocol draws on, read from the disk: the source, the equaliser, models and HRTFs.
#pragma once

#include "estimators/model/model.h"
#include "harness/store/version.h"
#include "protocols/protocol.h"
#include "stimuli/hrtf/sofa.h"

enum { STUDY_RATE_HZ = 44100 }; // at which stimuli are made, whatever the device

// Where one condition's HRIRs come from. Both are NULL for a participant's own SOFA file.
typedef struct {
    const Model *model;
    HrirSet *fixed;
    char *sha256;
} Origin;

typedef struct {
    const Protocol *protocol;
    Version *version; // not yet stored
    Sound *source;    // NULL for noise
    HrirSet *equaliser;
    Origin *origins; // one for each condition
    GPtrArray *open_models;
    GPtrArray *faults, *warnings; // of strings. With any fault, the rest may be incomplete.
} Materials;

// Reads the files that the protocol names. It must outlive the materials.
Materials *materials_read(const Protocol *protocol, const char *text, const char *folder);
void materials_free(Materials *materials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Materials, materials_free)

// Opens the shipped model for every estimator that has none yet. `replacements` is NULL, or a
// NULL-ended list of models that come before both shipped and named ones.
void materials_complete(Materials *materials, const Model *const *replacements);

// The method's model, from `path` or, if that is NULL, the shipped one.
Model *open_model_of(const Method *method, const char *path, GError **error);

// One line on how a model was trained.
char *model_description(const Model *model);

SofaFlip sofa_flip_of(Flip flip);

// A SOFA file's responses for the protocol's targets.
HrirSet *read_sofa_targets(const char *path, const Protocol *protocol, Flip flip, GError **error);
