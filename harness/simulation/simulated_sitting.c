#include "harness/simulation/simulated_sitting.h"

#include "analysis/listener/listener.h"
#include "common/parallel.h"
#include "harness/tasks/task.h"
#include "stimuli/hrtf/diffuse_field.h"
#include "stimuli/hrtf/interpolation.h"

#include <math.h>

// What a trial takes of a timed phase, as for a person who gets feedback.
static const double TRIAL_S = 5;

// A rating falls from the top to 0 as the mean error of so many answers rises to that of guessing.
enum { ANSWERS_PER_RATING = 24, CHANCE_ERROR_DEG = 90 };

// A listener model that is used to one source.
typedef struct {
    Hearing *hearing;
    Listener *listener;
    Cues *cues;     // [condition][direction] of the protocol
    bool *is_heard; // likewise
} SourceModel;

typedef struct {
    Pool *pool;
    Study *study;
    const char *id;
    const Answerer *answerer;
    const HrirSet *ears;
    ListenerTraits traits;
    SourceModel models[MOST_SOURCES + 1]; // the last serves all noise, which has one spectrum
    Sitting *sitting;                     // the present one
} ModelParticipant;

// The listener wears no headphones to undo an equaliser, so it is used to the equalised sound.
static bool prepare_source(ModelParticipant *participant, const Source *source, SourceModel *model,
                           GError **error) {
    const Protocol *protocol = sitting_protocol(participant->sitting);
    g_autoptr(Sound) dry = sitting_dry_sound(participant->sitting, source, error);
    if (!dry)
        return false;
    Pool *pool = participant->pool;
    model->hearing = pool_keep(pool, hearing_new(participant->answerer->model, dry), hearing_free);
    if (protocol->diffuse_field) {
        g_autoptr(HrirSet) filter = diffuse_field_filter(participant->ears);
        hearing_add_filter(model->hearing, filter);
    }
    size_t count = (size_t)protocol->conditions->len * protocol->directions->len;
    model->cues = pool_alloc(pool, Cues, count);
    model->is_heard = pool_alloc(pool, bool, count);
    model->listener =
        pool_keep(pool, listener_new(model->hearing, participant->ears), listener_free);
    return model->listener ||
           fail(error, "a virtual listener's ears must go all around the horizontal plane, with "
                       "no gap over 30 degrees");
}

static SourceModel *model_for(ModelParticipant *participant, const Source *source, GError **error) {
    SourceModel *model =
        &participant->models[source_is_file(source) ? source->index : MOST_SOURCES];
    return model->listener || prepare_source(participant, source, model, error) ? model : NULL;
}

static bool check_ears_reach_targets(const HrirSet *ears, const Protocol *protocol,
                                     GError **error) {
    const double reach_deg = 25;
    for (size_t i = 0; i < protocol->directions->len; i++) {
        Direction target = protocol_direction(protocol, i);
        if (hrir_set_nearest(ears, target, reach_deg, 0) < 0)
            return fail(error,
                        "a virtual listener could never answer %g/%g, as its ears were not "
                        "measured within %g degrees of there. Give it other ears",
                        target.azimuth_deg, target.elevation_deg, reach_deg);
    }
    return true;
}

static bool prepare_model(ModelParticipant *participant, GError **error) {
    const Protocol *protocol = sitting_protocol(participant->sitting);
    uint64_t seed = seed_derive(store_seed(study_store(participant->study)), participant->id, 0);
    ListenerTraits traits = participant->traits =
        listener_draw_traits(listener_typical_traits(participant->answerer->model), seed);
    g_autofree char *detail = g_strdup_printf(
        "spectral noise %.1f dB, motor noise %.1f deg, polar noise %.1f deg, front bias %.2f, "
        "lapses %.1f%%",
        traits.spectral_noise_db, traits.motor_noise_deg, traits.polar_noise_deg, traits.front_bias,
        100 * traits.lapse_rate);
    return model_for(participant, protocol_source(protocol, 0), error) &&
           check_ears_reach_targets(participant->ears, protocol, error) &&
           sitting_record_event(participant->sitting, "listener traits", detail, error);
}

