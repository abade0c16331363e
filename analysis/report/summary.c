#include "analysis/report/summary.h"

#include "analysis/compare/comparison_tables.h"
#include "analysis/compare/plan.h"
#include "analysis/score/census.h"
#include "analysis/score/chance.h"
#include "analysis/score/score_columns.h"
#include "common/text.h"

enum { MOST_TESTS_LISTED = 8, FEWEST_TRIALS_JUDGED = 20 };

#define put g_string_append_printf

Score summary_score(const Results *results) {
    Plan plan = plan_of(results);
    g_autoptr(Slices) tests = slices_new_of(results->trials, (Grouping){0}, plan_takes, &plan);
    Score score;
    if (results->primary_score && score_find(results->primary_score, &score, NULL) &&
        slices_have(tests, score))
        return score;
    return tests->space != SPACE_HORIZONTAL && slices_have(tests, SCORE_QUADRANT)
               ? SCORE_QUADRANT
               : SCORE_FRONT_BACK;
}

static bool is_of_learning(const Comparison *comparison) {
    if (!comparison || comparison->feedback_trials > 0)
        return true;
    const Slices *slices = comparison->slices;
    return !slices_vary_in(slices, BY_METHOD) || slices_vary_in(slices, BY_PHASE) ||
           slices_vary_in(slices, BY_GROUP) || slices->items[0].listeners[0]->first->with_feedback;
}

// Such as "after in sitting 3". The phase is named where the study has several.
static char *end_label(const Results *results, const Trial *end) {
    SliceKey key = {.phase = end->phase, .sitting = end->sitting};
    g_autofree char *sitting = slice_key_label(&key, BY_SITTING, results);
    if (results->trials->levels[BY_PHASE].items->len < 2)
        return g_steal_pointer(&sitting);
    g_autofree char *phase = slice_key_label(&key, BY_PHASE, results);
    return g_strconcat(phase, " in ", sitting, NULL);
}

Table *summary_table(const Results *results, const Slices *slices, const Comparison *comparison,
                     const Comparison *ends) {
    bool has_pairs = comparison && results->planned_pairs->len > 0;
    bool shows_ends = ends && !has_pairs && is_of_learning(comparison);
    slices = shows_ends ? ends->slices : has_pairs ? comparison->slices : slices;
    Score score = summary_score(results);
    const ScoreColumn columns[] = {
        {PART_LISTENERS, score}, {PART_ESTIMATE, score}, {PART_VERSION, score}};
    bool is_primary = results->primary_score &&
                      g_str_has_prefix(results->primary_score, score_facts(score)->stem);
    Table *table = score_table_new(is_primary ? "The primary score" : "The main score",
                                   &(ScoreStyle){results, slices, SUMMARY_MEAN, false}, columns,
                                   G_N_ELEMENTS(columns) - !slices->several_versions);
    if (results_are_simulated(results))
        table_mark_simulated(table);
    g_autofree char *pooled = slices_pooled(slices);
    table_add_note(table, "In brackets are 95%% intervals.%s%s%s", pooled ? " The " : "",
                   pooled ? pooled : "", pooled ? " are pooled." : "");
    if (shows_ends) {
        g_autofree char *first = end_label(results, ends->ends[0]);
        g_autofree char *last = end_label(results, ends->ends[1]);
        table_add_note(
            table, "These are the first test and the last that enough listeners took: %s, and %s.",
            first, last);
    }
    table_add_chance(table, results, &score);
    if (score_needs_elevation(score))
        table_note_flat_phases(table, results);
    return table;
}

// A test in words.
typedef struct {
    GString *text;
    const Results *results;
    const Comparison *comparison;
    const PairTest *test;
} Telling;

static void put_number(const Telling *telling, const char *before, double number) {
    int decimals = score_decimals(telling->test->score);
    put(telling->text, "%s%s%.*f", before, number <= -0.5 * pow(10, -decimals) ? "−" : "", decimals,
        fabs(number));
}

static void put_p(GString *text, const char *before, double p) {
    if (p < 0.001)
        put(text, "%sp < 0.001", before);
    else
        put(text, "%sp = %.3f", before, p);
}

static void put_level(const Telling *telling, const char *before, const SliceKey *key,
                      Factor factor) {
    const Trial *const *ends = telling->comparison->ends;
    g_autofree char *label =
        factor == BY_SITTING && ends[0] && ends[0]->phase != ends[1]->phase
            ? end_label(telling->results, ends[key->sitting == ends[1]->sitting])
            : slice_key_label(key, factor, telling->results);
    put(telling->text, "%s%s", before, label);
}

