#include "analysis/trial_file/export.h"

#include "analysis/score/census.h"
#include "analysis/trial_file/columns.h"

static void add_trial(Table *table, const Trial *trial) {
    const double numbers[] = {trial->target.azimuth_deg,
                              trial->response.azimuth_deg,
                              trial->target.elevation_deg,
                              trial->response_time_s,
                              trial->rating,
                              trial->replays,
                              trial->sitting,
                              trial->protocol_version};
    const bool flags[] = {trial->simulated, trial->unfinished, trial->excluded};
    table_add_text(table, trial->participant);
    table_add_text(table, trial->method);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        table_add_number(table, numbers[i]);
    table_add_text(table, trial_status_name(trial->status));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        table_add_text(table, flags[i] ? "yes" : "no");
}

Table *trial_table(const Results *results, bool all) {
    const Table *details = results->details;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_append_vals(columns, trial_columns, TRIAL_FIELD_COUNT);
    for (size_t i = 0; details && i < table_column_count(details); i++)
        g_array_append_vals(columns, table_column(details, i), 1);

    Table *table = table_new("Trials", &g_array_index(columns, Column, 0), columns->len);
    for (size_t i = 0; i < results->trials->count; i++) {
        if (!all && !trial_counts(&results->trials->items[i]))
            continue;
        add_trial(table, &results->trials->items[i]);
        if (details)
            table_copy_row(table, details, i);
    }
    table_add_census(table, results);
    return table;
}
