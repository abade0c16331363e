#include "stimuli/hrtf/sofa_file.h"

#include "common/child.h"
#include "common/files.h"
#include "stimuli/dsp/delay.h"
#include "stimuli/sound_file.h"

#include <math.h>
#include <netcdf.h>

enum {
    MOST_MEASUREMENTS = 200000,
    MOST_TAPS = 16384,
    MOST_SAMPLES = 64000000,
    LARGEST_FILE_BYTES = 1000000000,
    COORDINATES = 3,
    LONGEST_OPENING_S = 5,
};
static const double LONGEST_DELAY_S = 0.1;

GMutex netcdf_lock;

static bool fail_damaged(const SofaFile *file, const char *variable, GError **error) {
    return fail(error, "%s is damaged or not a SOFA file: its %s is missing or malformed",
                file->path, variable);
}

// Empty if there is none.
static char *read_attribute(const SofaFile *file, int variable_id, const char *name) {
    const size_t longest = 1000;
    nc_type type;
    size_t length;
    if (nc_inq_att(file->id, variable_id, name, &type, &length) != NC_NOERR || length > longest)
        return g_strdup("");
    char *stored;
    if (type == NC_STRING && length == 1 &&
        nc_get_att_string(file->id, variable_id, name, &stored) == NC_NOERR) {
        char *text = g_strdup(stored ? stored : "");
        nc_free_string(1, &stored);
        return text;
    }
    char *text = g_malloc0(length + 1);
    nc_get_att_text(file->id, variable_id, name, text);
    return text;
}

// The variable's ID, or -1 unless it has exactly `rank` dimensions.
static int find_variable(const SofaFile *file, const char *name, int rank, size_t *shape) {
    int id, found_rank, dimensions[3];
    if (nc_inq_varid(file->id, name, &id) || nc_inq_varndims(file->id, id, &found_rank) ||
        found_rank != rank || nc_inq_vardimid(file->id, id, dimensions))
        return -1;
    for (int i = 0; i < rank; i++)
        if (nc_inq_dimlen(file->id, dimensions[i], &shape[i]))
            return -1;
    return id;
}

// Gives [count][width] finite values. SOFA lets one row stand for all measurements.
static double *read_rows(const SofaFile *file, const char *name, size_t width, GError **error) {
    size_t shape[2] = {0, 1};
    int id = find_variable(file, name, width == 1 ? 1 : 2, shape);
    g_autofree double *values = g_malloc0_n(file->count, width * sizeof(double));
    bool valid = id >= 0 && (shape[0] == 1 || shape[0] == file->count) && shape[1] == width &&
                 nc_get_var_double(file->id, id, values) == NC_NOERR;
    for (size_t i = 0; valid && i < file->count * width; i++) {
        values[i] = values[i % (shape[0] * width)];
        valid = fabs(values[i]) < 1e9; // what was never written reads as 1e37
    }
    if (!valid)
        fail_damaged(file, name, error);
    return valid ? g_steal_pointer(&values) : NULL;
}

static bool has_variable(const SofaFile *file, const char *name) {
    return nc_inq_varid(file->id, name, &(int){0}) == NC_NOERR;
}

// Drops the rounding errors of converted coordinates, so that 45 is stored as 45.
static double tidy(double value) {
    return round(value * 1e4) / 1e4 + 0.0;
}

static Direction direction_from_sofa(double azimuth_deg, double elevation_deg) {
    double folded_deg = azimuth_lateral(elevation_deg); // some files count on over the pole
    bool over_the_pole = fabs(azimuth_wrap(elevation_deg)) > 90;
    return (Direction){azimuth_wrap(tidy(azimuth_wrap((over_the_pole ? 180 : 0) - azimuth_deg))),
                       tidy(folded_deg)};
}

