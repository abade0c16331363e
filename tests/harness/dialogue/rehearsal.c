#include "tests/harness/dialogue/rehearsal.h"

#include <math.h>

static const double TICK_S = 0.01;

static Agenda agenda(void *context) {
    Rehearsal *rehearsal = context;
    int total = (int)rehearsal->schedule->len, done = total - (int)rehearsal->trials->length;
    int break_every = rehearsal->phase.break_every;
    Agenda due = {g_queue_peek_head(rehearsal->trials), done, total,
                  .break_due = break_every > 0 && done % break_every == 0};
    for (size_t i = 0; i < MOST_TRIAL_SOUNDS; i++)
        due.sliders[i].rating = UNRATED;
    for (size_t i = 0; due.trial && i < rehearsal->records->len; i++) {
        const Record *record = &g_array_index(rehearsal->records, Record, i);
        if (record->trial != due.trial->number)
            continue;
        for (size_t k = 0; k < record->answer.slider_count; k++)
            due.sliders[k] = record->answer.sliders[k];
        due.hearings += record->kind == RECORD_PRESENTATION;
        due.hearings_since_put_back += record->kind == RECORD_PRESENTATION;
        due.hearings_since_put_back *= record->kind != RECORD_SPOILED;
    }
    return due;
}

static Levels levels(void *context) {
    return ((Rehearsal *)context)->levels;
}

static void set_level(void *context, double level_db) {
    ((Rehearsal *)context)->level_db = level_db;
}

static bool play_check(void *context, Side side, G_GNUC_UNUSED GError **error) {
    Rehearsal *rehearsal = context;
    g_assert_true(rehearsal->view->device_ready);
    rehearsal->side = side;
    rehearsal->onset_s = rehearsal->now_s + LATENCY_S;
    rehearsal->underrun = rehearsal->is_rising = false;
    rehearsal->place = 0;
    rehearsal->sounds++;
    return true;
}

static bool play_rise(void *context, GError **error) {
    Rehearsal *rehearsal = context;
    play_check(context, SIDE_BOTH, error);
    rehearsal->sounds--;
    rehearsal->rises++;
    return rehearsal->is_rising = true;
}

static bool play_trial(void *context, const IssuedTrial *trial, GError **error) {
    const Rehearsal *rehearsal = context;
    if (rehearsal->view->stage == STAGE_FEEDBACK)
        g_assert_cmpint(trial->number, ==, last_record(rehearsal, RECORD_ANSWER)->trial);
    else
        g_assert_true(trial == agenda(context).trial);
    return play_check(context, SIDE_BOTH, error);
}

static void switch_sound(void *context, size_t place) {
    ((Rehearsal *)context)->place = place;
}

static void silence(void *context) {
    Rehearsal *rehearsal = context;
    rehearsal->silenced +=
        rehearsal->now_s <
        rehearsal->onset_s + (rehearsal->is_rising ? RISE_S : rehearsal->duration_s);
    rehearsal->onset_s = 0;
}

static bool keep_record(void *context, const Record *record, GError **error) {
    Rehearsal *rehearsal = context;
    if (rehearsal->disk_full)
        return fail(error, "the disk is full");
    g_array_append_vals(rehearsal->records, record, 1);
    if (record->kind != RECORD_ANSWER && record->kind != RECORD_SPOILED)
        return true;
    IssuedTrial *trial = g_queue_pop_head(rehearsal->trials);
    g_assert_cmpint(trial->number, ==, record->trial);
    if (record->kind == RECORD_SPOILED && trial->is_adaptive)
        g_queue_push_head(rehearsal->trials, trial);
    else if (record->kind == RECORD_SPOILED)
        g_queue_push_tail(rehearsal->trials, trial);
    return true;
}

static void note(G_GNUC_UNUSED void *context, const char *kind, G_GNUC_UNUSED const char *detail) {
    g_assert_nonnull(kind);
}

Rehearsal *rehearsal_new(int trials) {
    Rehearsal *rehearsal = g_new(Rehearsal, 1);
    *rehearsal = (Rehearsal){
        .protocol = {.directions = g_array_new(FALSE, FALSE, sizeof(Direction))},
        .phase = {.directions = g_array_new(FALSE, TRUE, sizeof(size_t)),
                  .replays = REPLAYS_UNLIMITED,
                  .min_listening_ms = 500,
                  .pause_ms = 300,
                  .feedback_ms = 1000},
        .levels = {.usual_db = 0, .highest_db = 10, .db_spl_at_0_db = NAN},
        .duration_s = 1,
        .now_s = 100,
        .trials = g_queue_new(),
        .records = g_array_new(FALSE, FALSE, sizeof(Record)),
        .schedule = g_array_new(FALSE, TRUE, sizeof(IssuedTrial)),
        .booth = {rehearsal, agenda, levels, set_level, play_trial, play_check, play_rise, silence,
                  keep_record, note, switch_sound},
    };
    g_array_append_vals(rehearsal->protocol.directions, (Direction[]){{TARGET_DEG, 0}, {0, 30}}, 2);
    g_array_set_size(rehearsal->phase.directions, 1);
    rehearsal->first_phase = rehearsal->phase;
    rehearsal->first_phase.directions = g_array_copy(rehearsal->phase.directions);
    g_array_set_size(rehearsal->schedule, trials);
    return rehearsal;
}

