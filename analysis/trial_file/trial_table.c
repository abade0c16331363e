#include "analysis/trial_file/trial_table.h"

#include "analysis/score/census.h"

#include <math.h>

const Column trial_columns[TRIAL_FIELD_COUNT] = {
    {"participant", NULL, COLUMN_TEXT, 0, "The participant's ID."},
    {"method", NULL, COLUMN_TEXT, 0, "The HRTF method or condition."},
    {"target_deg", NULL, COLUMN_NUMBER, -1,
     "The azimuth that was played, in degrees: 0 ahead, positive to the right, up to ±180."},
    {"response_deg", NULL, COLUMN_NUMBER, -1, "The azimuth that was answered, in the same way."},
    {"target_elevation_deg", NULL, COLUMN_NUMBER, -1,
     "The target's elevation in degrees, positive up."},
    {"response_time_s", NULL, COLUMN_NUMBER, 6, "Seconds from the sound's onset to the answer."},
    {"rating", NULL, COLUMN_NUMBER, -1,
     "How far outside the head the sound was, if that was asked."},
    {"replays", NULL, COLUMN_NUMBER, 0, "How often the sound was played again."},
    {"sitting", NULL, COLUMN_NUMBER, 0, "The participant's sitting, from 1."},
    {"protocol_version", NULL, COLUMN_NUMBER, 0, "The version of the protocol, from 1."},
    {"status", NULL, COLUMN_TEXT, 0,
     "scored; practice; fit, if HRTFs were fitted from the answer; superseded by a correction; "
     "missed by the participant; underrun, if the "
     "sound had a gap; moved, if the head should have kept still; spoiled in another way; or "
     "unanswered. Only scored trials enter the "
     "scores."},
    {"simulated", NULL, COLUMN_TEXT, 0, "Yes if the answer was simulated, no if a person gave it."},
    {"unfinished", NULL, COLUMN_TEXT, 0, "Yes if the participant has trials left to do."},
    {"excluded", NULL, COLUMN_TEXT, 0, "Yes if the participant is left out of the scores."},
    {"response_elevation_deg", NULL, COLUMN_NUMBER, -1,
     "The elevation that was answered, in degrees, positive up."},
    {"phase", NULL, COLUMN_TEXT, 0, "The phase of the test, if it has phases."},
    {"group", NULL, COLUMN_TEXT, 0, "The participant's group, if the study has groups."},
    {"source", NULL, COLUMN_TEXT, 0, "The sound that was played, if the study names its sources."},
    {"error_deg", NULL, COLUMN_NUMBER, 4,
     "The great-circle angle in degrees from target to response."},
    {"target_lateral_deg", NULL, COLUMN_NUMBER, 4,
     "The target's angle from the median plane in degrees, positive to the right."},
    {"target_polar_deg", NULL, COLUMN_NUMBER, 4,
     "Its angle around the line through the ears in degrees: 0 ahead, 90 above, 180 behind."},
    {"response_lateral_deg", NULL, COLUMN_NUMBER, 4,
     "The response's lateral angle, in the same way."},
    {"response_polar_deg", NULL, COLUMN_NUMBER, 4, "The response's polar angle, in the same way."},
    {"with_feedback", NULL, COLUMN_TEXT, 0, "Yes if the target was shown after the answer."},
    {"fit_failed", NULL, COLUMN_TEXT, 0,
     "Yes if the HRTFs were to come from the participant's fit, but it could not use their "
     "answers."},
    {"head_turn_deg", NULL, COLUMN_NUMBER, 4,
     "The farthest that the head turned while the sound played, in degrees."},
    {"scale", NULL, COLUMN_TEXT, 0, "What was rated."},
    {"repetition", NULL, COLUMN_NUMBER, 0, "The repetition within the sitting; 0 for practice."},
    {.name = "target_colatitude_deg"},
    {.name = "target_x"},
    {.name = "target_y"},
    {.name = "target_z"},
    {.name = "response_colatitude_deg"},
    {.name = "response_x"},
    {.name = "response_y"},
    {.name = "response_z"},
};

