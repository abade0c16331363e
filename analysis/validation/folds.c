#include "analysis/validation/folds.h"

#include "common/files.h"

struct Folds {
    Pool *pool;
    const Cohort *cohort;
    GPtrArray *tested; // for each fold, an array of its subjects
    bool withholds_tested;
    GHashTable *plans; // for each trained method, an array with a ModelPlan for each fold
};

// Deals the subjects from `first` on to the folds in turn.
static Folds *deal(const Cohort *cohort, size_t count, size_t first) {
    Pool *pool = pool_new();
    Folds *folds = pool_alloc(pool, Folds, 1);
    *folds = (Folds){pool, cohort, pool_list(pool), .withholds_tested = true,
                     .plans = pool_keep(pool, g_hash_table_new(NULL, NULL), g_hash_table_unref)};
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(folds->tested, pool_list(pool));
    for (size_t i = first; i < cohort->subjects->len; i++)
        g_ptr_array_add(folds->tested->pdata[i % count], cohort->subjects->pdata[i]);
    return folds;
}

Folds *folds_new(const Cohort *cohort, size_t count, GError **error) {
    size_t subjects = cohort->subjects->len;
    count = count ? count : subjects;
    if (subjects <= FEWEST_TRAINING_SUBJECTS)
        return fail_null(
            error,
            "cross-validation needs one subject to test and %d to train on, and has only %zu",
            FEWEST_TRAINING_SUBJECTS, subjects);
    if (count > subjects || subjects - (subjects + count - 1) / count < FEWEST_TRAINING_SUBJECTS)
        return fail_null(error,
                         "%zu subjects are too few for %zu folds: each fold needs one to test and "
                         "%d to train on. Give --folds %zu",
                         subjects, count, FEWEST_TRAINING_SUBJECTS, subjects);
    g_autoptr(GHashTable) people = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < subjects; i++)
        g_hash_table_add(people, (void *)subject_original(cohort->subjects->pdata[i]));
    if (g_hash_table_size(people) < (subjects + count - 1) / count + FEWEST_TRAINING_SUBJECTS)
        return fail_null(
            error, "too many of the %zu subjects are repeats of one another: list each person once",
            subjects);
    return deal(cohort, count, 0);
}

Folds *folds_split(const Cohort *cohort, size_t training_count, GError **error) {
    if (training_count >= cohort->subjects->len)
        return fail_null(error, "%zu subjects train, which leaves none of the %u to test",
                         training_count, cohort->subjects->len);
    return deal(cohort, 1, training_count);
}

Folds *folds_across(const Cohort *cohort, const Cohort *tested) {
    Folds *folds = deal(tested, 1, 0);
    folds->cohort = cohort;
    folds->withholds_tested = false;
    return folds;
}

void folds_free(Folds *folds) {
    pool_free(folds->pool);
}

bool folds_train(Folds *folds, const Method *method, const char *cache, const Trainer *trainer,
                 GError **error) {
    g_autofree char *folder =
        cache ? g_strdup(cache) : g_build_filename(g_get_user_cache_dir(), "earshot", NULL);
    if (!folder_make(folder, 0777, error))
        return false;
    GPtrArray *plans = pool_list(folds->pool);
    g_hash_table_insert(folds->plans, (void *)method, plans);
    for (size_t i = 0; i < folds->tested->len; i++) {
        GPtrArray *withheld = folds->withholds_tested ? folds->tested->pdata[i] : NULL;
        ModelPlan *plan = model_plan_new(folds->pool, folds->cohort, method, withheld);
        g_autofree char *tag = model_plan_tag(plan);
        plan->path = pool_printf(folds->pool, "%s/%s-%s.model", folder, method->name, tag);
        g_ptr_array_add(plans, plan);
    }
    return trainer_run(trainer, plans, error);
}

// The number of folds if none tests the subject.
static size_t fold_of(const Folds *folds, const Subject *subject) {
    size_t fold = 0;
    while (fold < folds->tested->len &&
           !g_ptr_array_find(folds->tested->pdata[fold], subject, NULL))
        fold++;
    return fold;
}

bool folds_test(const Folds *folds, const Subject *subject) {
    return fold_of(folds, subject) < folds->tested->len;
}

Model *folds_open_model(const Folds *folds, const Method *method, const Subject *subject,
                        GError **error) {
    const GPtrArray *plans = g_hash_table_lookup(folds->plans, method);
    g_assert(plans && folds_test(folds, subject));
    const ModelPlan *plan = plans->pdata[fold_of(folds, subject)];
    return model_open(plan->path, error);
}