void rehearsal_free(Rehearsal *rehearsal) {
    dialogue_free(rehearsal->dialogue);
    g_array_unref(rehearsal->protocol.directions);
    g_array_unref(rehearsal->phase.directions);
    g_array_unref(rehearsal->first_phase.directions);
    g_array_unref(rehearsal->records);
    g_array_unref(rehearsal->schedule);
    g_queue_free(rehearsal->trials);
    g_free(rehearsal);
}

void rehearsal_start(Rehearsal *rehearsal) {
    for (int i = 0; i < (int)rehearsal->schedule->len; i++) {
        IssuedTrial *trial = &g_array_index(rehearsal->schedule, IssuedTrial, i);
        const Phase *phase =
            i < rehearsal->first_trials ? &rehearsal->first_phase : &rehearsal->phase;
        ResponseKind pointing = phase_has_elevations(&rehearsal->protocol, phase)
                                    ? RESPONSE_DIRECTION
                                    : RESPONSE_AZIMUTH;
        *trial = (IssuedTrial){i + 1,
                               phase,
                               phase->is_implied ? RESPONSE_CHOICE : pointing,
                               phase->is_implied,
                               i < phase->practice,
                               .sound_count = 1,
                               .sounds = {{.target = {TARGET_DEG, 0}}}};
        if (rehearsal->page_sounds > 0) {
            trial->response = RESPONSE_RATINGS;
            trial->sound_count = rehearsal->page_sounds;
        }
        g_queue_push_tail(rehearsal->trials, trial);
    }
    rehearsal_restart(rehearsal);
}

void rehearsal_raise(Phase *phase) {
    g_array_append_vals(phase->directions, &(size_t){1}, 1);
}

void rehearsal_restart(Rehearsal *rehearsal) {
    g_clear_pointer(&rehearsal->dialogue, dialogue_free);
    rehearsal->onset_s = 0;
    rehearsal->dialogue = dialogue_new(&rehearsal->protocol, &rehearsal->booth, 7);
    rehearsal->view = dialogue_view(rehearsal->dialogue);
    g_assert_cmpint(rehearsal->view->stage, ==, STAGE_INSTRUCTIONS);
    press(rehearsal, EVENT_CONFIRM, 0);
}

void hear_rise(Rehearsal *rehearsal) {
    g_assert_cmpint(rehearsal->view->stage, ==, STAGE_RISE);
    while (rehearsal->view->stage == STAGE_RISE)
        pass_time(rehearsal, TICK_S);
}

void press(Rehearsal *rehearsal, EventKind kind, int value) {
    dialogue_handle(rehearsal->dialogue, &(Event){kind, rehearsal->now_s, value, .text = "news"});
}

void type_text(Rehearsal *rehearsal, const char *text) {
    for (; *text; text++)
        press(rehearsal, EVENT_TYPE, *text);
}

void pass_time(Rehearsal *rehearsal, double duration_s) {
    for (long ticks = lround(duration_s / TICK_S); ticks > 0; ticks--) {
        rehearsal->now_s += TICK_S;
        SoundReport report = {rehearsal->onset_s, rehearsal->now_s - rehearsal->onset_s,
                              rehearsal->is_rising ? RISE_S : rehearsal->duration_s,
                              rehearsal->underrun};
        if (rehearsal->onset_s > 0)
            dialogue_handle(rehearsal->dialogue,
                            &(Event){EVENT_SOUND, rehearsal->now_s, .sound = report});
        press(rehearsal, EVENT_TICK, 0);
    }
}

void wait_until_answerable(Rehearsal *rehearsal) {
    for (double since_s = rehearsal->now_s; !rehearsal->view->answerable;
         pass_time(rehearsal, TICK_S))
        g_assert_cmpfloat(rehearsal->now_s - since_s, <, 20);
}

void answer(Rehearsal *rehearsal, int azimuth_deg) {
    wait_until_answerable(rehearsal);
    press(rehearsal, EVENT_POINT, azimuth_deg);
    press(rehearsal, EVENT_CONFIRM, 0);
}

int count_records(const Rehearsal *rehearsal, RecordKind kind) {
    int count = 0;
    for (size_t i = 0; i < rehearsal->records->len; i++)
        count += g_array_index(rehearsal->records, Record, i).kind == kind;
    return count;
}

const Record *last_record(const Rehearsal *rehearsal, RecordKind kind) {
    size_t i = rehearsal->records->len;
    do
        g_assert_cmpuint(i--, >, 0);
    while (g_array_index(rehearsal->records, Record, i).kind != kind);
    return &g_array_index(rehearsal->records, Record, i);
}
