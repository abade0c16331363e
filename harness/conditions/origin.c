#include "harness/conditions/origin.h"

#include "common/files.h"
#include "common/memo.h"
#include "common/parallel.h"
#include "common/text.h"
#include "estimators/fit/fit.h"
#include "estimators/measurements/measurements.h"
#include "harness/conditions/coverage.h"
#include "harness/study/study_files.h"
#include "stimuli/hrtf/interpolation.h"

#include <math.h>

enum {
    MOST_CANDIDATES = 500,
    AROUND_COUNT = 128, // directions of a model that stand for all of them in the diffuse field
};

static const Direction *targets_of(const Origin *origin) {
    return (const Direction *)origin->condition->targets->data;
}

static size_t target_count(const Origin *origin) {
    return origin->condition->targets->len;
}

#define RANGE_ADVICE                                                                               \
    ". Random targets need all of their range: narrow azimuth_range or elevation_range, or "       \
    "choose a method that covers it, such as fitted"

static HrirSet *hrirs_at(const Origin *origin, const HrirSet *all, const char *name,
                         GError **error) {
    if (!coverage_check(origin->context->protocol, origin->condition, all, name, error))
        return NULL;
    g_autoptr(GError) hole = NULL;
    HrirSet *hrirs = hrir_set_at(all, targets_of(origin), target_count(origin),
                                 origin->context->protocol->max_offset_deg, name, &hole);
    if (hrirs)
        return hrirs;
    return origin->condition->has_random_targets
               ? fail_null(error, "%s" RANGE_ADVICE, hole->message)
               : fail_null(error, "%s, or raise max_offset_deg to play that one", hole->message);
}

static bool take_from(const Origin *origin, const HrirSet *all, const char *name, Hrtfs *hrtfs,
                      GError **error) {
    hrtfs->targets = hrirs_at(origin, all, name, error);
    if (all->has_unset_listener)
        texts_add(hrtfs->notes, "read with SOFA's default listener, as the file's is unset");
    if (origin->context->protocol->diffuse_field)
        hrtfs->around = hrir_set_padded(all, 0, 0);
    if (origin->condition->needs_field)
        hrtfs->field = hrir_set_padded(all, 0, 0);
    return hrtfs->targets;
}

// ---- Models

// The model's directions that lie nearest to an even spiral over the sphere.
static GArray *directions_around(const Origin *origin) {
    const GArray *grid = model_record(origin->model)->directions;
    int count = origin->context->is_trial_run ? AROUND_COUNT / 8 : AROUND_COUNT;
    GArray *around = g_array_new(FALSE, FALSE, sizeof(Direction));
    g_autofree Vector *vectors = g_new(Vector, grid->len);
    g_autofree bool *taken = g_new0(bool, grid->len);
    for (size_t i = 0; i < grid->len; i++)
        vectors[i] = direction_vector(g_array_index(grid, Direction, i));
    for (int turn = 0; turn < count; turn++) {
        Vector aim = direction_vector(
            (Direction){turn * 137.508, to_degrees(asin((2 * turn + 1.0) / count - 1))});
        size_t nearest = 0;
        double highest = -1;
        for (size_t i = 0; i < grid->len; i++) {
            double closeness = aim.x * vectors[i].x + aim.y * vectors[i].y + aim.z * vectors[i].z;
            nearest = closeness > highest ? i : nearest;
            highest = fmax(highest, closeness);
        }
        taken[nearest] = true;
    }
    for (size_t i = 0; i < grid->len; i++)
        if (taken[i] || grid->len <= AROUND_COUNT)
            g_array_append_val(around, g_array_index(grid, Direction, i));
    return around;
}

static bool open_estimated(Origin *origin, GError **error) {
    g_autoptr(GError) hole = NULL;
    if (!model_check_directions(origin->model, targets_of(origin), target_count(origin), &hole))
        return fail(error, "%s%s", hole->message,
                    origin->condition->has_random_targets ? RANGE_ADVICE : "");
    const GArray *grid = model_record(origin->model)->directions;
    g_autofree char *name = g_strconcat("the model of ", origin->condition->name, NULL);
    return coverage_check_directions(origin->context->protocol, origin->condition,
                                     (const Direction *)grid->data, grid->len, name, error);
}

static char *missing_estimated(const Origin *origin, const HrtfRequest *request) {
    return model_missing_inputs(origin->model, &request->participant->person);
}

