#include "estimators/model/record.h"

#include "common/text.h"
#include "estimators/measurements/measurements.h"
#include "estimators/model/format_1.h"

#include <math.h>

enum { RANGE_VALUES = 4 };

static size_t ear_count(const ModelRecord *record) {
    return record->has_ear[EAR_LEFT] && record->has_ear[EAR_RIGHT] ? 2 : 1;
}

size_t record_part_count(const ModelRecord *record) {
    return record->method->pooled ? 1 : record->directions->len * ear_count(record);
}

Response record_part_response(const ModelRecord *record, size_t part) {
    size_t ears = ear_count(record);
    return (Response){part / ears, record->has_ear[EAR_LEFT] ? (Ear)(part % ears) : EAR_RIGHT};
}

// With no more digits than tell, so that the text is short and alike on all machines.
static void set_numbers(GKeyFile *file, const char *group, const char *key, const double *numbers,
                        size_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%.9g;", numbers[i]);
    g_key_file_set_value(file, group, key, text->str);
}

GBytes *record_encode(const ModelRecord *record) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_string(file, "model", "method", record->method->name);
    g_key_file_set_string(file, "model", "recipe", record->recipe);
    g_key_file_set_uint64(file, "model", "epochs", record->epochs);
    g_key_file_set_uint64(file, "model", "seed", record->seed);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        g_key_file_set_boolean(file, "model", ear_name(ear), record->has_ear[ear]);
    g_key_file_set_double(file, "model", "rate_hz", record->rate_hz);
    g_key_file_set_uint64(file, "model", "taps", record->taps);
    set_numbers(file, "model", "directions", (const double *)record->directions->data,
                2 * (size_t)record->directions->len);
    g_key_file_set_string(file, "data", "name", record->dataset);
    g_key_file_set_string(file, "data", "credit", record->credit);
    g_key_file_set_string(file, "data", "licence", record->licence);
    g_key_file_set_string(file, "data", "changes", record->changes);
    g_key_file_set_string(file, "data", "sha256", record->data_sha256);
    g_key_file_set_string_list(file, "data", "subjects",
                               (const char *const *)record->subject_ids->pdata,
                               record->subject_ids->len);
    MeasurementList used = measurement_list(record->measurements);
    for (const size_t *index = used.indices; index < used.indices + used.count; index++) {
        InputRange range = record->ranges[*index];
        set_numbers(file, "measurements", measurement_at(*index)->column,
                    (double[]){range.lowest, range.highest, range.mean, range.deviation},
                    RANGE_VALUES);
    }
    size_t size;
    char *text = g_key_file_to_data(file, &size, NULL);
    return g_bytes_new_take(text, size);
}

// A model may come from anyone, and its text is shown.
static bool get_line(Pool *pool, GKeyFile *file, const char *group, const char *key, char **line) {
    g_autofree char *text = g_key_file_get_string(file, group, key, NULL);
    *line = text ? pool_keep(pool, text_one_line(text), g_free) : NULL;
    return text != NULL;
}

static bool decode_lists(Pool *pool, GKeyFile *file, ModelRecord *record) {
    size_t angle_count;
    g_autofree double *angles =
        g_key_file_get_double_list(file, "model", "directions", &angle_count, NULL);
    g_auto(GStrv) ids = g_key_file_get_string_list(file, "data", "subjects", NULL, NULL);
    if (!angles || !ids || angle_count % 2 != 0 || angle_count / 2 > MODEL_MOST_DIRECTIONS)
        return false;
    record->subject_ids = pool_list(pool);
    for (char **id = ids; *id; id++)
        g_ptr_array_add(record->subject_ids, pool_text(pool, *id));
    record->directions = pool_array(pool, Direction);
    for (size_t i = 0; i < angle_count; i += 2) {
        Direction direction = {angles[i], angles[i + 1]};
        if (!(fabs(direction.azimuth_deg) <= 180 && fabs(direction.elevation_deg) <= 90))
            return false;
        g_array_append_val(record->directions, direction);
    }
    return true;
}

static bool decode_measurements(GKeyFile *file, ModelRecord *record) {
    g_auto(GStrv) names = g_key_file_get_keys(file, "measurements", NULL, NULL);
    for (char **name = names; name && *name; name++) {
        size_t count;
        int index = measurement_find(*name);
        g_autofree double *values =
            g_key_file_get_double_list(file, "measurements", *name, &count, NULL);
        if (index < 0 || !values || count != RANGE_VALUES)
            return false;
        record->measurements |= ONE_MEASUREMENT(index);
        record->ranges[index] = (InputRange){values[0], values[1], values[2], values[3]};
    }
    return !record->method->required || (record->method->required & record->measurements);
}

bool record_decode(Pool *pool, GBytes *bytes, int format, ModelRecord *record, GError **error) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    char *name;
    if (size == 0 || !g_utf8_validate_len(text, size, NULL) ||
        !g_key_file_load_from_data(file, text, size, G_KEY_FILE_NONE, NULL) ||
        !get_line(pool, file, "model", "method", &name))
        return fail(error, "its record is malformed");
    record->method = method_find(name);
    if (!record->method || record->method->model_of)
        return fail(error, "its method '%s' is unknown to this version of Earshot", name);
    if (format == 1)
        format_1_upgrade_record(file, record->method);

    record->epochs = (unsigned)g_key_file_get_uint64(file, "model", "epochs", NULL);
    record->seed = g_key_file_get_uint64(file, "model", "seed", NULL);
    record->rate_hz = g_key_file_get_double(file, "model", "rate_hz", NULL);
    record->taps = g_key_file_get_uint64(file, "model", "taps", NULL);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        record->has_ear[ear] = g_key_file_get_boolean(file, "model", ear_name(ear), NULL);
    bool is_whole = get_line(pool, file, "model", "recipe", &record->recipe) &&
                    get_line(pool, file, "data", "name", &record->dataset) &&
                    get_line(pool, file, "data", "credit", &record->credit) &&
                    get_line(pool, file, "data", "licence", &record->licence) &&
                    get_line(pool, file, "data", "changes", &record->changes) &&
                    get_line(pool, file, "data", "sha256", &record->data_sha256) &&
                    decode_lists(pool, file, record) && decode_measurements(file, record);
    bool can_sound = (record->has_ear[EAR_LEFT] || record->has_ear[EAR_RIGHT]) &&
                     record->rate_hz >= 8000 && record->rate_hz <= 384000 &&
                     record->taps >= MODEL_FEWEST_TAPS && record->taps <= DATASET_MOST_TAPS;
    return (is_whole && can_sound) || fail(error, "its record is incomplete");
}
