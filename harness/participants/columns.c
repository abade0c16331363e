#include "harness/participants/columns.h"

#include "estimators/measurements/measurements.h"

#include <math.h>

static const struct {
    bool personal;
    const char *meaning;
} details[DETAIL_COUNT] = {
    [DETAIL_AGE] = {true, "The participant's age in years."},
    [DETAIL_SEX] = {true, "The participant's sex."},
    [DETAIL_HEARING] = {true, "The result of the hearing screening."},
    [DETAIL_EXPERIENCE] = {true, "The participant's experience of listening tests."},
    [DETAIL_CONSENT_DATE] = {true, "The day on which consent was given."},
    [DETAIL_OPERATOR] = {false, "Who ran the test."},
    [DETAIL_HEADPHONES] = {false, "The headphones that were worn."},
    [DETAIL_NOTES] = {true, "The experimenter's notes on the participant."},
};

void participant_add_columns(GArray *columns, bool with_personal_data) {
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        Column column = {detail_names[detail], detail == DETAIL_AGE ? COLUMN_NUMBER : COLUMN_TEXT,
                         -1, details[detail].meaning};
        if (with_personal_data || !details[detail].personal)
            g_array_append_val(columns, column);
    }
    for (size_t i = 0; with_personal_data && i < MEASUREMENT_COUNT; i++) {
        const Measurement *measurement = measurement_at(i);
        g_autofree char *meaning =
            g_strdup_printf("%s, in %s.", measurement->plain_name, measurement->unit);
        Column column = {measurement->column, COLUMN_NUMBER, -1, g_intern_string(meaning)};
        g_array_append_val(columns, column);
    }
}

void participant_add_cells(Table *table, const Participant *participant, bool with_personal_data) {
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *text = participant->details[detail];
        if (details[detail].personal && !with_personal_data)
            continue;
        if (detail == DETAIL_AGE)
            table_add_number(table, text ? g_ascii_strtod(text, NULL) : NAN);
        else
            table_add_text(table, text);
    }
    for (size_t i = 0; with_personal_data && i < MEASUREMENT_COUNT; i++)
        table_add_number(table, participant->person.measurements[i]);
}
