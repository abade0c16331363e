#include "analysis/plot/sectors.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

static const double same_deg = 1e-6;

static double distance_deg(const Sectors *sectors, size_t sector, double azimuth_deg) {
    return fabs(azimuth_wrap(sectors->centres_deg[sector] - azimuth_deg));
}

size_t nearest_sector(const Sectors *sectors, double azimuth_deg) {
    size_t best = 0;
    for (size_t i = 1; i < sectors->count; i++) {
        double gain =
            distance_deg(sectors, best, azimuth_deg) - distance_deg(sectors, i, azimuth_deg);
        bool further_forward = fabs(sectors->centres_deg[i]) < fabs(sectors->centres_deg[best]);
        if (gain > same_deg || (gain > -same_deg && further_forward))
            best = i;
    }
    return best;
}

static bool has_sector_within(const Sectors *sectors, double azimuth_deg, double limit_deg) {
    for (size_t i = 0; i < sectors->count; i++)
        if (distance_deg(sectors, i, azimuth_deg) <= limit_deg)
            return true;
    return false;
}

static Sectors even_sectors(void) {
    Sectors sectors = {0};
    for (int centre = -150; centre <= 180; centre += 30)
        sectors.centres_deg[sectors.count++] = centre;
    return sectors;
}

Sectors target_sectors(const TrialSet *trials) {
    Sectors sectors = {0};
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial) ||
            has_sector_within(&sectors, trial->target.azimuth_deg, same_deg))
            continue;
        if (sectors.count == MOST_TARGET_SECTORS)
            return even_sectors();
        sectors.centres_deg[sectors.count++] = trial->target.azimuth_deg;
    }
    gsl_sort(sectors.centres_deg, 1, sectors.count);
    return sectors;
}

Sectors response_sectors(const Sectors *targets) {
    Sectors sectors = *targets;
    for (int centre = -135; centre <= 180; centre += 45)
        if (!has_sector_within(targets, centre, 30))
            sectors.centres_deg[sectors.count++] = centre;
    gsl_sort(sectors.centres_deg, 1, sectors.count);
    return sectors;
}