// The levels at which the other factors are held, and those that are pooled.
static void put_setting(const Telling *telling) {
    static const char *const leads[FACTOR_COUNT] = {
        [BY_METHOD] = ", with ",        [BY_PHASE] = ", in the phase ",
        [BY_GROUP] = ", in the group ", [BY_SOURCE] = ", for the source ",
        [BY_SITTING] = ", in ",         [BY_AZIMUTH] = ", at ",
        [BY_ELEVATION] = ", at "};
    const Slices *slices = telling->comparison->slices;
    const PairTest *test = telling->test;
    for (size_t i = 0; i < slices->grouping.count; i++) {
        Factor factor = slices->grouping.factors[i];
        if (factor != test->factor && !(test->is_of_changes && factor == test->changed) &&
            slices_vary_in(slices, factor))
            put_level(telling, leads[factor], &test->key, factor);
    }
    if (slices->several_versions)
        put(telling->text, ", in version %d", test->key.protocol_version);
    g_autofree char *pooled = slices_pooled(slices);
    if (pooled)
        put(telling->text, ", pooled over %s", pooled);
}

static void put_outcome(const Telling *telling) {
    const PairTest *test = telling->test;
    const Difference *difference = &test->difference;
    put_number(telling, ": ", difference->mean);
    if (!isnan(difference->interval.low)) {
        put_number(telling, " (95% interval ", difference->interval.low);
        put_number(telling, " to ", difference->interval.high);
        put_p(telling->text, "), ", difference->p);
        if (test->p_holm >= 0.001 && test->p_holm > difference->p) {
            put_p(telling->text, ", or ", test->p_holm);
            put(telling->text, " after Holm's correction");
        }
    } else {
        put(telling->text, ", with too few listeners for an interval");
    }
    put(telling->text, " (%s).", test->planned ? "planned" : "exploratory");
}

static char *describe_test(const Results *results, const Comparison *comparison,
                           const PairTest *test) {
    Telling telling = {g_string_new(NULL), results, comparison, test};
    const char *label = score_facts(test->score)->label;
    if (test->is_of_changes) {
        put(telling.text, "The difference between the groups' %s in %c%s",
            test->spans_course ? "gains" : "changes",
            g_ascii_islower(label[1]) ? g_ascii_tolower(*label) : *label, label + 1);
        put_level(&telling, " from ", &test->baseline, test->changed);
        put_level(&telling, " to ", &test->key, test->changed);
    } else {
        put(telling.text, "%s", label);
    }
    put_level(&telling, ", ", &test->key, test->factor);
    put_level(&telling, " minus ", &test->versus, test->factor);
    put_setting(&telling);
    put_outcome(&telling);
    for (int side = 0; test->factor == BY_GROUP && side < 2; side++) {
        size_t count = side ? test->difference.other_count : test->difference.count;
        put_number(&telling,
                   side                  ? " and "
                   : test->is_of_changes ? " The score changed by "
                                         : " The score was ",
                   test->means[side]);
        put_level(&telling, " in the group ", side ? &test->versus : &test->key, BY_GROUP);
        put(telling.text, " (%zu listener%s)%s", count, plural(count), side ? "." : "");
    }
    return g_string_free(telling.text, FALSE);
}

typedef enum {
    RANK_NAMED, // by the protocol's pairs, on the main score
    RANK_NAMED_OTHER,
    RANK_GAINS,    // of the groups, from the first test to the last
    RANK_LEARNING, // last against first, where that is the design's question
    RANK_PLANNED,
    RANK_SIGNIFICANT,
    RANK_DRIFT, // last against first, where the sittings only repeat a comparison of methods
    RANK_NONE,
} Rank;

static Rank rank_of(const Results *results, const PairTest *test, Score score, bool is_of_learning,
                    bool has_ends) {
    bool on_score = test->score == score;
    if (test->planned && results->planned_pairs->len > 0)
        return on_score ? RANK_NAMED : RANK_NAMED_OTHER;
    if (on_score && test->spans_course && !has_ends)
        return !is_of_learning ? RANK_DRIFT : test->is_of_changes ? RANK_GAINS : RANK_LEARNING;
    if (test->planned)
        return test->is_of_changes && on_score ? RANK_GAINS : RANK_PLANNED;
    // The ends stand for all other pairs of sittings.
    Factor moving = test->is_of_changes ? test->changed : test->factor;
    return on_score && test->p_holm <= SIGNIFICANCE_LEVEL && !(has_ends && moving == BY_SITTING)
               ? RANK_SIGNIFICANT
               : RANK_NONE;
}