static bool estimated_hrtfs(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs,
                            GError **error) {
    const Protocol *protocol = origin->context->protocol;
    const Person *person = &request->participant->person;
    hrtfs->sha256 = g_strdup(model_sha256(origin->model));
    hrtfs->targets = model_estimate(origin->model, person, targets_of(origin), target_count(origin),
                                    hrtfs->limited_inputs, error);
    const GArray *grid = model_record(origin->model)->directions;
    if (hrtfs->targets && origin->condition->needs_field && !origin->context->is_trial_run &&
        !(hrtfs->field = model_estimate(origin->model, person, (const Direction *)grid->data,
                                        grid->len, NULL, error)))
        return false;
    if (!hrtfs->targets || !protocol->diffuse_field)
        return hrtfs->targets;
    g_autoptr(GArray) around = directions_around(origin);
    hrtfs->around = model_estimate_undelayed(origin->model, person, (const Direction *)around->data,
                                             around->len, error);
    return hrtfs->around;
}

static bool fitted_hrtfs(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs,
                         GError **error) {
    if (!request->fitted)
        return estimated_hrtfs(origin, request, hrtfs, error);
    // As for any model, a target between its directions is interpolated and not moved.
    const Protocol *protocol = origin->context->protocol;
    hrtfs->sha256 = g_strdup(model_sha256(origin->model));
    hrtfs->targets =
        hrir_set_at(request->fitted, targets_of(origin), target_count(origin), 0, "the fit", error);
    if (origin->condition->needs_field)
        hrtfs->field = hrir_set_padded(request->fitted, 0, 0);
    if (!hrtfs->targets || !protocol->diffuse_field)
        return hrtfs->targets;
    g_autoptr(GArray) around = directions_around(origin);
    hrtfs->around = hrir_set_at(request->fitted, (const Direction *)around->data, around->len, 0,
                                "the fit", error);
    return hrtfs->around;
}

// ---- SOFA files

static HrirSet *read_sofa(const Origin *origin, const char *path, SofaRequest request,
                          GError **error) {
    const OriginContext *context = origin->context;
    request.distance_m = context->protocol->distance_m;
    request.itd_replaced = context->protocol->itd == ITD_COMMON;
    request.ignore_pose = request.trust && context->is_format_1;
    return sofa_read_all(path, &request, error);
}

static void note_trust(Hrtfs *hrtfs, bool trusted) {
    if (trusted)
        texts_add(hrtfs->notes, "taken on trust, with no check of their cues");
}

// A file that only this participant hears.
static bool personal_hrtfs(const Origin *origin, const char *path, Flip flip, bool trust,
                           Hrtfs *hrtfs, GError **error) {
    g_autoptr(HrirSet) all =
        read_sofa(origin, path,
                  (SofaRequest){.flip = flip, .trust = trust, .warnings = hrtfs->warnings}, error);
    return all && take_from(origin, all, path, hrtfs, error);
}

static char *missing_measured(const Origin *origin G_GNUC_UNUSED, const HrtfRequest *request) {
    return request->measured || request->participant->sofa_sha256 ? NULL : g_strdup("a SOFA file");
}

static bool measured_hrtfs(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs,
                           GError **error) {
    const Participant *participant = request->participant;
    hrtfs->sha256 = g_strdup(participant->sofa_sha256);
    note_trust(hrtfs, participant->sofa_trust);
    if (request->measured)
        return take_from(origin, request->measured, "the listener's own set", hrtfs, error);
    g_autofree char *path = measured_path(origin->context->folder, participant->sofa_sha256);
    return personal_hrtfs(origin, path, participant->sofa_flip, participant->sofa_trust, hrtfs,
                          error);
}

static char *missing_by_id(const Origin *origin, const HrtfRequest *request) {
    return personal_file_missing(origin->context->folder, origin->condition->file,
                                 request->participant->id);
}

static bool hrtfs_by_id(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs,
                        GError **error) {
    const Condition *condition = origin->condition;
    g_autofree char *path =
        personal_path(origin->context->folder, condition->file, request->participant->id, error);
    note_trust(hrtfs, condition->trust);
    hrtfs->sha256 = path ? file_sha256(path, error) : NULL;
    return hrtfs->sha256 &&
           personal_hrtfs(origin, path, condition->flip, condition->trust, hrtfs, error);
}

