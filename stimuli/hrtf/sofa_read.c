// Chooses a file's measurements for the wanted directions, and checks that left is left.
#include "stimuli/hrtf/sofa.h"

#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/interpolation.h"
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

// The indices of the measurements at about this distance.
static GArray *shell_at(const SofaFile *file, double distance_m) {
    const double radius_spread = 0.08; // the loudspeakers of one arc are not all equally far
    GArray *shell = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < file->count; i++)
        if (fabs(file->distances_m[i] - distance_m) <= radius_spread * distance_m)
            g_array_append_val(shell, i);
    return shell;
}

// Labels and receiver positions are often wrong, so only the sound is trusted.
static bool check_sides(const SofaFile *file, const HrirSet *all, const SofaRequest *request,
                        GError **error) {
    static const Direction probes[] = {{-120, 0}, {-90, 0}, {-60, 0}, {60, 0}, {90, 0}, {120, 0}};
    const double clear_ild_db = 1, clear_itd_s = 50e-6;
    g_autoptr(HrirSet) set = hrir_set_at(all, probes, G_N_ELEMENTS(probes), 180, "", NULL);

    double ild_db = 0, itd_s = 0; // toward the labelled side
    for (size_t i = 0; i < set->count; i++) {
        double weight = direction_rightward(set->directions[i]) / (double)set->count;
        ild_db += weight * hrir_ild_db(set, i);
        itd_s += weight * hrir_itd_s(set, i);
    }
    if (!isfinite(ild_db) || !(ild_db < -clear_ild_db || itd_s < -clear_itd_s))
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

static HrirSet *read_flipped(const SofaFile *file, const GArray *indices, SofaFlip flip,
                             GError **error) {
    HrirSet *set = sofa_file_responses(file, (size_t *)indices->data, indices->len, error);
    if (set && flip == SOFA_FLIP_EARS)
        hrir_set_swap_ears(set);
    return set;
}

static HrirSet *read_set(const char *path, const SofaRequest *request, bool whole, GError **error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&netcdf_lock);
    g_autoptr(SofaFile) file = sofa_file_open(path, error);
    if (!file)
        return NULL;
    if (request->flip == SOFA_FLIP_AZIMUTHS)
        for (size_t i = 0; i < file->count; i++)
            file->directions[i].azimuth_deg = azimuth_wrap(-file->directions[i].azimuth_deg);

    double distance_m = nearest_distance_m(file, request->distance_m);
    g_autoptr(GArray) shell = shell_at(file, distance_m);
    g_autoptr(HrirSet) all = read_flipped(file, shell, request->flip, error);
    if (!all || (!request->trust && !check_sides(file, all, request, error)))
        return NULL;
    if (whole)
        return g_steal_pointer(&all);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < request->count; i++) {
        gssize nearest =
            hrir_set_nearest(all, request->directions[i], request->tolerance_deg, distance_m);
        if (nearest < 0)
            return hrir_set_at(all, request->directions, request->count, request->tolerance_deg,
                               path, error);
        g_array_append_val(chosen, g_array_index(shell, size_t, nearest));
    }
    return read_flipped(file, chosen, request->flip, error);
}

HrirSet *sofa_read_all(const char *path, const SofaRequest *request, GError **error) {
    return read_set(path, request, true, error);
}

HrirSet *sofa_read(const char *path, const SofaRequest *request, GError **error) {
    g_autoptr(HrirSet) set = read_set(path, request, false, error);
    return set && check_audible(set, path, error) ? g_steal_pointer(&set) : NULL;
}
