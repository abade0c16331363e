// A trained method, ready to estimate a listener's HRIRs. An open model is safe on several threads.
#pragma once

#include "estimators/model/record.h"
#include "stimuli/hrtf/grid.h"

typedef struct Model Model;

// Reads and checks the record. Weights are read, and checked, when an estimate first needs them.
Model *model_open(const char *path, GError **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

// The same, and fails for a model of another method. `path` is NULL for the shipped one.
Model *model_open_for(const Method *method, const char *path, GError **error);

// Where the shipped model of a method lies, in the build folder or the installation.
char *model_shipped_path(const Method *method);

// The path of the model with this hash that ships now or once did; NULL if there is none.
char *model_find_released(const char *sha256);

const char *model_path(const Model *model);
const ModelRecord *model_record(const Model *model);

// A SHA-256, in hexadecimal, that covers the record and all the weights.
const char *model_sha256(const Model *model);

// "31 CIPIC subjects, 20000 epochs", and its measurements if they are fewer than the method's, and
// what was changed for its training.
char *model_summary(const Model *model);

// The credit and licence of its training data, in one line.
char *model_credit(const Model *model);

// The measurements without which it cannot estimate. The record has all that it uses.
MeasurementSet model_needs(const Model *model);

// What the person lacks for it, such as "x14, x15, an ear photo"; NULL if nothing.
char *model_missing_inputs(const Model *model, const Person *person);

// One part's arrays; a pooled method has only part 0. The first reads them for the caller to free,
// and the second keeps them as long as the model is open.
Weights *model_read_part(const Model *model, size_t part, GError **error);
const Weights *model_weights(const Model *model, size_t part, GError **error);

// The record's directions as a surface, made when it is first needed.
const Grid *model_grid(const Model *model);

// Fails unless it has all these directions, or can interpolate them, and says how to train a model
// that can.
bool model_check_directions(const Model *model, const Direction *directions, size_t count,
                            GError **error);

// Finite HRIRs with their ITD, at the record's rate, for the directions in their order. Those
// between the model's own are marked `interpolated`. `notes` may be NULL, or takes a new string for
// each input that was limited. Fails if the person lacks an input, a direction cannot be given, or
// the file is damaged.
HrirSet *model_estimate(const Model *model, const Person *person, const Direction *directions,
                        size_t count, GPtrArray *notes, GError **error);

// As model_estimate, but before a minimum-phase method's ITD is restored, as spectral errors are
// taken. An ear that the model does not cover is left silent.
HrirSet *model_estimate_undelayed(const Model *model, const Person *person,
                                  const Direction *directions, size_t count, GError **error);

// A minimum-phase method's ITDs in seconds, one for each of the record's directions, from the size
// of the head. `notes` is as above. Free them with g_free.
double *model_itds_s(const Model *model, const Person *person, GPtrArray *notes, GError **error);
