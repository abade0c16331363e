#include "analysis/score/chance.h"

#include <math.h>

Chance chance_of(const TrialSet *trials) {
    double confusion_arcs_deg = 0, lateral_errors_deg = 0, count = 0;
    bool any_near_ears = false;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial))
            continue;
        double lateral_deg = azimuth_lateral(trial->target.azimuth_deg);
        // Near the ears, part of the 60° around the mirror image counts as correct.
        confusion_arcs_deg += MIN(60, 180 - 2 * fabs(lateral_deg));
        // The mean distance to a lateral angle drawn evenly from -90° to 90°.
        lateral_errors_deg += 45 + lateral_deg * lateral_deg / 180;
        any_near_ears |= angle_is_within(angle_ahead_deg(trial->target), HEMIFIELD_MARGIN_DEG);
        count++;
    }
    const double percent_per_deg = 100.0 / 360;
    return (Chance){
        {30 * percent_per_deg, 60 * percent_per_deg, confusion_arcs_deg / count * percent_per_deg},
        lateral_errors_deg / count,
        any_near_ears};
}
