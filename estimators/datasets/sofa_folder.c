#include "estimators/datasets/sofa_folder.h"

#include "common/files.h"
#include "common/parallel.h"
#include "common/text.h"
#include "estimators/measurements/table.h"
#include "stimuli/hrtf/grid.h"

#include <math.h>
#include <string.h>

// Without its leading zeros; NULL if the text has no digit.
static char *first_number(const char *text) {
    const char *digits = text + strcspn(text, "0123456789");
    while (digits[0] == '0' && g_ascii_isdigit(digits[1]))
        digits++;
    return *digits ? g_strndup(digits, strspn(digits, "0123456789")) : NULL;
}

char *sofa_folder_key(const char *name) {
    char *number = first_number(name);
    size_t length = strlen(name) - (has_extension(name, ".sofa") ? strlen(".sofa") : 0);
    return number ? number : g_strndup(name, length);
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

// Hidden files are passed over: macOS leaves a ._NAME.sofa beside each file that it copies.
static GPtrArray *list_files(const char *folder, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return NULL;
    GPtrArray *names = texts_new();
    for (const char *name; (name = g_dir_read_name(listing));)
        if (name[0] != '.' && has_extension(name, ".sofa"))
            texts_add(names, "%s", name);
    g_ptr_array_sort(names, compare_names);
    return names;
}

typedef struct {
    const Dataset *dataset;
    GArray *subjects;  // of Subject
    GPtrArray *names;  // of the folder's files
    GHashTable *taken; // the keys of the files that have a subject
} Listing;

static bool add_subject(Listing *listing, const char *id, const char *path,
                        const MeasurementRow *row, GError **error) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    for (size_t i = 0; i < listing->subjects->len; i++) {
        const Subject *other = &g_array_index(listing->subjects, Subject, i);
        g_autofree char *other_whole = g_canonicalize_filename(other->path, NULL);
        if (g_str_equal(whole, other_whole))
            return fail(error,
                        "%s would belong to both %s and %s. Name each person's own file in the "
                        "table's column sofa",
                        path, other->id, id);
    }
    Pool *pool = listing->dataset->pool;
    Subject subject = {pool_text(pool, id), pool_text(pool, path), .person = person_unknown()};
    if (row) {
        memcpy(subject.person.measurements, row->measurements, sizeof row->measurements);
        subject.problem = pool_text(pool, row->problem);
    }
    g_array_append_val(listing->subjects, subject);
    g_autofree char *name = g_path_get_basename(path);
    g_hash_table_add(listing->taken, sofa_folder_key(name));
    return true;
}

// Leaves `path` NULL if no file has the key.
static bool find_file(const Listing *listing, const char *key, char **path, GError **error) {
    for (size_t i = 0; i < listing->names->len; i++) {
        const char *name = listing->names->pdata[i];
        g_autofree char *own = sofa_folder_key(name);
        if (g_ascii_strcasecmp(own, key) != 0)
            continue;
        if (*path)
            return fail(error,
                        "%s and %s both have %s as the first number in their names. Keep one "
                        "file for each person in the folder, or name each person's in the column "
                        "sofa of a table given with --measurements",
                        *path, name, key);
        *path = g_build_filename(listing->dataset->folder, name, NULL);
    }
    return true;
}

// In the folder, or else beside the table.
static char *named_file(const char *folder, const char *table, const char *name) {
    g_autofree char *inside = g_build_filename(folder, name, NULL);
    g_autofree char *beside = g_path_get_dirname(table);
    return g_path_is_absolute(name)                  ? g_strdup(name)
           : g_file_test(inside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&inside)
                                                     : g_build_filename(beside, name, NULL);
}

static void note_list(const Dataset *dataset, const char *what, const GPtrArray *items) {
    g_autofree char *list = texts_join(items, ", ");
    if (list)
        texts_add(dataset->notes, "%s: %s", what, list);
}

