#include "harness/results/trial_details.h"

#include "harness/participants/details.h"

// These bear the names that they have in the store.
static const Column stored_columns[] = {
    {"trial", COLUMN_NUMBER, 0, "The trial's place in the participant's schedule, from 1."},
    {"block", COLUMN_NUMBER, 0, "The block within the sitting; 0 for practice."},
    {"repetition", COLUMN_NUMBER, 0, "The repetition within the sitting; 0 for practice."},
    {"answered_by", COLUMN_TEXT, 0, "How the answer was given: keys, typing, mouse or model."},
    {"pointer_start_deg", COLUMN_NUMBER, -1, "Where the pointer started, in degrees."},
    {"first_key_ms", COLUMN_NUMBER, 1, "From the sound's onset to the first key, in ms."},
    {"used_azimuth_deg", COLUMN_NUMBER, 2, "The azimuth of the HRIRs really used, in degrees."},
    {"used_elevation_deg", COLUMN_NUMBER, 2, "The elevation of the HRIRs really used, in degrees."},
    {"used_distance_m", COLUMN_NUMBER, 2, "The distance of the HRIRs really used, in metres."},
    {"gain_db", COLUMN_NUMBER, 2, "The gain that matched the method's loudness, in dB."},
    {"level_db", COLUMN_NUMBER, 2, "The gain from the level check or the calibration, in dB."},
    {"roving_db", COLUMN_NUMBER, 2, "The trial's random gain, in dB."},
    {"device", COLUMN_TEXT, 0, "The sound device."},
    {"rate_hz", COLUMN_NUMBER, 0, "The sample rate of the sound stream, in Hz."},
    {"answered_utc", COLUMN_TEXT, 0, "When the answer was stored, in UTC."},
};

Table *trial_details_new(bool with_personal_data) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_append_vals(columns, stored_columns, G_N_ELEMENTS(stored_columns));
    participant_add_columns(columns, with_personal_data);
    Table *table = table_new("Trials", &g_array_index(columns, Column, 0), columns->len);
    if (with_personal_data)
        table_mark_personal(table);
    return table;
}

void trial_details_add(Table *table, const Rows *response, const Participant *participant,
                       bool with_personal_data) {
    for (size_t i = 0; i < G_N_ELEMENTS(stored_columns); i++) {
        const Column *column = &stored_columns[i];
        if (column->type == COLUMN_TEXT)
            table_add_text(table, rows_text(response, column->name));
        else
            table_add_number(table, rows_number(response, column->name));
    }
    participant_add_cells(table, participant, with_personal_data);
}
