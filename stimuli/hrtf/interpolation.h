// HRIRs for any direction, from a set that has others. Safe on several threads.
#pragma once

#include "common/error.h"
#include "stimuli/hrtf/grid.h"
#include "stimuli/hrtf/hrir_set.h"

// The index of the direction nearest to the target, or -1 if that is over `max_offset_deg` away.
// Ties go to the distance nearest to `distance_m`, then toward the median plane and the front, so
// alike on left and right.
gssize hrir_set_nearest(const HrirSet *set, Direction target, double max_offset_deg,
                        double distance_m);

// A set of the same rate and length for the targets, in their order. A target gets the nearest pair
// untouched, with that pair's direction, if it is within `max_offset_deg`. Any other is marked
// `interpolated`: it has minimum phase, and the weighted means of the log magnitudes and of the
// ITDs around it. Fails for a target in a hole or in a room, with `name` for the set in the
// message.
HrirSet *hrir_set_at(const HrirSet *set, const Direction *targets, size_t count,
                     double max_offset_deg, const char *name, GError **error);

// The same from the caller's own blends, [count], whose corners are indices of the set.
HrirSet *hrir_set_blended(const HrirSet *set, const Blend *blends, const Direction *targets,
                          size_t count);
