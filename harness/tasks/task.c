#include "harness/tasks/task.h"

#include "common/text.h"

static const Task *const tasks[] = {
    [TASK_POINTING] = &pointing_task, [TASK_FIT] = &fit_task, [TASK_RATING] = &rating_task};

const Task *task_of(const Phase *phase) {
    return tasks[phase->task];
}

bool task_load_materials(const TaskContext *context, HrirSet **equaliser, GError **error) {
    return materials_load(context->materials, error) &&
           materials_same_equaliser(context->materials, context->participant->id,
                                    context->plan->equaliser_sha256, equaliser, error);
}

char *tasks_remarks(Store *store, const char *id) {
    g_autoptr(GPtrArray) remarks = texts_new();
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        if (tasks[i]->remark)
            tasks[i]->remark(remarks, store, id);
    return texts_join(remarks, "; ");
}

void tasks_score(Results *results, Store *store) {
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        if (tasks[i]->score)
            tasks[i]->score(results, store);
}