GPtrArray *summary_of_tests(const Results *results, const Comparison *comparison,
                            const Comparison *ends) {
    GPtrArray *sentences = texts_new();
    Score score = summary_score(results);
    const Comparison *both[] = {comparison, ends};
    bool learns = is_of_learning(comparison), any_can_differ = false;
    size_t listed = 0;
    for (Rank rank = 0; rank < RANK_NONE; rank++) {
        if (rank == RANK_DRIFT && listed == 0 && any_can_differ)
            texts_add(sentences,
                      "No pair differs significantly in the main score, at 5%% after Holm's "
                      "correction. None was planned.");
        for (size_t k = 0; k < G_N_ELEMENTS(both); k++) {
            for (size_t i = 0; both[k] && i < both[k]->pairs->len; i++) {
                const PairTest *test = &g_array_index(both[k]->pairs, PairTest, i);
                any_can_differ |= k == 0 && test->score == score && test->can_be_significant;
                if (rank_of(results, test, score, learns, ends && k == 0) == rank &&
                    !isnan(test->difference.mean) && listed++ < MOST_TESTS_LISTED)
                    g_ptr_array_add(sentences, describe_test(results, both[k], test));
            }
        }
    }
    if (listed > MOST_TESTS_LISTED)
        texts_add(sentences, "There are %zu more such test%s. See Comparisons, below.",
                  listed - MOST_TESTS_LISTED, plural(listed - MOST_TESTS_LISTED));
    return sentences;
}

static void add_names(GPtrArray *sentences, const char *lead, GHashTable *set,
                      const Results *results) {
    g_autofree char *names = census_names(set, results);
    if (names)
        texts_add(sentences, "%s: %s.", lead, names);
}

// Left and right are easy with any HRTFs, so this points to the headphones or to the listener.
static void add_listeners_at_chance(GPtrArray *sentences, const Results *results) {
    double chance_deg = chance_of(results->trials, NULL, NULL).values[SCORE_LATERAL_ERROR];
    g_autoptr(Slices) listeners = slices_new(results->trials, (Grouping){{BY_PARTICIPANT}, 1});
    g_autoptr(GHashTable) lost = g_hash_table_new(NULL, NULL);
    for (const Slice *slice = listeners->items; slice < listeners->items + listeners->count;
         slice++)
        if (tally_trial_count(&slice->total) >= FEWEST_TRIALS_JUDGED &&
            tally_value(&slice->total, SCORE_LATERAL_ERROR) > 0.8 * chance_deg)
            g_hash_table_add(lost, (char *)slice->key.participant);
    add_names(sentences,
              "Lateral errors near chance or beyond it, as from guessing or swapped headphones",
              lost, results);
}

GPtrArray *summary_of_faults(const Results *results, const Slices *slices,
                             const Comparison *comparison, const Comparison *ends) {
    static const char *const fates[TRIAL_STATUS_COUNT] = {
        [TRIAL_MISSED] = "that listeners missed",
        [TRIAL_UNDERRUN] = "whose sound had a gap",
        [TRIAL_MOVED] = "in which the head moved",
        [TRIAL_SPOILED] = "spoiled in another way",
        [TRIAL_UNANSWERED] = "without a response"};
    GPtrArray *sentences = texts_new();
    g_autoptr(Census) census = census_new(results->trials);
    texts_add_all(sentences, results->facts[FACT_FAULT]);
    add_listeners_at_chance(sentences, results);
    add_names(sentences, "Unfinished, and scored as far as they got", census->unfinished, results);
    add_names(sentences, "Excluded", census->excluded_listeners, results);
    for (int status = 0; status < TRIAL_STATUS_COUNT; status++)
        if (fates[status] && census->left_out[status] > 0)
            texts_add(sentences, "Left out: %zu trial%s %s.", census->left_out[status],
                      plural(census->left_out[status]), fates[status]);
    if (slices->several_versions)
        texts_add(sentences, "The protocol changed during the study. Its versions are kept apart.");
    char *confound = comparison ? comparison_confound(comparison, results) : NULL;
    if (confound)
        g_ptr_array_add(sentences, confound);
    bool has_plan = results_have_plan(results);
    const Comparison *chief = ends && !has_plan && is_of_learning(comparison) ? ends : comparison;
    char *shortfall = chief ? comparison_shortfall(chief, has_plan) : NULL;
    if (shortfall)
        g_ptr_array_add(sentences, shortfall);
    return sentences;
}
