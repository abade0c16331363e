#include "harness/exports/sound_files.h"

#include "common/parallel.h"
#include "common/random.h"
#include "harness/exports/head_track.h"
#include "harness/plan/planner.h"
#include "harness/plan/playback.h"
#include "harness/store/head_paths.h"
#include "harness/store/history.h"
#include "harness/tasks/trial_queue.h"
#include "stimuli/sound_file.h"

#include <math.h>

typedef struct {
    IssuedTrial trial; // with one sound
    Motion motion;
    GArray *head; // of TimedPose; NULL unless the sound is tracked
    Delivery delivery;
    char *path;
} SoundFile;

typedef struct {
    Pool *pool;
    Study *study;
    const Participant *participant;
    const char *folder;
    Playback *playback;
    GArray *track; // of TimedPose, or NULL
    Delivery usual;
    GArray *files; // of SoundFile
    size_t awaited;
} Rendering;

static char *trial_path(const IssuedTrial *trial, const char *folder, const char *ending) {
    Direction target = trial->sounds[0].target;
    const char *name =
        trial->phase && trial->phase->is_implied ? trial->phase->name : trial->sounds[0].method;
    GString *path = g_string_new(NULL);
    g_string_printf(path, "%s/", folder);
    if (trial->number > 0)
        g_string_append_printf(path, "%04d_", trial->number);
    g_string_append(path, name);
    if (trial->sounds[0].source->name)
        g_string_append_printf(path, "_%s", trial->sounds[0].source->name);
    g_string_append_printf(path, "_%g", target.azimuth_deg);
    if (target.elevation_deg != 0)
        g_string_append_printf(path, "_%g", target.elevation_deg);
    if (ending)
        g_string_append_printf(path, "_%s", ending);
    return g_string_free(g_string_append(path, ".wav"), FALSE);
}

// HRIRs that a task made for one sound cannot follow a track, unless they were drawn from a field.
static void add_file(Rendering *rendering, SoundFile file, const char *ending) {
    const Stimuli *stimuli = plan_stimulus(rendering->playback->plan, &file.trial, 0, &(size_t){0});
    if (!stimuli) {
        rendering->awaited++;
        return;
    }
    if (rendering->track &&
        (stimuli->field || (file.trial.phase && file.trial.phase->random_targets > 0)))
        file.head = rendering->track;
    file.path =
        pool_keep(rendering->pool, trial_path(&file.trial, rendering->folder, ending), g_free);
    g_array_append_val(rendering->files, file);
}

// A bit for each Motion with which a phase plays the condition.
static unsigned motions_of(const Plan *plan, size_t condition) {
    unsigned motions = 0;
    for (size_t i = 0; i < plan->group->phases->len; i++) {
        const Phase *phase = plan->group->phases->pdata[i];
        if (!phase->is_implied && phase_plays(phase, condition))
            motions |= 1U << phase->motion;
    }
    return motions;
}

// Each method at each of its targets, all with the same noise so that they can be compared.
static void add_examples(Rendering *rendering) {
    const Plan *plan = rendering->playback->plan;
    size_t sources = plan->protocol->sources->len;
    IssuedTrial trial = {.noise_seed = seed_derive(plan->seed, "example", 0), .sound_count = 1};
    for (size_t i = 0; i < plan->protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(plan->protocol, i);
        unsigned motions = motions_of(plan, i);
        for (size_t j = 0; j < condition->targets->len * sources; j++) {
            trial.sounds[0] =
                (TrialSound){condition->name, protocol_source(plan->protocol, j % sources),
                             g_array_index(condition->targets, Direction, j / sources)};
            for (Motion motion = MOTION_NONE; motion_names[motion]; motion++) {
                bool is_plain = motion == MOTION_NONE || motions == 1U << motion;
                if (motions & 1U << motion)
                    add_file(rendering, (SoundFile){trial, motion, .delivery = rendering->usual},
                             is_plain ? NULL : motion_names[motion]);
            }
        }
    }
}

// A trial with several sounds gives a file for each.
static void add_trial(Rendering *rendering, const IssuedTrial *trial) {
    Store *store = study_store(rendering->study);
    const char *id = rendering->participant->id;
    Playings heard = store_playings(store, id, trial->number);
    for (size_t i = 0; i < trial->sound_count; i++) {
        SoundFile file = {*trial, trial->phase->motion, .delivery = rendering->usual};
        file.trial.sound_count = 1;
        file.trial.sounds[0] = trial->sounds[i];
        if (heard.count > 0)
            file.delivery = (Delivery){.rate_hz = heard.rate_hz, .level_db = heard.level_db};
        if (trial->phase->head == HEAD_TRACKED)
            file.head = pool_keep(rendering->pool, store_rendered_path(store, id, trial->number),
                                  g_array_unref);
        add_file(rendering, file, NULL);
    }
}

static bool add_trials(Rendering *rendering, GError **error) {
    Plan *plan = rendering->playback->plan;
    Store *store = rendering->playback->version > 0 ? study_store(rendering->study) : NULL;
    g_autoptr(GArray) parts =
        store ? store_load_parts(store, rendering->participant->id, plan->group) : plan_parts(plan);
    const GPtrArray *trials =
        store_check(study_store(rendering->study), error)
            ? trials_foresee(rendering->pool,
                             &(TaskContext){plan, store, rendering->participant, NULL}, parts,
                             &rendering->awaited, error)
            : NULL;
    for (size_t i = 0; trials && i < trials->len; i++)
        add_trial(rendering, trials->pdata[i]);
    return trials;
}

static bool write_sound_file(size_t index, void *context, GError **error) {
    const Rendering *rendering = context;
    const SoundFile *file = &g_array_index(rendering->files, SoundFile, index);
    g_autoptr(Renderer) renderer = playback_trial(rendering->playback, &file->trial, file->motion,
                                                  file->head, &file->delivery, error);
    g_autoptr(Sound) sound = renderer_sound_along(renderer, file->head, error);
    return sound && sound_write(file->path, sound, error);
}

bool study_render(Study *study, const Participant *participant, const RenderRequest *request,
                  size_t *count, size_t *awaited, GError **error) {
    g_autoptr(GArray) track =
        request->head_track ? head_track_read(request->head_track, error) : NULL;
    g_autoptr(Playback) playback =
        track || !request->head_track ? playback_preview(study, participant, error) : NULL;
    if (!playback || (track && !playback_add_fields(playback, study, participant, error)))
        return false;
    g_autoptr(Pool) pool = pool_new();
    GArray *files = pool_array(pool, SoundFile);
    Rendering rendering = {pool,
                           study,
                           participant,
                           request->folder,
                           playback,
                           track,
                           {.rate_hz = STUDY_RATE_HZ},
                           .files = files};
    rendering.usual.level_db = fmin(0, levels_highest_db(playback->plan, &rendering.usual));
    if (!request->as_trials)
        add_examples(&rendering);
    else if (!add_trials(&rendering, error))
        return false;
    for (size_t i = 0; i < files->len; i++)
        if (!study_check_destination(study, g_array_index(files, SoundFile, i).path, error))
            return false;
    *count = files->len;
    *awaited = rendering.awaited;
    return store_check(study_store(study), error) && folder_make(request->folder, 0777, error) &&
           parallel_for(files->len, 0, write_sound_file, &rendering, error);
}
