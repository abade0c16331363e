#include "analysis/validation/evaluation_table.h"

#include <math.h>

static const Column usual_columns[] = {
    {"method", COLUMN_TEXT, 0, "The estimator."},
    {"azimuth_deg", COLUMN_TEXT, 0, "Positive to the right, or all for the mean over directions."},
    {"ear", COLUMN_TEXT, 0, "Left, right or both."},
    {"subjects", COLUMN_NUMBER, 0, "The number of tested subjects in the mean."},
    {"rmse_db", COLUMN_NUMBER, 3, "The RMS error of the impulse response, in dB."},
    {"lsd_db", COLUMN_NUMBER, 3, "The log-spectral distance, in dB."},
    {"fit_pct", COLUMN_NUMBER, 1, "The share of the impulse response's energy that is explained."},
    {"itd_error_us", COLUMN_NUMBER, 0, "The absolute error of the ITD, in microseconds."},
};
static const Column elevation_column = {"elevation_deg", COLUMN_NUMBER, 2, "Positive upward."};
static const Column subject_column = {"subject", COLUMN_TEXT, 0, "The database's ID."};
static const Column paper_columns[] = {
    {"paper_rmse_db", COLUMN_NUMBER, 2, "The RMS error that the paper prints."},
    {"paper_lsd_db", COLUMN_NUMBER, 2, "The log-spectral distance that the paper prints."},
    {"paper_fit_pct", COLUMN_NUMBER, 1, "The fit that the paper prints."},
};

typedef struct {
    Table *table;
    const Paper *paper;
    bool by_direction, with_elevation;
} Layout;

static const char *ears_text(const Cohort *cohort, int ear) {
    if (ear != EVERY)
        return ear_name((Ear)ear);
    if (cohort->request.skips_ear[EAR_LEFT] || cohort->request.skips_ear[EAR_RIGHT])
        return ear_name(cohort->request.skips_ear[EAR_LEFT] ? EAR_RIGHT : EAR_LEFT);
    return "both";
}

static void add_row(const Layout *layout, const Evaluation *evaluation, Selection selection) {
    const Cohort *cohort = evaluation->cohort;
    Table *table = layout->table;
    Direction direction = {NAN, NAN};
    if (selection.direction != EVERY)
        direction = g_array_index(cohort->directions, Direction, selection.direction);
    g_autofree char *azimuth = g_strdup_printf("%.5g", direction.azimuth_deg);
    Distance mean = evaluation_mean(evaluation, selection);

    table_add_text(table, evaluation->method->name);
    table_add_text(table, selection.direction == EVERY ? "all" : azimuth);
    table_add_text(table, ears_text(cohort, selection.ear));
    table_add_number(table, selection.subject == EVERY ? evaluation->subjects->len : 1);
    table_add_number(table, mean.rmse_db);
    table_add_number(table, mean.lsd_db);
    table_add_number(table, mean.fit_pct);
    table_add_number(table, mean.itd_error_us);
    if (layout->with_elevation)
        table_add_number(table, direction.elevation_deg);
    if (selection.subject != EVERY)
        table_add_text(table,
                       ((const Subject *)evaluation->subjects->pdata[selection.subject])->id);
    if (layout->paper) {
        Distance printed = paper_figures(layout->paper, evaluation, selection);
        table_add_number(table, printed.rmse_db);
        table_add_number(table, printed.lsd_db);
        table_add_number(table, printed.fit_pct);
    }
}

static void add_rows(const Layout *layout, const Evaluation *evaluation, int subject) {
    const Cohort *cohort = evaluation->cohort;
    int directions = layout->by_direction ? (int)cohort->directions->len : 1;
    for (int d = 0; d < directions; d++)
        for (int ear = 0; ear < EAR_COUNT; ear++)
            if (!cohort->request.skips_ear[ear])
                add_row(layout, evaluation,
                        (Selection){subject, layout->by_direction ? d : EVERY, ear});
    if (layout->by_direction)
        add_row(layout, evaluation, (Selection){subject, EVERY, EVERY});
}

Table *evaluation_table(const GPtrArray *evaluations, const Paper *paper, bool by_subject) {
    const Evaluation *first = evaluations->pdata[0];
    Layout layout = {.paper = by_subject ? NULL : paper,
                     .by_direction = !(paper && paper->reports_region_only)};
    layout.with_elevation = layout.by_direction && !cohort_is_horizontal(first->cohort);

    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_append_vals(columns, usual_columns, G_N_ELEMENTS(usual_columns));
    g_array_append_vals(columns, &elevation_column, layout.with_elevation);
    g_array_append_vals(columns, &subject_column, by_subject);
    g_array_append_vals(columns, paper_columns, layout.paper ? G_N_ELEMENTS(paper_columns) : 0);
    g_autofree char *title = g_strconcat("Errors of the estimated HRIRs", paper ? ", after " : NULL,
                                         paper ? paper->citation : NULL, NULL);
    layout.table = table_new(title, (const Column *)columns->data, columns->len);

    for (size_t i = 0; i < evaluations->len; i++) {
        const Evaluation *evaluation = evaluations->pdata[i];
        for (size_t s = 0; s < (by_subject ? evaluation->subjects->len : 1); s++)
            add_rows(&layout, evaluation, by_subject ? (int)s : EVERY);
    }
    return layout.table;
}
