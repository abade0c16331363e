// Whether a listener's ratings of the methods repeat, and whether they foretell localization.
#pragma once

#include "analysis/ratings/agreement.h"
#include "analysis/score/slices.h"

// One listener's mean rating of each method in each repetition that has them all.
typedef struct {
    GPtrArray *methods; // of names, in the order in which they came
    GArray *ratings;    // of double: [repetitions][methods]
    size_t repetitions;
    GArray *means; // of double: [methods], over all ratings
} Repetitions;

// From their ratings, an array of Trial that share their names. Where these are not numbered, the
// nth rating of one sound on one scale is of the nth repetition.
Repetitions repetitions_of(Pool *pool, const GPtrArray *ratings);

Agreement repetitions_agreement(const Repetitions *repetitions);

typedef struct {
    size_t repetitions;
    Agreement agreement;
    size_t localized;   // methods that were both rated and localized
    double correlation; // Spearman's, over those, between mean rating and score; or NaN
} Consistency;

// The score of localization that ratings are set against: the primary one, or the mean error.
Score consistency_score(const Results *whole);

// One for each of slices->listeners, which are of `scale` and not by method. Free with g_free.
Consistency *consistencies_of(const Results *whole, const Results *scale, const Slices *slices);
