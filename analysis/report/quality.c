#include "analysis/report/quality.h"

#include "analysis/names.h"
#include "analysis/score/census.h"

typedef struct {
    size_t trials[TRIAL_STATUS_COUNT], replays;
    bool unfinished, excluded;
} Record;

static const Column columns[] = {
    {"Participant", NULL, COLUMN_TEXT, 0, "The participant's ID."},
    {"Answered", NULL, COLUMN_NUMBER, 0, "Test trials with a final answer."},
    {"Practice", NULL, COLUMN_NUMBER, 0, "Practice trials."},
    {"Corrected", NULL, COLUMN_NUMBER, 0, "Answers that the participant then corrected."},
    {"Missed", NULL, COLUMN_NUMBER, 0, "Sounds that the participant said they missed."},
    {"Underruns", NULL, COLUMN_NUMBER, 0, "Trials in which the sound had a gap."},
    {"Other", NULL, COLUMN_NUMBER, 0,
     "Trials that were spoiled in another way, or have no answer."},
    {"Replays", NULL, COLUMN_NUMBER, 0, "Replays, in all trials together."},
    {"State", NULL, COLUMN_TEXT, 0, "Whether the participant is unfinished or excluded."},
    {"Fit answers", NULL, COLUMN_NUMBER, 0, "Answers from which HRTFs were fitted."},
    {"Fit", NULL, COLUMN_TEXT, 0, "What the fit came to, and the files that it picked."},
};
enum { FIT_COLUMNS = 2 };

static const Column rest_column = {"Rest (h)", NULL, COLUMN_TEXT, 0,
                                   "The hours between one sitting and the next."};

static const Column moved_column = {"Head moved", NULL, COLUMN_NUMBER, 0,
                                    "Trials in which the head did not keep still."};

static const TrialStatus counted[] = {TRIAL_SCORED, TRIAL_PRACTICE, TRIAL_SUPERSEDED,
                                      TRIAL_MISSED, TRIAL_UNDERRUN, TRIAL_SPOILED};

static GHashTable *gather_records(const TrialSet *trials) {
    GHashTable *records = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        Record *record = g_hash_table_lookup(records, trial->participant);
        if (!record) {
            record = g_new0(Record, 1);
            g_hash_table_insert(records, (char *)trial->participant, record);
        }
        record->unfinished |= trial->unfinished;
        record->excluded |= trial->excluded;
        if (trial->scale)
            continue;
        record->trials[MIN(trial->status, TRIAL_SPOILED)]++;
        // A correction repeats the count of the answer that it supersedes.
        record->replays += trial->status == TRIAL_SUPERSEDED ? 0 : trial->replays;
    }
    return records;
}

static char *describe_state(const Record *record, const char *reason) {
    if (record->excluded)
        return reason ? g_strconcat("excluded: ", reason, NULL) : g_strdup("excluded");
    return g_strdup(record->unfinished ? "unfinished" : "");
}

Table *quality_table(const Results *results) {
    g_autoptr(GHashTable) records = gather_records(results->trials);
    g_autoptr(GList) ids = g_list_sort(g_hash_table_get_keys(records), (GCompareFunc)compare_names);
    bool has_outcomes = false, has_rests = false;
    for (size_t i = 0; i < results->listeners->len; i++) {
        has_outcomes |= g_array_index(results->listeners, ListenerFacts, i).fit_answers > 0;
        has_rests |= g_array_index(results->listeners, ListenerFacts, i).rests_h != NULL;
    }
    g_autoptr(Census) census = census_new(results->trials);
    bool has_moves = census->left_out[TRIAL_MOVED] > 0;
    Table *table = table_new("Trials of each participant", columns,
                             G_N_ELEMENTS(columns) - (has_outcomes ? 0 : FIT_COLUMNS));
    table_add_columns(table, &rest_column, has_rests);
    table_add_columns(table, &moved_column, has_moves);
    for (const GList *id = ids; id; id = id->next) {
        const Record *record = g_hash_table_lookup(records, id->data);
        table_add_text(table, id->data);
        for (size_t i = 0; i < G_N_ELEMENTS(counted); i++)
            table_add_number(table, (double)record->trials[counted[i]]);
        table_add_number(table, (double)record->replays);
        const ListenerFacts *listener = results_listener(results, id->data);
        g_autofree char *state = describe_state(record, listener ? listener->exclusion : NULL);
        table_add_text(table, state);
        if (has_outcomes) {
            table_add_number(table, listener ? listener->fit_answers : 0);
            table_add_text(table, listener ? listener->fit : NULL);
        }
        if (has_rests)
            table_add_text(table, listener ? listener->rests_h : NULL);
        if (has_moves)
            table_add_number(table, (double)record->trials[TRIAL_MOVED]);
    }
    table_add_census(table, results);
    if (results->versions->len == 0)
        table_add_note(table, "A file shows underruns, replays and the like only if it has the "
                              "columns status and replays. Without them these counts are 0.");
    return table;
}
