#include "harness/sitting/sitting.h"

#include "harness/conditions/materials.h"
#include "harness/participants/enrolment.h"
#include "harness/sitting/commitment.h"
#include "harness/sitting/playback.h"
#include "harness/store/devices.h"
#include "harness/store/history.h"
#include "harness/store/records.h"
#include "harness/study/study_state.h"

#include <math.h>

struct Sitting {
    Store *store;
    char *id;
    ParticipantLock *lock;
    Playback *playback;

    int number;
    TrialHistory *histories; // one for each trial of the plan
    int64_t last_spoiled;    // the highest of theirs
    bool just_answered;      // a scored trial

    int64_t setup; // 0 until a device is in use
    Delivery delivery;
    Levels levels;
};

static size_t trial_count(const Sitting *sitting) {
    return sitting->playback->plan->trials->len;
}

static const ScheduledTrial *trial_at(const Sitting *sitting, size_t index) {
    return &g_array_index(sitting->playback->plan->trials, ScheduledTrial, index);
}

static bool check_may_sit(Study *study, const Participant *participant, GError **error) {
    if (participant->exclusion)
        return fail(error, "%s is excluded (%s). 'earshot participant include' undoes that",
                    participant->id, participant->exclusion);
    Standing standing = store_standing(study->store, participant->id);
    if (standing.total > 0 && standing.done == standing.total)
        return fail(error, "%s has finished all %d trials. 'earshot score' shows the results",
                    participant->id, standing.total);
    return store_check(study->store, error);
}

static bool load_history(Sitting *sitting, GError **error) {
    sitting->number = store_standing(sitting->store, sitting->id).sitting;
    sitting->histories = store_trial_histories(sitting->store, sitting->id, trial_count(sitting));
    for (size_t i = 0; i < trial_count(sitting); i++)
        sitting->last_spoiled = MAX(sitting->last_spoiled, sitting->histories[i].last_spoiled);
    return store_check(sitting->store, error);
}

Sitting *sitting_open(Study *study, const char *id, const SittingOptions *options, GError **error) {
    g_autoptr(Participant) participant = study_participant(study, id, error);
    if (!participant)
        return NULL;
    g_autoptr(Sitting) sitting = g_new0(Sitting, 1);
    sitting->store = study->store;
    sitting->id = g_strdup(participant->id);
    sitting->lock = participant_lock(study, sitting->id, error);
    if (!sitting->lock || !check_may_sit(study, participant, error) ||
        !commit_to_plan(study, participant, options ? options : &(SittingOptions){0}, error))
        return NULL;
    // Even a new plan is read back, so that what is played is what is on record.
    sitting->playback = playback_load(study, sitting->id, error);
    return sitting->playback && load_history(sitting, error) ? g_steal_pointer(&sitting) : NULL;
}

void sitting_free(Sitting *sitting) {
    g_clear_pointer(&sitting->playback, playback_free);
    g_clear_pointer(&sitting->lock, participant_unlock);
    g_free(sitting->histories);
    g_free(sitting->id);
    g_free(sitting);
}

const Protocol *sitting_protocol(const Sitting *sitting) {
    return sitting->playback->protocol;
}

SittingProgress sitting_progress(const Sitting *sitting) {
    SittingProgress progress = {.sitting = sitting->number,
                                .sittings = sitting_protocol(sitting)->sittings};
    for (size_t i = 0; i < trial_count(sitting); i++) {
        const ScheduledTrial *trial = trial_at(sitting, i);
        if (trial->sitting != sitting->number)
            continue;
        *(trial->practice ? &progress.practice_total : &progress.total) += 1;
        *(trial->practice ? &progress.practice_done : &progress.done) +=
            sitting->histories[i].answered;
    }
    return progress;
}

// In the first unfinished block, trials that were never spoiled come first, and then the others in
// the order in which they were spoiled.
const ScheduledTrial *sitting_next(const Sitting *sitting) {
    const ScheduledTrial *next = NULL;
    const TrialHistory *histories = sitting->histories;
    for (size_t i = 0; i < trial_count(sitting); i++) {
        const ScheduledTrial *trial = trial_at(sitting, i);
        if (trial->sitting != sitting->number || histories[i].answered)
            continue;
        if (!next || (trial->block == next->block &&
                      histories[i].last_spoiled < histories[next->number - 1].last_spoiled))
            next = trial;
    }
    return next;
}

bool sitting_break_is_due(const Sitting *sitting) {
    int every = sitting_protocol(sitting)->break_every;
    SittingProgress progress = sitting_progress(sitting);
    return every > 0 && sitting->just_answered && progress.done % every == 0 &&
           progress.done < progress.total;
}

Agenda sitting_agenda(const Sitting *sitting) {
    const ScheduledTrial *trial = sitting_next(sitting);
    SittingProgress progress = sitting_progress(sitting);
    if (trial && trial->practice)
        return (Agenda){trial, progress.practice_done, progress.practice_total, .break_due = false};
    return (Agenda){trial, progress.done, progress.total, .break_due = sitting_break_is_due(sitting)};
}

