// All that a protocol draws on: the source, the headphone filter, the translation, models and
// HRTFs.
#pragma once

#include "harness/conditions/levels.h"
#include "harness/conditions/origin.h"
#include "harness/study/study_files.h"

typedef struct {
    const Protocol *protocol;
    Version *version;             // describes the files; not stored
    Origin *origins;              // one for each condition
    const Model *fit_model;       // NULL without a fit
    GPtrArray *models;            // those that were opened here, of which a study keeps copies
    GPtrArray *faults, *warnings; // of strings. With any fault, the rest may be incomplete.
    MeasurementSet needed, used;  // without which one of the models cannot work; and all
    bool takes_photo;             // one of the protocol's methods does
    OriginContext context;

    // From materials_load.
    Sound *sounds[MOST_SOURCES]; // of the protocol's sources; NULL for noise
    HrirSet *equaliser;          // NULL unless all participants share one
    Leveller *levellers[MOST_SOURCES];
} Materials;

// Opens the models and hashes the files that the protocol names, which is quick. `text` is the
// protocol as typed. It and the folder's name must outlive the materials.
Materials *materials_open(const Protocol *protocol, const char *text, const char *folder);
void materials_free(Materials *materials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Materials, materials_free)

// The same for what protocol.ini names now; NULL if it cannot be parsed. A shipped model that
// people have answered with stays in use.
Materials *materials_of_study(Study *study, GError **error);

// The same with the models that the study's original keeps. `replacements` is NULL, or a NULL-ended
// list of models that come before all others.
Materials *materials_of_copy(Study *study, Study *original, const Model *const *replacements,
                             GError **error);

// The same for a stored version, whose protocol is given. A file that has changed is a fault.
Materials *materials_of_version(Study *study, const Protocol *protocol, int number);

// Reads and checks the files, unless that is done. Fails with all faults so far.
bool materials_load(Materials *materials, GError **error);

// In its place, where no sound will be made: fails alike, and is quicker.
bool materials_try(Materials *materials, GError **error);

// Such as "dnn37 needs x14, x15; measured needs a SOFA file"; NULL if nothing is missing.
char *materials_missing(const Materials *materials, const HrtfRequest *request);

// The participant's headphone filter, a copy to free, or NULL if the protocol has none. `sha256` is
// set only for a file of their own.
bool materials_equaliser(const Materials *materials, const char *id, HrirSet **equaliser,
                         char **sha256, GError **error);

// The same for someone whose plan has that hash. Fails if their file has changed.
bool materials_same_equaliser(const Materials *materials, const char *id, const char *sha256,
                              HrirSet **equaliser, GError **error);
