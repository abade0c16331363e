#include "estimators/training/model_plan.h"

#include "common/random.h"
#include "common/text.h"
#include "estimators/regression/itd_model.h"

#include <math.h>

// Whoever is withheld is so under every ID.
static GPtrArray *choose_subjects(const Cohort *cohort, const Method *method, GPtrArray *withheld) {
    GPtrArray *subjects = cohort_subjects_for(cohort, method);
    for (size_t w = 0; withheld && w < withheld->len; w++)
        for (guint s = subjects->len; s-- > 0;)
            if (subject_original(subjects->pdata[s]) == subject_original(withheld->pdata[w]))
                g_ptr_array_remove_index(subjects, s);
    return subjects;
}

static const Subject *const *subject_list(const ModelPlan *plan) {
    return (const Subject *const *)plan->subjects->pdata;
}

// Of everything that the method can learn from.
static char *hash_data(const ModelPlan *plan) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    const Subject *const *subjects = subject_list(plan);
    for (size_t s = 0; s < plan->subjects->len; s++) {
        const Person *person = &subjects[s]->person;
        g_checksum_update(hash, (const guchar *)person->measurements, sizeof person->measurements);
        if (plan->record.method->needs_ear_image)
            g_checksum_update(hash, (const guchar *)&person->ear_image, sizeof person->ear_image);
    }
    for (size_t d = 0; d < plan->record.directions->len; d++) {
        size_t index = plan->places[d];
        for (size_t s = 0; s < plan->subjects->len; s++)
            g_checksum_update(
                hash, (const guchar *)hrir_set_response(subjects[s]->hrirs, index, EAR_LEFT),
                (gssize)(EAR_COUNT * plan->record.taps * sizeof(float)));
    }
    return g_strdup(g_checksum_get_string(hash));
}

ModelPlan *model_plan_new(Pool *pool, const Cohort *cohort, const Method *method,
                          GPtrArray *withheld) {
    const TrainingRequest *request = &cohort->request;
    const Dataset *dataset = cohort->dataset;
    method = method_trained(method);
    ModelPlan *plan = pool_alloc(pool, ModelPlan, 1);
    plan->subjects = pool_keep(pool, choose_subjects(cohort, method, withheld), g_ptr_array_unref);
    ModelRecord *record = &plan->record;
    *record = (ModelRecord){
        .method = method,
        .recipe = pool_text(pool, method->recipe),
        .dataset = dataset->name,
        .credit = dataset->credit,
        .licence = dataset->licence,
        .subject_ids = pool_list(pool),
        .rate_hz = dataset->rate_hz,
        .taps = dataset->taps,
        .directions = pool_keep(pool, cohort_directions_for(cohort, method), g_array_unref),
        .epochs =
            method->default_epochs && request->epochs ? request->epochs : method->default_epochs,
        .seed = request->seed,
        .measurements = method_measurements(method) & dataset->measurements,
    };
    plan->places = pool_alloc(pool, size_t, record->directions->len);
    for (size_t d = 0; d < record->directions->len; d++)
        plan->places[d] = (size_t)hrir_set_find(subject_list(plan)[0]->hrirs,
                                                g_array_index(record->directions, Direction, d));
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        record->has_ear[ear] = method->pooled || !request->skips_ear[ear];
    for (size_t s = 0; s < plan->subjects->len; s++)
        g_ptr_array_add(record->subject_ids, subject_list(plan)[s]->id);
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        record->ranges[i] = input_range(subject_list(plan), plan->subjects->len, i);
    record->changes = pool_keep(pool, cohort_changes(plan->subjects, record->directions), g_free);
    record->data_sha256 = pool_keep(pool, hash_data(plan), g_free);

    plan->encoded_record = pool_keep(pool, record_encode(record), g_bytes_unref);
    plan->digest = section_digest(plan->encoded_record, NULL, 0);
    return plan;
}

char *model_plan_tag(const ModelPlan *plan) {
    GString *tag = g_string_new(NULL);
    for (size_t i = 0; i < sizeof(uint64_t); i++)
        g_string_append_printf(tag, "%02x", plan->digest.bytes[i]);
    return g_string_free(tag, FALSE);
}

// The subjects with only the model's directions, where other methods of the run had more loaded.
static GPtrArray *narrowed_subjects(Pool *pool, const ModelPlan *plan) {
    const GArray *grid = plan->record.directions;
    const HrirSet *loaded = subject_list(plan)[0]->hrirs;
    if (!plan->record.method->pooled ||
        (loaded->count == grid->len &&
         memcmp(loaded->directions, grid->data, grid->len * sizeof(Direction)) == 0))
        return plan->subjects;
    GPtrArray *subjects = pool_list(pool);
    for (size_t s = 0; s < plan->subjects->len; s++) {
        Subject *copy = pool_copy(pool, subject_list(plan)[s]);
        copy->hrirs =
            hrir_set_new((const Direction *)grid->data, grid->len, loaded->taps, loaded->rate_hz);
        pool_keep(pool, copy->hrirs, hrir_set_free);
        for (size_t d = 0; d < grid->len; d++)
            hrir_set_copy_pair(copy->hrirs, d, subject_list(plan)[s]->hrirs, plan->places[d]);
        g_ptr_array_add(subjects, copy);
    }
    return subjects;
}

GBytes *model_plan_train_part(const ModelPlan *plan, size_t part, GError **error) {
    const ModelRecord *record = &plan->record;
    g_autoptr(Pool) pool = pool_new();
    const GPtrArray *subjects = narrowed_subjects(pool, plan);
    Training training = {
        .subjects = (const Subject *const *)subjects->pdata,
        .subject_count = subjects->len,
        .measurements = record->measurements,
        .epochs = record->epochs,
        .seed = record->seed,
    };
    if (!record->method->pooled) {
        Response response = record_part_response(record, part);
        Direction direction = g_array_index(record->directions, Direction, response.direction);
        g_autofree char *purpose = g_strdup_printf("%ld %ld", lround(10 * direction.azimuth_deg),
                                                   lround(10 * direction.elevation_deg));
        training.direction = plan->places[response.direction];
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
