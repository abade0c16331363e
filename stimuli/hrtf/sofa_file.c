#include "stimuli/hrtf/sofa_file.h"

#include "stimuli/hrtf/netcdf_copy.h"
#include "stimuli/hrtf/vector.h"
#include "stimuli/sound_file.h"

static const double LONGEST_DELAY_S = 0.1, LONGEST_RESPONSE_S = 10;

typedef struct {
    const char *path;
    const NetcdfCopy *copy;
    size_t count, taps;
} Source;

static bool fail_damaged(const Source *source, SofaVariable which, GError **error) {
    return fail(error, "%s is damaged or not a SOFA file: its %s is missing or malformed",
                source->path, SOFA_VARIABLE_NAMES[which]);
}

// Gives [count][width] finite values. SOFA lets one row stand for all measurements, as `usual`, if
// not NULL, does for a variable that is absent.
static double *read_rows(const Source *source, SofaVariable which, size_t width,
                         const double *usual, GError **error) {
    const NetcdfVariable *variable = &source->copy->variables[which];
    size_t rows = variable->is_present ? variable->shape[0] : 1;
    const double *given = variable->is_present ? source->copy->values[which] : usual;
    bool valid = variable->is_present
                     ? variable->is_read && (rows == 1 || rows == source->count) &&
                           (width == 1 ? variable->rank == 1
                                       : variable->rank == 2 && variable->shape[1] == width)
                     : usual != NULL;
    g_autofree double *values = g_malloc0_n(source->count, width * sizeof(double));
    for (size_t i = 0; valid && i < source->count * width; i++) {
        values[i] = given[i % (rows * width)];
        valid = fabs(values[i]) < 1e9; // what was never written reads as 1e37
    }
    if (!valid)
        fail_damaged(source, which, error);
    return valid ? g_steal_pointer(&values) : NULL;
}

// Gives [count] points in Earshot's axes. `usual` is cartesian.
static Vector *read_points(const Source *source, SofaVariable which, const double *usual,
                           GError **error) {
    const NetcdfVariable *variable = &source->copy->variables[which];
    if (which == SOFA_LISTENER_UP && variable->is_present && !*variable->type) // as SOFA has it
        variable = &source->copy->variables[SOFA_LISTENER_VIEW];
    const char *type = *variable->type ? variable->type : usual ? "cartesian" : "spherical";
    bool cartesian = g_ascii_strcasecmp(type, "cartesian") == 0;
    if ((!cartesian && g_ascii_strcasecmp(type, "spherical") != 0) ||
        strstr(variable->units, "rad"))
        return fail_null(
            error, "%s gives %s as '%s' in '%s'; it must be cartesian, or spherical in degrees",
            source->path, SOFA_VARIABLE_NAMES[which], type, variable->units);
    g_autofree double *rows = read_rows(source, which, 3, usual, error);
    if (!rows)
        return NULL;
    // A direction without a distance is still a direction, and this comes out as 0 m.
    const double shortest_m = 1e-6;
    Vector *points = g_new0(Vector, source->count);
    for (size_t i = 0; i < source->count; i++) {
        const double *row = rows + 3 * i;
        points[i] = cartesian ? (Vector){row[0], -row[1], row[2]}
                              : vector_scaled(direction_vector((Direction){-row[0], row[1]}),
                                              fmax(fabs(row[2]), shortest_m));
    }
    return points;
}

// Drops the rounding errors of converted coordinates, so that 45 is stored as 45.
static double tidy(double value) {
    return round(value * 1e4) / 1e4 + 0.0;
}

// The point in the axes of a head. Files leave zeros, or the view again, where they mean no turn.
static Vector seen_from(Vector point, Vector view, Vector up) {
    Vector ahead = vector_length(view) > 0 ? vector_unit(view) : (Vector){1, 0, 0};
    Vector right = vector_cross(up, ahead);
    if (vector_length(right) < 1e-4)
        right = vector_cross((Vector){0, 0, 1}, ahead);
    right = vector_length(right) > 1e-9 ? vector_unit(right) : (Vector){0, 1, 0};
    return (Vector){vector_dot(point, ahead), vector_dot(point, right),
                    vector_dot(point, vector_cross(ahead, right))};
}

static double spread(const double *values, size_t count) {
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        lowest = fmin(lowest, values[i]);
        highest = fmax(highest, values[i]);
    }
    return highest - lowest;
}

static bool read_directions(const Source *source, bool ignore_pose, HrirSet *set, GError **error) {
    g_autofree Vector *points = read_points(source, SOFA_SOURCE_POSITION, NULL, error);
    g_autofree Vector *heads = NULL, *views = NULL, *ups = NULL;
    if (!points)
        return false;
    if (!ignore_pose) {
        heads = read_points(source, SOFA_LISTENER_POSITION, (double[]){0, 0, 0}, error);
        views = heads ? read_points(source, SOFA_LISTENER_VIEW, (double[]){1, 0, 0}, error) : NULL;
        ups = views ? read_points(source, SOFA_LISTENER_UP, (double[]){0, 0, 1}, error) : NULL;
        if (!ups)
            return false;
    }
    g_autofree double *radii_m = g_new0(double, set->count);
    for (size_t i = 0; i < set->count; i++) {
        Vector point = points[i];
        radii_m[i] = vector_length(point);
        if (ups)
            point = seen_from(
                vector_minus(point, vector_length(heads[i]) > 1e-5 ? heads[i] : (Vector){0}),
                views[i], ups[i]);
        if (vector_length(point) == 0)
            return fail(error,
                        "%s has measurement %zu at a distance of 0, in the middle of the head; "
                        "give its direction in SourcePosition",
                        source->path, i + 1);
        Direction direction = direction_of_vector(point);
        set->directions[i] =
            (Direction){azimuth_wrap(tidy(direction.azimuth_deg)), tidy(direction.elevation_deg)};
        set->distances_m[i] = tidy(vector_length(point));
    }
    // Some files give the listener's place in the room, and the sources as seen from there.
    const double clearly_m = 0.1;
    if (heads && vector_length(heads[0]) > clearly_m &&
        spread(radii_m, set->count) <=
            fmax(spread(set->distances_m, set->count) - clearly_m, 1e-3) &&
        set->count > 1)
        return fail(
            error,
            "%s has its sources around the origin, but its ListenerPosition %.2g m from there; set "
            "ListenerPosition to 0 if SourcePosition is seen from the head",
            source->path, vector_length(heads[0]));
    return true;
}

