#include "estimators/training/trainer.h"

#include "common/parallel.h"
#include "estimators/training/parts.h"

#include <math.h>

typedef struct {
    const Blueprint *blueprint;
    size_t part;
} Chore;

typedef struct {
    const Trainer *trainer;
    GArray *chores;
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

static bool do_chore(size_t index, void *context, GError **error) {
    Run *run = context;
    Chore chore = g_array_index(run->chores, Chore, index);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(GBytes) payload = blueprint_train_part(chore.blueprint, chore.part, error);
    if (!payload || !part_save(chore.blueprint, chore.part, payload, error))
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
static void list_chores(Run *run, const GPtrArray *blueprints, GPtrArray *unjoined) {
    const Trainer *trainer = run->trainer;
    size_t place = 0;
    for (size_t i = 0; i < blueprints->len; i++) {
        Blueprint *blueprint = blueprints->pdata[i];
        bool joined = parts_are_joined(blueprint);
        if (!joined)
            g_ptr_array_add(unjoined, blueprint);
        for (size_t part = 0; part < record_part_count(&blueprint->record); part++, place++) {
            if (trainer->shard_count && place % trainer->shard_count != trainer->shard_index)
                continue;
            run->progress.total++;
            if (joined || part_is_saved(blueprint, part))
                run->progress.done++;
            else
                g_array_append_vals(run->chores, &(Chore){blueprint, part}, 1);
        }
    }
}

bool trainer_run(const Trainer *trainer, const GPtrArray *blueprints, GError **error) {
    g_autoptr(GArray) chores = g_array_new(FALSE, FALSE, sizeof(Chore));
    g_autoptr(GPtrArray) unjoined = g_ptr_array_new();
    const Blueprint *first = blueprints->pdata[0];
    Run run = {.trainer = trainer, .chores = chores, .progress.method = first->record.method};
    list_chores(&run, blueprints, unjoined);
    report(&run);

    g_mutex_init(&run.lock);
    bool trained = parallel_for(chores->len, trainer->jobs, do_chore, &run, error);
    g_mutex_clear(&run.lock);
    for (size_t i = 0; trained && !trainer->shard_count && i < unjoined->len; i++)
        trained = parts_join(unjoined->pdata[i], error);
    return trained;
}
