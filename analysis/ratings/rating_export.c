// Ratings as a file, in the columns in which they are also read.
#include "analysis/ratings/rating_tables.h"

#include "analysis/score/census.h"
#include "analysis/trial_file/trial_table.h"

static const TrialField fields[] = {
    FIELD_PARTICIPANT,      FIELD_METHOD,  FIELD_SCALE,  FIELD_RATING,    FIELD_REPETITION,
    FIELD_SITTING,          FIELD_PHASE,   FIELD_GROUP,  FIELD_SOURCE,    FIELD_TARGET,
    FIELD_TARGET_ELEVATION, FIELD_VERSION, FIELD_STATUS, FIELD_SIMULATED, FIELD_UNFINISHED,
    FIELD_EXCLUDED,
};

Table *rating_export(const Results *results, bool all) {
    const Table *details = results->rating_details;
    Table *table = table_new("Ratings", NULL, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        Column column = trial_columns[fields[i]];
        if (fields[i] == FIELD_RATING)
            column.meaning = "Where the slider stood, from 0 to 100.";
        table_add_columns(table, &column, 1);
    }
    for (size_t i = 0; details && i < table_column_count(details); i++)
        table_add_columns(table, table_column(details, i), 1);
    for (size_t i = 0, row = 0; i < results->trials->count; i++) {
        const Trial *trial = &results->trials->items[i];
        if (trial->scale && (all || (trial->status == TRIAL_SCORED && !trial->excluded))) {
            for (size_t k = 0; k < G_N_ELEMENTS(fields); k++)
                table_add_field(table, trial, fields[k]);
            if (details)
                table_copy_row(table, details, row);
        }
        row += trial->scale != NULL;
    }
    g_autoptr(Ratings) ratings = ratings_new(results, NULL);
    table_add_census(table, ratings ? ratings->all : results);
    return table;
}
