#include "estimators/datasets/cipic.h"

#include "common/parallel.h"
#include "estimators/datasets/cipic_photos.h"
#include "estimators/datasets/mat_file.h"
#include "estimators/measurements/measurements.h"

#include <math.h>
#include <stdlib.h>

// CIPIC's grid is in interaural-polar coordinates. A position is an index into it, with the
// lateral angle running fastest, as in the files.
enum { LATERALS = 25, POLARS = 50, POSITIONS = LATERALS * POLARS };
enum { MOST_SUBJECTS = 999, PINNA_ANGLES = PINNA_MEASUREMENTS - PINNA_LENGTHS };

static const double lateral_angles_deg[LATERALS] = {
    -80, -65, -55, -45, -40, -35, -30, -25, -20, -15, -10, -5, 0,
    5,   10,  15,  20,  25,  30,  35,  40,  45,  55,  65,  80,
};

// Rounded, so that the horizontal plane comes out in whole degrees.
static double tidy_degrees(double angle_rad) {
    return round(to_degrees(angle_rad) * 1e9) / 1e9;
}

static Direction direction_at(size_t position) {
    size_t polar_index = position / LATERALS;
    double lateral = to_radians(lateral_angles_deg[position % LATERALS]);
    double polar = to_radians(-45 + 5.625 * (double)polar_index);
    return (Direction){
        .azimuth_deg = azimuth_wrap(tidy_degrees(atan2(sin(lateral), cos(lateral) * cos(polar)))),
        .elevation_deg = tidy_degrees(asin(cos(lateral) * sin(polar))),
    };
}

GArray *cipic_sphere(void) {
    GArray *directions = g_array_new(false, false, sizeof(Direction));
    for (size_t position = 0; position < POSITIONS; position++) {
        Direction direction = direction_at(position);
        g_array_append_val(directions, direction);
    }
    return directions;
}

static int compare_azimuths(const void *a, const void *b) {
    double first = ((const Direction *)a)->azimuth_deg;
    double second = ((const Direction *)b)->azimuth_deg;
    return (first > second) - (first < second);
}

GArray *cipic_horizontal_plane(void) {
    GArray *directions = cipic_sphere();
    for (guint i = directions->len; i-- > 0;)
        if (g_array_index(directions, Direction, i).elevation_deg != 0)
            g_array_remove_index_fast(directions, i);
    g_array_sort(directions, compare_azimuths);
    return directions;
}

static bool find_positions(const GArray *directions, size_t *positions, GError **error) {
    g_autoptr(GArray) sphere = cipic_sphere();
    for (size_t i = 0; i < directions->len; i++) {
        Direction wanted = g_array_index(directions, Direction, i);
        size_t position = 0;
        while (position < POSITIONS &&
               !direction_equal(wanted, g_array_index(sphere, Direction, position)))
            position++;
        if (position == POSITIONS)
            return fail(error,
                        "CIPIC has no measurement at azimuth %g, elevation %g. At elevation 0 it "
                        "has, on either side, 0 to 45 and 135 to 180 in steps of 5, and 55, 65, "
                        "80, 100, 115 and 125",
                        wanted.azimuth_deg, wanted.elevation_deg);
        positions[i] = position;
    }
    return true;
}

bool cipic_check_directions(const GArray *directions, GError **error) {
    g_autofree size_t *positions = g_new(size_t, directions->len);
    return find_positions(directions, positions, error);
}

// The arrays of anthro.mat, each with a row for every subject.
typedef struct {
    size_t rows;
    const double *body, *pinna_lengths, *pinna_angles_rad;
} Anthropometry;

static Person person_in_row(const Anthropometry *table, size_t row) {
    Person person = {0};
    for (size_t i = 0; i < BODY_MEASUREMENTS; i++)
        person.measurements[i] = table->body[i * table->rows + row];
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        double *pinna = &person.measurements[pinna_measurement(ear, 0)];
        for (size_t i = 0; i < PINNA_LENGTHS; i++)
            pinna[i] = table->pinna_lengths[(ear * PINNA_LENGTHS + i) * table->rows + row];
        for (size_t i = 0; i < PINNA_ANGLES; i++)
            pinna[PINNA_LENGTHS + i] =
                to_degrees(table->pinna_angles_rad[(ear * PINNA_ANGLES + i) * table->rows + row]);
    }
    return person;
}

static int compare_ids(const void *a, const void *b) {
    return ((const Subject *)a)->id - ((const Subject *)b)->id;
}

