#include "harness/sitting/sitting.h"

#include "harness/participants/enrolment.h"
#include "harness/plan/playback.h"
#include "harness/store/devices.h"
#include "harness/store/history.h"
#include "harness/store/ratings.h"
#include "harness/store/records.h"

#include <math.h>

// A longer wait for another program's write would freeze the screen, and falsify a response time.
enum { PATIENCE_MS = 1000 };

static const double BEACON_PAUSE_S = 0.1;

struct Sitting {
    Store *store;
    Participant *participant;
    ParticipantLock *lock;
    Materials *materials, *own_materials; // the second is the first, unless that was handed in
    Playback *playback;

    TrialQueue *queue;
    const IssuedTrial *last_answered;
    bool owes_advance; // the last record is stored, but what follows from it is not

    int64_t setup; // 0 until a device is in use
    Delivery delivery;
    Levels levels;
};

// ---- Opening

static bool check_may_sit(const Sitting *sitting, GError **error) {
    const Participant *participant = sitting->participant;
    if (participant->exclusion)
        return fail(error, "%s is excluded. 'earshot participant include' undoes that",
                    participant->id);
    Standing standing = store_standing(sitting->store, participant->id);
    if (standing.finished)
        return fail(error, "%s has finished all %d trials. 'earshot score' shows the results",
                    participant->id, standing.total);
    return store_check(sitting->store, error);
}

Sitting *sitting_open(Study *study, const char *id, const SittingOptions *options, GError **error) {
    options = options ? options : &(SittingOptions){0};
    g_autoptr(Sitting) sitting = g_new0(Sitting, 1);
    sitting->store = study_store(study);
    sitting->participant = study_participant_as_begun(study, id, error);
    if (!sitting->participant)
        return NULL;
    id = sitting->participant->id;
    sitting->lock = participant_lock(study, id, error);
    if (!sitting->lock || !check_may_sit(sitting, error))
        return NULL;
    sitting->own_materials = options->materials ? NULL : materials_of_study(study, error);
    sitting->materials = options->materials ? options->materials : sitting->own_materials;
    int version = sitting->materials
                      ? plan_settle(study, sitting->materials, sitting->participant, options, error)
                      : 0;
    if (version == 0)
        return NULL;

    // Even a new plan is read back, so that what is played is what is on record.
    sitting->playback = playback_load(study, id, error);
    if (!sitting->playback)
        return NULL;
    if (version != sitting->playback->version) {
        g_clear_pointer(&sitting->own_materials, materials_free);
        sitting->materials = sitting->own_materials =
            materials_of_version(study, sitting_protocol(sitting), sitting->playback->version);
    }
    sitting->queue = trial_queue_new(&(TaskContext){sitting->playback->plan, sitting->store,
                                                    sitting->participant, sitting->materials});
    if (!store_check(sitting->store, error) || !trial_queue_advance(sitting->queue, error))
        return NULL;
    store_set_patience(sitting->store, PATIENCE_MS);
    return g_steal_pointer(&sitting);
}

void sitting_free(Sitting *sitting) {
    g_clear_pointer(&sitting->queue, trial_queue_free);
    g_clear_pointer(&sitting->own_materials, materials_free);
    g_clear_pointer(&sitting->playback, playback_free);
    g_clear_pointer(&sitting->lock, participant_unlock);
    g_clear_pointer(&sitting->participant, participant_free);
    g_free(sitting);
}

const Protocol *sitting_protocol(const Sitting *sitting) {
    return sitting->playback->protocol;
}

const char *sitting_translation(const Sitting *sitting) {
    return sitting->playback->translation;
}

// ---- Trials

SittingProgress sitting_progress(const Sitting *sitting) {
    return trial_queue_progress(sitting->queue);
}

const IssuedTrial *sitting_next(const Sitting *sitting) {
    return trial_queue_due(sitting->queue);
}

Agenda sitting_agenda(const Sitting *sitting) {
    Agenda agenda = trial_queue_agenda(sitting->queue);
    Playings playings = store_playings(sitting->store, sitting->participant->id,
                                       agenda.trial ? agenda.trial->number : 0);
    agenda.hearings = playings.count;
    agenda.hearings_since_put_back = playings.since_spoiled;
    if (agenda.trial && agenda.trial->response == RESPONSE_RATINGS)
        store_load_sliders(sitting->store, sitting->participant->id, agenda.trial->number,
                           agenda.sliders);
    return agenda;
}

