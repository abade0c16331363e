#include "harness/cli/training_options.h"

#include "common/number.h"
#include "harness/cli/output.h"
#include "harness/cli/study_calls.h"

#include <math.h>

enum { MOST_EPOCHS = 100000000, MOST_JOBS = 1024, MOST_SHARDS = 100000 };

static char **list_or(const Call *call, const char *option, const char *otherwise) {
    return call_text(call, option) || !otherwise
               ? call_list(call, option)
               : pool_keep(call_pool(call), g_strsplit(otherwise, ",", -1), g_strfreev);
}

static bool read_methods(const Call *call, const char *otherwise, GPtrArray *methods,
                         GError **error) {
    char **names = list_or(call, "methods", otherwise);
    for (char **name = names; name && *name; name++) {
        const Method *method = method_require(*name, error);
        if (!method)
            return false;
        if (g_ptr_array_find(methods, method, NULL))
            return fail_call(error, "--methods lists %s twice", method->name);
        g_ptr_array_add(methods, (void *)method);
    }
    g_ptr_array_add(methods, NULL);
    return true;
}

static bool add_direction(GArray *directions, const char *azimuth, const char *elevation,
                          GError **error) {
    Direction direction;
    if (!number_parse(azimuth, -360, 360, &direction.azimuth_deg, NULL))
        return fail_call(
            error,
            "an azimuth is -360 to 360 degrees, or --azimuths is 'all' or 'sphere', not '%s'",
            azimuth);
    if (!number_parse(elevation, -90, 90, &direction.elevation_deg, NULL))
        return fail_call(error, "an elevation is -90 to 90 degrees, not '%s'", elevation);
    direction.azimuth_deg = azimuth_wrap(direction.azimuth_deg);
    bool is_pole = fabs(direction.elevation_deg) == 90;
    if (!is_pole && direction_list_find(directions, direction) >= 0)
        return fail_call(error, "the command lists %g twice, at elevation %g",
                         direction.azimuth_deg, direction.elevation_deg);
    direction_list_add(directions, direction);
    return true;
}

static bool add_pairs(const Call *call, GArray *directions, GError **error) {
    if (call_text(call, "azimuths") || call_text(call, "elevations"))
        return fail_call(error, "--directions stands in place of --azimuths and --elevations");
    char **pairs = call_list(call, "directions");
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) angles = g_strsplit(*pair, "/", 2);
        if (g_strv_length(angles) != 2)
            return fail_call(error, "--directions takes pairs such as 30/15,-135/60, not '%s'",
                             *pair);
        if (!add_direction(directions, angles[0], angles[1], error))
            return false;
    }
    return true;
}

static bool read_directions(const Call *call, Region otherwise, TrainingOptions *options,
                            GError **error) {
    const char *text = call_text(call, "azimuths");
    options->request.region = !text                         ? otherwise
                              : g_str_equal(text, "all")    ? dataset_plane
                              : g_str_equal(text, "sphere") ? dataset_sphere
                                                            : NULL;
    if (options->request.region && !call_text(call, "elevations") && !call_text(call, "directions"))
        return true;
    GArray *directions = pool_array(call_pool(call), Direction);
    options->request.directions = directions;
    if (call_text(call, "directions"))
        return add_pairs(call, directions, error);
    if (text && options->request.region)
        return fail_call(error, "--elevations goes with a list of azimuths, not with '%s'", text);
    char **azimuths = list_or(call, "azimuths", "0,45,80,135,180,-135,-80,-45");
    char **elevations = list_or(call, "elevations", "0");
    for (char **elevation = elevations; *elevation; elevation++)
        for (char **azimuth = azimuths; *azimuth; azimuth++)
            if (!add_direction(directions, *azimuth, *elevation, error))
                return false;
    return true;
}

static bool read_shard(const Call *call, Trainer *trainer, GError **error) {
    const char *text = call_text(call, "shard");
    if (!text)
        return true;
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    int64_t number, count;
    if (g_strv_length(halves) != 2 || !integer_parse(halves[1], 1, MOST_SHARDS, &count, NULL) ||
        !integer_parse(halves[0], 1, count, &number, NULL))
        return fail_call(error, "--shard takes I/N with I from 1 to N, such as 2/8, not '%s'",
                         text);
    trainer->shard_index = (unsigned)number - 1;
    trainer->shard_count = (unsigned)count;
    return true;
}

// Prints progress and the time left, at most every few seconds.
static void say_progress(Progress progress) {
    static gint64 quiet_until;
    const gint64 quiet_time = 5 * G_TIME_SPAN_SECOND;
    bool finished = progress.done == progress.total, starting = isnan(progress.seconds_left);
    // Pooled methods train in seconds, and need no announcement.
    if (progress.method->pooled && starting)
        return;
    if (!finished && !starting && g_get_monotonic_time() < quiet_until)
        return;
    quiet_until = g_get_monotonic_time() + quiet_time;

    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: %zu of %zu %s trained", progress.method->name, progress.done,
                    progress.total, progress.method->pooled ? "models" : "networks");
    if (!finished && !starting) {
        long seconds = lround(progress.seconds_left);
        g_string_append_printf(line, ", %ld:%02ld:%02ld left", seconds / 3600, seconds / 60 % 60,
                               seconds % 60);
    }
    say("%s", line->str);
}

TrainingOptions *training_options_read(const Call *call, TrainingDefaults defaults,
                                       GError **error) {
    TrainingOptions *options = pool_alloc(call_pool(call), TrainingOptions, 1);
    GPtrArray *methods = pool_list(call_pool(call));
    Flip flip;
    int64_t epochs = 0, jobs = 0, seed = DEFAULT_TRAINING_SEED;
    if (!read_directions(call, defaults.directions, options, error) ||
        !read_methods(call, defaults.methods, methods, error) || !call_flip(call, &flip, error) ||
        !read_shard(call, &options->trainer, error) ||
        !call_integer(call, "epochs", 1, MOST_EPOCHS, &epochs, error) ||
        !call_integer(call, "jobs", 1, MOST_JOBS, &jobs, error) ||
        !call_integer(call, "seed", 0, INT64_MAX, &seed, error))
        return NULL;

    TrainingRequest *request = &options->request;
    request->source = (DatasetSource){call_text(call, "database"), call_text(call, "measurements"),
                                      call_list(call, "exclude"), flip, call_flag(call, "trust")};
    if (methods->pdata[0])
        request->methods = (const Method *const *)methods->pdata;
    request->subject_ids = list_or(call, "subjects", defaults.subjects);
    request->epochs = (unsigned)epochs;
    request->seed = (uint64_t)seed;
    options->trainer.jobs = (unsigned)jobs;
    options->trainer.report = say_progress;
    return options;
}

void say_shard_finished(const Trainer *trainer) {
    say("Share %u of %u is done. When all are, run the command without --shard to merge them.",
        trainer->shard_index + 1, trainer->shard_count);
}
