#include "analysis/report/summary.h"

#include "analysis/compare/comparison_tables.h"
#include "analysis/score/census.h"
#include "analysis/score/chance.h"
#include "analysis/score/score_columns.h"
#include "common/text.h"

enum { MOST_TESTS_LISTED = 8, FEWEST_TRIALS_JUDGED = 20 };

static Score main_score(const Results *results, const Groups *groups) {
    Score score;
    if (results->primary_score && score_find(results->primary_score, &score, NULL) &&
        groups_have(groups, score))
        return score;
    return groups->space != SPACE_HORIZONTAL && groups_have(groups, SCORE_QUADRANT)
               ? SCORE_QUADRANT
               : SCORE_FRONT_BACK;
}

static void put_number(GString *text, const char *before, double number) {
    g_string_append_printf(text, "%s%s%.1f", before, number <= -0.05 ? "−" : "", fabs(number));
}

static void put_estimate(GString *text, double value, Interval interval) {
    put_number(text, ": ", value);
    if (isnan(interval.low))
        return;
    put_number(text, " (", interval.low);
    put_number(text, " to ", interval.high);
    g_string_append_c(text, ')');
}

Table *summary_table(const Results *results, const Groups *groups) {
    Score score = main_score(results, groups);
    const ScoreColumn columns[] = {{PART_LISTENERS, score},
                                   {PART_VALUE, score},
                                   {PART_INTERVAL, score},
                                   {PART_VERSION, score}};
    bool is_primary = results->primary_score &&
                      g_str_has_prefix(results->primary_score, score_facts(score)->stem);
    Table *table = score_table_new(is_primary ? "The primary score" : "The main score",
                                   &(ScoreStyle){results, groups, false, false}, columns,
                                   G_N_ELEMENTS(columns) - !groups->several_versions);
    if (results_are_simulated(results))
        table_mark_simulated(table);
    double chance = chance_of(results->trials, groups->space).values[score];
    if (!isnan(chance))
        table_add_note(table, "Chance is %.1f%s.", chance,
                       score_facts(score)->kind == KIND_RATE ? "%" : "°");
    return table;
}

