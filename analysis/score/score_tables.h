// Scores laid out as tables.
#pragma once

#include "analysis/results.h"
#include "analysis/score/groups.h"

typedef enum {
    LAYOUT_DATA,    // one wide table with every figure, for programs
    LAYOUT_READING, // a few narrow ones, for people
    LAYOUT_BRIEF,   // Lee & Kim's Table 5, and with elevation the errors on the sphere
} ScoreLayout;

// An array of Table. `pooled` asks for intervals over trials, not listeners.
GPtrArray *score_tables(const Results *results, const Groups *groups, ScoreLayout layout,
                        bool pooled);
