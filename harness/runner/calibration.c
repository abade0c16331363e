#include "harness/runner/calibration.h"

#include "common/number.h"
#include "harness/runner/study_output.h"
#include "stimuli/source.h"

#include <string.h>

// The slow rise spares anyone who still has the headphones on.
static const double RAMP_S = 0.5;

static bool check_unchanged(Output *output, GError **error) {
    if (output_wait(output, error))
        return true;
    return fail_in(error, "nothing was calibrated, because ");
}

bool calibration_play(Output *output, Ear ear, GError **error) {
    if (!check_unchanged(output, error))
        return false;
    Bursts steady = {.count = 1, .burst_s = CALIBRATION_NOISE_S, .ramp_s = RAMP_S};
    g_autoptr(Sound) noise = pink_bursts(&steady, 0, output_device(output)->rate_hz);
    sound_amplify(noise, CALIBRATION_DBFS - SOURCE_LEVEL_DBFS);
    g_autoptr(Sound) sound = sound_new(noise->frames, EAR_COUNT, noise->rate_hz);
    for (size_t i = 0; i < noise->frames; i++)
        sound->samples[i * EAR_COUNT + ear] = noise->samples[i];
    return output_play(output, sound, error);
}

bool calibration_parse(const char *typed, double *reading_db_spl, GError **error) {
    g_autofree char *text = g_ascii_strdown(typed, -1);
    char *unit = strstr(text, "db");
    if (unit && (g_str_equal(unit, "db") || g_str_equal(unit, "db spl")))
        *unit = '\0';
    if (!number_parse(g_strstrip(text), LOWEST_READING_DB_SPL, HIGHEST_READING_DB_SPL,
                      reading_db_spl, NULL))
        return fail(error, "'%s' is not a reading from %d to %d dB SPL, such as 74.5.", typed,
                    LOWEST_READING_DB_SPL, HIGHEST_READING_DB_SPL);
    return true;
}

bool calibration_save(Study *study, Output *output, const double readings_db_spl[EAR_COUNT],
                      GError **error) {
    DeviceFacts facts = device_facts(output_device(output));
    return check_unchanged(output, error) &&
           study_calibrate(study, &facts, CALIBRATION_DBFS,
                           MAX(readings_db_spl[EAR_LEFT], readings_db_spl[EAR_RIGHT]), error);
}