static char *describe_test(const Results *results, const Comparison *comparison,
                           const PairTest *test) {
    g_autofree char *first = group_key_label(&test->key, test->factor, results);
    g_autofree char *second = group_key_label(&test->versus, test->factor, results);
    GString *text = g_string_new(test->planned ? "Planned. " : "Exploratory. ");
    g_string_append_printf(text, "%s, %s minus %s", score_facts(test->score)->label, first, second);
    if (comparison->grouping.count > 1) {
        g_autofree char *within =
            group_key_label(&test->key, test->factor == BY_PHASE ? BY_METHOD : BY_PHASE, results);
        g_string_append_printf(text, ", %s %s", test->factor == BY_PHASE ? "with" : "in the phase",
                               within);
    }
    if (comparison->several_versions)
        g_string_append_printf(text, ", in version %d", test->key.protocol_version);
    put_estimate(text, test->difference, test->interval);
    if (test->p_holm < 0.001)
        g_string_append(text, ", p < 0.001 after Holm's correction");
    else if (!isnan(test->p_holm))
        g_string_append_printf(text, ", p = %.3f after Holm's correction", test->p_holm);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

// A method's last phase against its first.
static bool spans_all_phases(const Groups *groups, const PairTest *test) {
    for (size_t start = 0, count; test->factor == BY_PHASE && start < groups->count;
         start += count) {
        count = groups_count_levels(groups, start);
        if (group_key_equal(&groups->items[start].key, &test->versus))
            return group_key_equal(&groups->items[start + count - 1].key, &test->key);
    }
    return false;
}

GPtrArray *summary_of_tests(const Results *results, const Groups *groups,
                            const Comparison *comparison) {
    GPtrArray *sentences = texts_new();
    Score score = main_score(results, groups);
    size_t listed = 0, tested = 0;
    for (int pass = 0; comparison && pass < 3; pass++) {
        for (size_t i = 0; i < comparison->pairs->len; i++) {
            const PairTest *test = &g_array_index(comparison->pairs, PairTest, i);
            bool on_score = test->score == score;
            int rank = on_score && spans_all_phases(groups, test) ? 0
                       : test->planned                            ? 1
                       : on_score && test->p_holm < 0.05          ? 2
                                                                  : 3;
            tested += pass == 0 && on_score && !isnan(test->p_holm);
            if (rank == pass && !isnan(test->difference) && listed++ < MOST_TESTS_LISTED)
                g_ptr_array_add(sentences, describe_test(results, comparison, test));
        }
    }
    if (listed > MOST_TESTS_LISTED)
        texts_add(sentences, "The comparisons below have %zu more such test%s.",
                  listed - MOST_TESTS_LISTED, plural(listed - MOST_TESTS_LISTED));
    else if (listed == 0 && tested > 0)
        texts_add(sentences, "No pair differs significantly in this score, at 5%% after Holm's "
                             "correction. None was planned.");
    return sentences;
}

static void add_names(GPtrArray *sentences, const char *lead, GHashTable *set,
                      const Results *results) {
    g_autofree char *names = census_names(set, results);
    if (names)
        texts_add(sentences, "%s: %s.", lead, names);
}

// Left and right are easy with any HRTFs, so this points to the headphones or to the listener.
static void add_listeners_at_chance(GPtrArray *sentences, const Results *results, Space space) {
    double chance_deg = chance_of(results->trials, space).values[SCORE_LATERAL_ERROR];
    g_autoptr(Groups) listeners = groups_new(results->trials, (Grouping){{BY_PARTICIPANT}, 1});
    g_autoptr(GHashTable) lost = g_hash_table_new(NULL, NULL);
    for (const Group *group = listeners->items; group < listeners->items + listeners->count;
         group++)
        if (tally_trial_count(&group->total) >= FEWEST_TRIALS_JUDGED &&
            tally_value(&group->total, SCORE_LATERAL_ERROR) > 0.8 * chance_deg)
            g_hash_table_add(lost, (char *)group->key.participant);
    add_names(sentences,
              "Lateral errors near chance or beyond it, as from guessing or swapped headphones",
              lost, results);
}

GPtrArray *summary_of_faults(const Results *results, const Groups *groups,
                             const Comparison *comparison) {
    static const char *const fates[TRIAL_STATUS_COUNT] = {
        [TRIAL_MISSED] = "that listeners missed",
        [TRIAL_UNDERRUN] = "whose sound had a gap",
        [TRIAL_SPOILED] = "spoiled in another way",
        [TRIAL_UNANSWERED] = "without a response"};
    GPtrArray *sentences = texts_new();
    g_autoptr(Census) census = census_new(results->trials);
    texts_add_all(sentences, results->facts[FACT_FAULT]);
    add_listeners_at_chance(sentences, results, groups->space);
    add_names(sentences, "Unfinished, and scored as far as they got", census->unfinished, results);
    add_names(sentences, "Excluded", census->excluded_listeners, results);
    for (int status = 0; status < TRIAL_STATUS_COUNT; status++)
        if (fates[status] && census->left_out[status] > 0)
            texts_add(sentences, "Left out: %zu trial%s %s.", census->left_out[status],
                      plural(census->left_out[status]), fates[status]);
    if (groups->several_versions)
        texts_add(sentences, "The protocol changed during the study. Its versions are kept apart.");
    char *confound = comparison ? comparison_confound(comparison, results) : NULL;
    if (confound)
        g_ptr_array_add(sentences, confound);
    char *shortfall =
        comparison ? comparison_shortfall(comparison, results_have_plan(results)) : NULL;
    if (shortfall)
        g_ptr_array_add(sentences, shortfall);
    return sentences;
}