// Any convention will do that holds a pair of impulse responses for each source.
static bool read_shape(Source *source, GError **error) {
    const char *convention = source->copy->convention;
    const NetcdfVariable *responses = &source->copy->variables[SOFA_RESPONSES];
    const size_t *shape = responses->shape;
    bool is_pairs = responses->rank == 3 && shape[0] > 0 && shape[1] == EAR_COUNT && shape[2] > 0;
    if (strcmp(convention, "SimpleFreeFieldHRIR") != 0) {
        if (strstr(convention, "Headphone") || (is_pairs && shape[0] == 1))
            return fail(error,
                        "%s holds a headphone's filter or another single response (%s), not HRTFs "
                        "for several directions; "
                        "choose another file",
                        source->path, convention);
        if (!is_pairs)
            return fail(
                error,
                "%s has the SOFA convention '%s', without a pair of impulse responses for each "
                "direction; convert it to SimpleFreeFieldHRIR",
                source->path, convention);
    }
    if (!is_pairs)
        return fail_damaged(source, SOFA_RESPONSES, error);
    source->count = shape[0];
    source->taps = shape[2];
    if (source->count > MOST_MEASUREMENTS ||
        source->taps > MOST_SAMPLES / EAR_COUNT / source->count)
        return fail(error,
                    "%s holds %zu measurements of %zu taps, where the limits are %d "
                    "measurements and %d samples in all; save a part of it",
                    source->path, source->count, source->taps, MOST_MEASUREMENTS, MOST_SAMPLES);
    return responses->is_read || fail_damaged(source, SOFA_RESPONSES, error);
}

static bool read_timing(const Source *source, SofaFile *file, GError **error) {
    g_autofree double *rates_hz = read_rows(source, SOFA_SAMPLING_RATE, 1, NULL, error);
    if (!rates_hz)
        return false;
    double rate_hz = file->stored->rate_hz = rates_hz[0];
    for (size_t i = 0; i < source->count; i++)
        if (rates_hz[i] != rate_hz || rate_hz < LOWEST_RATE_HZ || rate_hz > HIGHEST_RATE_HZ)
            return fail(error,
                        "%s has a sample rate of %g Hz; it must have one rate, from %d to %d Hz",
                        source->path, rates_hz[i], LOWEST_RATE_HZ, HIGHEST_RATE_HZ);
    if ((double)source->taps > LONGEST_RESPONSE_S * rate_hz)
        return fail(
            error, "%s has responses of %zu taps, or %.1f s, where the limit is %g s; shorten them",
            source->path, source->taps, (double)source->taps / rate_hz, LONGEST_RESPONSE_S);

    file->delays_frames = read_rows(source, SOFA_DELAY, EAR_COUNT, (double[]){0, 0}, error);
    for (size_t i = 0; file->delays_frames && i < source->count * EAR_COUNT; i++)
        if (fabs(file->delays_frames[i]) > LONGEST_DELAY_S * rate_hz)
            return fail(error, "%s has a Data.Delay of %g samples, where the limit is %g s",
                        source->path, file->delays_frames[i], LONGEST_DELAY_S);
    return file->delays_frames != NULL;
}

SofaFile *sofa_file_read(const char *path, bool ignore_pose, bool with_samples, GError **error) {
    g_autoptr(NetcdfCopy) copy = netcdf_copy_read(path, with_samples, error);
    Source source = {.path = path, .copy = copy};
    if (!copy || !read_shape(&source, error))
        return NULL;
    g_autofree Direction *unknown = g_new0(Direction, source.count);
    g_autoptr(SofaFile) file = g_new0(SofaFile, 1);
    file->stored = hrir_set_new(unknown, source.count, source.taps, 0);
    if (!read_timing(&source, file, error) ||
        !read_directions(&source, ignore_pose, file->stored, error))
        return NULL;
    file->database = g_utf8_make_valid(copy->database, -1);
    file->listener = g_utf8_make_valid(copy->listener, -1);
    file->licence = g_utf8_make_valid(copy->licence, -1);
    file->credit = g_utf8_make_valid(copy->credit, -1);
    if (with_samples)
        memcpy(file->stored->samples, copy->responses,
               source.count * EAR_COUNT * source.taps * sizeof(float));
    return g_steal_pointer(&file);
}

void sofa_file_free(SofaFile *file) {
    hrir_set_free(file->stored);
    g_free(file->delays_frames);
    g_free(file->database);
    g_free(file->listener);
    g_free(file->licence);
    g_free(file->credit);
    g_free(file);
}
