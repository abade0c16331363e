#include "analysis/compare/comparison.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

typedef struct {
    Score scores[SCORE_COUNT];
    size_t score_count;
    bool is_planned[SCORE_COUNT];
    size_t planned_score_count;
    const GArray *pairs; // none means all
    size_t methods_left_out;
} Plan;

// One score of one version of the protocol.
typedef struct {
    Score score;
    const Group *methods;
    size_t method_count, listener_count;
    double *values; // [listener_count][method_count], NaN where missing
} ScoreMatrix;

static void plan_score(Plan *plan, Score score) {
    for (size_t i = 0; i < plan->score_count; i++)
        if (plan->scores[i] == score)
            return;
    plan->scores[plan->score_count++] = score;
}

static bool make_plan(const Results *results, const Score *scores, size_t count, Plan *plan,
                      GError **error) {
    *plan = (Plan){.pairs = results->planned_pairs, .methods_left_out = results->methods_left_out};
    if (results->primary_score) {
        Score primary;
        if (!score_find(results->primary_score, &primary, error))
            return false;
        plan->is_planned[primary] = true;
        plan->planned_score_count = 1;
        if (count == 0)
            plan_score(plan, primary);
    } else if (plan->pairs->len > 0) {
        for (; plan->planned_score_count < MAIN_SCORE_COUNT; plan->planned_score_count++)
            plan->is_planned[plan->planned_score_count] = true;
    }
    for (size_t i = 0; i < (count > 0 ? count : MAIN_SCORE_COUNT); i++)
        plan_score(plan, count > 0 ? scores[i] : (Score)i);
    return true;
}

static ScoreMatrix matrix_of(const Group *methods, size_t method_count, Score score) {
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL); // from 1
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    const double missing = NAN;
    for (size_t method = 0; method < method_count; method++) {
        for (size_t i = 0; i < methods[method].listener_count; i++) {
            const ListenerTally *listener = methods[method].listeners[i];
            size_t row = GPOINTER_TO_SIZE(g_hash_table_lookup(rows, listener->participant));
            if (row == 0) {
                row = g_hash_table_size(rows) + 1;
                g_hash_table_insert(rows, (char *)listener->participant, GSIZE_TO_POINTER(row));
                while (values->len < row * method_count)
                    g_array_append_val(values, missing);
            }
            g_array_index(values, double, (row - 1) * method_count + method) =
                tally_value(&listener->tally, score);
        }
    }
    return (ScoreMatrix){score, methods, method_count, g_hash_table_size(rows),
                         (double *)g_array_free(values, FALSE)};
}

static OverallTest test_overall(const ScoreMatrix *matrix) {
    size_t width = matrix->method_count, size = matrix->listener_count * width, complete = 0;
    g_autofree double *values = g_new(double, size);
    for (size_t listener = 0; listener < matrix->listener_count; listener++) {
        bool has_all = true;
        for (size_t method = 0; method < width; method++) {
            values[complete * width + method] = matrix->values[listener * width + method];
            has_all &= !isnan(values[complete * width + method]);
        }
        complete += has_all;
    }
    Friedman test = complete >= 2 ? friedman_test(values, complete, width) : (Friedman){NAN, NAN};
    return (OverallTest){matrix->score, matrix->methods->key.protocol_version, width, complete,
                         test};
}

static PairTest test_pair(const ScoreMatrix *matrix, size_t first, size_t second) {
    g_autofree double *differences = g_new(double, matrix->listener_count);
    size_t count = 0;
    for (size_t listener = 0; listener < matrix->listener_count; listener++) {
        const double *row = matrix->values + listener * matrix->method_count;
        double difference = row[first] - row[second];
        if (!isnan(difference))
            differences[count++] =
                matrix->score == SCORE_BIAS ? azimuth_wrap(difference) : difference;
    }
    PairTest test = {
        .score = matrix->score,
        .protocol_version = matrix->methods->key.protocol_version,
        .methods = {matrix->methods[first].key.method, matrix->methods[second].key.method},
        .listener_count = count,
        .difference = count > 0 ? gsl_stats_mean(differences, 1, count) : NAN,
        .spread = count > 1 ? gsl_stats_sd(differences, 1, count) : NAN,
        .p = count > 1 ? sign_flip_p(differences, count) : NAN,
    };
    test.interval = interval_of_mean(test.difference, test.spread, count);
    if (score_facts(matrix->score)->kind == KIND_RATE && count > 1)
        test.interval = (Interval){fmax(test.interval.low, -100), fmin(test.interval.high, 100)};
    return test;
}

