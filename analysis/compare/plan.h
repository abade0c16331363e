// What the protocol fixed beforehand, and what a design compares where nothing else is asked for.
#pragma once

#include "analysis/score/slices.h"

typedef struct {
    const Results *results;
    bool has_tests; // trials without feedback
    bool has_score[SCORE_COUNT];
    size_t score_count; // 0 if nothing was planned
} Plan;

Plan plan_of(const Results *results);

// A TrialFilter, whose context is a Plan. Answers with feedback are training and no test, unless
// the plan names their phase or there are no others.
bool plan_takes(const Trial *trial, const void *plan);

// What to compare in these trials: methods, and groups and phases where there are several. Sittings
// join them if the plan names some, or if nothing else changes. Methods drop out if they are the
// groups'.
Grouping plan_grouping(const Plan *plan, const TrialSet *trials);

// A trial of the first test and one of the last, among those that enough listeners of every group
// took. There must be some test.
void plan_find_ends(const Plan *plan, const Trial *ends[2]);

// Whether tests of the results by this grouping are the ones that were planned.
bool plan_applies(const Plan *plan, const Grouping *grouping);

// 1 if the plan names `a` against `b` as levels of the factor, -1 if `b` against `a`, else 0.
int plan_direction(const Plan *plan, Factor factor, const SliceKey *a, const SliceKey *b);

// Whether it names groups and other levels too. That plans only the difference between the groups'
// changes.
bool plan_is_of_changes(const Plan *plan);
