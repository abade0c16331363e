// Trials gathered by method, participant, azimuth or sitting, and within each group by listener.
#pragma once

#include "analysis/score/outcome.h"
#include "analysis/statistics/intervals.h"

typedef enum { BY_METHOD, BY_PARTICIPANT, BY_AZIMUTH, BY_SITTING } Factor;
enum { FACTOR_COUNT = BY_SITTING + 1 };

typedef struct {
    Factor factors[FACTOR_COUNT]; // in the order of sorting
    size_t count;
} Grouping;

static const Grouping by_method = {{BY_METHOD}, 1};

// From names such as "method" and "azimuth", ended by NULL.
bool grouping_parse(char *const *names, Grouping *grouping, GError **error);

// Members of factors that are not in the grouping are NULL or 0.
typedef struct {
    const char *method, *participant;
    double azimuth_deg;
    int sitting;
    int protocol_version; // always kept apart
} GroupKey;

typedef struct {
    GroupKey group;
    const char *participant;
    bool unfinished;
    Tally tally;
} ListenerTally;

typedef struct {
    GroupKey key;
    Tally total;
    ListenerTally *const *listeners; // sorted by name
    size_t listener_count;
} Group;

typedef struct {
    Grouping grouping;
    Group *items; // by protocol version, then by the factors
    size_t count;
    bool several_versions, has_elevation;
    GPtrArray *listeners;
} Groups;

// Takes the trials that count. Names point into the trial set.
Groups *groups_new(const TrialSet *trials, Grouping grouping);
void groups_free(Groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)

// Whether the score applies to any trial.
bool groups_have(const Groups *groups, Score score);

// In the score's unit: over listeners, or over trials if there is one listener or `pooled` is set.
Interval group_interval(const Group *group, Score score, bool pooled);
