// A slice is the trials that have the same levels of some factors, such as one method in one phase.
// Within it they are tallied by listener.
#pragma once

#include "analysis/score/factors.h"
#include "analysis/score/outcome.h"
#include "analysis/statistics/intervals.h"

typedef struct {
    SliceKey key;
    const char *participant;
    const Trial *first;
    bool unfinished, has_elevation;
    Tally tally;
} ListenerTally;

typedef struct {
    SliceKey key;
    Tally total;
    ListenerTally *const *listeners; // sorted by name
    size_t listener_count;
    bool has_elevation; // in some target or response
} Slice;

typedef struct {
    Grouping grouping;
    Slice *items; // by protocol version, then by the factors
    size_t count;
    bool several_versions;
    Space space;
    bool pools[FACTOR_COUNT]; // some slice mixes methods, groups, phases, sources or sittings
    GPtrArray *listeners;
} Slices;

// Takes the trials that count. Names point into the trial set.
Slices *slices_new(const TrialSet *trials, Grouping grouping);

// Takes those of them that the filter passes, which may be called on any thread.
typedef bool (*TrialFilter)(const Trial *trial, const void *context);
Slices *slices_new_of(const TrialSet *trials, Grouping grouping, TrialFilter filter,
                      const void *context);

// The same with empty tallies, which is several times quicker. The filter may be NULL.
Slices *slices_outline(const TrialSet *trials, Grouping grouping, TrialFilter filter,
                       const void *context);

void slices_free(Slices *slices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slices, slices_free)

// The index of the slice with this key, or the count if there is none.
size_t slices_find(const Slices *slices, const SliceKey *key);

// How many slices from `start` on differ only in the grouping's last factor.
size_t slices_count_levels(const Slices *slices, size_t start);

// For people: "CNN–DNN, before".
char *slice_title(const Slices *slices, const SliceKey *key, const Results *results);

bool slices_vary_in(const Slices *slices, Factor factor);

// Such as "phases and sittings", or NULL if nothing is pooled.
char *slices_pooled(const Slices *slices);

// Whether the score applies to any trial.
bool slices_have(const Slices *slices, Score score);

// In the score's unit: over listeners, or over trials if there is one listener or `pooled` is set.
Interval slice_interval(const Slice *slice, Score score, bool pooled);

typedef struct {
    double median, deviation; // the second is the median distance from the first, not scaled
} Median;

// Of the listeners' own scores. NaN if none has one.
Median slice_median(const Slice *slice, Score score);

// Whether a table of every figure has the score.
static inline bool slices_suit(const Slices *slices, Score score) {
    return score == SCORE_HEAD_TURN ? slices_have(slices, score)
                                    : slices->space != SPACE_HORIZONTAL || score <= SCORE_RATING;
}
