#include "estimators/datasets/cipic.h"

#include "estimators/datasets/mat_file.h"
#include "estimators/measurements/measurements.h"
#include "estimators/photo/ear_image.h"

#include <math.h>
#include <string.h>

// CIPIC's grid is in interaural-polar coordinates. A position is an index into it, with the
// lateral angle running fastest, as in the files.
enum { LATERALS = 25, POLARS = 50, POSITIONS = LATERALS * POLARS };
enum { MOST_SUBJECTS = 999, PINNA_ANGLES = PINNA_MEASUREMENTS - PINNA_LENGTHS };

static const double lateral_angles_deg[LATERALS] = {
    -80, -65, -55, -45, -40, -35, -30, -25, -20, -15, -10, -5, 0,
    5,   10,  15,  20,  25,  30,  35,  40,  45,  55,  65,  80,
};

// Rounded, so that the horizontal plane comes out in whole degrees.
static double tidy_degrees(double angle_deg) {
    return round(angle_deg * 1e9) / 1e9;
}

static void fill_grid(Direction grid[POSITIONS]) {
    for (size_t position = 0; position < POSITIONS; position++) {
        size_t polar_index = position / LATERALS;
        Direction exact = direction_of_lateral_polar(lateral_angles_deg[position % LATERALS],
                                                     -45 + 5.625 * (double)polar_index);
        grid[position] = (Direction){azimuth_wrap(tidy_degrees(exact.azimuth_deg)),
                                     tidy_degrees(exact.elevation_deg)};
    }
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

static Subject subject_in_row(Dataset *dataset, int id, const Anthropometry *table, size_t row) {
    return (Subject){
        .id = pool_printf(dataset->pool, "%d", id),
        .path = pool_printf(dataset->pool, "%s/standard_hrir_database/subject_%03d/hrir_final.mat",
                            dataset->folder, id),
        .person = person_in_row(table, row),
    };
}

// By rising ID.
static bool add_subjects(const double *ids, const Anthropometry *table, Dataset *dataset,
                         GError **error) {
    dataset->subjects = pool_alloc(dataset->pool, Subject, table->rows);
    for (int id = 0; id <= MOST_SUBJECTS; id++) {
        size_t row = 0;
        while (row < table->rows && ids[row] != id)
            row++;
        if (row == table->rows)
            continue;
        Subject *subject = &dataset->subjects[dataset->count++];
        *subject = subject_in_row(dataset, id, table, row);
        if (!measurements_check(subject->person.measurements, error))
            return fail_in(error, "subject %d: ", id);
    }
    return dataset->count == table->rows ||
           fail(error, "a subject id is repeated, or not a whole number up to %d", MOST_SUBJECTS);
}

static double *read_columns(MatFile *file, const char *name, size_t rows, size_t columns,
                            GError **error) {
    return mat_file_read(file, name, (size_t[]){rows, columns, 1}, error);
}

static bool read_anthropometry(Dataset *dataset, GError **error) {
    g_autofree char *path = g_build_filename(dataset->folder, "anthropometry", "anthro.mat", NULL);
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
    if (!add_subjects(ids, &(Anthropometry){rows, body, lengths, angles}, dataset, error))
        return fail_in(error, "%s: ", path);
    return true;
}

bool cipic_is_in(const char *folder) {
    g_autofree char *responses = g_build_filename(folder, "standard_hrir_database", NULL);
    g_autofree char *measurements = g_build_filename(folder, "anthropometry", "anthro.mat", NULL);
    return g_file_test(responses, G_FILE_TEST_EXISTS) ||
           g_file_test(measurements, G_FILE_TEST_EXISTS);
}

static bool list(Dataset *dataset, const char *table, GError **error) {
    if (table || dataset->flip)
        return fail_call(error, "%s is CIPIC in its own layout, which takes no %s. Leave that out",
                         dataset->folder, table ? "table of measurements" : "--flip");
    return read_anthropometry(dataset, error);
}

static bool describe(Dataset *dataset, G_GNUC_UNUSED GError **error) {
    dataset->name = CIPIC_NAME;
    dataset->credit = CIPIC_CREDIT;
    dataset->licence = CIPIC_LICENCE;
    dataset->rate_hz = CIPIC_RATE_HZ;
    dataset->taps = CIPIC_TAPS;
    g_array_set_size(dataset->grid, POSITIONS);
    fill_grid((Direction *)dataset->grid->data);
    return true;
}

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

static HrirSet *read_hrirs(G_GNUC_UNUSED const Dataset *dataset, const Subject *subject,
                           G_GNUC_UNUSED GPtrArray *warnings, GError **error) {
    static const char *const array_names[EAR_COUNT] = {"hrir_l", "hrir_r"};
    g_autoptr(MatFile) file = mat_file_open(subject->path, error);
    if (!file)
        return NULL;

    Direction grid[POSITIONS];
    fill_grid(grid);
    g_autoptr(HrirSet) set = hrir_set_new(grid, POSITIONS, CIPIC_TAPS, CIPIC_RATE_HZ);
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        g_autofree double *samples =
            mat_file_read(file, array_names[ear], (size_t[]){LATERALS, POLARS, CIPIC_TAPS}, error);
        if (!samples)
            return NULL;
        for (size_t i = 0; i < POSITIONS; i++)
            if (!copy_response(samples, i, hrir_set_response(set, i, ear)))
                return fail_null(
                    error,
                    "%s is damaged: the %s ear's response at azimuth %g, elevation %g is "
                    "silent or out of range. Copy it again",
                    subject->path, ear_name(ear), grid[i].azimuth_deg, grid[i].elevation_deg);
    }
    return g_steal_pointer(&set);
}

static bool is_side_view(const char *file_name, Ear ear) {
    g_autofree char *name = g_ascii_strdown(file_name, -1);
    bool is_picture = g_str_has_suffix(name, ".jpg") || g_str_has_suffix(name, ".jpeg") ||
                      g_str_has_suffix(name, ".png");
    return is_picture && name[0] != '.' && strstr(name, ear_name(ear)) && !strstr(name, "rear") &&
           !strstr(name, "back");
}

// Of several, the first by name, so that the choice does not depend on the file system.
static char *find_side_view(GDir *listing, Ear ear) {
    char *first = NULL;
    g_dir_rewind(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (is_side_view(name, ear) && (!first || strcmp(name, first) < 0)) {
            g_free(first);
            first = g_strdup(name);
        }
    }
    return first;
}

static bool read_photo(const char *folder, Subject *subject, GError **error) {
    g_autofree char *album = g_strdup_printf("%s/ear_photos/Subject_%.*s%s", folder,
                                             3 - (int)strlen(subject->id), "000", subject->id);
    if (!g_file_test(album, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GDir) listing = g_dir_open(album, 0, error);
    if (!listing)
        return false;

    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        g_autofree char *name = find_side_view(listing, ear);
        if (!name)
            continue;
        g_autofree char *path = g_build_filename(album, name, NULL);
        Photo photo;
        if (!photo_read(path, NULL, &photo, error))
            return false;
        subject->person.ear_image = ear_image_from_photo(&photo, ear);
        subject->person.has_ear_image = true;
        break;
    }
    return true;
}

const DatasetKind cipic_kind = {list, describe, read_hrirs, read_photo};