// Fills `directions` and `distances_m`, each of [count].
static bool read_positions(const SofaFile *file, const char *name, const char *default_type,
                           Direction *directions, double *distances_m, GError **error) {
    g_autofree double *rows = read_rows(file, name, COORDINATES, error);
    int id;
    if (!rows || nc_inq_varid(file->id, name, &id))
        return false;
    g_autofree char *stated_type = read_attribute(file, id, "Type");
    g_autofree char *units = read_attribute(file, id, "Units");
    const char *type = *stated_type ? stated_type : default_type;
    bool cartesian = g_ascii_strcasecmp(type, "cartesian") == 0;
    if ((!cartesian && g_ascii_strcasecmp(type, "spherical") != 0) || strstr(units, "rad"))
        return fail(error,
                    "%s gives %s as '%s' in '%s'; it must be cartesian, or spherical in "
                    "degrees",
                    file->path, name, type, units);

    for (size_t i = 0; i < file->count; i++) {
        const double *row = rows + i * COORDINATES;
        double across = hypot(row[0], row[1]);
        directions[i] = cartesian ? direction_from_sofa(to_degrees(atan2(row[1], row[0])),
                                                        to_degrees(atan2(row[2], across)))
                                  : direction_from_sofa(row[0], row[1]);
        distances_m[i] = tidy(cartesian ? hypot(across, row[2]) : fabs(row[2]));
    }
    return true;
}

// Source positions are directions from the head only if the head looks along the x axis.
static bool check_view(const SofaFile *file, GError **error) {
    if (!has_variable(file, "ListenerView"))
        return true;
    g_autofree Direction *views = g_new(Direction, file->count);
    g_autofree double *lengths = g_new(double, file->count);
    if (!read_positions(file, "ListenerView", "cartesian", views, lengths, error))
        return false;
    for (size_t i = 0; i < file->count; i++)
        if (direction_separation_deg(views[i], (Direction){0, 0}) > 1)
            return fail(error,
                        "%s turns the listener: ListenerView must be (1, 0, 0), with the "
                        "directions in SourcePosition",
                        file->path);
    return true;
}

static bool read_shape(SofaFile *file, GError **error) {
    g_autofree char *convention = read_attribute(file, NC_GLOBAL, "SOFAConventions");
    if (strcmp(convention, "SimpleFreeFieldHRIR") != 0)
        return fail(error, "%s has the SOFA convention '%s'; convert it to SimpleFreeFieldHRIR",
                    file->path, convention);
    size_t shape[3];
    file->responses_id = find_variable(file, "Data.IR", 3, shape);
    if (file->responses_id < 0 || shape[0] == 0 || shape[1] != EAR_COUNT || shape[2] == 0)
        return fail_damaged(file, "Data.IR", error);
    file->count = shape[0];
    file->taps = shape[2];
    if (file->count > MOST_MEASUREMENTS || file->taps > MOST_TAPS ||
        file->count * EAR_COUNT * file->taps > MOST_SAMPLES)
        return fail(error,
                    "%s holds %zu measurements of %zu taps, where the limits are %d "
                    "measurements, %d taps and %d samples in all; save a part of it",
                    file->path, file->count, file->taps, MOST_MEASUREMENTS, MOST_TAPS,
                    MOST_SAMPLES);
    // Files are often one compressed chunk, which would otherwise be unpacked for each direction.
    nc_set_var_chunk_cache(file->id, file->responses_id, MOST_SAMPLES * sizeof(double), 1009, 0);
    return true;
}

static bool read_timing(SofaFile *file, GError **error) {
    g_autofree double *rates_hz = read_rows(file, "Data.SamplingRate", 1, error);
    if (!rates_hz)
        return false;
    file->rate_hz = rates_hz[0];
    for (size_t i = 0; i < file->count; i++)
        if (rates_hz[i] != file->rate_hz || rates_hz[i] < LOWEST_RATE_HZ ||
            rates_hz[i] > HIGHEST_RATE_HZ)
            return fail(error,
                        "%s has a sample rate of %g Hz; it must have one rate, from %d to "
                        "%d Hz",
                        file->path, rates_hz[i], LOWEST_RATE_HZ, HIGHEST_RATE_HZ);

    file->delays_frames = has_variable(file, "Data.Delay")
                              ? read_rows(file, "Data.Delay", EAR_COUNT, error)
                              : g_malloc0_n(file->count, EAR_COUNT * sizeof(double));
    if (!file->delays_frames)
        return false;
    for (size_t i = 0; i < file->count * EAR_COUNT; i++)
        if (fabs(file->delays_frames[i]) > LONGEST_DELAY_S * file->rate_hz)
            return fail(error, "%s has a Data.Delay of %g samples, where the limit is %g s",
                        file->path, file->delays_frames[i], LONGEST_DELAY_S);
    return true;
}

