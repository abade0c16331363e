#include "analysis/plot/panels.h"

#include "analysis/score/census.h"

#include <math.h>

static const double right_margin = 5, largest_side = 190;

const AngleScale angle_scales[] = {
    [ANGLE_AZIMUTH] = {"azimuth", 0, 1},
    [ANGLE_LATERAL] = {"lateral angle", 0, 0.5},
    [ANGLE_POLAR] = {"polar angle", 90, 1},
    [ANGLE_ELEVATION] = {"elevation", 0, 0.5},
};

Panels *panels_new(Pool *pool, const Results *results, Grouping grouping, GError **error) {
    Slices *slices = pool_keep(pool, slices_new(results->trials, grouping), slices_free);
    size_t count = slices->count;
    if (count > MOST_PANELS)
        return fail_null(error,
                         "%zu panels are too many to draw. Pick up to %d with --methods, --phases, "
                         "--where or --by",
                         count, MOST_PANELS);
    const char **titles = pool_keep(pool, g_new0(const char *, count + 1), g_strfreev);
    for (size_t i = 0; i < count; i++)
        titles[i] = slice_title(slices, &slices->items[i].key, results);
    Panels *panels = pool_alloc(pool, Panels, 1);
    *panels = (Panels){
        pool, results, results->trials, slices, count, titles, results_are_simulated(results)};
    return panels;
}

size_t panel_of(const Panels *panels, const Trial *trial) {
    SliceKey key = slice_key_of(trial, &panels->slices->grouping);
    return slices_find(panels->slices, &key);
}

unsigned *density_at(const Density *density, size_t panel, int x, int y) {
    size_t width = 2 * density->reach_x + 1, height = 2 * density->reach_y + 1;
    return &density->counts[(panel * height + y + density->reach_y) * width + x + density->reach_x];
}

static double place_of(Direction direction, Angle angle) {
    double angle_deg = angle == ANGLE_LATERAL     ? direction_lateral_deg(direction)
                       : angle == ANGLE_POLAR     ? direction_polar_deg(direction)
                       : angle == ANGLE_ELEVATION ? direction.elevation_deg
                                                  : direction.azimuth_deg;
    return (angle_deg - angle_scales[angle].centre_deg) / angle_scales[angle].deg_per_place;
}

static bool has_angle(const Trial *trial, Angle angle) {
    if (angle == ANGLE_POLAR)
        return angle_is_within(direction_lateral_deg(trial->response), CENTRAL_DEG);
    if (angle == ANGLE_ELEVATION)
        return trial_is_local(trial);
    return angle == ANGLE_LATERAL || trial_has_azimuths(trial);
}

Density density_new(const Panels *panels, Angle angle, double step_x, double step_y, double reach) {
    Density density = {
        (int)lround(180 / step_x), (int)lround(reach / step_y), NULL, 0, reach, -reach};
    size_t size = panels->count * (2 * density.reach_x + 1) * (2 * density.reach_y + 1);
    density.counts = pool_alloc(panels->pool, unsigned, size);
    const TrialSet *trials = panels->trials;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial) || !has_angle(trial, angle))
            continue;
        double target = place_of(trial->target, angle), response = place_of(trial->response, angle);
        double beside = target + azimuth_wrap(response - target);
        if (angle_scales[angle].deg_per_place == 1 && fabs(beside) <= reach) // it goes round
            response = beside;
        density.lowest = fmin(density.lowest, fmin(target, response));
        density.highest = fmax(density.highest, fmax(target, response));
        unsigned *count = density_at(&density, panel_of(panels, trial),
                                     (int)lround(target / step_x), (int)lround(response / step_y));
        ++*count;
        density.largest = MAX(density.largest, *count);
    }
    return density;
}

Canvas *drawing_start(const Drawing *drawing, double bottom) {
    Canvas *canvas = canvas_new(drawing->format, drawing->width, bottom);
    if (drawing->panels->simulated)
        canvas_text(canvas, (Point){drawing->width / 2, drawing->top / 2},
                    (Lettering){.anchor = 0.5, .bold = true}, "SIMULATED answers");
    return canvas;
}

// The panels that differ only in the last factor, such as one method's phases, if all have as many.
static size_t natural_row_length(const Slices *slices) {
    const Grouping *by = &slices->grouping;
    size_t length = by->count > 1 ? slices_count_levels(slices, 0) : 0;
    for (size_t start = 0; length > 0 && start < slices->count; start += length)
        if (slices_count_levels(slices, start) != length)
            return 0;
    return length;
}

Grid drawing_grid(const Drawing *drawing, double left, double gap, double least_side) {
    size_t count = drawing->panels->count;
    double room = drawing->width - left - right_margin + gap;
    size_t fitting = MAX((size_t)(room / (least_side + gap)), 1);
    size_t rows = (count + fitting - 1) / fitting, per_row = (count + rows - 1) / rows;
    size_t natural = natural_row_length(drawing->panels->slices);
    if (natural > 1 && natural <= fitting)
        per_row = natural;
    double side = fmin(room / (double)per_row - gap, MAX(largest_side, 1.2 * least_side));
    double slack = room - (double)per_row * (side + gap);
    Grid grid = {count, per_row, left + slack / 2, drawing->top, side, side, gap, 4, 0};
    grid_fit_titles(&grid, drawing->panels->titles);
    return grid;
}

void drawing_title(Canvas *canvas, const Drawing *drawing, const Grid *grid, size_t panel) {
    grid_title(canvas, grid, panel, drawing->panels->titles[panel], drawing->panels->titles);
}
