#include "estimators/model/record.h"

#include "estimators/measurements/measurements.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_DIRECTIONS = 1250, RANGE_VALUES = 4 };

void record_clear(ModelRecord *record) {
    g_free(record->recipe);
    g_free(record->data_sha256);
    g_clear_pointer(&record->subject_ids, g_array_unref);
    g_clear_pointer(&record->directions, g_array_unref);
}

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

GBytes *record_encode(const ModelRecord *record) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "[model]\nmethod=%s\nrecipe=%s\nepochs=%u\nseed=%" PRIu64 "\n",
                           record->method->name, record->recipe, record->epochs, record->seed);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        g_string_append_printf(text, "%s=%s\n", ear_name(ear),
                               record->has_ear[ear] ? "true" : "false");
    g_string_append(text, "directions=");
    for (size_t i = 0; i < record->directions->len; i++) {
        Direction direction = g_array_index(record->directions, Direction, i);
        g_string_append_printf(text, "%.9g;%.9g;", direction.azimuth_deg, direction.elevation_deg);
    }
    g_string_append_printf(
        text,
        "\n[data]\nsource=CIPIC HRTF database. Copyright (c) 2001 The Regents of "
        "the University of California. All Rights Reserved\nsha256=%s\nsubjects=",
        record->data_sha256);
    for (size_t i = 0; i < record->subject_ids->len; i++)
        g_string_append_printf(text, "%d;", g_array_index(record->subject_ids, int, i));
    g_string_append(text, "\n[ranges]\n# lowest; highest; mean; standard deviation\n");
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        InputRange range = record->ranges[i];
        g_string_append_printf(text, "%s=%.6g;%.6g;%.6g;%.6g\n", measurement_at(i)->column,
                               range.lowest, range.highest, range.mean, range.deviation);
    }
    return g_string_free_to_bytes(text);
}

static bool decode_lists(GKeyFile *file, ModelRecord *record) {
    size_t angle_count, subject_count;
    g_autofree double *angles =
        g_key_file_get_double_list(file, "model", "directions", &angle_count, NULL);
    g_autofree int *ids =
        g_key_file_get_integer_list(file, "data", "subjects", &subject_count, NULL);
    if (!angles || !ids || angle_count % 2 != 0 || angle_count / 2 > MOST_DIRECTIONS)
        return false;
    record->subject_ids =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), ids, (guint)subject_count);
    record->directions = g_array_new(FALSE, FALSE, sizeof(Direction));
    for (size_t i = 0; i < angle_count; i += 2) {
        Direction direction = {angles[i], angles[i + 1]};
        if (!(fabs(direction.azimuth_deg) <= 180 && fabs(direction.elevation_deg) <= 90))
            return false;
        g_array_append_val(record->directions, direction);
    }
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        size_t count;
        g_autofree double *values =
            g_key_file_get_double_list(file, "ranges", measurement_at(i)->column, &count, NULL);
        if (!values || count != RANGE_VALUES)
            return false;
        record->ranges[i] = (InputRange){values[0], values[1], values[2], values[3]};
    }
    return true;
}

bool record_decode(GBytes *bytes, ModelRecord *record, GError **error) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size == 0 || !g_utf8_validate_len(text, size, NULL) ||
        !g_key_file_load_from_data(file, text, size, G_KEY_FILE_NONE, NULL))
        return fail(error, "its record is malformed");

    g_autofree char *name = g_key_file_get_value(file, "model", "method", NULL);
    record->recipe = g_key_file_get_value(file, "model", "recipe", NULL);
    record->data_sha256 = g_key_file_get_value(file, "data", "sha256", NULL);
    record->epochs = (unsigned)g_key_file_get_uint64(file, "model", "epochs", NULL);
    record->seed = g_key_file_get_uint64(file, "model", "seed", NULL);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        record->has_ear[ear] = g_key_file_get_boolean(file, "model", ear_name(ear), NULL);
    bool has_an_ear = record->has_ear[EAR_LEFT] || record->has_ear[EAR_RIGHT];
    if (!name || !record->recipe || !record->data_sha256 || !has_an_ear ||
        !decode_lists(file, record))
        return fail(error, "its record is incomplete");

    record->method = method_find(name);
    if (!record->method)
        return fail(error, "its method '%s' is unknown to this version of Earshot", name);
    return true;
}
