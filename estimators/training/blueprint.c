#include "estimators/training/blueprint.h"

#include "common/random.h"
#include "estimators/regression/itd_model.h"

#include <math.h>

static GPtrArray *choose_subjects(const Cohort *cohort, const Method *method, GPtrArray *withheld) {
    GPtrArray *subjects = g_ptr_array_new();
    for (size_t i = 0; i < cohort->database->count; i++) {
        Subject *subject = &cohort->database->subjects[i];
        g_autofree char *missing = method_missing_inputs(method, &subject->person);
        bool usable =
            method->learns_from_all ? !missing : g_ptr_array_find(cohort->subjects, subject, NULL);
        if (usable && !(withheld && g_ptr_array_find(withheld, subject, NULL)))
            g_ptr_array_add(subjects, subject);
    }
    return subjects;
}

static const Subject *const *subject_list(const Blueprint *blueprint) {
    return (const Subject *const *)blueprint->subjects->pdata;
}

static size_t measured_index(const Blueprint *blueprint, size_t direction) {
    Direction wanted = g_array_index(blueprint->record.directions, Direction, direction);
    return (size_t)hrir_set_find(subject_list(blueprint)[0]->hrirs, wanted);
}

// Of everything that the method can learn from.
static char *hash_data(const Blueprint *blueprint) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    const Subject *const *subjects = subject_list(blueprint);
    for (size_t s = 0; s < blueprint->subjects->len; s++) {
        const Person *person = &subjects[s]->person;
        g_checksum_update(hash, (const guchar *)person->measurements, sizeof person->measurements);
        if (blueprint->record.method->needs_ear_image)
            g_checksum_update(hash, (const guchar *)&person->ear_image, sizeof person->ear_image);
    }
    for (size_t d = 0; d < blueprint->record.directions->len; d++) {
        size_t index = measured_index(blueprint, d);
        for (size_t s = 0; s < blueprint->subjects->len; s++)
            g_checksum_update(
                hash, (const guchar *)hrir_set_response(subjects[s]->hrirs, index, EAR_LEFT),
                EAR_COUNT * CIPIC_TAPS * sizeof(float));
    }
    return g_strdup(g_checksum_get_string(hash));
}

Blueprint *blueprint_new(const Cohort *cohort, const Method *method, GPtrArray *withheld) {
    const Syllabus *syllabus = &cohort->syllabus;
    Blueprint *blueprint = g_new0(Blueprint, 1);
    blueprint->subjects = choose_subjects(cohort, method, withheld);
    ModelRecord *record = &blueprint->record;
    *record = (ModelRecord){
        .method = method,
        .recipe = g_strdup(method->recipe),
        .subject_ids = g_array_new(FALSE, FALSE, sizeof(int)),
        .directions = g_array_new(FALSE, FALSE, sizeof(Direction)),
        .epochs =
            method->default_epochs && syllabus->epochs ? syllabus->epochs : method->default_epochs,
        .seed = syllabus->seed,
    };
    const HrirSet *measured = cohort->database->subjects[0].hrirs;
    if (method->pooled)
        g_array_append_vals(record->directions, measured->directions, (guint)measured->count);
    else
        g_array_append_vals(record->directions, syllabus->directions->data,
                            syllabus->directions->len);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        record->has_ear[ear] = method->pooled || !syllabus->skips_ear[ear];
    for (size_t s = 0; s < blueprint->subjects->len; s++)
        g_array_append_vals(record->subject_ids, &subject_list(blueprint)[s]->id, 1);
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        record->ranges[i] = input_range(subject_list(blueprint), blueprint->subjects->len, i);
    record->data_sha256 = hash_data(blueprint);

    blueprint->encoded_record = record_encode(record);
    blueprint->digest = section_digest(blueprint->encoded_record, NULL, 0);
    return blueprint;
}

void blueprint_free(Blueprint *blueprint) {
    record_clear(&blueprint->record);
    g_bytes_unref(blueprint->encoded_record);
    g_ptr_array_unref(blueprint->subjects);
    g_free(blueprint->path);
    g_free(blueprint);
}

char *blueprint_tag(const Blueprint *blueprint) {
    GString *tag = g_string_new(NULL);
    for (size_t i = 0; i < sizeof(uint64_t); i++)
        g_string_append_printf(tag, "%02x", blueprint->digest.bytes[i]);
    return g_string_free(tag, FALSE);
}

GBytes *blueprint_train_part(const Blueprint *blueprint, size_t part, GError **error) {
    const ModelRecord *record = &blueprint->record;
    Training training = {
        .subjects = subject_list(blueprint),
        .subject_count = blueprint->subjects->len,
        .epochs = record->epochs,
        .seed = record->seed,
    };
    if (!record->method->pooled) {
        Response response = record_part_response(record, part);
        Direction direction = g_array_index(record->directions, Direction, response.direction);
        g_autofree char *purpose = g_strdup_printf("%ld %ld", lround(10 * direction.azimuth_deg),
                                                   lround(10 * direction.elevation_deg));
        training.direction = measured_index(blueprint, response.direction);
        training.ear = response.ear;
        training.seed = seed_derive(record->seed, purpose, response.ear);
    }
    g_autoptr(Weights) weights = record->method->train(&training, error);
    if (!weights)
        return NULL;
    if (record->method->minimum_phase)
        itd_model_train(&training, weights);
    return weights_encode(weights);
}