// ---- Sound

bool sitting_use_device(Sitting *sitting, const DeviceFacts *device, GError **error) {
    Store *store = sitting->store;
    store_begin(store);
    Calibration calibration = store_find_calibration(store, device);
    int64_t setup = store_add_setup(store, sitting->participant->id, device,
                                    device->rate_hz != STUDY_RATE_HZ, calibration);
    PastLevel past = store_past_level(store, setup);
    if (!store_commit(store, error))
        return false;
    sitting->setup = setup;
    sitting->levels =
        levels_on_output(sitting->playback->plan, device, calibration, past, &sitting->delivery);
    fields_prepare(&sitting->playback->fields, sitting->playback->plan, device->rate_hz);
    return true;
}

Levels sitting_levels(const Sitting *sitting) {
    return sitting->levels;
}

double sitting_set_level(Sitting *sitting, double level_db) {
    g_assert(sitting->setup != 0 && !isnan(level_db));
    return sitting->delivery.level_db = fmin(level_db, sitting->levels.highest_db);
}

Renderer *sitting_renderer(Sitting *sitting, const IssuedTrial *trial, GError **error) {
    g_assert(sitting->setup != 0);
    return playback_trial(sitting->playback, trial, trial->phase->motion,
                          trial->phase->head == HEAD_TRACKED, &sitting->delivery, error);
}

Renderer *sitting_beacon(Sitting *sitting, const IssuedTrial *trial, GError **error) {
    g_assert(sitting->setup != 0);
    Renderer *renderer =
        playback_trial(sitting->playback, trial, MOTION_NONE, true, &sitting->delivery, error);
    if (renderer)
        renderer_loop(renderer, BEACON_PAUSE_S);
    return renderer;
}

Sound *sitting_render(Sitting *sitting, const IssuedTrial *trial, GError **error) {
    g_autoptr(Renderer) renderer = sitting_renderer(sitting, trial, error);
    return renderer_sound(renderer, error);
}

Renderer *sitting_check_renderer(Sitting *sitting, Side side, GError **error) {
    g_assert(sitting->setup != 0);
    bool heard[EAR_COUNT] = {[EAR_LEFT] = side != SIDE_RIGHT, [EAR_RIGHT] = side != SIDE_LEFT};
    return playback_plain(sitting->playback, heard, &sitting->delivery, error);
}

Sound *sitting_dry_sound(Sitting *sitting, const Source *source, GError **error) {
    g_autoptr(HrirSet) equaliser = NULL;
    g_autofree char *sha256 = NULL;
    if (!materials_load(sitting->materials, error) ||
        !materials_equaliser(sitting->materials, sitting->participant->id, &equaliser, &sha256,
                             error))
        return NULL;
    return playback_dry(sitting->playback, source, equaliser);
}

// ---- The record

static bool store_record(Sitting *sitting, const Record *record, GError **error) {
    const IssuedTrial *last = sitting->last_answered;
    if (record->kind == RECORD_CORRECTION && last && last->is_adaptive)
        return fail(error, "that answer cannot be corrected, as the next sound follows from it");
    store_begin(sitting->store);
    store_add_record(
        sitting->store,
        (Listening){sitting->participant->id, sitting->setup, sitting->delivery.level_db}, record);
    return store_commit(sitting->store, error);
}

// An answer is safe before its task goes on from it, which takes longer and can fail.
bool sitting_record(Sitting *sitting, const Record *record, GError **error) {
    bool ends_attempt = record->kind == RECORD_ANSWER || record->kind == RECORD_SPOILED;
    if (!ends_attempt)
        return store_record(sitting, record, error);
    if (!sitting->owes_advance) {
        const IssuedTrial *due = sitting_next(sitting);
        if (!due || due->number != record->trial)
            return fail(error, "trial %d is not the one that is due", record->trial);
        if (!store_record(sitting, record, error))
            return false;
        trial_queue_take(sitting->queue, record);
        if (record->kind == RECORD_ANSWER)
            sitting->last_answered = due;
    }
    sitting->owes_advance = !trial_queue_advance(sitting->queue, error);
    levels_hold(sitting->playback->plan, &sitting->levels, &sitting->delivery);
    return !sitting->owes_advance;
}

bool sitting_record_event(Sitting *sitting, const char *kind, const char *detail, GError **error) {
    store_begin(sitting->store);
    store_add_event(sitting->store, sitting->participant->id, kind, detail);
    return store_commit(sitting->store, error);
}
