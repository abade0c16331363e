// The interface of every HRTF estimator. A new one is a file in methods/ and a row in method.c.
#pragma once

#include "estimators/datasets/cipic.h"
#include "estimators/model/weights.h"

typedef struct {
    const Subject *const *subjects; // never one that is held out; each has the required inputs
    size_t subject_count;
    size_t direction; // with `ear`, the response to learn, unless the method is pooled
    Ear ear;
    unsigned epochs;
    uint64_t seed;
} Training;

typedef struct {
    size_t direction_count; // of the training subjects' HRIRs, if the method is pooled
    float *samples;         // pooled: [direction_count][EAR_COUNT][CIPIC_TAPS]; else [CIPIC_TAPS]
    GPtrArray *notes;       // takes a new string for each input that was limited
} Estimate;

typedef struct {
    const char *name;   // as users type it
    const char *recipe; // one line for the model's record; a change makes cached models stale
    MeasurementSet required;
    bool needs_ear_image;
    unsigned default_epochs; // 0 if it does not train in epochs

    // One set of weights serves all directions and both ears, in place of one for each response.
    bool pooled;
    // Its responses carry no delay: the model adds the ITD, from a regression on head size.
    bool minimum_phase;
    // It also learns from subjects whom the other methods of a run cannot use.
    bool learns_from_all;
    // A baseline or variant for `evaluate`, with no shipped model and no place in a protocol.
    bool evaluation_only;

    // Both may run on several threads at once. Equal inputs give equal results.
    Weights *(*train)(const Training *training, GError **error);
    bool (*estimate)(const Weights *weights, const Person *person, Estimate *out, GError **error);
} Method;

// The methods that a protocol can name, ended by NULL. Free the list with g_strfreev.
char **method_names(void);

// NULL for an unknown name.
const Method *method_find(const char *name);

// As method_find, with an error that lists the methods.
const Method *method_require(const char *name, GError **error);

// What the person lacks for the method, such as "x14, x15, an ear photo"; NULL if nothing.
char *method_missing_inputs(const Method *method, const Person *person);
