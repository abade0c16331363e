#include "harness/simulation/simulated_sitting.h"

#include "analysis/listener/listener.h"
#include "harness/conditions/levels.h"
#include "harness/conditions/materials.h"
#include "harness/sitting/playback.h"
#include "harness/study/study_files.h"
#include "stimuli/hrtf/equaliser.h"
#include "stimuli/resample.h"

#include <math.h>

HrirSet *listener_ears_read(const char *path, Flip flip, GError **error) {
    enum { STEP_DEG = 5, COUNT = 360 / STEP_DEG, WIDEST_GAP_DEG = 30 };
    Direction ring[COUNT];
    for (int i = 0; i < COUNT; i++)
        ring[i] = (Direction){azimuth_wrap(i * STEP_DEG), 0};
    SofaRequest request = {ring, COUNT, WIDEST_GAP_DEG / 2.0, .flip = sofa_flip_of(flip)};
    HrirSet *ears = sofa_read(path, &request, error);
    if (!ears)
        g_prefix_error(error, "cannot give a virtual listener these ears: ");
    return ears;
}

static bool answer_trial(Sitting *sitting, const ScheduledTrial *trial, const Hearing *hearing,
                         const Listener *listener, GError **error) {
    g_autoptr(Sound) sound = sitting_render(sitting, trial, error);
    if (!sound)
        return false;
    Cues cues = hearing_of_sound(hearing, sound);
    Random random = random_from_seed(seed_derive(trial->noise_seed, "listener", 0));
    ListenerTraits traits = listener_typical_traits(LISTENER_SLOPES);
    Record played = {RECORD_PRESENTATION, trial->number,
                     .onset_s = (double)g_get_monotonic_time() / G_USEC_PER_SEC};
    Record answered = {
        RECORD_ANSWER, trial->number,
        .answer = {
            .trial = trial->number,
            .response = listener_answer(listener, &traits, &cues, ASKED_AZIMUTH, &random),
            .way = ANSWERED_BY_MODEL,
            .pointer_start = {NAN, NAN},
            .first_key_ms = NAN,
            .response_ms = NAN,
        }};
    return sitting_record(sitting, &played, error) && sitting_record(sitting, &answered, error);
}

// The listener wears no headphones to undo an equaliser, so it is used to the equalised sound.
static HrirSet *ears_as_heard(const Study *study, const Protocol *protocol, const HrirSet *ears,
                              GError **error) {
    g_autoptr(HrirSet) resampled = hrir_set_resample(ears, STUDY_RATE_HZ);
    if (!protocol->equalisation)
        return g_steal_pointer(&resampled);
    g_autofree char *path = path_within(study_folder(study), protocol->equalisation);
    g_autoptr(HrirSet) equaliser = equaliser_read(path, STUDY_RATE_HZ, error);
    return equaliser ? hrir_set_equalised(resampled, equaliser) : NULL;
}

static Listener *listener_for(Study *study, const char *id, const HrirSet *ears, Hearing **hearing,
                              GError **error) {
    g_autoptr(Playback) playback = playback_load(study, id, error);
    g_autoptr(HrirSet) heard =
        playback ? ears_as_heard(study, playback->protocol, ears, error) : NULL;
    if (!heard)
        return NULL;
    g_autoptr(Sound) noise = playback->source ? NULL : protocol_noise(playback->protocol, 0);
    *hearing = hearing_new(LISTENER_SLOPES, noise ? noise : playback->source);
    return listener_new(*hearing, heard, false);
}

static bool answer_sitting(Sitting *sitting, const Hearing *hearing, const Listener *listener,
                           GError **error) {
    DeviceFacts device = {.name = "virtual listener", .host_api = "", .rate_hz = STUDY_RATE_HZ};
    if (!sitting_use_device(sitting, &device, error))
        return false;
    for (const ScheduledTrial *trial; (trial = sitting_next(sitting));)
        if (!answer_trial(sitting, trial, hearing, listener, error))
            return false;
    return true;
}

bool simulate_sittings(Study *study, const char *id, const HrirSet *ears,
                       const SittingOptions *options, size_t *trials, GError **error) {
    SittingProgress progress;
    do {
        g_autoptr(Sitting) sitting = sitting_open(study, id, options, error);
        g_autoptr(Hearing) hearing = NULL;
        g_autoptr(Listener) listener =
            sitting ? listener_for(study, id, ears, &hearing, error) : NULL;
        if (!listener || !answer_sitting(sitting, hearing, listener, error))
            return false;
        progress = sitting_progress(sitting);
        *trials += progress.done;
    } while (progress.sitting < progress.sittings);
    return true;
}
