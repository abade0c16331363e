#include "common/files.h"
#include "estimators/model/model.h"
#include "harness/cli/commands.h"
#include "harness/cli/output.h"
#include "harness/cli/training_options.h"

static bool train_method(const Cohort *cohort, const Method *method, const char *folder,
                         const Trainer *trainer, GError **error) {
    g_autoptr(Pool) pool = pool_new();
    ModelPlan *plan = model_plan_new(pool, cohort, method, NULL);
    g_autofree char *name = g_strconcat(plan->record.method->name, ".model", NULL);
    plan->path = pool_keep(pool, g_build_filename(folder, name, NULL), g_free);
    g_autoptr(GPtrArray) plans = g_ptr_array_new();
    g_ptr_array_add(plans, plan);
    if (!trainer_run(trainer, plans, error))
        return false;
    if (trainer->shard_count)
        return true;
    g_autoptr(Model) model = model_open(plan->path, error);
    if (!model)
        return false;
    g_autofree char *summary = model_summary(model);
    say("%s is ready for %u directions: %s", plan->path, plan->record.directions->len, summary);
    return true;
}

static bool train(const Call *call, GError **error) {
    const TrainingOptions *options = training_options_read(call, (TrainingDefaults){0}, error);
    Dataset *dataset = options ? dataset_open_source(&options->request.source, error) : NULL;
    g_autoptr(Cohort) cohort = dataset ? cohort_new(&options->request, dataset, error) : NULL;
    const char *folder = call_text(call, "out");
    if (!cohort || !folder_make(folder, 0777, error))
        return false;
    say_each("Note: ", cohort->dataset->notes);
    for (const Method *const *method = cohort->request.methods; *method; method++)
        if (!train_method(cohort, *method, folder, &options->trainer, error))
            return false;
    if (options->trainer.shard_count)
        say_shard_finished(&options->trainer);
    return true;
}

const Command train_command = {
    .name = "train",
    .summary = "Train the methods on a database, or resume their training",
    .example = "earshot train --database hutubs --measurements hutubs.csv --out models --methods "
               "dnn17,jsvr",
    .options =
        (const Option[]){
            {"out", "DIR", "The folder for the model files, one for each method", true},
            TRAINING_OPTIONS,
            {0},
        },
    .run = train,
};