// For the report's "The answers came from ...".
static char *describe(const Answerer *answerer, const Protocol *protocol) {
    if (answerer->command)
        return g_strdup_printf(
            "the outside command '%s'%s", listener_command_line(answerer->command),
            protocol_has_elevations(protocol) ? "" : ", of which only the azimuths were taken");
    const char *name = LISTENER_MODEL_NAMES[answerer->model];
    if (answerer->guessing == 0)
        return g_strdup_printf("the listener model %s", name);
    return g_strdup_printf("the listener model %s, which guessed in %g%% of the fit's trials", name,
                           100 * answerer->guessing);
}

static bool introduce(ModelParticipant *participant, GError **error) {
    g_autofree char *who = describe(participant->answerer, sitting_protocol(participant->sitting));
    return sitting_record_event(participant->sitting, "listener", who, error) &&
           (participant->answerer->command || prepare_model(participant, error));
}

static bool hear(Sitting *sitting, const Hearing *hearing, const IssuedTrial *trial, Cues *cues,
                 GError **error) {
    g_autoptr(Sound) sound = sitting_render(sitting, trial, error);
    if (sound)
        *cues = hearing_of_sound(hearing, sound);
    return sound;
}

typedef struct {
    Sitting *sitting;
    const SourceModel *model;
    const IssuedTrial *trial; // of the phase whose stimuli are heard
} Audition;

static bool hear_stimulus(size_t index, void *context, GError **error) {
    const Audition *audition = context;
    const Protocol *protocol = sitting_protocol(audition->sitting);
    IssuedTrial example = *audition->trial;
    size_t count = example.phase->directions->len,
           condition = phase_condition(example.phase, index / count),
           direction = phase_direction(example.phase, index % count);
    const SourceModel *model = audition->model;
    size_t place = condition * protocol->directions->len + direction;
    example.sounds[0].method = protocol_condition(protocol, condition)->name;
    example.sounds[0].target = protocol_direction(protocol, direction);
    return model->is_heard[place] ||
           (model->is_heard[place] =
                hear(audition->sitting, model->hearing, &example, &model->cues[place], error));
}

// The trials at one of a phase's listed targets differ only in level and in the phases of their
// noise, and no cue depends on either. So one of them is rendered and heard for all.
static bool cues_of(Sitting *sitting, const SourceModel *model, const IssuedTrial *trial,
                    Cues *cues, GError **error) {
    const Protocol *protocol = sitting_protocol(sitting);
    size_t count = (size_t)trial->phase->conditions->len * trial->phase->directions->len;
    if (count == 0 || trial->phase->random_targets > 0 || trial->phase->motion != MOTION_NONE)
        return hear(sitting, model->hearing, trial, cues, error);
    size_t place =
        protocol_find_condition(protocol, trial->sounds[0].method) * protocol->directions->len +
        direction_list_find(protocol->directions, trial->sounds[0].target);
    if (!model->is_heard[place] &&
        !parallel_for(count, 0, hear_stimulus, &(Audition){sitting, model, trial}, error))
        return false;
    g_assert(model->is_heard[place]);
    *cues = model->cues[place];
    return true;
}

static bool ask_model(ModelParticipant *participant, const IssuedTrial *trial, Direction *response,
                      GError **error) {
    const SourceModel *model = model_for(participant, trial->sounds[0].source, error);
    Cues cues;
    if (!model || !cues_of(participant->sitting, model, trial, &cues, error))
        return false;
    ListenerTraits traits = participant->traits;
    if (trial->response == RESPONSE_CHOICE)
        traits.lapse_rate += participant->answerer->guessing * (1 - traits.lapse_rate);
    Random random = random_from_seed(seed_derive(trial->noise_seed, "listener", 0));
    *response = listener_answer(model->listener, &traits, &cues, trial->response, &random);
    return true;
}

static bool ask_command(ModelParticipant *participant, const IssuedTrial *trial,
                        Direction *response, GError **error) {
    g_autoptr(Sound) sound = sitting_render(participant->sitting, trial, error);
    if (!sound || !listener_command_ask(participant->answerer->command, participant->id, sound,
                                        response, error))
        return false;
    *response = question_answer(trial->response, *response);
    return true;
}

