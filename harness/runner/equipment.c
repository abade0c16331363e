#include "harness/runner/equipment.h"

static Agenda agenda(void *context) {
    const Sitting *sitting = ((Equipment *)context)->sitting;
    const ScheduledTrial *trial = sitting_next(sitting);
    SittingProgress progress = sitting_progress(sitting);
    if (trial && trial->practice)
        return (Agenda){trial, progress.practice_done, progress.practice_total, false};
    return (Agenda){trial, progress.done, progress.total, sitting_break_is_due(sitting)};
}

static Levels levels(void *context) {
    return sitting_levels(((Equipment *)context)->sitting);
}

static void set_level(void *context, double level_db) {
    sitting_set_level(((Equipment *)context)->sitting, level_db);
}

static bool play(Equipment *equipment, const Sound *sound, GError **error) {
    equipment->duration_s = sound_duration_s(sound);
    return output_play(equipment->output, sound, error);
}

static bool play_trial(void *context, const ScheduledTrial *trial, GError **error) {
    Equipment *equipment = context;
    g_autoptr(Sound) sound = sitting_render(equipment->sitting, trial, error);
    return sound && play(equipment, sound, error);
}

static bool play_check(void *context, Side side, GError **error) {
    Equipment *equipment = context;
    g_autoptr(Sound) sound = sitting_check_sound(equipment->sitting, side, error);
    return sound && play(equipment, sound, error);
}

static void silence(void *context) {
    Equipment *equipment = context;
    if (equipment->output)
        output_stop(equipment->output);
}

static int64_t utc_us(double time_s) {
    return g_get_real_time() + (int64_t)((time_s - monotonic_s()) * G_USEC_PER_SEC);
}

static bool store_record(void *context, const Record *record, GError **error) {
    Sitting *sitting = ((Equipment *)context)->sitting;
    switch (record->kind) {
    case RECORD_PRESENTATION:
        return sitting_record_presentation(
            sitting, &(Presentation){record->trial, record->replay, utc_us(record->onset_s)},
            error);
    case RECORD_ANSWER:
        return sitting_record_answer(sitting, &record->answer, error);
    case RECORD_CORRECTION:
        return sitting_record_correction(sitting, &record->answer, error);
    case RECORD_RATING:
        return sitting_record_rating(sitting, record->trial, record->answer.rating, error);
    default:
        return sitting_record_spoiled(sitting, record->trial, record->cause, error);
    }
}

// A disk that refuses a note stops the test at the next record.
static void note(void *context, const char *kind, const char *detail) {
    sitting_record_event(((Equipment *)context)->sitting, kind, detail, NULL);
}

Booth equipment_booth(Equipment *equipment) {
    return (Booth){equipment,  agenda,  levels,       set_level, play_trial,
                   play_check, silence, store_record, note};
}
