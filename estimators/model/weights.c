// Encoded, weights are a run of arrays: a NUL-ended name, a 32-bit count, and that many IEEE
// floats. Numbers are little-endian.
#include "estimators/model/weights.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); // as a study's store needs too
enum { LONGEST_NAME = 63, MOST_ARRAYS = 256 };

typedef struct {
    char *name;
    size_t count;
    float *values;
} Array;

struct Weights {
    GArray *arrays;
};

static void array_clear(void *data) {
    Array *array = data;
    g_free(array->name);
    g_free(array->values);
}

Weights *weights_new(void) {
    Weights *weights = g_new(Weights, 1);
    weights->arrays = g_array_new(FALSE, FALSE, sizeof(Array));
    g_array_set_clear_func(weights->arrays, array_clear);
    return weights;
}

void weights_free(Weights *weights) {
    g_array_unref(weights->arrays);
    g_free(weights);
}

float *weights_add(Weights *weights, const char *name, size_t count) {
    Array array = {g_strdup(name), count, g_new0(float, MAX(count, 1))};
    g_array_append_val(weights->arrays, array);
    return array.values;
}

static const Array *find(const Weights *weights, const char *name) {
    for (size_t i = 0; i < weights->arrays->len; i++)
        if (strcmp(g_array_index(weights->arrays, Array, i).name, name) == 0)
            return &g_array_index(weights->arrays, Array, i);
    return NULL;
}

const float *weights_get(const Weights *weights, const char *name, size_t count, GError **error) {
    const Array *array = find(weights, name);
    if (!array)
        return fail_null(error, "the weights '%s' are missing", name);
    if (array->count != count)
        return fail_null(error, "the weights '%s' hold %zu values, not %zu", name, array->count,
                         count);
    return array->values;
}

size_t weights_count(const Weights *weights, const char *name) {
    const Array *array = find(weights, name);
    return array ? array->count : 0;
}

void weights_save(Weights *weights, const char *group, WeightFields fields) {
    for (const WeightField *field = fields.items; field->name; field++) {
        g_autofree char *name = g_strjoin(".", group, field->name, NULL);
        memcpy(weights_add(weights, name, field->count), field->values,
               field->count * sizeof(float));
    }
}

bool weights_load(const Weights *weights, const char *group, WeightFields fields, GError **error) {
    for (const WeightField *field = fields.items; field->name; field++) {
        g_autofree char *name = g_strjoin(".", group, field->name, NULL);
        const float *values = weights_get(weights, name, field->count, error);
        if (!values)
            return false;
        memcpy(field->values, values, field->count * sizeof(float));
    }
    return true;
}

GBytes *weights_encode(const Weights *weights) {
    GByteArray *bytes = g_byte_array_new();
    for (size_t i = 0; i < weights->arrays->len; i++) {
        const Array *array = &g_array_index(weights->arrays, Array, i);
        guint32 count = (guint32)array->count;
        g_byte_array_append(bytes, (const guint8 *)array->name, (guint)strlen(array->name) + 1);
        g_byte_array_append(bytes, (const guint8 *)&count, sizeof count);
        g_byte_array_append(bytes, (const guint8 *)array->values, count * (guint)sizeof(float));
    }
    return g_byte_array_free_to_bytes(bytes);
}

Weights *weights_decode(GBytes *bytes, GError **error) {
    g_autoptr(Weights) weights = weights_new();
    size_t left;
    const char *at = g_bytes_get_data(bytes, &left);
    while (left > 0) {
        guint32 count;
        size_t name_size = strnlen(at, left) + 1, head_size = name_size + sizeof count;
        if (name_size > LONGEST_NAME || head_size > left || weights->arrays->len == MOST_ARRAYS)
            return fail_null(error, "an array of weights is malformed");
        memcpy(&count, at + name_size, sizeof count);
        if (count > (left - head_size) / sizeof(float))
            return fail_null(error, "the weights '%s' are cut short", at);

        float *values = weights_add(weights, at, count);
        memcpy(values, at + head_size, count * sizeof(float));
        for (size_t i = 0; i < count; i++)
            if (!isfinite(values[i]))
                return fail_null(error, "the weights '%s' are not finite", at);
        at += head_size + count * sizeof(float);
        left -= head_size + count * sizeof(float);
    }
    return g_steal_pointer(&weights);
}