static bool add_rows(Listing *listing, const char *path, GError **error) {
    g_autoptr(MeasurementTable) table =
        measurement_table_read(path, (const char *[]){"sofa", NULL}, error);
    if (!table)
        return false;
    texts_add_all(listing->dataset->notes, table->notes);
    g_autoptr(GPtrArray) without_file = texts_new();
    for (size_t i = 0; i < table->rows->len; i++) {
        const MeasurementRow *row = table->rows->pdata[i];
        const char *named = measurement_row_text(row, "sofa");
        if (!row->id && !named)
            return fail(error,
                        "%s, line %zu: the row has neither an id nor a sofa file. Give it one",
                        path, row->line);
        g_autofree char *name = g_path_get_basename(named ? named : "");
        g_autofree char *key = sofa_folder_key(row->id ? row->id : name);
        g_autofree char *file = named ? named_file(listing->dataset->folder, path, named) : NULL;
        if (!file && !find_file(listing, key, &file, error))
            return false;
        if (!file)
            texts_add(without_file, "%s", row->id);
        else if (!add_subject(listing, row->id ? row->id : key, file, row, error))
            return false;
    }
    if (listing->subjects->len == 0)
        return fail(error,
                    "no row of %s belongs to a SOFA file in %s. Give each row the first number in "
                    "its file's name as its id, or name the file in a column sofa",
                    path, listing->dataset->folder);
    note_list(listing->dataset, "Left out, having no SOFA file", without_file);
    return true;
}

// A further file with the number of one that a row names is another copy of that person.
static bool add_other_files(Listing *listing, bool has_table, GError **error) {
    g_autoptr(GPtrArray) without_row = texts_new();
    for (size_t i = 0; i < listing->names->len; i++) {
        g_autofree char *key = sofa_folder_key(listing->names->pdata[i]), *file = NULL;
        if (g_hash_table_contains(listing->taken, key))
            continue;
        if (!find_file(listing, key, &file, error) || !add_subject(listing, key, file, NULL, error))
            return false;
        texts_add(without_row, "%s", (const char *)listing->names->pdata[i]);
    }
    if (has_table)
        note_list(listing->dataset, "Without measurements, having no row in the table",
                  without_row);
    return true;
}

static int compare_ids(const void *a, const void *b) {
    return strverscmp(((const Subject *)a)->id, ((const Subject *)b)->id);
}

static bool list(Dataset *dataset, const char *table, GError **error) {
    g_autoptr(GPtrArray) names = list_files(dataset->folder, error);
    if (!names)
        return false;
    if (names->len == 0 && !table)
        return fail(error,
                    "%s is no database: it has neither .sofa files, nor CIPIC's "
                    "anthropometry/anthro.mat",
                    dataset->folder);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Listing listing = {dataset, pool_array(dataset->pool, Subject), names, taken};
    bool listed =
        (!table || add_rows(&listing, table, error)) && add_other_files(&listing, table, error);
    g_array_sort(listing.subjects, compare_ids);
    dataset->count = listing.subjects->len;
    dataset->subjects = (Subject *)listing.subjects->data;
    return listed;
}

typedef struct {
    const Dataset *dataset;
    SofaOutline **outlines; // one for each subject
} Survey;

static bool read_outline(size_t index, void *context, GError **error) {
    const Survey *survey = context;
    SofaOutline *outline = sofa_outline(survey->dataset->subjects[index].path, error);
    if (outline && survey->dataset->flip == FLIP_AZIMUTHS)
        for (size_t i = 0; i < outline->count; i++)
            outline->directions[i].azimuth_deg = azimuth_wrap(-outline->directions[i].azimuth_deg);
    survey->outlines[index] = outline;
    return outline != NULL;
}

static bool have_one_rate(const SofaOutline *a, const SofaOutline *b) {
    return a->rate_hz == b->rate_hz;
}

static bool have_one_grid(const SofaOutline *a, const SofaOutline *b) {
    return a->count == b->count &&
           memcmp(a->directions, b->directions, a->count * sizeof(Direction)) == 0;
}

static const SofaOutline *commonest(const GPtrArray *outlines,
                                    bool (*alike)(const SofaOutline *, const SofaOutline *)) {
    size_t best = 0, most = 0;
    for (size_t i = 0; i < outlines->len && 2 * most < outlines->len; i++) {
        size_t count = 0;
        for (size_t j = 0; j < outlines->len; j++)
            count += alike(outlines->pdata[i], outlines->pdata[j]);
        best = count > most ? i : best;
        most = MAX(most, count);
    }
    return outlines->pdata[best];
}

