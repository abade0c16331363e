#include "harness/sitting/playback.h"

#include "common/text.h"
#include "harness/conditions/levels.h"
#include "harness/conditions/planner.h"
#include "harness/store/history.h"
#include "harness/study/versions.h"
#include "stimuli/level.h"
#include "stimuli/render.h"
#include "stimuli/resample.h"

#include <math.h>
#include <string.h>

// A change of rate puts samples between the old ones, where the wave may stand higher.
static const double PEAK_MARGIN_DB = 0.5, RESAMPLED_PEAK_MARGIN_DB = 3;
static const double PLAIN_SOUND_S = 1.5, PLAIN_RAMP_S = 0.02;

Playback *playback_load(Study *study, const char *id, GError **error) {
    Store *store = study_store(study);
    g_autoptr(Playback) playback = g_new0(Playback, 1);
    playback->version = store_plan_version(store, id);
    playback->protocol = stored_protocol(study, playback->version, error);
    if (!playback->protocol)
        return NULL;
    playback->translation = store_load_translation(store, playback->version);
    playback->source = store_load_source(store, playback->version);
    playback->plan = store_load_plan(store, id, playback->protocol);
    if (!store_check(store, error))
        return NULL;
    if (protocol_has_sound_file(playback->protocol) && !playback->source)
        return fail_null(error, "%s/" DATABASE_FILE " is damaged: it lacks the source",
                         study_folder(study));
    return g_steal_pointer(&playback);
}

Playback *playback_preview(Study *study, const Participant *participant, GError **error) {
    bool has_answers = store_has_answers(study_store(study), participant->id);
    if (!store_check(study_store(study), error))
        return NULL;
    if (has_answers)
        return playback_load(study, participant->id, error);

    g_autoptr(Materials) materials = materials_of_study(study, NULL, error);
    Plan *plan = materials && materials_load(materials, error)
                     ? plan_make(study, materials, participant, NULL, error)
                     : NULL;
    if (!plan)
        return NULL;
    Playback *playback = g_new(Playback, 1);
    *playback = (Playback){
        .protocol = parse_known_protocol(study_protocol_text(study), PROTOCOL_FILE, error),
        .source = g_steal_pointer(&materials->source),
        .plan = plan};
    return playback;
}

void playback_free(Playback *playback) {
    g_clear_pointer(&playback->protocol, protocol_free);
    g_free(playback->translation);
    g_clear_pointer(&playback->source, sound_free);
    g_clear_pointer(&playback->plan, plan_free);
    g_free(playback);
}

static double headroom_db(const Stimuli *stimuli, const Delivery *delivery) {
    double margin_db =
        delivery->rate_hz == STUDY_RATE_HZ ? PEAK_MARGIN_DB : RESAMPLED_PEAK_MARGIN_DB;
    return fmin(-margin_db - stimuli->peak_dbfs,
                delivery->ceiling_dbfs - stimuli->highest_level_dbfs);
}

double plan_highest_level_db(const Plan *plan, const Protocol *protocol, const Delivery *delivery) {
    double highest_db = INFINITY;
    for (size_t i = 0; i < plan->condition_count; i++)
        highest_db = fmin(highest_db, headroom_db(&plan->conditions[i], delivery));
    for (size_t i = 0; i < plan->questions->len; i++)
        highest_db =
            fmin(highest_db,
                 headroom_db(&g_array_index(plan->questions, FitStimulus, i).stimulus, delivery));
    return highest_db - protocol->roving_db;
}

double plan_mean_level_dbfs(const Plan *plan) {
    double sum = 0;
    for (size_t i = 0; i < plan->condition_count; i++)
        sum += plan->conditions[i].mean_level_dbfs;
    return sum / (double)plan->condition_count;
}

static Sound *render_for(const Delivery *delivery, const Sound *source, const HrirSet *hrirs,
                         size_t direction, double gain_db, GError **error) {
    g_autoptr(Sound) rendered = render_direction(source, hrirs, direction, gain_db);
    g_autoptr(Sound) sound = rendered->rate_hz == delivery->rate_hz
                                 ? g_steal_pointer(&rendered)
                                 : sound_resample(rendered, delivery->rate_hz);
    return sound_check_safe(sound, delivery->ceiling_dbfs, error) ? g_steal_pointer(&sound) : NULL;
}

// NULL where the source is the protocol's sound file.
static Sound *noise_for(const Playback *playback, bool of_fit, uint64_t seed) {
    if (of_fit)
        return pink_bursts(&FIT_BURSTS, seed, STUDY_RATE_HZ);
    return playback->source ? NULL : protocol_noise(playback->protocol, seed);
}

Sound *playback_trial(const Playback *playback, const ScheduledTrial *trial,
                      const Delivery *delivery, GError **error) {
    size_t index;
    const Stimuli *stimuli = plan_stimulus(playback->plan, trial, &index);
    if (!stimuli)
        return fail_null(error, "the sound of trial %d awaits answers of the fit", trial->number);
    g_autoptr(Sound) noise = noise_for(playback, trial->role == ROLE_FIT, trial->noise_seed);
    return render_for(delivery, noise ? noise : playback->source, stimuli->hrirs, index,
                      stimuli->gain_db + trial->roving_db + delivery->level_db, error);
}

static HrirSet *unit_pair(void) {
    HrirSet *pair = hrir_set_new(&(Direction){0, 0}, 1, 1, STUDY_RATE_HZ);
    pair->samples[EAR_LEFT] = pair->samples[EAR_RIGHT] = 1;
    return pair;
}

Sound *playback_dry(const Playback *playback, bool of_fit, const HrirSet *equaliser) {
    g_autoptr(Sound) noise = noise_for(playback, of_fit, 0);
    g_autoptr(HrirSet) unfiltered = unit_pair();
    return render_direction(noise ? noise : playback->source, equaliser ? equaliser : unfiltered, 0,
                            0);
}

// A long file would make the checks slow, and may begin with silence.
static Sound *excerpt_around_peak(const Sound *source) {
    size_t peak = 0, frames = MIN(source->frames, (size_t)(PLAIN_SOUND_S * source->rate_hz));
    for (size_t i = 0; i < source->frames; i++)
        if (fabsf(source->samples[i]) > fabsf(source->samples[peak]))
            peak = i;
    size_t start = MIN(peak - MIN(peak, frames / 2), source->frames - frames);
    Sound *excerpt = sound_new(frames, 1, source->rate_hz);
    memcpy(excerpt->samples, source->samples + start, frames * sizeof(float));
    if (frames < source->frames)
        sound_ramp(excerpt, PLAIN_RAMP_S);
    return excerpt;
}

Sound *playback_plain(const Playback *playback, const bool heard[EAR_COUNT],
                      const Delivery *delivery, GError **error) {
    g_autoptr(Sound) source = playback->source ? excerpt_around_peak(playback->source)
                                               : protocol_noise(playback->protocol, 0);
    g_autoptr(HrirSet) unfiltered = unit_pair();
    g_autoptr(Leveller) leveller =
        leveller_new(playback->protocol->level_lufs, source, (Bursts){0});
    Stimuli plain = {.hrirs = unfiltered};
    if (!leveller_match(leveller, &plain, error))
        return NULL;

    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++)
        unfiltered->samples[ear] = heard[ear];
    double level_db = fmin(delivery->level_db, headroom_db(&plain, delivery));
    return render_for(delivery, source, unfiltered, 0, plain.gain_db + level_db, error);
}
