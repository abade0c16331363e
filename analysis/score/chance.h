// What listeners who hear little or nothing would score on a test's targets.
#pragma once

#include "analysis/score/slices.h"

// The values are for answers spread evenly over the space. Those seldom hit a mirror image, so the
// value for front/back confusions is for a listener who hears the side and guesses front or back.
typedef struct {
    Space space;                // of these trials alone
    double values[SCORE_COUNT]; // in each score's unit; NaN where chance means nothing
    bool any_near_ears;         // a target that the hemifield rule leaves out
} Chance;

// For the trials that count and have this key under the grouping. With no key, for all of them.
Chance chance_of(const TrialSet *trials, const Grouping *grouping, const SliceKey *key);

// Sentences on the chance of one score or, given NULL, of all. Phases that differ get their own.
void table_add_chance(Table *table, const Results *results, const Score *score);

// For a table with scores of elevation: names the horizontal phases, which cannot err in it.
void table_note_flat_phases(Table *table, const Results *results);
