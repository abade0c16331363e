// Ratings as results of their own, one for each scale, which slices, comparisons and plots take as
// they take any. The ratings are then their SCORE_RATING.
#pragma once

#include "analysis/score/slices.h"

// Whether there is any that counts.
bool results_have_ratings(const Results *results);

// They share names and facts with the whole, which must outlive them.
typedef struct {
    Pool *pool; // owns all but the whole
    const Results *whole;
    Results *all;          // every rating, whatever its scale
    GPtrArray *scales;     // of Results, for those that have ratings that count, by name
    size_t planned_scales; // on which the protocol planned tests, picked or not
} Ratings;

// Fails if there are none.
Ratings *ratings_new(const Results *results, GError **error);
void ratings_free(Ratings *ratings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ratings, ratings_free)

static inline const Results *ratings_scale(const Ratings *ratings, size_t index) {
    return ratings->scales->pdata[index];
}

// As slices_new, but each listener weighs the same in a slice's mean and interval.
Slices *rating_slices(const Results *scale, Grouping grouping);
