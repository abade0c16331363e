#include "harness/runner/runner.h"

#include "common/random.h"
#include "harness/dialogue/dialogue.h"
#include "harness/participants/enrolment.h"
#include "harness/runner/study_output.h"
#include "harness/runner/trackers.h"
#include "harness/screen/screen.h"
#include "harness/store/history.h"
#include "harness/study/versions.h"

#include <math.h>
#include <signal.h>

enum { TICK_MS = 10 };
static const double RETRY_S = 0.5;

typedef struct {
    Study *study;
    const RunOptions *options;
    const Participant *participant;
    const Protocol *protocol; // that they follow; NULL if it has faults, which the sitting tells
    Sitting *sitting;
    Trackers *trackers;
    Output *output;     // NULL while the device is lost
    double duration_s;  // of the latest sound
    const Phase *phase; // of the latest trial that was played
    bool reported;      // the dialogue knows that it has begun
    Device device;      // the only one that may take the place of a lost output
    bool in_use;        // the sitting knows the present output
    bool low_latency;   // the sound follows a head or a key
    double retry_s;     // when to look for a lost one again
    Dialogue *dialogue;
    Screen *screen;
} Runner;

static void runner_clear(Runner *runner) {
    g_clear_pointer(&runner->screen, screen_close);
    g_clear_pointer(&runner->dialogue, dialogue_free);
    g_clear_pointer(&runner->trackers, trackers_close);
    g_clear_pointer(&runner->output, output_free);
    g_clear_pointer(&runner->sitting, sitting_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runner, runner_clear)

// ---- The booth in which the dialogue runs

static Agenda agenda(void *context) {
    Runner *runner = context;
    bool is_cut = runner->options->ends_early && runner->options->ends_early(runner->study);
    Agenda next = is_cut ? (Agenda){0} : sitting_agenda(runner->sitting);
    if (runner->options->is_one_part)
        next.place.parts = 1;
    return next;
}

static Levels levels(void *context) {
    return sitting_levels(((Runner *)context)->sitting);
}

static void set_level(void *context, double level_db) {
    sitting_set_level(((Runner *)context)->sitting, level_db);
}

static bool play(Runner *runner, const Renderer *renderer, GError **error) {
    trackers_end_playing(runner->trackers);
    runner->duration_s = (double)renderer_frames(renderer) / runner->device.rate_hz;
    runner->reported = false;
    return output_render(runner->output, renderer, error);
}

static bool play_trial(void *context, const IssuedTrial *trial, GError **error) {
    Runner *runner = context;
    runner->phase = trial->phase;
    g_autoptr(Renderer) renderer = sitting_renderer(runner->sitting, trial, error);
    if (renderer && trial->response == RESPONSE_RATINGS)
        renderer_loop(renderer, trial->sounds[0].source->gap_ms / 1000);
    return renderer && play(runner, renderer, error);
}

static void switch_sound(void *context, size_t place) {
    output_choose_voice(((Runner *)context)->output, place);
}

static bool play_beacon(void *context, const IssuedTrial *trial, GError **error) {
    Runner *runner = context;
    runner->phase = trial->phase;
    g_autoptr(Renderer) renderer = sitting_beacon(runner->sitting, trial, error);
    return renderer && play(runner, renderer, error);
}

static bool play_check(void *context, Side side, GError **error) {
    Runner *runner = context;
    g_autoptr(Renderer) renderer = sitting_check_renderer(runner->sitting, side, error);
    return renderer && play(runner, renderer, error);
}

static bool play_rise(void *context, GError **error) {
    Runner *runner = context;
    g_autoptr(Renderer) check = sitting_check_renderer(runner->sitting, SIDE_BOTH, error);
    g_autoptr(Sound) sound = renderer_sound(check, error);
    if (!sound)
        return false;
    g_autoptr(Sound) rise = sound_rising(sound, RISE_DB, RISE_S);
    runner->duration_s = sound_duration_s(rise);
    runner->reported = false;
    return output_play(runner->output, rise, error);
}

static void silence(void *context) {
    Runner *runner = context;
    trackers_note_silence(runner->trackers);
    if (runner->output)
        output_stop(runner->output);
}

static bool store_record(void *context, const Record *record, GError **error) {
    Runner *runner = context;
    trackers_before_record(runner->trackers, record);
    if (!sitting_record(runner->sitting, record, error))
        return false;
    trackers_after_record(runner->trackers, record, runner->phase, runner->duration_s);
    return true;
}

// A disk that refuses a note stops the test at the next record.
static void note(void *context, const char *kind, const char *detail) {
    sitting_record_event(((Runner *)context)->sitting, kind, detail, NULL);
}

static double head_delay_s(void *context) {
    return trackers_delay_s(((Runner *)context)->trackers);
}

static void note_front(void *context, const Front *front) {
    trackers_note_front(((Runner *)context)->trackers, front);
}

// ---- The loop

static void tell(Runner *runner, Event event) {
    event.time_s = monotonic_s();
    dialogue_handle(runner->dialogue, &event);
}

static bool use_output(Runner *runner, GError **error) {
    runner->device = *output_device(runner->output);
    DeviceFacts facts = device_facts(&runner->device);
    runner->in_use = study_check_calibration(runner->study, &facts, error) &&
                     sitting_use_device(runner->sitting, &facts, error);
    trackers_use_output(runner->trackers, runner->output);
    return runner->in_use;
}

static void announce_device(Runner *runner) {
    g_autofree char *summary = device_summary(&runner->device);
    tell(runner, (Event){EVENT_DEVICE_READY, .text = summary});
}

static void reopen_output(Runner *runner, GError **error) {
    DeviceFacts facts = device_facts(&runner->device);
    DeviceChoice same = {.name = facts.name,
                         .host_api = facts.host_api,
                         .sink = facts.sink,
                         .channels = runner->device.channels,
                         .low_latency = runner->low_latency};
    runner->output = output_open(&same, error);
}

static void watch_device(Runner *runner) {
    g_autoptr(GError) error = NULL;
    Output *output = runner->output;
    if (!output) {
        if (monotonic_s() >= runner->retry_s)
            reopen_output(runner, &error);
    } else if (output_state(output, &error) == OUTPUT_READY && !runner->in_use &&
               use_output(runner, &error)) {
        announce_device(runner);
    }
    if (!error)
        return;
    trackers_use_output(runner->trackers, NULL);
    g_clear_pointer(&runner->output, output_free);
    runner->in_use = false;
    runner->retry_s = monotonic_s() + RETRY_S;
    tell(runner, (Event){EVENT_DEVICE_LOST, .text = error->message});
}

static void report_sound(Runner *runner) {
    if (!runner->in_use)
        return;
    FeedProgress progress = output_progress(runner->output);
    SoundReport report = {progress.onset_s, progress.heard_s, runner->duration_s,
                          progress.underrun};
    runner->reported = progress.started;
    if (progress.started)
        tell(runner, (Event){EVENT_SOUND, .sound = report});
}

// All waiting keys go in before the news that a sound can be answered, so none that was typed ahead
// of it can pass for an answer.
static void run_dialogue(Runner *runner) {
    const View *view = dialogue_view(runner->dialogue);
    int wait_ms = TICK_MS;
    while (view->stage != STAGE_ENDED) {
        screen_draw(runner->screen, view);
        Event event;
        if (screen_read(runner->screen, view, wait_ms, &event)) {
            // A key that ends a sound must not hide that it was heard.
            if (!runner->reported)
                report_sound(runner);
            tell(runner, event);
            wait_ms = 0;
        } else {
            watch_device(runner);
            report_sound(runner);
            tell(runner, (Event){.kind = EVENT_TICK});
            wait_ms = TICK_MS;
        }
    }
}

static bool open_booth(void *context, GError **error) {
    Runner *runner = context;
    if (!screen_is_possible())
        return fail(error, "a test needs a terminal for both its input and its output. "
                           "'earshot simulate' runs virtual listeners without one.");
    if (!output_wait(runner->output, error))
        return false;
    DeviceFacts facts = device_facts(output_device(runner->output));
    if (study_check_calibration(runner->study, &facts, error))
        runner->screen = screen_open(error);
    return runner->screen;
}

// Gives the words for the record in `early`, if the sitting comes too soon and may begin all the
// same.
static bool check_rest(const Runner *runner, char **early, GError **error) {
    const Participant *participant = runner->participant;
    double hours = store_rest_hours(study_store(runner->study), participant->id),
           least_hours = runner->protocol ? runner->protocol->rest_hours : 0;
    if (participant->exclusion || least_hours == 0 || !(hours < least_hours))
        return true;
    *early = g_strdup_printf("after %.1f of %g hours", hours, least_hours);
    return !runner->options->confirm_early ||
           runner->options->confirm_early(participant->id, hours, least_hours, error);
}

static bool switches_sounds(const Protocol *protocol) {
    for (size_t i = 0; protocol && i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (task_of(phase)->response(protocol, phase) == RESPONSE_RATINGS)
            return true;
    }
    return false;
}

// Nothing is stored unless the test can begin.
static bool prepare(Runner *runner, const char *id, const RunOptions *options, GError **error) {
    runner->trackers = trackers_open(study_store(runner->study), runner->participant->id,
                                     runner->protocol, options->trackers, error);
    if (!runner->trackers)
        return false;
    runner->low_latency =
        trackers_steer_sound(runner->trackers) || switches_sounds(runner->protocol);
    // The device opens in its own process while the participant's sounds are made.
    DeviceChoice choice = {.typed = options->device,
                           .channels = options->channels,
                           .low_latency = runner->low_latency};
    runner->output = study_open_output(runner->study, id, choice, error);
    if (!runner->output)
        return false;
    SittingOptions sitting = {
        .new_version = options->new_version, .may_begin = open_booth, .context = runner};
    runner->sitting = sitting_open(runner->study, id, &sitting, error);
    return runner->sitting &&
           screen_set_language(runner->screen, sitting_translation(runner->sitting), error) &&
           use_output(runner, error);
}

bool runner_run(Study *study, const char *id, const RunOptions *options, SittingProgress *progress,
                GError **error) {
    if (study_is_simulated(study))
        return fail(error, "%s holds simulated listeners, so people cannot be run in it.",
                    study_folder(study));
    signal(SIGXFSZ, SIG_IGN); // a quota is then a failed write, like a full disk

    g_autoptr(Participant) participant = study_participant(study, id, error);
    if (!participant)
        return false;
    g_autoptr(Protocol) own = NULL;
    g_auto(Runner) runner = {study, options, participant,
                             .protocol = protocol_to_follow(study, participant->id, &own)};
    g_autofree char *early = NULL;
    if (!check_rest(&runner, &early, error) || !prepare(&runner, id, options, error))
        return false;
    if (early)
        note(&runner, "early sitting", early);
    Sitting *sitting = runner.sitting;
    Booth booth = {&runner,
                   agenda,
                   levels,
                   set_level,
                   play_trial,
                   play_check,
                   play_rise,
                   silence,
                   store_record,
                   .note = note,
                   .switch_sound = switch_sound,
                   .trackers = {trackers_get(runner.trackers, LIMB_HEAD),
                                trackers_get(runner.trackers, LIMB_HAND)},
                   .play_beacon = play_beacon,
                   .head_delay_s = head_delay_s,
                   .note_front = note_front};
    runner.dialogue = dialogue_new(sitting_protocol(sitting), &booth, seed_fresh());
    announce_device(&runner);
    run_dialogue(&runner);
    *progress = sitting_progress(sitting);
    return dialogue_check_ending(runner.dialogue, error);
}

bool runner_check_machine(GError **error) {
    if (!screen_is_possible())
        return fail(error, "there is no terminal.");
    g_autoptr(Output) output = output_open(&(DeviceChoice){0}, error);
    return output && output_wait(output, error);
}
