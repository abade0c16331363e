#include "harness/preparation/warnings.h"

#include "common/text.h"
#include "estimators/measurements/measurements.h"
#include "harness/conditions/inputs.h"
#include "harness/sitting/playback.h"
#include "stimuli/hrtf/interaural.h"

#include <math.h>

// At 0 and 180 degrees, CIPIC's measured ears stay within 3.2 dB and 62 microseconds.
static const double MEDIAN_PLANE_ILD_DB = 3.5, MEDIAN_PLANE_ITD_US = 70;

static const double FAR_DEVIATIONS = 2.5;
static const double ROUNDING = 0.005; // of a measurement that is typed with two decimals

// From the first model that uses the measurement; NULL if none does.
static const InputRange *training_range(const Materials *materials, size_t measurement) {
    for (size_t i = 0; i < materials->protocol->conditions->len; i++) {
        const Model *model = materials->origins[i].model;
        const ModelRecord *record = model ? model_record(model) : NULL;
        if (record && (measurements_used_by(record->method) & ONE_MEASUREMENT(measurement)))
            return &record->ranges[measurement];
    }
    return NULL;
}

void doubt_inputs(const Materials *materials, const Participant *participant, GPtrArray *warnings) {
    g_autoptr(GPtrArray) outliers = texts_new();
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        const InputRange *range = training_range(materials, i);
        double value = participant->person.measurements[i];
        if (range && (value < range->lowest - ROUNDING || value > range->highest + ROUNDING))
            texts_add(outliers, "%s = %g (%.2f to %.2f)", measurement_at(i)->column, value,
                      range->lowest, range->highest);
    }
    g_autofree char *list = texts_join(outliers, ", ");
    if (list)
        texts_add(warnings, "%s lies outside the training range, as many real heads do: %s",
                  participant->id, list);
}

void doubt_group(const Materials *materials, const GPtrArray *participants, GPtrArray *warnings) {
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        const InputRange *range = training_range(materials, i);
        if (!range)
            continue;
        double sum = 0, count = 0;
        for (size_t j = 0; j < participants->len; j++) {
            const Participant *participant = participants->pdata[j];
            if (!participant->exclusion && !isnan(participant->person.measurements[i])) {
                sum += participant->person.measurements[i];
                count++;
            }
        }
        double deviations = count >= 2 ? fabs(sum / count - range->mean) / range->deviation : 0;
        const Measurement *measurement = measurement_at(i);
        if (deviations > FAR_DEVIATIONS)
            texts_add(warnings,
                      "the whole group is far from the training data on %s (%s): its mean is %.2f "
                      "%s against %.2f, %.1f standard deviations away. Check how it was measured",
                      measurement->column, measurement->plain_name, sum / count, measurement->unit,
                      range->mean, deviations);
    }
}

static void list_lopsided(const char *method, const HrirSet *hrirs, GPtrArray *lopsided) {
    for (size_t i = 0; i < hrirs->count; i++) {
        double azimuth_deg = hrirs->directions[i].azimuth_deg;
        if (azimuth_deg != 0 && azimuth_deg != 180)
            continue;
        double ild_db = hrir_ild_db(hrirs, i), itd_us = hrir_itd_s(hrirs, i) * 1e6;
        if (fabs(ild_db) > MEDIAN_PLANE_ILD_DB || fabs(itd_us) > MEDIAN_PLANE_ITD_US)
            texts_add(lopsided, "%s at %g degrees: ILD %+.1f dB, ITD %+.0f us", method, azimuth_deg,
                      ild_db, itd_us);
    }
}

static void doubt_levels(const Protocol *protocol, const char *id, const Plan *plan,
                         GPtrArray *warnings) {
    Delivery delivery = {.rate_hz = STUDY_RATE_HZ};
    double unclipped_db = plan_highest_level_db(plan, protocol, &delivery);
    if (unclipped_db < 0)
        texts_add(warnings,
                  "%s would hear all methods %.1f dB below level_lufs, so that no trial can clip",
                  id, -unclipped_db);

    // As on a device that plays level_db_spl at a level of 0 dB.
    delivery.ceiling_dbfs = plan_mean_level_dbfs(plan) + CEILING_DB_SPL - protocol->level_db_spl;
    double safe_db = plan_highest_level_db(plan, protocol, &delivery);
    if (safe_db < fmin(unclipped_db, 0))
        texts_add(warnings,
                  "once calibrated, %s would hear all methods %.1f dB below level_db_spl, so that "
                  "no trial can pass %d dB SPL",
                  id, -safe_db, CEILING_DB_SPL);
}

void doubt_plan(const Protocol *protocol, const char *id, const Plan *plan, GPtrArray *warnings) {
    g_autoptr(GPtrArray) lopsided = texts_new();
    for (size_t i = 0; i < plan->condition_count; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        if (plan->conditions[i].limited_inputs)
            texts_add(warnings, "%s, %s: %s", id, condition->name,
                      plan->conditions[i].limited_inputs);
        if (condition->kind == CONDITION_ESTIMATED)
            list_lopsided(condition->name, plan->conditions[i].hrirs, lopsided);
    }
    g_autofree char *list = texts_join(lopsided, "\n  ");
    if (list)
        texts_add(warnings,
                  "%s may hear these to one side, as real ears stay within %g dB and %g us:\n  %s",
                  id, MEDIAN_PLANE_ILD_DB, MEDIAN_PLANE_ITD_US, list);
    doubt_levels(protocol, id, plan, warnings);
}
