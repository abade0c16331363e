// The interface of every HRTF estimator. A new one is a file in methods/ and a row in method.c.
#pragma once

#include "estimators/datasets/dataset.h"
#include "estimators/model/weights.h"

typedef struct {
    // Never one that is held out. Each has the required inputs, and HRIRs of one rate, length and
    // grid.
    const Subject *const *subjects;
    size_t subject_count;
    MeasurementSet measurements; // those of the method that the dataset has
    size_t direction;            // with `ear`, the response to learn, unless the method is pooled
    Ear ear;
    unsigned epochs;
    uint64_t seed;
} Training;

typedef struct {
    HrirSet *hrirs;       // silent, to be filled; its rate and length are the training's
    const size_t *places; // [hrirs->count]: each direction's index in the training's grid
    size_t grid_count;
    MeasurementSet measurements; // as in training
    float *response;             // unless the method is pooled, the only one to fill
    GPtrArray *notes;            // takes a new string for each input that was limited
    struct Network *network;     // made for the first response and reused for the others
    // How a minimum-phase pair then gets its ITD. A method may replace it.
    void (*restore_itd)(HrirSet *set, size_t index, double itd_s);
} Estimate;

// What a pooled method learns, besides the directions that are asked for.
typedef enum {
    COVERS_PLANE,          // the horizontal plane, if they all lie in it
    COVERS_SPHERE_FOR_USE, // the whole grid; but as above where only its errors are wanted
    COVERS_SPHERE,
} Coverage;

typedef struct Method {
    const char *name;   // as users type it
    const char *label;  // as papers print it
    const char *recipe; // one line for the model's record; a change makes cached models stale
    // A model needs those of `required`, and uses those of `optional`, that its dataset had.
    MeasurementSet required, optional;
    bool needs_ear_image;
    unsigned default_epochs; // 0 if it does not train in epochs

    // One set of weights serves all directions and both ears, in place of one for each response.
    bool pooled;
    Coverage coverage;
    // Its responses carry no delay: the model adds the ITD, from a regression on head size.
    bool minimum_phase;
    // It also learns from subjects whom the other methods of a run cannot use.
    bool learns_from_all;
    // A baseline or variant for `evaluate`, with no shipped model and no place in a protocol.
    bool evaluation_only;
    // A listener's HRTFs come from their answers; `estimate` gives those before any answer.
    bool from_answers;
    // The method whose model file it shares, and whose functions it runs; NULL for its own.
    const struct Method *model_of;

    // Both may run on several threads at once. Equal inputs give equal results.
    Weights *(*train)(const Training *training, GError **error);
    bool (*estimate)(const Weights *weights, const Person *person, Estimate *out, GError **error);
} Method;

// The methods that a protocol can name, ended by NULL.
const char *const *method_names(void);

// NULL for an unknown name.
const Method *method_find(const char *name);

// As method_find, with an error that lists the methods.
const Method *method_require(const char *name, GError **error);

// The method that a model file of this one records.
static inline const Method *method_trained(const Method *method) {
    return method->model_of ? method->model_of : method;
}

// All that it can use, those for the ITD included.
MeasurementSet method_measurements(const Method *method);

// What the person lacks for a model of the method whose dataset had the measurements `available`,
// such as "x14, x15, an ear photo"; NULL if nothing.
char *method_lacks(const Method *method, MeasurementSet available, const Person *person);