static bool ask(ModelParticipant *participant, const IssuedTrial *trial, Direction *response,
                GError **error) {
    return (participant->answerer->command ? ask_command : ask_model)(participant, trial, response,
                                                                      error);
}

// Each sound of the page is localized, standing still, at the phase's targets and along their
// paths.
static bool rate(ModelParticipant *participant, const IssuedTrial *page, Answer *answer,
                 GError **error) {
    const Protocol *protocol = sitting_protocol(participant->sitting);
    Phase still = *page->phase;
    still.motion = MOTION_NONE;
    still.head = HEAD_UNTRACKED;
    still.directions = still.matched_on;
    IssuedTrial trial = {page->number, &still, pointing_task.response(protocol, &still),
                         .sound_count = 1};
    for (size_t place = 0; place < page->sound_count; place++) {
        double error_deg = 0;
        trial.sounds[0] = page->sounds[place];
        for (size_t i = 0; i < ANSWERS_PER_RATING; i++) {
            Direction response, *target = &trial.sounds[0].target;
            *target =
                phase_target(protocol, &still, i * still.directions->len / ANSWERS_PER_RATING);
            trial.noise_seed =
                seed_derive(page->noise_seed, "rating", place * ANSWERS_PER_RATING + i);
            if (!ask(participant, &trial, &response, error))
                return false;
            error_deg += direction_separation_deg(*target, response) / ANSWERS_PER_RATING;
        }
        answer->sliders[answer->slider_count++] =
            (Slider){(int)lround(SLIDER_TOP * fmax(1 - error_deg / CHANCE_ERROR_DEG, 0)), 0, NAN};
    }
    return true;
}

static bool record(Sitting *sitting, const IssuedTrial *issued, Answer answer, GError **error) {
    int trial = issued->number;
    if (issued->response == RESPONSE_CHOICE)
        answer.choice = answer.response.azimuth_deg == 0 ? CHOICE_FRONT : CHOICE_BACK;
    Record played = {.kind = RECORD_PRESENTATION,
                     .trial = trial,
                     .onset_s = (double)g_get_monotonic_time() / G_USEC_PER_SEC};
    Record answered = {.kind = RECORD_ANSWER, .trial = trial, .answer = answer, .spent_s = TRIAL_S};
    return sitting_record(sitting, &played, error) && sitting_record(sitting, &answered, error);
}

static bool answer_sitting(ModelParticipant *participant, size_t *scored, GError **error) {
    Sitting *sitting = participant->sitting;
    for (const IssuedTrial *trial; (trial = sitting_next(sitting));) {
        Answer answer = {.trial = trial->number,
                         .way = ANSWERED_BY_MODEL,
                         .pointer_start = {NAN, NAN},
                         .first_key_ms = NAN,
                         .response_ms = NAN};
        *scored += !trial->is_practice && !trial->phase->is_implied;
        if (!(trial->response == RESPONSE_RATINGS
                  ? rate(participant, trial, &answer, error)
                  : ask(participant, trial, &answer.response, error)) ||
            !record(sitting, trial, answer, error))
            return false;
    }
    return true;
}

bool simulate_sittings(Study *study, const char *id, const Answerer *answerer, const HrirSet *ears,
                       const SittingOptions *options, size_t *scored, GError **error) {
    const DeviceFacts device = {
        .name = "virtual listener", .host_api = "", .rate_hz = STUDY_RATE_HZ};
    g_autoptr(Pool) pool = pool_new();
    ModelParticipant participant = {pool, .study = study, .id = id, .answerer = answerer,
                                    .ears = ears};
    for (bool is_first = true, is_last = false; !is_last; is_first = false) {
        g_autoptr(Sitting) sitting = participant.sitting = sitting_open(study, id, options, error);
        if (!sitting || !sitting_use_device(sitting, &device, error))
            return false;
        if ((is_first && !introduce(&participant, error)) ||
            !answer_sitting(&participant, scored, error))
            return fail_in(error, "%s: ", id);
        SittingProgress progress = sitting_progress(sitting);
        is_last = progress.sitting == progress.sittings;
    }
    return true;
}