static bool plan_names(const Plan *plan, const ScoreMatrix *matrix, size_t first, size_t second) {
    for (size_t i = 0; i < plan->pairs->len; i++) {
        MethodPair pair = g_array_index(plan->pairs, MethodPair, i);
        if (g_str_equal(pair.first, matrix->methods[first].key.method) &&
            g_str_equal(pair.second, matrix->methods[second].key.method))
            return true;
    }
    return false;
}

// Corrects the planned tests, or the others, from `start` on. A family's size counts tests that
// cannot be made.
static void correct_family(GArray *tests, size_t start, bool planned, size_t least_size) {
    g_autofree double *p = g_new(double, tests->len - start);
    PairTest *all = (PairTest *)tests->data;
    size_t count = 0;
    for (size_t i = start; i < tests->len; i++)
        if (all[i].planned == planned)
            p[count++] = all[i].p;
    if (count == 0)
        return;
    size_t family_size = MAX(count, least_size);
    holm_correct(p, count, family_size);
    for (size_t i = start, next = 0; i < tests->len; i++) {
        if (all[i].planned == planned) {
            all[i].p_holm = p[next++];
            all[i].family_size = family_size;
        }
    }
}

static void test_pairs(GArray *tests, const ScoreMatrix *matrix, const Plan *plan) {
    size_t start = tests->len;
    for (size_t earlier = 0; earlier < matrix->method_count; earlier++) {
        for (size_t later = earlier + 1; later < matrix->method_count; later++) {
            bool turned = plan_names(plan, matrix, earlier, later);
            bool named = turned || plan_names(plan, matrix, later, earlier);
            PairTest test =
                turned ? test_pair(matrix, earlier, later) : test_pair(matrix, later, earlier);
            test.planned = plan->is_planned[matrix->score] && (named || plan->pairs->len == 0);
            g_array_append_val(tests, test);
        }
    }
    correct_family(tests, start, false, 0);
}

// Picking methods or scores afterwards must not ease the correction of what was planned.
static size_t planned_family_size(const Plan *plan, size_t method_count) {
    size_t all = method_count + plan->methods_left_out;
    return plan->planned_score_count *
           (plan->pairs->len > 0 ? plan->pairs->len : all * (all - 1) / 2);
}

static bool compare_version(Comparison *comparison, const Group *methods, size_t method_count,
                            const Plan *plan, GError **error) {
    if (method_count > MOST_COMPARED_METHODS)
        return fail(error, "%zu methods are too many to compare. Pick up to %d with --methods",
                    method_count, MOST_COMPARED_METHODS);
    for (size_t i = 0; i < method_count; i++)
        if (methods[i].listener_count > MOST_COMPARED_LISTENERS)
            return fail(error, "%zu listeners are too many to compare: the limit is %d",
                        methods[i].listener_count, MOST_COMPARED_LISTENERS);
    size_t start = comparison->pairs->len;
    for (size_t i = 0; i < plan->score_count; i++) {
        ScoreMatrix matrix = matrix_of(methods, method_count, plan->scores[i]);
        OverallTest overall = test_overall(&matrix);
        g_array_append_val(comparison->overall, overall);
        test_pairs(comparison->pairs, &matrix, plan);
        g_free(matrix.values);
    }
    correct_family(comparison->pairs, start, true, planned_family_size(plan, method_count));
    return true;
}

Comparison *comparison_new(const Results *results, const Score *scores, size_t score_count,
                           GError **error) {
    Plan plan;
    if (!make_plan(results, scores, score_count, &plan, error))
        return NULL;
    g_autoptr(Groups) groups = groups_new(results->trials, by_method);
    for (size_t i = 0; i < score_count; i++)
        if (!groups_have(groups, scores[i]))
            return fail_null(error,
                             "no trial of %s has a value for %s, so there is nothing to compare",
                             results->name, score_facts(scores[i])->name);
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison =
        (Comparison){g_array_new(FALSE, FALSE, sizeof(OverallTest)),
                     g_array_new(FALSE, FALSE, sizeof(PairTest)), groups->several_versions};
    for (size_t start = 0, end = 0; start < groups->count; start = end) {
        const Group *methods = &groups->items[start];
        while (end < groups->count &&
               groups->items[end].key.protocol_version == methods->key.protocol_version)
            end++;
        if (end - start > 1 && !compare_version(comparison, methods, end - start, &plan, error))
            return NULL;
    }
    if (comparison->pairs->len == 0)
        return fail_null(
            error, "%s has answers for only one method%s, so there is nothing to compare",
            results->name, groups->several_versions ? " in each protocol version" : "");
    return g_steal_pointer(&comparison);
}

void comparison_free(Comparison *comparison) {
    g_array_unref(comparison->overall);
    g_array_unref(comparison->pairs);
    g_free(comparison);
}
