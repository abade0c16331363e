#include "harness/plan/playback.h"

#include "harness/conditions/coverage.h"
#include "harness/plan/planner.h"
#include "harness/store/fits.h"
#include "harness/store/history.h"
#include "harness/study/versions.h"
#include "stimuli/render.h"

#include <math.h>
#include <string.h>

static const double PLAIN_SOUND_S = 1.5, PLAIN_RAMP_S = 0.02;

Playback *playback_load(Study *study, const char *id, GError **error) {
    Store *store = study_store(study);
    g_autoptr(Playback) playback = g_new0(Playback, 1);
    Pool *pool = playback->pool = pool_new();
    playback->version = store_plan_version(store, id);
    playback->protocol =
        pool_keep(pool, stored_protocol(study, playback->version, error), protocol_free);
    if (!playback->protocol)
        return NULL;
    playback->translation =
        pool_keep(pool, store_load_translation(store, playback->version), g_free);
    bool has_sounds = true;
    for (size_t i = 0; i < playback->protocol->sources->len; i++) {
        const Source *source = protocol_source(playback->protocol, i);
        playback->sounds[i] =
            pool_keep(pool, store_load_source(store, playback->version, source), sound_free);
        has_sounds &= playback->sounds[i] || !source_is_file(source);
    }
    playback->plan = pool_keep(pool, store_load_plan(store, id, playback->protocol), plan_free);
    if (!store_check(store, error))
        return NULL;
    if (!has_sounds)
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

    g_autoptr(Materials) materials = materials_of_study(study, error);
    Plan *plan = materials && materials_load(materials, error)
                     ? plan_make(study, materials, (HrtfRequest){.participant = participant}, error)
                     : NULL;
    if (!plan)
        return NULL;
    Playback *playback = g_new(Playback, 1);
    *playback = (Playback){pool_new(), .protocol = plan->protocol};
    playback->plan = pool_keep(playback->pool, plan, plan_free);
    for (size_t i = 0; i < MOST_SOURCES; i++)
        playback->sounds[i] =
            pool_keep(playback->pool, g_steal_pointer(&materials->sounds[i]), sound_free);
    return playback;
}

// The place of the file that a condition's stimuli were made from, among those to choose from.
static size_t chosen_file(const Origin *origin, const Stimuli *stimuli) {
    for (size_t i = 0; i < origin->files->len; i++)
        if (g_strcmp0(g_array_index(origin->files, SofaSource, i).sha256, stimuli->origin_sha256) ==
            0)
            return i;
    return 0;
}

static bool remake_with_field(const Materials *materials, size_t index, HrtfRequest request,
                              Plan *plan, GError **error) {
    Stimuli *stimuli = &plan->conditions[index];
    Condition *condition = protocol_condition(materials->protocol, index);
    condition->needs_field = true;
    request.chosen_file = chosen_file(&materials->origins[index], stimuli);
    g_autoptr(HrirSet) equaliser = NULL;
    stimuli_clear(stimuli);
    return materials_same_equaliser(materials, request.participant->id, plan->equaliser_sha256,
                                    &equaliser, error) &&
           stimuli_make(materials, index, &request, equaliser, stimuli, error);
}

bool playback_add_fields(Playback *playback, Study *study, const Participant *participant,
                         GError **error) {
    g_autoptr(Materials) materials = NULL;
    g_auto(FitResult) fit = store_load_fit(study_store(study), participant->id);
    for (size_t i = 0; i < playback->protocol->conditions->len; i++) {
        Stimuli *stimuli = &playback->plan->conditions[i];
        if (stimuli->hrirs && !stimuli->field) {
            if (!materials)
                materials = playback->version
                                ? materials_of_version(study, playback->protocol, playback->version)
                                : materials_of_study(study, error);
            if (!materials || !materials_load(materials, error) ||
                !remake_with_field(materials, i, (HrtfRequest){participant, .fitted = fit.hrirs},
                                   playback->plan, error))
                return false;
        }
        if (stimuli->field && !coverage_check_turning(protocol_condition(playback->protocol, i),
                                                      stimuli->field, error))
            return false;
    }
    return true;
}

void playback_free(Playback *playback) {
    fields_clear(&playback->fields);
    pool_free(playback->pool);
    g_free(playback);
}

Renderer *playback_trial(Playback *playback, const IssuedTrial *trial, Motion motion,
                         bool is_tracked, const Delivery *delivery, GError **error) {
    G_STATIC_ASSERT((int)MOST_TRIAL_SOUNDS <= (int)MOST_VOICES);
    Voice voices[MOST_TRIAL_SOUNDS];
    g_autoptr(GPtrArray) noises = g_ptr_array_new_with_free_func((GDestroyNotify)sound_free);
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func((GDestroyNotify)field_unref);
    for (size_t i = 0, index; i < trial->sound_count; i++) {
        const Source *source = trial->sounds[i].source;
        const Stimuli *stimuli = plan_stimulus(playback->plan, trial, i, &index);
        if (!stimuli)
            return fail_null(error, "the sound of trial %d awaits earlier answers", trial->number);
        Sound *sound = source_is_file(source) ? playback->sounds[source->index]
                                              : source_noise(source, trial->noise_seed);
        if (!source_is_file(source))
            g_ptr_array_add(noises, sound);
        voices[i] =
            (Voice){sound,
                    stimuli->hrirs,
                    index,
                    stimuli_gain_db(stimuli, source) + trial->roving_db + delivery->level_db,
                    .motion = motion,
                    .is_tracked = is_tracked};
        if (motion != MOTION_NONE || is_tracked) {
            fields_equip(&playback->fields, playback->plan, &trial->sounds[i], delivery->rate_hz,
                         &voices[i]);
            g_ptr_array_add(fields, voices[i].field);
        }
    }
    return renderer_of_voices(voices, trial->sound_count, delivery->rate_hz, delivery->ceiling_dbfs,
                              error);
}

static HrirSet *unit_pair(void) {
    HrirSet *pair = hrir_set_new(&(Direction){0, 0}, 1, 1, STUDY_RATE_HZ);
    pair->samples[EAR_LEFT] = pair->samples[EAR_RIGHT] = 1;
    return pair;
}

Sound *playback_dry(const Playback *playback, const Source *source, const HrirSet *equaliser) {
    g_autoptr(Sound) noise = source_is_file(source) ? NULL : source_noise(source, 0);
    g_autoptr(HrirSet) unfiltered = unit_pair();
    return render_direction(noise ? noise : playback->sounds[source->index],
                            equaliser ? equaliser : unfiltered, 0, 0);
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

Renderer *playback_plain(const Playback *playback, const bool heard[EAR_COUNT],
                         const Delivery *delivery, GError **error) {
    g_autoptr(Sound) source = playback->sounds[0]
                                  ? excerpt_around_peak(playback->sounds[0])
                                  : source_noise(protocol_source(playback->protocol, 0), 0);
    g_autoptr(HrirSet) unfiltered = unit_pair();
    g_autoptr(Leveller) leveller = leveller_new(playback->protocol->level_lufs, NULL, source);
    Stimuli plain = {.hrirs = unfiltered};
    if (!leveller_match(leveller, &plain, error))
        return NULL;

    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++)
        unfiltered->samples[ear] = heard[ear];
    double level_db = fmin(delivery->level_db, levels_headroom_db(&plain, delivery));
    return renderer_new(&(Voice){source, unfiltered, 0, .gain_db = plain.gain_db + level_db},
                        delivery->rate_hz, delivery->ceiling_dbfs, error);
}
