// Where a condition's HRTFs come from: a model, a SOFA file or the fit. Nothing else in the harness
// tells the kinds of condition apart.
#pragma once

#include "estimators/model/model.h"
#include "harness/store/participant.h"
#include "harness/store/version.h"
#include "stimuli/hrtf/sofa.h"

// What all origins of a protocol share.
typedef struct {
    const Protocol *protocol;
    const char *folder; // of the protocol's files
    Version *version;   // takes each file's name and hash
    GPtrArray *warnings;
    // A study of format 1 that has answers finishes with its SOFA files read as they were then.
    bool is_format_1;
    bool is_trial_run; // nothing will be played, so no field is made and estimates may be rough
    const struct Origin *origins; // one for each condition
} OriginContext;

typedef struct {
    const char *name, *sha256; // as the version has them
    HrirSet *hrirs; // all that it has at one distance; NULL until loaded. A trial run may leave all
                    // but the first so.
} SofaSource;

typedef struct Origin {
    const OriginContext *context;
    const Condition *condition;
    const Model *model; // that estimates or fits it; else NULL
    GArray *files;      // of SofaSource: those that all participants share
} Origin;

// For whom HRTFs are wanted.
typedef struct {
    const Participant *participant;
    const HrirSet *measured;  // stands in for their own SOFA file; may be NULL
    const HrirSet *fitted;    // the result of their fit; before it, NULL gives provisional HRTFs
    size_t chosen_file;       // of those in its folder
    const struct Plan *other; // whose provisional or shared levels will do; or NULL
} HrtfRequest;

typedef struct {
    HrirSet *targets; // for the condition's targets, at any rate
    HrirSet *around;  // with diffuse_field, all that the origin has; else NULL
    HrirSet *field;   // if the condition needs one, all that the origin has; else NULL
    char *sha256;     // of the model or the file; may be NULL
    GPtrArray *notes, *limited_inputs, *warnings; // of strings; the caller makes the lists
} Hrtfs;

// The method whose model the condition needs; NULL if it needs none.
const Method *condition_method(const Condition *condition);

// These two fill an origin whose first three members are set. The first is quick, and only hashes
// the shared files. The second reads them, and fails for a candidate that the fit could not judge.
bool origin_open(Origin *origin, GError **error);
bool origin_load(Origin *origin, const Model *fit_model, GError **error);
void origin_clear(Origin *origin);

// What the participant lacks for it, such as "x14, x15" or "a SOFA file"; NULL if nothing.
char *origin_missing(const Origin *origin, const HrtfRequest *request);

// Whether its files are the same for everyone.
bool origin_is_shared(const Origin *origin);

// Safe on several threads.
bool origin_hrtfs(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs, GError **error);