static SofaFile *open_unguarded(const char *path, GError **error) {
    // libnetcdf would take some relative names for URLs.
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    int id, status = nc_open(absolute, NC_NOWRITE, &id);
    if (status != NC_NOERR)
        return fail_null(error, "%s is damaged or not a SOFA file (%s)", path, nc_strerror(status));

    g_autoptr(SofaFile) file = g_new(SofaFile, 1);
    *file = (SofaFile){.path = path, .id = id};
    if (!read_shape(file, error) || !read_timing(file, error) || !check_view(file, error))
        return NULL;
    file->directions = g_new(Direction, file->count);
    file->distances_m = g_new(double, file->count);
    if (!read_positions(file, "SourcePosition", "spherical", file->directions, file->distances_m,
                        error))
        return NULL;
    return g_steal_pointer(&file);
}

static void try_opening(void *path) {
    G_GNUC_UNUSED g_autoptr(SofaFile) file = open_unguarded(path, NULL);
}

// Some damaged files make HDF5 crash or loop, so a child process goes first.
SofaFile *sofa_file_open(const char *path, GError **error) {
    if (!file_check(path, LARGEST_FILE_BYTES, error))
        return NULL;
    if (!child_survives(try_opening, (void *)path, LONGEST_OPENING_S))
        return fail_null(error, "%s is damaged: libnetcdf cannot get through it. Copy it again",
                         path);
    return open_unguarded(path, error);
}

void sofa_file_close(SofaFile *file) {
    nc_close(file->id);
    g_free(file->directions);
    g_free(file->distances_m);
    g_free(file->delays_frames);
    g_free(file);
}

static HrirSet *apply_delays(const SofaFile *file, const size_t *indices, const HrirSet *stored) {
    double earliest = 0, latest = 0;
    for (size_t i = 0; i < stored->count; i++)
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            double delay = file->delays_frames[indices[i] * EAR_COUNT + ear];
            double spread = delay == round(delay) ? 0 : DELAY_SPREAD_FRAMES;
            earliest = fmin(earliest, delay - spread);
            latest = fmax(latest, delay + spread);
        }
    HrirSet *set = hrir_set_padded(stored, (size_t)ceil(-earliest), (size_t)ceil(latest));
    for (size_t i = 0; i < set->count; i++)
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            delay_response(hrir_set_response(set, i, ear), set->taps,
                           file->delays_frames[indices[i] * EAR_COUNT + ear]);
    return set;
}

HrirSet *sofa_file_responses(const SofaFile *file, const size_t *indices, size_t count,
                             GError **error) {
    g_autofree Direction *directions = g_new(Direction, count);
    for (size_t i = 0; i < count; i++)
        directions[i] = file->directions[indices[i]];
    g_autoptr(HrirSet) stored = hrir_set_new(directions, count, file->taps, file->rate_hz);
    for (size_t i = 0; i < count; i++) {
        stored->distances_m[i] = file->distances_m[indices[i]];
        float *pair = hrir_set_response(stored, i, EAR_LEFT);
        size_t start[] = {indices[i], 0, 0}, shape[] = {1, EAR_COUNT, file->taps};
        if (nc_get_vara_float(file->id, file->responses_id, start, shape, pair) != NC_NOERR ||
            !samples_are_sane(pair, EAR_COUNT * file->taps)) {
            fail_damaged(file, "Data.IR", error);
            return NULL;
        }
    }
    return apply_delays(file, indices, stored);
}
