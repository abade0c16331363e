// All that analysis knows of a study, or of a file of trials.
#pragma once

#include "analysis/ratings/agreement.h"
#include "analysis/table.h"
#include "common/pool.h"
#include "common/trial.h"
#include "protocols/protocol.h"

typedef struct {
    const char *id;
    const char *exclusion; // the reason; NULL unless excluded and personal data was asked for
    const char *sex;       // NULL if unknown
    double age_years;      // NaN if unknown
    const char *fit;       // what their fit came to, as a phrase; NULL if they had none
    int fit_answers;
    const char *rests_h; // between their sittings, such as "23.9, 48.2"; or NULL
} ListenerFacts;

// The candidate that a listener's ratings chose for a method.
typedef struct {
    const char *participant, *method;
    const char *candidate, *file; // the first is the method as which it was rated
    bool was_drawn;               // from among several with the same mean
    Agreement agreement;          // of the ratings that chose it
} Pick;

// Such as "may rest on noise"; NULL if there is no doubt about it.
const char *pick_remark(const Pick *pick);

// A version of the protocol under which there are trials.
typedef struct {
    int number;
    Protocol *protocol;
    double rate_hz;                        // at which stimuli were made
    double source_s[MOST_SOURCES];         // the length of each source; NaN if unknown
    const char *accounts[MOST_PHASES + 1]; // of each phase, if its task has words of its own
} ProtocolVersion;

#define UNTESTED_FIT                                                                               \
    "As released, the fit has been tested on no person: its published gains come from simulated "  \
    "listeners."

// Things that can differ between sittings or listeners. Each is a list of the values really used.
typedef enum {
    FACT_PROGRAM_VERSION, // "0.1.0"
    FACT_HEADPHONES,
    FACT_DEVICE,
    FACT_SAMPLE_RATE_HZ, // at the device: "48000"
    FACT_LEVEL_DB_SPL,   // "65"; "uncalibrated" for a sitting without calibration
    FACT_EQUALISATION,   // the name of the headphone filter's file
    FACT_MODEL,          // "dnn37: 35 CIPIC subjects, 100000 epochs, SHA-256 1f3a9c0e"
    FACT_CREDIT,         // for the data on which a model was trained
    FACT_LISTENER_MODEL, // a phrase for what gave simulated answers
    FACT_HRTF,           // a sentence on how a condition's HRTFs came about
    FACT_PROCEDURE,      // a sentence on how the study was run
    FACT_FAULT,          // a sentence on something that went wrong
    FACT_ADJUSTMENT,     // a sentence on an input that was limited, a direction that was moved...
    FACT_READING, // a sentence on how the trials were read or picked, shown under every table
} Fact;
enum { FACT_COUNT = FACT_READING + 1 };

typedef struct {
    const char *name; // of the study's folder or the file, without its path
    TrialSet *trials; // of every status, by participant and then in the order of presentation

    const char *scale; // NULL, but in the parts that analysis/ratings makes of the whole

    // What the user picked among them.
    size_t left_out[NAMED_FACTOR_COUNT]; // levels of each factor
    bool is_subset;                      // by more than whole methods, phases or groups
    TrialSet *unpicked; // all trials, if some were picked and there is a plan; or NULL

    // The rest is known only for a study.
    Table *details;        // more columns for exports, with one row for each trial; or NULL
    Table *rating_details; // the same, with one row for each rating
    GArray *picks;         // Pick
    GArray *listeners;     // ListenerFacts, for those who have trials
    GArray *versions;      // ProtocolVersion
    GPtrArray *facts[FACT_COUNT];
    const char *primary_score; // a column of `score`, fixed by the protocol; or NULL
    const char *primary_scale; // in place of that
    GArray *planned_pairs;     // LevelPair
    GHashTable *labels;        // the protocol's, by the name of a method or phase
    bool personal;             // holds reasons for exclusion, or other personal data

    Pool *pool; // owns the results and all their parts
    GStringChunk *texts;
} Results;

// With no trials, and empty arrays. `path` gives the name.
Results *results_new(const char *path);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

// A copy that lives as long as the results, for the texts above. NULL gives NULL.
const char *results_keep(Results *results, const char *text);

// Adds a value to a fact's list, unless it is there already.
void results_add_fact(Results *results, Fact fact, const char *format, ...) G_GNUC_PRINTF(3, 4);

// That of a version under which a study has trials. Else NULL.
const Protocol *results_protocol(const Results *results, int version);

// Where a label of the protocol's is also what another level reads as, puts its name after it.
void results_part_labels(Results *results);

// What people read for a method or phase: the protocol's label, the papers' name, or its own.
const char *results_label(const Results *results, const char *name);

static inline bool results_have_plan(const Results *results) {
    return results->primary_score || (results->planned_pairs->len > 0 && !results->primary_scale);
}

// NULL for a participant of whom nothing is known, as in a file.
const ListenerFacts *results_listener(const Results *results, const char *id);
