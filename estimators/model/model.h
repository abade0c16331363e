// A trained method, ready to estimate a listener's HRIRs.
#pragma once

#include "estimators/model/record.h"

typedef struct Model Model;

// Where the shipped model of a method lies, in the build folder or the installation.
char *model_shipped_path(const Method *method);

// Reads and checks the record. Weights are read, and checked, when an estimate needs them.
Model *model_open(const char *path, GError **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

const ModelRecord *model_record(const Model *model);

// A SHA-256, in hexadecimal, that covers the record and all the weights.
const char *model_sha256(const Model *model);

// Finite HRIRs with their ITD, at CIPIC's rate, for the directions in their order. `notes` may be
// NULL, or takes a new string for each input that was limited. Fails if the person lacks an input,
// a direction is not covered, or the file is damaged. Safe on several threads.
HrirSet *model_estimate(const Model *model, const Person *person, const Direction *directions,
                        size_t count, GPtrArray *notes, GError **error);

// As model_estimate, but before a minimum-phase method's ITD is restored, as spectral errors are
// taken. An ear that the model does not cover is left silent.
HrirSet *model_estimate_undelayed(const Model *model, const Person *person,
                                  const Direction *directions, size_t count, GError **error);