static const char *text_of(const Trial *trial, TrialField field) {
    const char *texts[TRIAL_FIELD_COUNT] = {
        [FIELD_SCALE] = trial->scale,
        [FIELD_PARTICIPANT] = trial->participant,
        [FIELD_METHOD] = trial->method,
        [FIELD_STATUS] = trial_status_names[trial->status],
        [FIELD_SIMULATED] = trial->simulated ? "yes" : "no",
        [FIELD_UNFINISHED] = trial->unfinished ? "yes" : "no",
        [FIELD_EXCLUDED] = trial->excluded ? "yes" : "no",
        [FIELD_PHASE] = trial->phase,
        [FIELD_GROUP] = trial->group,
        [FIELD_SOURCE] = trial->source,
        [FIELD_FEEDBACK] = trial->with_feedback ? "yes" : "no",
        [FIELD_FIT_FAILED] = trial->fit_failed ? "yes" : "no",
    };
    return texts[field];
}

static double number_of(const Trial *trial, TrialField field) {
    bool is_answered = !isnan(trial->response.azimuth_deg);
    Direction response = is_answered ? trial->response : (Direction){NAN, NAN};
    switch (field) {
    case FIELD_TARGET:
        return trial->target.azimuth_deg;
    case FIELD_TARGET_ELEVATION:
        return trial->target.elevation_deg;
    case FIELD_TARGET_LATERAL:
        return direction_lateral_deg(trial->target);
    case FIELD_TARGET_POLAR:
        return direction_polar_deg(trial->target);
    case FIELD_RESPONSE:
        return response.azimuth_deg;
    case FIELD_RESPONSE_ELEVATION:
        return response.elevation_deg;
    case FIELD_RESPONSE_LATERAL:
        return direction_lateral_deg(response);
    case FIELD_RESPONSE_POLAR:
        return direction_polar_deg(response);
    case FIELD_ERROR:
        return is_answered ? direction_separation_deg(trial->target, response) : NAN;
    case FIELD_TIME:
        return trial->response_time_s;
    case FIELD_RATING:
        return trial->rating;
    case FIELD_HEAD_TURN:
        return trial->head_turn_deg;
    case FIELD_REPLAYS:
        return trial->replays;
    case FIELD_REPETITION:
        return trial->repetition;
    case FIELD_SITTING:
        return trial->sitting;
    default:
        return trial->protocol_version;
    }
}

TrialValue trial_value(const Trial *trial, TrialField field) {
    return trial_columns[field].type == COLUMN_TEXT ? (TrialValue){text_of(trial, field), NAN}
                                                    : (TrialValue){NULL, number_of(trial, field)};
}

void table_add_field(Table *table, const Trial *trial, TrialField field) {
    TrialValue value = trial_value(trial, field);
    if (value.text)
        table_add_text(table, value.text);
    else
        table_add_number(table, value.number);
}

static int exported_field_count(const TrialSet *trials) {
    for (size_t i = 0; i < trials->count; i++)
        if (!isnan(trials->items[i].head_turn_deg))
            return FIELD_HEAD_TURN + 1;
    return FIELD_HEAD_TURN;
}

Table *trial_table(const Results *results, bool all) {
    int field_count = exported_field_count(results->trials);
    const Table *details = results->details;
    Table *table = table_new("Trials", trial_columns, FIELD_RESPONSE_ELEVATION);
    for (size_t i = 0; details && i < table_column_count(details); i++)
        table_add_columns(table, table_column(details, i), 1);
    table_add_columns(table, trial_columns + FIELD_RESPONSE_ELEVATION,
                      field_count - FIELD_RESPONSE_ELEVATION);

    for (size_t i = 0; i < results->trials->count; i++) {
        const Trial *trial = &results->trials->items[i];
        if (all ? trial->scale != NULL : !trial_counts(trial))
            continue;
        for (int field = 0; field < field_count; field++) {
            if (details && field == FIELD_RESPONSE_ELEVATION)
                table_copy_row(table, details, i);
            table_add_field(table, trial, field);
        }
    }
    table_add_census(table, results);
    return table;
}
