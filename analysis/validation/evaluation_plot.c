#include "analysis/validation/evaluation_plot.h"

#include "analysis/names.h"
#include "analysis/plot/spectra.h"
#include "common/pool.h"
#include "stimuli/dsp/spectrum.h"

#include <math.h>

enum { BINS = USUAL_FFT_SIZE / 2 + 1, MOST_PANELS_PER_ROW = 4 };

bool evaluation_plot_check(const Cohort *cohort, GError **error) {
    size_t methods = 0;
    while (cohort->request.methods[methods])
        methods++;
    if (methods >= SPECTRA_MOST_CURVES || cohort->directions->len > SPECTRA_MOST_PANELS / EAR_COUNT)
        return fail_call(error, "a plot holds at most %d methods and %d directions",
                         SPECTRA_MOST_CURVES - 1, SPECTRA_MOST_PANELS / EAR_COUNT);
    return true;
}

static const Subject *find_subject(const Evaluation *evaluation, const char *id, GError **error) {
    const Subject *subject =
        id ? dataset_find(evaluation->cohort->dataset, id, error) : evaluation->subjects->pdata[0];
    if (subject && !g_ptr_array_find(evaluation->subjects, subject, NULL))
        return fail_null(error, "subject %s is not among those tested, so it cannot be plotted",
                         id);
    return subject;
}

// `kept` takes the memory that the panel points to.
static SpectraPanel make_panel(const HrirSet *const *sets, size_t count, Direction direction,
                               Ear ear, Pool *kept) {
    char *title = direction.elevation_deg == 0
                      ? pool_printf(kept, "%g°, %s ear", direction.azimuth_deg, ear_name(ear))
                      : pool_printf(kept, "%.0f°, %.0f° up, %s ear", direction.azimuth_deg,
                                    direction.elevation_deg, ear_name(ear));
    SpectraPanel panel = {.title = title};
    for (size_t i = 0; i < count; i++) {
        double *level_db = pool_alloc(kept, double, BINS);
        size_t place = (size_t)hrir_set_find(sets[i], direction);
        log_magnitude_db(hrir_set_response(sets[i], place, ear), sets[i]->taps, USUAL_FFT_SIZE,
                         level_db);
        panel.level_db[i] = level_db;
    }
    return panel;
}

bool evaluation_plot(const GPtrArray *evaluations, const char *subject_id, const char *path,
                     GError **error) {
    const Evaluation *first = evaluations->pdata[0];
    const Subject *subject = find_subject(first, subject_id, error);
    if (!subject)
        return false;
    g_autofree char *title =
        g_strdup_printf("%s subject %s", first->cohort->dataset->name, subject->id);
    Spectra spectra = {.title = title,
                       .labels = {"measured"},
                       .curve_count = 1,
                       .bin_count = BINS,
                       .rate_hz = subject->hrirs->rate_hz};
    const HrirSet *sets[SPECTRA_MOST_CURVES] = {subject->hrirs};
    g_autoptr(Pool) kept = pool_new();
    for (size_t i = 0; i < evaluations->len; i++) {
        const Evaluation *evaluation = evaluations->pdata[i];
        if (isnan(evaluation_mean(evaluation, (Selection){0, 0, EVERY}).lsd_db))
            continue; // silence has no spectrum
        HrirSet *estimate = evaluation_estimate(evaluation, subject, error);
        if (!estimate)
            return false;
        sets[spectra.curve_count] = pool_keep(kept, estimate, hrir_set_free);
        spectra.labels[spectra.curve_count++] = method_label(evaluation->method->name);
    }

    const Cohort *cohort = first->cohort;
    g_autofree SpectraPanel *panels = g_new(SpectraPanel, cohort->directions->len * EAR_COUNT);
    for (size_t d = 0; d < cohort->directions->len; d++)
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            if (!cohort->request.skips_ear[ear])
                panels[spectra.panel_count++] =
                    make_panel(sets, spectra.curve_count,
                               g_array_index(cohort->directions, Direction, d), ear, kept);
    spectra.panels = panels;
    spectra.panels_per_row = MIN(spectra.panel_count, MOST_PANELS_PER_ROW);
    return spectra_save(&spectra, path, error);
}
