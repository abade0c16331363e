#include "harness/runner/equipment.h"

static Agenda agenda(void *context) {
    return sitting_agenda(((Equipment *)context)->sitting);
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

static bool store_record(void *context, const Record *record, GError **error) {
    return sitting_record(((Equipment *)context)->sitting, record, error);
}

// A disk that refuses a note stops the test at the next record.
static void note(void *context, const char *kind, const char *detail) {
    sitting_record_event(((Equipment *)context)->sitting, kind, detail, NULL);
}

Booth equipment_booth(Equipment *equipment) {
    return (Booth){equipment,  agenda,  levels,       set_level, play_trial,
                   play_check, silence, store_record, note};
}
