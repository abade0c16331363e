#include "analysis/plot/panels.h"

#include "analysis/score/census.h"

#include <math.h>

static const double right_margin = 5, largest_side = 190;

Panels *panels_new(const Results *results, GError **error) {
    g_autoptr(Groups) groups = groups_new(results->trials, by_method);
    size_t count = groups->count;
    if (count > MOST_PANELS)
        return fail_null(error, "%zu methods are too many to draw. Pick up to %d with --methods",
                         count, MOST_PANELS);
    char **titles = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        const GroupKey *key = &groups->items[i].key;
        titles[i] = groups->several_versions
                        ? g_strdup_printf("%s (v%d)", key->method, key->protocol_version)
                        : g_strdup(key->method);
    }
    Panels *panels = g_new(Panels, 1);
    *panels = (Panels){results->trials, g_steal_pointer(&groups), count, titles,
                       results_are_simulated(results)};
    return panels;
}

void panels_free(Panels *panels) {
    groups_free(panels->groups);
    g_strfreev(panels->titles);
    g_free(panels);
}

size_t panel_of(const Panels *panels, const Trial *trial) {
    const Group *group = panels->groups->items;
    while (group->key.method != trial->method ||
           group->key.protocol_version != trial->protocol_version)
        group++;
    return group - panels->groups->items;
}

unsigned *density_at(const Density *density, size_t panel, int x, int y) {
    size_t width = 2 * density->reach_x + 1, height = 2 * density->reach_y + 1;
    return &density->counts[(panel * height + y + density->reach_y) * width + x + density->reach_x];
}

Density density_new(const Panels *panels, double step_x_deg, double step_y_deg, double reach_deg) {
    Density density = {
        step_x_deg, step_y_deg, (int)lround(180 / step_x_deg), (int)lround(reach_deg / step_y_deg),
        NULL,       0};
    size_t size = panels->count * (2 * density.reach_x + 1) * (2 * density.reach_y + 1);
    density.counts = g_new0(unsigned, size);
    const TrialSet *trials = panels->trials;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial))
            continue;
        double target = trial->target.azimuth_deg;
        double beside = target + azimuth_wrap(trial->response.azimuth_deg - target);
        double response = fabs(beside) <= reach_deg ? beside : trial->response.azimuth_deg;
        unsigned *count =
            density_at(&density, panel_of(panels, trial), (int)lround(target / step_x_deg),
                       (int)lround(response / step_y_deg));
        ++*count;
        density.largest = MAX(density.largest, *count);
    }
    return density;
}

void density_clear(Density *density) {
    g_free(density->counts);
}

Canvas *drawing_start(const Drawing *drawing, double bottom) {
    Canvas *canvas = canvas_new(drawing->format, drawing->width, bottom);
    if (drawing->panels->simulated)
        canvas_text(canvas, (Point){drawing->width / 2, drawing->top / 2},
                    (Lettering){.anchor = 0.5, .bold = true}, "SIMULATED answers");
    return canvas;
}

Grid drawing_grid(const Drawing *drawing, double left, double gap, double least_side) {
    size_t count = drawing->panels->count;
    double room = drawing->width - left - right_margin + gap;
    size_t fitting = MAX((size_t)(room / (least_side + gap)), 1);
    size_t rows = (count + fitting - 1) / fitting, per_row = (count + rows - 1) / rows;
    double side = fmin(room / (double)per_row - gap, largest_side);
    double slack = room - (double)per_row * (side + gap);
    return (Grid){count, per_row, left + slack / 2, drawing->top, side, side, gap, 4};
}
