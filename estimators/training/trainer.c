#include "estimators/training/trainer.h"

#include "common/files.h"
#include "common/parallel.h"
#include "estimators/model/model.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

// The finished parts of an unfinished model wait in this folder, a file each, so that training can
// resume and can be spread over machines that share a disk.
static char *parts_folder(const ModelPlan *plan) {
    return g_strconcat(plan->path, ".parts", NULL);
}

static char *part_path(const ModelPlan *plan, size_t part) {
    g_autofree char *folder = parts_folder(plan), *tag = model_plan_tag(plan);
    return g_strdup_printf("%s/%s-%zu", folder, tag, part);
}

// True if the plan's path holds this very model, whole.
static bool parts_are_joined(const ModelPlan *plan) {
    g_autoptr(Model) model = model_open(plan->path, NULL);
    g_autoptr(GBytes) record = model ? record_encode(model_record(model)) : NULL;
    if (!record || !g_bytes_equal(record, plan->encoded_record))
        return false;
    for (size_t part = 0; part < record_part_count(&plan->record); part++) {
        g_autoptr(Weights) weights = model_read_part(model, part, NULL);
        if (!weights)
            return false;
    }
    return true;
}

static GBytes *part_read(const ModelPlan *plan, size_t part, Section *section, GError **error) {
    g_autofree char *path = part_path(plan, part);
    g_autoptr(FILE) file = fopen(path, "rbe");
    GBytes *payload = NULL;
    if (!file)
        fail(error, "%s", g_strerror(errno));
    else if (section_locate(fileno(file), 0, section, error))
        payload = section_read(fileno(file), section, &plan->digest, part, error);
    if (!payload)
        g_prefix_error(error, "cannot read %s: ", path);
    return payload;
}

static bool part_is_saved(const ModelPlan *plan, size_t part) {
    g_autoptr(GBytes) payload = part_read(plan, part, &(Section){0}, NULL);
    return payload != NULL;
}

static bool part_save(const ModelPlan *plan, size_t part, GBytes *payload, GError **error) {
    g_autofree char *folder = parts_folder(plan), *path = part_path(plan, part);
    g_autoptr(Draft) draft = folder_make(folder, 0777, error) ? draft_new(path, 0666, error) : NULL;
    if (!draft)
        return false;
    section_write(draft->stream, payload, section_digest(payload, &plan->digest, part));
    return draft_publish(draft, error);
}

static bool parts_join(const ModelPlan *plan, GError **error) {
    g_autoptr(Draft) draft = draft_new(plan->path, 0666, error);
    if (!draft)
        return false;
    fputs(MODEL_FIRST_LINE, draft->stream);
    section_write(draft->stream, plan->encoded_record, plan->digest);
    size_t count = record_part_count(&plan->record);
    for (size_t part = 0; part < count; part++) {
        Section section;
        g_autoptr(GBytes) payload = part_read(plan, part, &section, error);
        if (!payload)
            return false;
        section_write(draft->stream, payload, section.digest);
    }
    if (!draft_publish(draft, error))
        return false;

    for (size_t part = 0; part < count; part++) {
        g_autofree char *path = part_path(plan, part);
        unlink(path);
    }
    g_autofree char *folder = parts_folder(plan);
    rmdir(folder);
    return true;
}

typedef struct {
    const ModelPlan *plan;
    size_t part;
} PartJob;

typedef struct {
    const Trainer *trainer;
    GArray *jobs;
    GMutex lock; // guards what follows
    Progress progress;
    size_t trained;
    double busy_s;
} Run;

static void report(Run *run) {
    Progress *progress = &run->progress;
    double left = (double)(progress->total - progress->done);
    double jobs = parallel_jobs(run->trainer->jobs);
    progress->seconds_left =
        run->trained ? ceil(left / jobs) * run->busy_s / (double)run->trained : NAN;
    if (run->trainer->report)
        run->trainer->report(*progress);
}

static bool train_part(size_t index, void *context, GError **error) {
    Run *run = context;
    PartJob job = g_array_index(run->jobs, PartJob, index);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(GBytes) payload = model_plan_train_part(job.plan, job.part, error);
    if (!payload || !part_save(job.plan, job.part, payload, error))
        return false;

    g_mutex_lock(&run->lock);
    run->busy_s += g_timer_elapsed(timer, NULL);
    run->trained++;
    run->progress.done++;
    report(run);
    g_mutex_unlock(&run->lock);
    return true;
}

// Parts are dealt to the shards by their place in the whole run, whatever is finished already.
static void list_jobs(Run *run, const GPtrArray *plans, GPtrArray *unjoined) {
    const Trainer *trainer = run->trainer;
    size_t place = 0;
    for (size_t i = 0; i < plans->len; i++) {
        ModelPlan *plan = plans->pdata[i];
        bool joined = parts_are_joined(plan);
        if (!joined)
            g_ptr_array_add(unjoined, plan);
        for (size_t part = 0; part < record_part_count(&plan->record); part++, place++) {
            if (trainer->shard_count && place % trainer->shard_count != trainer->shard_index)
                continue;
            run->progress.total++;
            if (joined || part_is_saved(plan, part))
                run->progress.done++;
            else
                g_array_append_vals(run->jobs, &(PartJob){plan, part}, 1);
        }
    }
}

bool trainer_run(const Trainer *trainer, const GPtrArray *plans, GError **error) {
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(PartJob));
    g_autoptr(GPtrArray) unjoined = g_ptr_array_new();
    const ModelPlan *first = plans->pdata[0];
    Run run = {.trainer = trainer, .jobs = jobs, .progress.method = first->record.method};
    list_jobs(&run, plans, unjoined);
    report(&run);

    g_mutex_init(&run.lock);
    bool trained = parallel_for(jobs->len, trainer->jobs, train_part, &run, error);
    g_mutex_clear(&run.lock);
    for (size_t i = 0; trained && !trainer->shard_count && i < unjoined->len; i++)
        trained = parts_join(unjoined->pdata[i], error);
    return trained;
}