bool sitting_use_device(Sitting *sitting, const DeviceFacts *device, GError **error) {
    Store *store = sitting->store;
    store_begin(store);
    Calibration calibration = store_find_calibration(store, device);
    int64_t setup =
        store_add_setup(store, sitting->id, device, device->rate_hz != STUDY_RATE_HZ, calibration);
    double last_db = store_last_level_db(store, setup);
    if (!store_commit(store, error))
        return false;

    const Protocol *protocol = sitting_protocol(sitting);
    const Plan *plan = sitting->playback->plan;
    double db_spl_at_0_db = calibration.full_scale_db_spl + plan_mean_level_dbfs(plan);
    double wanted_db = calibration.id ? protocol->level_db_spl - db_spl_at_0_db : 0;
    sitting->setup = setup;
    sitting->delivery = (Delivery){
        .rate_hz = device->rate_hz,
        .ceiling_dbfs =
            calibration.id ? fmin(CEILING_DB_SPL - calibration.full_scale_db_spl, 0) : 0,
    };
    sitting->levels = (Levels){
        .protocol_db = wanted_db,
        .chosen_db = last_db,
        .highest_db = plan_highest_level_db(plan, protocol, &sitting->delivery),
        .db_spl_at_0_db = db_spl_at_0_db,
    };
    sitting->levels.usual_db = sitting_set_level(sitting, isnan(last_db) ? wanted_db : last_db);
    return true;
}

Levels sitting_levels(const Sitting *sitting) {
    return sitting->levels;
}

double sitting_set_level(Sitting *sitting, double level_db) {
    g_assert(sitting->setup != 0 && !isnan(level_db));
    return sitting->delivery.level_db = fmin(level_db, sitting->levels.highest_db);
}

Sound *sitting_render(Sitting *sitting, const ScheduledTrial *trial, GError **error) {
    g_assert(sitting->setup != 0);
    return playback_trial(sitting->playback, trial, &sitting->delivery, error);
}

Sound *sitting_check_sound(Sitting *sitting, Side side, GError **error) {
    g_assert(sitting->setup != 0);
    bool heard[EAR_COUNT] = {[EAR_LEFT] = side != SIDE_RIGHT, [EAR_RIGHT] = side != SIDE_LEFT};
    return playback_plain(sitting->playback, heard, &sitting->delivery, error);
}

static Listening listening(const Sitting *sitting) {
    return (Listening){sitting->id, sitting->setup, sitting->delivery.level_db};
}

bool sitting_record_presentation(Sitting *sitting, const Presentation *presentation,
                                 GError **error) {
    store_begin(sitting->store);
    store_add_presentation(sitting->store, listening(sitting), presentation);
    return store_commit(sitting->store, error);
}

// The store's constraints refuse an unknown trial and a second answer.
bool sitting_record_answer(Sitting *sitting, const Answer *answer, GError **error) {
    store_begin(sitting->store);
    store_add_answer(sitting->store, listening(sitting), answer);
    if (!store_commit(sitting->store, error))
        return false;
    sitting->histories[answer->trial - 1].answered = true;
    sitting->just_answered = !trial_at(sitting, answer->trial - 1)->practice;
    return true;
}

bool sitting_record_rating(Sitting *sitting, int trial, int rating, GError **error) {
    store_begin(sitting->store);
    store_set_rating(sitting->store, sitting->id, trial, rating);
    return store_commit(sitting->store, error);
}

bool sitting_record_correction(Sitting *sitting, const Answer *answer, GError **error) {
    store_begin(sitting->store);
    store_add_correction(sitting->store, sitting->id, answer);
    return store_commit(sitting->store, error);
}

bool sitting_record_spoiled(Sitting *sitting, int trial, SpoilCause cause, GError **error) {
    store_begin(sitting->store);
    store_add_spoiled(sitting->store, listening(sitting), trial, cause);
    if (!store_commit(sitting->store, error))
        return false;
    sitting->histories[trial - 1].last_spoiled = ++sitting->last_spoiled;
    sitting->just_answered = false;
    return true;
}

bool sitting_record_event(Sitting *sitting, const char *kind, const char *detail, GError **error) {
    store_begin(sitting->store);
    store_add_event(sitting->store, sitting->id, kind, detail);
    return store_commit(sitting->store, error);
}

bool sitting_record(Sitting *sitting, const Record *record, GError **error) {
    int64_t onset_utc_us =
        g_get_real_time() - g_get_monotonic_time() + (int64_t)(record->onset_s * G_USEC_PER_SEC);
    switch (record->kind) {
    case RECORD_PRESENTATION:
        return sitting_record_presentation(
            sitting, &(Presentation){record->trial, record->replay, onset_utc_us}, error);
    case RECORD_ANSWER:
        return sitting_record_answer(sitting, &record->answer, error);
    case RECORD_CORRECTION:
        return sitting_record_correction(sitting, &record->answer, error);
    case RECORD_RATING:
        return sitting_record_rating(sitting, record->trial, record->answer.rating, error);
    case RECORD_SPOILED:
        return sitting_record_spoiled(sitting, record->trial, record->cause, error);
    default:
        return true;
    }
}
