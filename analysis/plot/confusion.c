// For each target, the share of answers nearest each direction.
#include "analysis/plot/panels.h"
#include "analysis/plot/sectors.h"

#include <math.h>

static const double least_cell = 10.5;

typedef struct {
    unsigned counts[MOST_SECTORS][MOST_SECTORS]; // [target][response]
    unsigned totals[MOST_SECTORS];
} Matrix;

static Matrix *count_answers(const Panels *panels, const Sectors *targets,
                             const Sectors *responses) {
    Matrix *matrices = g_new0(Matrix, panels->count);
    const TrialSet *trials = panels->trials;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial) || !trial_has_azimuths(trial))
            continue;
        Matrix *matrix = &matrices[panel_of(panels, trial)];
        size_t target = nearest_sector(targets, trial->target.azimuth_deg);
        matrix->counts[target][nearest_sector(responses, trial->response.azimuth_deg)]++;
        matrix->totals[target]++;
    }
    return matrices;
}

static Box cell_box(const Axes *axes, size_t x, size_t y) {
    Point corner = axes_point(axes, (double)x, (double)y + 1);
    return (Box){corner.x, corner.y, axes->box.width / axes->high.x,
                 axes->box.height / axes->high.y};
}

static void draw_cell(Canvas *canvas, Box cell, double share) {
    canvas_box(canvas, cell);
    canvas_fill(canvas, BLUE, 0.08 + 0.92 * share);
    if (share < 0.005)
        return;
    // Three digits are wider than the smallest cell.
    Point centre = {cell.left + cell.width / 2, cell.top + cell.height / 2};
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, centre.x, centre.y);
    cairo_scale(canvas->cairo, share >= 0.995 ? fmin(cell.width / 15, 1) : 1, 1);
    canvas_number(canvas, (Point){0, 0},
                  (Lettering){.anchor = 0.5, .colour = share > 0.65 ? PAPER : INK},
                  round(100 * share));
    cairo_restore(canvas->cairo);
}

static void draw_matrix(Canvas *canvas, const Axes *axes, const Matrix *matrix,
                        const Sectors *targets, const Sectors *responses) {
    for (size_t x = 0; x < targets->count; x++)
        for (size_t y = 0; y < responses->count; y++)
            if (matrix->counts[x][y] > 0)
                draw_cell(canvas, cell_box(axes, x, y),
                          (double)matrix->counts[x][y] / matrix->totals[x]);
    for (size_t x = 0; x < targets->count; x++)
        canvas_box(canvas, cell_box(axes, x, nearest_sector(responses, targets->centres_deg[x])));
    canvas_stroke(canvas, frame_pen);
    axes_frame(canvas, axes);
}

static double label_of(const Sectors *sectors, size_t sector) {
    return round(sectors->centres_deg[sector]);
}

Canvas *draw_confusion(const Drawing *drawing) {
    Sectors targets = target_sectors(drawing->panels->trials),
            responses = response_sectors(&targets);
    g_autofree Matrix *matrices = count_answers(drawing->panels, &targets, &responses);
    Grid grid = drawing_grid(drawing, AXES_MARGIN, 7, least_cell * (double)MAX(responses.count, 9));
    Box all = grid_bounds(&grid);
    Canvas *canvas = drawing_start(drawing, all.top + all.height + 46);
    for (size_t panel = 0; panel < grid.count; panel++) {
        Axes axes = {
            grid_box(&grid, panel), {0, 0}, {(double)targets.count, (double)responses.count}};
        draw_matrix(canvas, &axes, &matrices[panel], &targets, &responses);
        drawing_title(canvas, drawing, &grid, panel);
        for (size_t y = 0; y < responses.count && grid_is_leftmost(&grid, panel); y++)
            axes_tick_y(canvas, &axes, (double)y + 0.5, label_of(&responses, y));
        for (size_t x = 0; x < targets.count && grid_is_lowest(&grid, panel); x++) {
            Point foot = axes_point(&axes, (double)x + 0.5, 0);
            axes_tick_x(canvas, &axes, (double)x + 0.5, NAN);
            canvas_number(canvas, (Point){foot.x, foot.y + 3},
                          (Lettering){.anchor = 1, .upward = true}, label_of(&targets, x));
        }
    }
    grid_name_axes(canvas, &grid, "Target azimuth (°)", "Judged azimuth (°)", 29);
    canvas_text(canvas, (Point){all.left + all.width / 2, all.top + all.height + 40}, centred,
                "Numbers: percent of the target's trials");
    return canvas;
}