static bool add_shared_file(Origin *origin, const char *name, GError **error) {
    g_autofree char *path = path_within(origin->context->folder, name);
    g_autofree char *sha256 =
        (origin->condition->choose_from ? memo_file_sha256 : file_sha256)(path, error);
    if (!sha256)
        return false;
    const UsedFile *used = version_add_file(origin->context->version, "sofa",
                                            origin->condition->name, name, sha256, NULL);
    g_array_append_vals(origin->files, &(SofaSource){used->name, used->sha256, NULL}, 1);
    return true;
}

static bool open_fixed(Origin *origin, GError **error) {
    return add_shared_file(origin, origin->condition->file, error);
}

static bool open_candidates(Origin *origin, GError **error) {
    const char *folder = origin->condition->choose_from;
    g_autofree char *path = path_within(origin->context->folder, folder);
    g_autoptr(GPtrArray) names = folder_list(path, ".sofa", error);
    if (!names)
        return false;
    if (names->len < 2 || names->len > MOST_CANDIDATES)
        return fail(error, "%s holds %u SOFA files, where choose_from takes 2 to %d", path,
                    names->len, MOST_CANDIDATES);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *name = g_build_filename(folder, names->pdata[i], NULL);
        if (!add_shared_file(origin, name, error))
            return false;
    }
    return true;
}

// The file's name without its folder and extension, or NULL if another method has that.
static char *candidate_title(const Origin *origin, const char *file) {
    g_autofree char *base = g_path_get_basename(file);
    g_autofree char *title = g_strndup(base, strlen(base) - strlen(".sofa"));
    bool is_free = g_utf8_validate(title, -1, NULL) &&
                   protocol_find_condition(origin->context->protocol, title) < 0;
    const GPtrArray *known = origin->context->version->files;
    for (size_t i = 0; i < known->len; i++) {
        const char *other = ((const UsedFile *)known->pdata[i])->description;
        is_free &= !other || g_ascii_strcasecmp(other, title) != 0;
    }
    return is_free ? g_steal_pointer(&title) : NULL;
}

// The origin of its folder comes before it. One that has gone from there is on the plans' record.
static bool open_candidate(Origin *origin, G_GNUC_UNUSED GError **error) {
    const Condition *condition = origin->condition;
    const GArray *files = origin->context->origins[condition->folder_of].files;
    if (condition->file_index >= files->len)
        return true;
    const SofaSource *file = &g_array_index(files, SofaSource, condition->file_index);
    g_array_append_vals(origin->files, &(SofaSource){file->name, file->sha256, NULL}, 1);
    g_autofree char *title = candidate_title(origin, file->name);
    version_add_file(origin->context->version, "candidate", condition->name, file->name,
                     file->sha256, title);
    return true;
}

static bool shared_hrtfs(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs,
                         GError **error) {
    if (origin->files->len == 0)
        return fail(error, "its file has gone from the folder of candidates");
    const SofaSource *file = &g_array_index(origin->files, SofaSource,
                                            origin->files->len > 1 ? request->chosen_file : 0);
    hrtfs->sha256 = g_strdup(file->sha256);
    note_trust(hrtfs, origin->condition->trust);
    return take_from(origin, file->hrirs, file->name, hrtfs, error);
}

// ---- The kinds

typedef struct {
    bool (*open)(Origin *origin, GError **error);                       // may be NULL
    char *(*missing)(const Origin *origin, const HrtfRequest *request); // may be NULL
    bool (*hrtfs)(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs, GError **error);
} OriginKind;

static const OriginKind *kind_of(const Condition *condition) {
    static const OriginKind by_id = {NULL, missing_by_id, hrtfs_by_id};
    static const OriginKind kinds[] = {
        [CONDITION_ESTIMATED] = {open_estimated, missing_estimated, estimated_hrtfs},
        [CONDITION_MEASURED] = {NULL, missing_measured, measured_hrtfs},
        [CONDITION_FIXED] = {open_fixed, NULL, shared_hrtfs},
        [CONDITION_FITTED] = {open_estimated, NULL, fitted_hrtfs},
        [CONDITION_CHOSEN] = {open_candidates, NULL, shared_hrtfs},
        [CONDITION_CANDIDATE] = {open_candidate, NULL, shared_hrtfs},
    };
    return condition->kind == CONDITION_FIXED && file_name_has_id(condition->file)
               ? &by_id
               : &kinds[condition->kind];
}