// The commonest grid, less the directions that lie in another file's holes.
static bool choose_grid(Dataset *dataset, const GPtrArray *outlines, GError **error) {
    const SofaOutline *usual = commonest(outlines, have_one_grid);
    GArray *grid = dataset->grid;
    for (size_t i = 0; i < usual->count; i++)
        direction_list_add(grid, usual->directions[i]);
    for (size_t s = 0; s < outlines->len; s++) {
        const SofaOutline *outline = outlines->pdata[s];
        if (have_one_grid(outline, usual))
            continue;
        g_autoptr(Grid) own = grid_new(outline->directions, outline->count);
        guint before = grid->len;
        for (guint i = grid->len; i-- > 0;)
            if (!grid_blend(own, g_array_index(grid, Direction, i), &(Blend){0}))
                g_array_remove_index(grid, i);
        if (grid->len == 0)
            return fail(
                error,
                "%s covers none of the other files' directions. Leave it out with --exclude %s",
                dataset->subjects[s].path, dataset->subjects[s].id);
        if (grid->len < before)
            texts_add(dataset->notes,
                      "%u directions are left out for all, because %s does not cover them",
                      before - grid->len, dataset->subjects[s].path);
    }
    return true;
}

// Every different text that the files give, since a folder may mix several labs' files.
static char *gather(const GPtrArray *outlines, size_t field_offset, const char *otherwise) {
    g_autoptr(GPtrArray) texts = texts_new();
    for (size_t i = 0; i < outlines->len; i++) {
        g_autofree char *text =
            text_one_line(G_STRUCT_MEMBER(char *, outlines->pdata[i], field_offset));
        if (*g_strstrip(text) && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            texts_add(texts, "%s", text);
    }
    return texts->len ? texts_join(texts, " + ") : text_one_line(otherwise);
}

static bool describe(Dataset *dataset, GError **error) {
    g_autofree SofaOutline **read = g_new0(SofaOutline *, dataset->count);
    bool all_read = parallel_for(dataset->count, 0, read_outline, &(Survey){dataset, read}, error);
    g_autoptr(GPtrArray) outlines =
        g_ptr_array_new_with_free_func((GDestroyNotify)sofa_outline_free);
    for (size_t s = 0; s < dataset->count; s++)
        if (read[s])
            g_ptr_array_add(outlines, read[s]);
    if (!all_read)
        return false;

    g_autofree char *whole = g_canonicalize_filename(dataset->folder, NULL);
    g_autofree char *folder_name = g_path_get_basename(whole);
    dataset->name = pool_keep(
        dataset->pool, gather(outlines, offsetof(SofaOutline, database), folder_name), g_free);
    g_autofree char *credit =
        gather(outlines, offsetof(SofaOutline, credit), "its makers are not named");
    dataset->credit = pool_printf(dataset->pool, "%s (%s)", dataset->name, credit);
    dataset->licence = pool_keep(
        dataset->pool,
        gather(outlines, offsetof(SofaOutline, licence), "Its files state no licence"), g_free);
    dataset->rate_hz = commonest(outlines, have_one_rate)->rate_hz;
    // Shorter responses would have no room for an ITD.
    const double shortest_s = 4.5e-3;
    dataset->taps = (size_t)ceil(shortest_s * dataset->rate_hz);
    for (size_t s = 0; s < dataset->count; s++) {
        const SofaOutline *outline = outlines->pdata[s];
        size_t taps = (size_t)ceil((double)outline->taps * dataset->rate_hz / outline->rate_hz);
        if (taps > DATASET_MOST_TAPS)
            return fail(
                error,
                "%s has responses of %zu samples at %g Hz, where the limit for a database is %d. "
                "Shorten them, or leave it out with --exclude %s",
                dataset->subjects[s].path, taps, dataset->rate_hz, DATASET_MOST_TAPS,
                dataset->subjects[s].id);
        dataset->taps = MAX(dataset->taps, taps);
    }
    return choose_grid(dataset, outlines, error);
}

static HrirSet *read_hrirs(const Dataset *dataset, const Subject *subject, GPtrArray *warnings,
                           GError **error) {
    SofaRequest request = {.flip = dataset->flip, .trust = dataset->trust, .warnings = warnings};
    return sofa_read_all(subject->path, &request, error);
}

const DatasetKind sofa_folder_kind = {.list = list, .describe = describe, .read_hrirs = read_hrirs};
