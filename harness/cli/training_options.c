#include "harness/cli/training_options.h"

#include "harness/cli/output.h"

#include <math.h>
#include <string.h>

enum { MOST_EPOCHS = 100000000, MOST_JOBS = 1024, MOST_SHARDS = 100000, HIGHEST_SUBJECT = 999 };

static char **list_or(const Call *call, const char *option, const char *otherwise) {
    return call_text(call, option) || !otherwise ? call_list(call, option)
                                                 : g_strsplit(otherwise, ",", -1);
}

static bool read_methods(const Call *call, const char *otherwise, GPtrArray *methods,
                         GError **error) {
    g_auto(GStrv) names = list_or(call, "methods", otherwise);
    names = names ? names : method_names();
    for (char **name = names; *name; name++) {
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

static bool add_azimuth(GArray *directions, const char *text, GError **error) {
    char *end;
    double azimuth_deg = g_ascii_strtod(text, &end);
    if (end == text || *end || !(fabs(azimuth_deg) <= 360))
        return fail_call(error, "--azimuths takes degrees, 'all' or 'sphere', not '%s'", text);
    Direction direction = {.azimuth_deg = azimuth_wrap(azimuth_deg)};
    for (size_t i = 0; i < directions->len; i++)
        if (direction_equal(g_array_index(directions, Direction, i), direction))
            return fail_call(error, "--azimuths lists %g twice", direction.azimuth_deg);
    g_array_append_val(directions, direction);
    return true;
}

static GArray *read_directions(const Call *call, GArray *(*otherwise)(void), GError **error) {
    const char *text = call_text(call, "azimuths");
    if (!text && otherwise)
        return otherwise();
    if (g_strcmp0(text, "all") == 0)
        return cipic_horizontal_plane();
    if (g_strcmp0(text, "sphere") == 0)
        return cipic_sphere();
    g_auto(GStrv) items = list_or(call, "azimuths", "0,45,80,135,180,-135,-80,-45");
    g_autoptr(GArray) directions = g_array_new(FALSE, FALSE, sizeof(Direction));
    for (char **item = items; *item; item++)
        if (!add_azimuth(directions, *item, error))
            return NULL;
    return g_steal_pointer(&directions);
}

static bool read_subjects(const Call *call, const char *otherwise, GArray *ids, GError **error) {
    g_auto(GStrv) items = list_or(call, "subjects", otherwise);
    for (char **item = items; item && *item; item++) {
        gint64 id;
        if (!g_ascii_string_to_signed(*item, 10, 0, HIGHEST_SUBJECT, &id, NULL))
            return fail_call(error, "--subjects takes CIPIC's numbers, such as 3,10,18, not '%s'",
                             *item);
        g_array_append_vals(ids, &(int){(int)id}, 1);
    }
    return true;
}

static bool read_shard(const Call *call, Trainer *trainer, GError **error) {
    const char *text = call_text(call, "shard");
    if (!text)
        return true;
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    guint64 number, count;
    if (g_strv_length(halves) != 2 ||
        !g_ascii_string_to_unsigned(halves[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(halves[0], 10, 1, count, &number, NULL))
        return fail_call(error, "--shard takes I/N with I from 1 to N, such as 2/8, not '%s'",
                         text);
    trainer->shard_index = (unsigned)number - 1;
    trainer->shard_count = (unsigned)count;
    return true;
}

TrainingOptions *training_options_read(const Call *call, TrainingDefaults defaults,
                                       GError **error) {
    g_autoptr(TrainingOptions) options = g_new0(TrainingOptions, 1);
    options->methods = g_ptr_array_new();
    options->subject_ids = g_array_new(FALSE, FALSE, sizeof(int));
    options->directions = read_directions(call, defaults.directions, error);
    int64_t epochs = 0, jobs = 0, seed = DEFAULT_TRAINING_SEED;
    if (!options->directions || !read_methods(call, defaults.methods, options->methods, error) ||
        !read_subjects(call, defaults.subjects, options->subject_ids, error) ||
        !read_shard(call, &options->trainer, error) ||
        !call_integer(call, "epochs", 1, MOST_EPOCHS, &epochs, error) ||
        !call_integer(call, "jobs", 1, MOST_JOBS, &jobs, error) ||
        !call_integer(call, "seed", 0, INT64_MAX, &seed, error))
        return NULL;

    options->syllabus = (Syllabus){
        .database = call_text(call, "database"),
        .methods = (const Method *const *)options->methods->pdata,
        .directions = options->directions,
        .subject_ids = options->subject_ids->len ? options->subject_ids : NULL,
        .epochs = (unsigned)epochs,
        .seed = (uint64_t)seed,
    };
    options->trainer.jobs = (unsigned)jobs;
    options->trainer.report = say_progress;
    return g_steal_pointer(&options);
}

void training_options_free(TrainingOptions *options) {
    g_ptr_array_unref(options->methods);
    g_array_unref(options->subject_ids);
    g_clear_pointer(&options->directions, g_array_unref);
    g_free(options);
}

void say_progress(Progress progress) {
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

void say_shard_finished(const Trainer *trainer) {
    say("Share %u of %u is done. When all are, run the command without --shard to merge them.",
        trainer->shard_index + 1, trainer->shard_count);
}
