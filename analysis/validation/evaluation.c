#include "analysis/validation/evaluation.h"

#include "common/parallel.h"
#include "stimuli/hrtf/interaural.h"

#include <math.h>

typedef struct {
    Evaluation *evaluation;
    Band band;
} Job;

static Distance *distance_at(const Evaluation *evaluation, size_t subject, size_t direction,
                             Ear ear) {
    size_t directions = evaluation->cohort->directions->len;
    return &evaluation->distances[(subject * directions + direction) * EAR_COUNT + ear];
}

static HrirSet *estimate(const Evaluation *evaluation, const Model *model, const Subject *subject,
                         bool with_itd, GError **error) {
    const GArray *asked = evaluation->cohort->directions;
    const Direction *directions = (const Direction *)asked->data;
    return with_itd
               ? model_estimate(model, &subject->person, directions, asked->len, NULL, error)
               : model_estimate_undelayed(model, &subject->person, directions, asked->len, error);
}

HrirSet *evaluation_estimate(const Evaluation *evaluation, const Subject *subject, GError **error) {
    g_autoptr(Model) model =
        folds_open_model(evaluation->folds, evaluation->method, subject, error);
    return model ? estimate(evaluation, model, subject, false, error) : NULL;
}

static bool evaluate_subject(size_t index, void *context, GError **error) {
    const Job *job = context;
    const Evaluation *evaluation = job->evaluation;
    const Subject *subject = evaluation->subjects->pdata[index];
    const bool *skips_ear = evaluation->cohort->request.skips_ear;
    bool has_pairs = evaluation->method->pooled || !(skips_ear[EAR_LEFT] || skips_ear[EAR_RIGHT]);
    bool is_minimum_phase = evaluation->method->minimum_phase;

    g_autoptr(Model) model =
        folds_open_model(evaluation->folds, evaluation->method, subject, error);
    g_autoptr(HrirSet) compared = model ? estimate(evaluation, model, subject, false, error) : NULL;
    g_autoptr(HrirSet) delayed =
        compared && is_minimum_phase ? estimate(evaluation, model, subject, true, error) : NULL;
    const HrirSet *heard = is_minimum_phase ? delayed : compared;
    if (!heard)
        return false;
    for (size_t d = 0; d < heard->count; d++) {
        size_t place = (size_t)hrir_set_find(subject->hrirs, heard->directions[d]);
        double itd_error_s =
            has_pairs ? hrir_itd_s(heard, d) - hrir_itd_s(subject->hrirs, place) : NAN;
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            const float *measured = hrir_set_response(subject->hrirs, place, ear);
            Distance *distance = distance_at(evaluation, index, d, ear);
            *distance = distance_between(measured, hrir_set_response(compared, d, ear), compared,
                                         is_minimum_phase, job->band);
            distance->itd_error_us = isnan(distance->lsd_db) ? NAN : 1e6 * fabs(itd_error_s);
        }
    }
    return true;
}

Evaluation *evaluation_new(const Cohort *cohort, Folds *folds, const Method *method, Band band,
                           unsigned jobs, GError **error) {
    g_autoptr(Evaluation) evaluation = g_new(Evaluation, 1);
    *evaluation = (Evaluation){cohort, method, folds, g_ptr_array_new(), NULL};
    for (size_t i = 0; i < cohort->subjects->len; i++)
        if (folds_test(folds, cohort->subjects->pdata[i]))
            g_ptr_array_add(evaluation->subjects, cohort->subjects->pdata[i]);
    size_t subjects = evaluation->subjects->len;
    evaluation->distances = g_new(Distance, subjects * cohort->directions->len * EAR_COUNT);
    if (!parallel_for(subjects, jobs, evaluate_subject, &(Job){evaluation, band}, error))
        return NULL;
    return g_steal_pointer(&evaluation);
}

void evaluation_free(Evaluation *evaluation) {
    folds_free(evaluation->folds);
    g_ptr_array_unref(evaluation->subjects);
    g_free(evaluation->distances);
    g_free(evaluation);
}

typedef struct {
    size_t first, end;
} Span;

static Span span(int chosen, size_t count) {
    return chosen == EVERY ? (Span){0, count} : (Span){chosen, chosen + 1};
}

Distance evaluation_mean(const Evaluation *evaluation, Selection selection) {
    const Cohort *cohort = evaluation->cohort;
    Span subjects = span(selection.subject, evaluation->subjects->len);
    Span directions = span(selection.direction, cohort->directions->len);
    Span ears = span(selection.ear, EAR_COUNT);
    Distance sum = {0};
    double count = 0;
    for (size_t s = subjects.first; s < subjects.end; s++) {
        for (size_t d = directions.first; d < directions.end; d++) {
            for (size_t ear = ears.first; ear < ears.end; ear++) {
                if (cohort->request.skips_ear[ear])
                    continue;
                const Distance *distance = distance_at(evaluation, s, d, (Ear)ear);
                sum.rmse_db += distance->rmse_db;
                sum.lsd_db += distance->lsd_db;
                sum.fit_pct += distance->fit_pct;
                sum.itd_error_us += distance->itd_error_us;
                count++;
            }
        }
    }
    return (Distance){sum.rmse_db / count, sum.lsd_db / count, sum.fit_pct / count,
                      sum.itd_error_us / count};
}