const Method *condition_method(const Condition *condition) {
    return kind_of(condition)->open == open_estimated ? method_find(condition->name) : NULL;
}

bool origin_open(Origin *origin, GError **error) {
    origin->files = g_array_new(FALSE, FALSE, sizeof(SofaSource));
    const OriginKind *kind = kind_of(origin->condition);
    return !kind->open || kind->open(origin, error);
}

typedef struct {
    const Origin *origin;
    const Fit *fit;  // that will have to judge the files; or NULL
    char *settings;  // all that a verdict depends on, but for the file
    char **warnings; // on each file, joined by form feeds
} Loading;

// A candidate is tried before the fit, since afterwards the participant could not go on.
static bool load_file(size_t index, void *data, GError **error) {
    const Loading *loading = data;
    const Origin *origin = loading->origin;
    SofaSource *file = &g_array_index(origin->files, SofaSource, index);
    g_autofree char *path = path_within(origin->context->folder, file->name);
    g_autofree char *key = g_strjoin("\n", loading->settings, path, file->sha256, NULL);
    if (origin->context->is_trial_run && index > 0 && (loading->warnings[index] = memo_recall(key)))
        return true;
    g_autoptr(GPtrArray) warnings = texts_new();
    SofaRequest request = {.flip = origin->condition->flip,
                           .trust = origin->condition->trust || origin->context->is_format_1,
                           .warnings = warnings};
    file->hrirs = read_sofa(origin, path, request, error);
    g_autoptr(HrirSet) targets = file->hrirs ? hrirs_at(origin, file->hrirs, path, error) : NULL;
    if (!targets)
        return false;
    G_LOCK_DEFINE_STATIC(fit); // which serves one thread at a time
    G_LOCK(fit);
    bool is_usable =
        !loading->fit || fit_expected_confusions(loading->fit, file->hrirs, &(double){0}, error);
    G_UNLOCK(fit);
    if (!is_usable)
        return fail_in(error, "%s: ", file->name);
    loading->warnings[index] = texts_join(warnings, "\f");
    if (origin->context->is_trial_run && index > 0) {
        memo_keep(key, loading->warnings[index] ? loading->warnings[index] : "");
        g_clear_pointer(&file->hrirs, hrir_set_free);
    }
    return true;
}

bool origin_load(Origin *origin, const Model *fit_model, GError **error) {
    const OriginContext *context = origin->context;
    size_t count = origin->files ? origin->files->len : 0;
    bool is_judged = count > 0 && origin->condition->needs_fit_model && fit_model;
    Person anyone = person_unknown();
    g_autoptr(Fit) fit = is_judged ? fit_new(fit_model, &anyone, 0, 0, NULL, error) : NULL;
    g_autofree char *settings =
        g_strdup_printf("%s %d %s\n%s", origin->condition->name, context->is_format_1,
                        is_judged ? model_sha256(fit_model) : "", context->version->settings);
    g_autofree char **warnings = g_new0(char *, count);
    bool is_loaded =
        (fit || !is_judged) &&
        parallel_for(count, 0, load_file, &(Loading){origin, fit, settings, warnings}, error);
    for (size_t i = 0; i < count; i++) {
        g_auto(GStrv) each = g_strsplit(warnings[i] ? warnings[i] : "", "\f", -1);
        for (char **warning = each; *warning; warning++)
            texts_add(context->warnings, "%s", *warning);
        g_free(warnings[i]);
    }
    return is_loaded;
}

void origin_clear(Origin *origin) {
    for (size_t i = 0; origin->files && i < origin->files->len; i++)
        g_clear_pointer(&g_array_index(origin->files, SofaSource, i).hrirs, hrir_set_free);
    g_clear_pointer(&origin->files, g_array_unref);
}

char *origin_missing(const Origin *origin, const HrtfRequest *request) {
    const OriginKind *kind = kind_of(origin->condition);
    return origin->files && kind->missing ? kind->missing(origin, request) : NULL;
}

bool origin_is_shared(const Origin *origin) {
    return kind_of(origin->condition)->hrtfs == shared_hrtfs;
}

bool origin_hrtfs(const Origin *origin, const HrtfRequest *request, Hrtfs *hrtfs, GError **error) {
    return kind_of(origin->condition)->hrtfs(origin, request, hrtfs, error);
}
