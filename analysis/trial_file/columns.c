#include "analysis/trial_file/columns.h"

const Column trial_columns[TRIAL_FIELD_COUNT] = {
    {"participant", COLUMN_TEXT, 0, "The participant's ID."},
    {"method", COLUMN_TEXT, 0, "The HRTF method or condition."},
    {"target_deg", COLUMN_NUMBER, -1,
     "The azimuth that was played, in degrees: 0 ahead, positive to the right, up to ±180."},
    {"response_deg", COLUMN_NUMBER, -1, "The azimuth that was answered, in the same way."},
    {"target_elevation_deg", COLUMN_NUMBER, -1, "The target's elevation in degrees, positive up."},
    {"response_time_s", COLUMN_NUMBER, 6, "Seconds from the sound's onset to the answer."},
    {"rating", COLUMN_NUMBER, -1, "How far outside the head the sound was, if that was asked."},
    {"replays", COLUMN_NUMBER, 0, "How often the sound was played again."},
    {"sitting", COLUMN_NUMBER, 0, "The participant's sitting, from 1."},
    {"protocol_version", COLUMN_NUMBER, 0, "The version of the protocol, from 1."},
    {"status", COLUMN_TEXT, 0,
     "scored; practice; superseded by a correction; missed by the participant; underrun, if the "
     "sound had a gap; spoiled in another way; or unanswered. Only scored trials enter the "
     "scores."},
    {"simulated", COLUMN_TEXT, 0, "Yes if the answer was simulated, no if a person gave it."},
    {"unfinished", COLUMN_TEXT, 0, "Yes if the participant has trials left to do."},
    {"excluded", COLUMN_TEXT, 0, "Yes if the participant is left out of the scores."},
};
