// Chooses a file's measurements for the wanted directions, and checks that left is left.
#include "stimuli/hrtf/sofa.h"

#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/sofa_file.h"

#include <math.h>

static const double TIE = 1e-3; // in degrees or metres

static double nearest_distance_m(const SofaFile *file, double wanted_m) {
    double best_m = file->distances_m[0];
    for (size_t i = 1; i < file->count; i++) {
        double distance_m = file->distances_m[i];
        double gain_m = wanted_m > 0 ? fabs(best_m - wanted_m) - fabs(distance_m - wanted_m) : 0;
        if (fabs(gain_m) < TIE ? distance_m > best_m : gain_m > 0)
            best_m = distance_m;
    }
    return best_m;
}

// Reasons to prefer a measurement, weightiest first; lower is better. Only the last tells left from
// right, and it decides only for a target in the median plane.
typedef struct {
    double keys[6];
} Rank;

static Rank rank(const SofaFile *file, size_t index, Direction wanted, double distance_m) {
    Direction direction = file->directions[index];
    return (Rank){{
        direction_separation_deg(direction, wanted),
        fabs(file->distances_m[index] - distance_m),
        fabs(azimuth_lateral(direction.azimuth_deg)),
        fabs(direction.azimuth_deg),
        -direction.elevation_deg,
        -direction.azimuth_deg,
    }};
}

static bool is_better(const Rank *a, const Rank *b) {
    for (size_t i = 0; i < G_N_ELEMENTS(a->keys); i++)
        if (fabs(a->keys[i] - b->keys[i]) > TIE)
            return a->keys[i] < b->keys[i];
    return false;
}

static size_t nearest_measurement(const SofaFile *file, Direction wanted, double distance_m) {
    const double radius_spread = 0.08; // the loudspeakers of one arc are not all equally far
    size_t best = 0;
    Rank best_rank = {{INFINITY}};
    for (size_t i = 0; i < file->count; i++) {
        double elevation_gap_deg = fabs(file->directions[i].elevation_deg - wanted.elevation_deg);
        if (elevation_gap_deg > best_rank.keys[0] + TIE ||
            fabs(file->distances_m[i] - distance_m) > radius_spread * distance_m)
            continue;
        Rank candidate = rank(file, i, wanted, distance_m);
        if (is_better(&candidate, &best_rank)) {
            best = i;
            best_rank = candidate;
        }
    }
    return best;
}

static HrirSet *read_nearest(const SofaFile *file, const SofaRequest *request, GError **error) {
    double distance_m = nearest_distance_m(file, request->distance_m);
    g_autofree size_t *indices = g_new(size_t, request->count);
    for (size_t i = 0; i < request->count; i++) {
        Direction wanted = request->directions[i];
        indices[i] = nearest_measurement(file, wanted, distance_m);
        Direction found = file->directions[indices[i]];
        double off_deg = direction_separation_deg(wanted, found);
        if (off_deg > request->tolerance_deg + TIE)
            return fail_null(error,
                             "%s has no measurement within %g degrees of azimuth %g: the "
                             "nearest, at azimuth %g and elevation %g, is %.1f off; choose other "
                             "azimuths or raise max_offset_deg",
                             file->path, request->tolerance_deg, wanted.azimuth_deg,
                             found.azimuth_deg, found.elevation_deg, off_deg);
    }
    HrirSet *set = sofa_file_responses(file, indices, request->count, error);
    if (set && request->flip == SOFA_FLIP_EARS)
        hrir_set_swap_ears(set);
    return set;
}

// Labels and receiver positions are often wrong, so only the sound is trusted.
static bool check_sides(const SofaFile *file, const SofaRequest *request, GError **error) {
    static const Direction probes[] = {{-120, 0}, {-90, 0}, {-60, 0}, {60, 0}, {90, 0}, {120, 0}};
    const double clear_ild_db = 1, clear_itd_s = 50e-6;
    SofaRequest sides = {probes, G_N_ELEMENTS(probes), 180, request->distance_m, request->flip};
    g_autoptr(HrirSet) set = read_nearest(file, &sides, error);
    if (!set)
        return false;

    double ild_db = 0, itd_s = 0; // toward the labelled side
    for (size_t i = 0; i < set->count; i++) {
        double weight = direction_rightward(set->directions[i]) / (double)set->count;
        ild_db += weight * hrir_ild_db(set, i);
        itd_s += weight * hrir_itd_s(set, i);
    }
    if (!(ild_db < -clear_ild_db || itd_s < -clear_itd_s))
        return true;
    if (ild_db > clear_ild_db || itd_s > clear_itd_s)
        return fail(error,
                    "%s contradicts itself: the ear that hears a sound first is the quieter "
                    "one; check its Data.Delay",
                    file->path);
    if (request->flip != SOFA_FLIP_NONE)
        return fail(error,
                    "%s has left and right correct as it is, and would be mirrored by the "
                    "flip; take the flip away",
                    file->path);
    return fail(error,
                "%s is mirrored: sounds labelled right are earlier and louder in the left "
                "ear. Write 'flip = azimuths' in its [hrtf] section if it counts azimuths to the "
                "right, as some copies of CIPIC do, or 'flip = ears' if its channels are swapped; "
                "with --sofa, "
                "give --flip",
                file->path);
}

static bool check_audible(const HrirSet *set, const char *path, GError **error) {
    for (size_t i = 0; i < set->count; i++)
        if (!isfinite(hrir_ild_db(set, i)))
            return fail(error,
                        "%s has a silent ear at azimuth %g; choose other azimuths or "
                        "another file",
                        path, set->directions[i].azimuth_deg);
    return true;
}

HrirSet *sofa_read(const char *path, const SofaRequest *request, GError **error) {
    g_autoptr(SofaFile) file = sofa_file_open(path, error);
    if (!file)
        return NULL;
    if (request->flip == SOFA_FLIP_AZIMUTHS)
        for (size_t i = 0; i < file->count; i++)
            file->directions[i].azimuth_deg = azimuth_wrap(-file->directions[i].azimuth_deg);

    g_autoptr(HrirSet) set = read_nearest(file, request, error);
    if (!set || !check_audible(set, path, error) || !check_sides(file, request, error))
        return NULL;
    return g_steal_pointer(&set);
}
