// Judged against target azimuth, after Lee & Kim's Figure 8.
#include "analysis/plot/panels.h"

#include <math.h>

// The axes reach past 180°, so that answers just across that line stay beside their target.
static const double reach_deg = 210, step_deg = 5, margin_deg = 30;

static const Pen correct_pen = {INK, 0.5, SOLID}, correct_margin_pen = {GREY, 0.4, SOLID};
static const Pen mirror_pen = {INK, 0.5, DASHED}, mirror_margin_pen = {DARK_GREY, 0.5, DOTTED};
static const Pen bubble_pen = {0x003F63, 0.3, SOLID};

typedef struct {
    Density density;
    double unit_radius; // of one answer
} Bubbles;

static void draw_slope(Canvas *canvas, const Axes *axes, double slope, double offset_deg, Pen pen) {
    canvas_line(canvas, axes_point(axes, -reach_deg, offset_deg - slope * reach_deg),
                axes_point(axes, reach_deg, offset_deg + slope * reach_deg), pen);
}

static void draw_guides(Canvas *canvas, const Axes *axes) {
    for (int side = -1; side <= 1; side++) {
        double offset_deg = side * margin_deg;
        draw_slope(canvas, axes, 1, offset_deg, side ? correct_margin_pen : correct_pen);
        draw_slope(canvas, axes, -1, offset_deg + 180, side ? mirror_margin_pen : mirror_pen);
        draw_slope(canvas, axes, -1, offset_deg - 180, side ? mirror_margin_pen : mirror_pen);
    }
}

static void draw_bubble(Canvas *canvas, Point at, const Bubbles *bubbles, unsigned count) {
    // A lone answer among thousands must still show.
    double radius = fmax(bubbles->unit_radius * sqrt(count), 0.6);
    canvas_circle(canvas, at, radius);
    canvas_fill(canvas, BLUE, 0.3);
    canvas_circle(canvas, at, radius);
    canvas_stroke(canvas, bubble_pen);
}

static void draw_panel(Canvas *canvas, const Grid *grid, size_t panel, const Bubbles *bubbles) {
    const Density *density = &bubbles->density;
    Axes axes = {grid_box(grid, panel), {-reach_deg, -reach_deg}, {reach_deg, reach_deg}};
    axes_clip(canvas, &axes);
    draw_guides(canvas, &axes);
    cairo_restore(canvas->cairo);
    for (int x = -density->reach_x; x <= density->reach_x; x++) {
        for (int y = -density->reach_y; y <= density->reach_y; y++) {
            unsigned count = *density_at(density, panel, x, y);
            if (count > 0)
                draw_bubble(canvas, axes_point(&axes, x * step_deg, y * step_deg), bubbles, count);
        }
    }
    axes_frame(canvas, &axes);
    for (int angle = -180; angle <= 180; angle += 90) {
        bool has_room = grid->panel_width > 100 || angle % 180 == 0;
        axes_tick_x(canvas, &axes, angle,
                    grid_is_lowest(grid, panel) && has_room ? (double)angle : NAN);
        axes_tick_y(canvas, &axes, angle, grid_is_leftmost(grid, panel) ? (double)angle : NAN);
    }
}

static double draw_line_key(Canvas *canvas, Point at, Pen pen, const char *label) {
    canvas_line(canvas, at, (Point){at.x + 12, at.y}, pen);
    return at.x + 22 + canvas_text(canvas, (Point){at.x + 15, at.y}, flush_left, label);
}

static void draw_key(Canvas *canvas, Point at, const Bubbles *bubbles) {
    Point next = at;
    next.x = draw_line_key(canvas, next, correct_pen, "correct");
    next.x = draw_line_key(canvas, next, correct_margin_pen, "±30°");
    next.x = draw_line_key(canvas, next, mirror_pen, "front/back");
    draw_line_key(canvas, next, mirror_margin_pen, "±30°");

    next = (Point){at.x, at.y + LINE_PT + 3};
    next.x += 9 + canvas_text(canvas, next, flush_left, "Answers:");
    unsigned largest = bubbles->density.largest;
    const unsigned counts[] = {1, largest / 4, largest};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (i > 0 && counts[i] <= 1)
            continue;
        draw_bubble(canvas, next, bubbles, counts[i]);
        canvas_number(canvas, (Point){next.x + 7, next.y}, flush_left, counts[i]);
        next.x += 38;
    }
}

Canvas *draw_scatter(const Drawing *drawing) {
    Grid grid = drawing_grid(drawing, AXES_MARGIN, 7, drawing->spans_page ? 120 : 85);
    g_auto(Density) density = density_new(drawing->panels, step_deg, step_deg, reach_deg);
    double largest_radius = fmin(grid.panel_width / 26, 5);
    Bubbles bubbles = {density, largest_radius / sqrt(MAX(density.largest, 5))};
    Box all = grid_bounds(&grid);
    Canvas *canvas = drawing_start(drawing, all.top + all.height + 50);
    for (size_t panel = 0; panel < grid.count; panel++) {
        draw_panel(canvas, &grid, panel, &bubbles);
        grid_title(canvas, &grid, panel, drawing->panels->titles[panel]);
    }
    grid_name_axes(canvas, &grid, "Target azimuth (°)", "Judged azimuth (°)", 18);
    draw_key(canvas, (Point){all.left, all.top + all.height + 31}, &bubbles);
    return canvas;
}
