#include "harness/sitting/stimulus_files.h"

#include "common/files.h"
#include "common/parallel.h"
#include "common/random.h"
#include "common/text.h"
#include "harness/conditions/materials.h"
#include "harness/sitting/playback.h"
#include "harness/store/history.h"
#include "harness/study/destination.h"
#include "harness/study/study_files.h"
#include "harness/study/study_state.h"
#include "stimuli/sound_file.h"

#include <math.h>

typedef struct {
    const Playback *playback;
    const char *folder;
    GArray *trials;
    const TrialHistory *histories; // NULL unless the trials are the participant's own
    Delivery usual;
} Rendering;

// Each method at each azimuth, all with the same noise so that they can be compared.
static GArray *example_trials(const Playback *playback) {
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(ScheduledTrial));
    ScheduledTrial trial = {.noise_seed = seed_derive(playback->plan->seed, "example", 0)};
    for (trial.condition = 0; trial.condition < playback->plan->condition_count; trial.condition++)
        for (trial.direction = 0; trial.direction < playback->protocol->directions->len;
             trial.direction++)
            g_array_append_val(trials, trial);
    return trials;
}

static char *trial_path(const Rendering *rendering, size_t index) {
    const ScheduledTrial *trial = &g_array_index(rendering->trials, ScheduledTrial, index);
    const Protocol *protocol = rendering->playback->protocol;
    g_autofree char *number = rendering->histories ? g_strdup_printf("%04d_", trial->number) : NULL;
    return g_strdup_printf("%s/%s%s_%g.wav", rendering->folder, number ? number : "",
                           protocol_condition(protocol, trial->condition)->name,
                           protocol_direction(protocol, trial->direction).azimuth_deg);
}

static bool write_trial(size_t index, void *context, GError **error) {
    const Rendering *rendering = context;
    const ScheduledTrial *trial = &g_array_index(rendering->trials, ScheduledTrial, index);
    const TrialHistory *history = rendering->histories ? &rendering->histories[index] : NULL;
    Delivery delivery = rendering->usual;
    if (history && !isnan(history->rate_hz))
        delivery = (Delivery){.rate_hz = history->rate_hz, .level_db = history->level_db};
    g_autoptr(Sound) sound = playback_trial(rendering->playback, trial, &delivery, error);
    g_autofree char *path = trial_path(rendering, index);
    return sound && sound_write(path, sound, error);
}

bool study_render(Study *study, const Participant *participant, const char *folder, bool as_trials,
                  size_t *count, GError **error) {
    g_autoptr(Playback) playback = playback_preview(study, participant, error);
    if (!playback)
        return false;
    g_autoptr(GArray) trials =
        as_trials ? g_array_ref(playback->plan->trials) : example_trials(playback);
    g_autofree TrialHistory *histories =
        as_trials ? store_trial_histories(study->store, participant->id, trials->len) : NULL;
    Rendering rendering = {playback, folder, trials, histories, {.rate_hz = STUDY_RATE_HZ}};
    rendering.usual.level_db =
        fmin(0, plan_highest_level_db(playback->plan, playback->protocol, &rendering.usual));

    for (size_t i = 0; i < trials->len; i++) {
        g_autofree char *path = trial_path(&rendering, i);
        if (!study_check_destination(study, path, error))
            return false;
    }
    *count = trials->len;
    return store_check(study->store, error) && folder_make(folder, 0777, error) &&
           parallel_for(trials->len, 0, write_trial, &rendering, error);
}

// method_require would also offer the variants that only `evaluate` knows.
static const Method *find_estimator(const char *name, GError **error) {
    const Method *method = method_find(name);
    if (method && !method->evaluation_only)
        return method;
    g_auto(GStrv) names = method_names();
    g_autofree char *suggestion = text_suggestion(name, (const char *const *)names);
    g_autofree char *list = g_strjoinv(", ", names);
    fail_call(error, "'%s' is not an estimator.%s The estimators are %s", name, suggestion, list);
    return NULL;
}

static Model *open_requested_model(Study *study, const EstimateRequest *request, GError **error) {
    const Method *method = find_estimator(request->method, error);
    const Protocol *protocol = method ? study_protocol(study, error) : NULL;
    if (!protocol)
        return NULL;
    gssize index = protocol_find_condition(protocol, method->name);
    const char *named = index < 0 ? NULL : protocol_condition(protocol, index)->file;
    g_autofree char *path = named ? path_within(study->folder, named) : NULL;
    return open_model_of(method, request->model ? request->model : path, error);
}

bool study_estimate(Study *study, const Participant *participant, const EstimateRequest *request,
                    size_t *count, GPtrArray *notes, GError **error) {
    g_autoptr(Model) model = open_requested_model(study, request, error);
    if (!model || !study_check_destination(study, request->destination, error) ||
        !check_destination(request->destination, request->model, error))
        return false;
    const ModelRecord *record = model_record(model);
    *count = record->directions->len;
    g_autoptr(HrirSet) hrirs =
        model_estimate(model, &participant->person,
                       &g_array_index(record->directions, Direction, 0), *count, notes, error);
    if (!hrirs) {
        g_prefix_error(error, "%s: ", participant->id);
        return false;
    }
    g_autofree char *title = g_strdup_printf("HRTFs estimated by %s", record->method->name);
    g_autofree char *training = model_description(model);
    g_autofree char *comment =
        g_strdup_printf("Estimated, not measured. Model: %s, SHA-256 %s.%s", training,
                        model_sha256(model), notes->len > 0 ? " Some inputs were limited." : "");
    return sofa_write(request->destination, hrirs,
                      &(SofaDescription){title, participant->id, .comment = comment}, error);
}
