#include "harness/preparation/warnings.h"

#include "common/text.h"
#include "estimators/measurements/measurements.h"
#include "harness/conditions/levels.h"
#include "harness/participants/details.h"
#include "harness/plan/playback.h"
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
        if (record && (record->measurements & ONE_MEASUREMENT(measurement)))
            return &record->ranges[measurement];
    }
    return NULL;
}

void warnings_on_inputs(const Materials *materials, const Participant *participant,
                        GArray *remarks) {
    const char *id = participant->id;
    const char *unused = participant_unused_photos(participant, materials->takes_photo);
    if (unused)
        remarks_add(remarks, (Remark){REMARK_FILE, unused, id, 0}, "%s: %s", id, unused);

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
        remarks_add(remarks, (Remark){REMARK_UNUSUAL, NULL, id, 0},
                    "%s lies outside the training range, as many real heads do: %s", id, list);
}

static void warn_of_paths(const Materials *materials, GPtrArray *warnings) {
    g_autoptr(GPtrArray) files = protocol_files((Protocol *)materials->protocol);
    for (size_t i = 0; i < files->len; i++) {
        const char *name = *(char **)files->pdata[i];
        if (!path_stays_within(name))
            texts_add(warnings,
                      "%s will not move with the study%s. Copy it into %s, and name it from there",
                      name, file_name_has_id(name) ? ", nor be erased with its owner" : "",
                      materials->context.folder);
    }
}

void warnings_on_study(const Materials *materials, const GPtrArray *participants,
                       GPtrArray *warnings) {
    warn_of_paths(materials, warnings);
    if (protocol_mixes_timbres(materials->protocol) && !materials->protocol->diffuse_field)
        texts_add(warnings,
                  "the fit's HRTFs are equalised and the others are not, so timbre tells "
                  "the methods apart. Unless the study has begun, set diffuse_field = on");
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

static void warn_of_sides(const char *id, const char *method, const HrirSet *hrirs,
                          GArray *remarks) {
    const Direction *targets = hrirs->directions;
    g_autoptr(GPtrArray) lopsided = texts_new();
    double most = 0;
    for (size_t i = 0; i < hrirs->count; i++) {
        if (targets[i].elevation_deg != 0 || direction_lateral_deg(targets[i]) != 0)
            continue;
        double ild_db = hrir_ild_db(hrirs, i), itd_us = hrir_itd_s(hrirs, i) * 1e6;
        double excess =
            fmax(fabs(ild_db) / MEDIAN_PLANE_ILD_DB, fabs(itd_us) / MEDIAN_PLANE_ITD_US);
        most = fmax(most, excess);
        if (excess > 1)
            texts_add(lopsided, "at %g degrees: ILD %+.1f dB, ITD %+.0f us", targets[i].azimuth_deg,
                      ild_db, itd_us);
    }
    g_autofree char *list = texts_join(lopsided, "; ");
    if (list)
        remarks_add(remarks, (Remark){REMARK_LOPSIDED, method, id, most},
                    "%s may hear %s to one side, as real ears stay within %g dB and %g us:\n  %s",
                    id, method, MEDIAN_PLANE_ILD_DB, MEDIAN_PLANE_ITD_US, list);
}

#define OUT_OF_REACH                                                                               \
    "the calibrated output reaches only about %.0f dB SPL without clipping, and level_db_spl is "  \
    "%g. "                                                                                         \
    "Turn up its volume or amplifier, and calibrate again"

char *warning_on_reach(Study *study) {
    Store *store = study_store(study);
    const Protocol *protocol = study_protocol(study, NULL);
    Calibration calibration = store_last_calibration(store);
    if (!protocol || !calibration.id)
        return NULL;
    g_auto(GStrv) ids = store_participant_ids(store);
    g_autoptr(Playback) begun = NULL;
    for (char **id = ids; *id && !begun; id++)
        begun = store_plan_version(store, *id) ? playback_load(study, *id, NULL) : NULL;
    double reach_db_spl = levels_reach_db_spl(protocol, begun ? begun->plan : NULL, calibration);
    return round(reach_db_spl) < protocol->level_db_spl
               ? g_strdup_printf(OUT_OF_REACH, reach_db_spl, protocol->level_db_spl)
               : NULL;
}

static void warn_of_levels(const Protocol *protocol, const char *id, const Plan *plan,
                           Calibration calibration, GArray *remarks) {
    double reach_db_spl = levels_reach_db_spl(protocol, plan, calibration);
    if (round(reach_db_spl) < protocol->level_db_spl)
        remarks_add(remarks, (Remark){REMARK_LEVEL, "reach", id, -reach_db_spl},
                    "for %s, " OUT_OF_REACH, id, reach_db_spl, protocol->level_db_spl);

    Delivery delivery = {.rate_hz = STUDY_RATE_HZ};
    double unclipped_db = levels_highest_db(plan, &delivery);
    if (unclipped_db < 0 && !calibration.id)
        remarks_add(remarks, (Remark){REMARK_LEVEL, "clipping", id, -unclipped_db},
                    "%s would hear all methods %.1f dB below level_lufs, so that no trial can clip",
                    id, -unclipped_db);

    // As on a device that plays level_db_spl at a level of 0 dB.
    delivery.ceiling_dbfs = levels_mean_dbfs(plan) + CEILING_DB_SPL - protocol->level_db_spl;
    double safe_db = levels_highest_db(plan, &delivery);
    if (safe_db < fmin(unclipped_db, 0))
        remarks_add(remarks, (Remark){REMARK_LEVEL, "ceiling", id, -safe_db},
                    "once calibrated, %s would hear all methods %.1f dB below level_db_spl, so "
                    "that no trial can pass %d dB SPL",
                    id, -safe_db, CEILING_DB_SPL);
}

void warnings_on_plan(const Protocol *protocol, const char *id, const Plan *plan,
                      Calibration calibration, GArray *remarks) {
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        const Stimuli *stimuli = &plan->conditions[i];
        if (stimuli->warnings)
            remarks_add(remarks, (Remark){REMARK_FILE, condition->name, id, 0}, "%s, %s: %s", id,
                        condition->name, stimuli->warnings);
        if (stimuli->limited_inputs)
            remarks_add(remarks, (Remark){REMARK_LIMITED, condition->name, id, 0}, "%s, %s: %s", id,
                        condition->name, stimuli->limited_inputs);
        if (condition_method(condition) && stimuli->hrirs)
            warn_of_sides(id, condition->name, stimuli->hrirs, remarks);
    }
    warn_of_levels(protocol, id, plan, calibration, remarks);
}