static bool add_subjects(const double *ids, const Anthropometry *table, Database *database,
                         GError **error) {
    bool taken[MOST_SUBJECTS + 1] = {false};
    database->subjects = g_new0(Subject, table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        double id = ids[row];
        if (!(id >= 0 && id <= MOST_SUBJECTS) || id != floor(id) || taken[(int)id])
            return fail(error, "the subject id %g is repeated, or not a whole number up to %d", id,
                        MOST_SUBJECTS);
        taken[(int)id] = true;
        Subject subject = {.id = (int)id, .person = person_in_row(table, row)};
        if (!measurements_check(subject.person.measurements, error)) {
            g_prefix_error(error, "subject %d: ", subject.id);
            return false;
        }
        database->subjects[database->count++] = subject;
    }
    qsort(database->subjects, database->count, sizeof(Subject), compare_ids);
    return true;
}

static double *read_columns(MatFile *file, const char *name, size_t rows, size_t columns,
                            GError **error) {
    return mat_file_read(file, name, (size_t[]){rows, columns, 1}, error);
}

static bool read_anthropometry(const char *folder, Database *database, GError **error) {
    g_autofree char *path = g_build_filename(folder, "anthropometry", "anthro.mat", NULL);
    g_autoptr(MatFile) file = mat_file_open(path, error);
    size_t rows;
    if (!file || !mat_file_rows(file, "id", &rows, error))
        return false;
    if (rows == 0 || rows > MOST_SUBJECTS)
        return fail(error, "%s lists %zu subjects, but should list 1 to %d", path, rows,
                    MOST_SUBJECTS);

    g_autofree double *ids = read_columns(file, "id", rows, 1, error);
    g_autofree double *body = ids ? read_columns(file, "X", rows, BODY_MEASUREMENTS, error) : NULL;
    g_autofree double *lengths =
        body ? read_columns(file, "D", rows, EAR_COUNT * PINNA_LENGTHS, error) : NULL;
    g_autofree double *angles =
        lengths ? read_columns(file, "theta", rows, EAR_COUNT * PINNA_ANGLES, error) : NULL;
    if (!angles)
        return false;
    if (!add_subjects(ids, &(Anthropometry){rows, body, lengths, angles}, database, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return true;
}

typedef struct {
    const char *folder;
    const GArray *directions;
    const size_t *positions; // of the directions
    bool with_photos;
    Database *database;
} Reading;

// False if the response is silent, or has a sample that no measurement could give.
static bool copy_response(const double *samples, size_t position, float *response) {
    const double most_energy = 1e4;
    double energy = 0;
    for (size_t tap = 0; tap < CIPIC_TAPS; tap++) {
        double sample = samples[tap * POSITIONS + position];
        response[tap] = (float)sample;
        energy += sample * sample;
    }
    return energy > 0 && energy < most_energy;
}

static bool read_hrirs(const Reading *reading, Subject *subject, GError **error) {
    static const char *const array_names[EAR_COUNT] = {"hrir_l", "hrir_r"};
    g_autofree char *path = g_strdup_printf("%s/standard_hrir_database/subject_%03d/hrir_final.mat",
                                            reading->folder, subject->id);
    g_autoptr(MatFile) file = mat_file_open(path, error);
    if (!file)
        return false;

    HrirSet *set = hrir_set_new((const Direction *)reading->directions->data,
                                reading->directions->len, CIPIC_TAPS, CIPIC_RATE_HZ);
    subject->hrirs = set;
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        g_autofree double *samples =
            mat_file_read(file, array_names[ear], (size_t[]){LATERALS, POLARS, CIPIC_TAPS}, error);
        if (!samples)
            return false;
        for (size_t i = 0; i < set->count; i++)
            if (!copy_response(samples, reading->positions[i], hrir_set_response(set, i, ear)))
                return fail(error,
                            "%s is damaged: the %s ear's response at azimuth %g, elevation %g is "
                            "silent or out of range. Copy it again",
                            path, ear_name(ear), set->directions[i].azimuth_deg,
                            set->directions[i].elevation_deg);
    }
    return true;
}

static bool read_subject(size_t index, void *context, GError **error) {
    const Reading *reading = context;
    Subject *subject = &reading->database->subjects[index];
    return read_hrirs(reading, subject, error) &&
           (!reading->with_photos || cipic_read_photo(reading->folder, subject, error));
}

Database *cipic_read(const char *folder, const GArray *directions, bool with_photos,
                     GError **error) {
    g_autofree size_t *positions = g_new(size_t, directions->len);
    g_autoptr(Database) database = g_new0(Database, 1);
    Reading reading = {folder, directions, positions, with_photos, database};
    if (!find_positions(directions, positions, error) ||
        !read_anthropometry(folder, database, error) ||
        !parallel_for(database->count, 0, read_subject, &reading, error))
        return NULL;
    return g_steal_pointer(&database);
}

void database_free(Database *database) {
    for (size_t i = 0; i < database->count; i++)
        g_clear_pointer(&database->subjects[i].hrirs, hrir_set_free);
    g_free(database->subjects);
    g_free(database);
}
