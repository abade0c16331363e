// Judged against target angle, after Lee & Kim's Figure 8. All is drawn by an AngleScale's places.
#include "analysis/plot/panels.h"

#include <math.h>

// The axes reach past 180°, so that answers just across that line stay beside their target.
static const double reach = 210, step = 5;

static const Pen correct_pen = {INK, 0.5, SOLID}, correct_margin_pen = {GREY, 0.4, SOLID};
static const Pen mirror_pen = {INK, 0.5, DASHED}, mirror_margin_pen = {DARK_GREY, 0.5, DOTTED};
static const Pen bubble_pen = {0x003F63, 0.3, SOLID}, gain_pen = {0xD55E00, 1.2, SOLID};

typedef struct {
    Angle angle;
    Density density;
    double unit_radius; // of one answer
    Scale ticks;        // in degrees
} Bubbles;

static void draw_slope(Canvas *canvas, const Axes *axes, double slope, double offset, Pen pen) {
    canvas_line(canvas, axes_point(axes, -reach, offset - slope * reach),
                axes_point(axes, reach, offset + slope * reach), pen);
}

// Polar errors beyond their margin are quadrant errors.
static double margin_deg(Angle angle) {
    return angle == ANGLE_POLAR ? 90 : 30;
}

static void draw_guides(Canvas *canvas, const Axes *axes, Angle angle) {
    for (int side = -1; side <= 1; side++) {
        if (side && angle == ANGLE_ELEVATION)
            continue;
        double offset = side * margin_deg(angle) / angle_scales[angle].deg_per_place;
        draw_slope(canvas, axes, 1, offset, side ? correct_margin_pen : correct_pen);
        if (angle == ANGLE_AZIMUTH) {
            draw_slope(canvas, axes, -1, offset + 180, side ? mirror_margin_pen : mirror_pen);
            draw_slope(canvas, axes, -1, offset - 180, side ? mirror_margin_pen : mirror_pen);
        } else if (angle == ANGLE_POLAR && side) {
            draw_slope(canvas, axes, 1, side * 360 - offset, correct_margin_pen);
        } else if (angle == ANGLE_POLAR) {
            draw_slope(canvas, axes, -1, 0, mirror_pen);
        }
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

static double place_of(const Bubbles *bubbles, double angle_deg) {
    const AngleScale *scale = &angle_scales[bubbles->angle];
    return (angle_deg - scale->centre_deg) / scale->deg_per_place;
}

// Both axes are alike, and take in every target and answer. Those past ±180 lie in the margin.
static Scale ticks_of(const Density *density, Angle angle) {
    const AngleScale *scale = &angle_scales[angle];
    bool is_empty = density->largest == 0;
    double low = is_empty ? -180 : fmax(density->lowest, -180),
           high = is_empty ? 180 : fmin(density->highest, 180);
    return scale_fit(scale->centre_deg + fmin(low, high - 20) * scale->deg_per_place,
                     scale->centre_deg + high * scale->deg_per_place, 6, true);
}

static Axes axes_of(const Grid *grid, size_t panel, const Bubbles *bubbles) {
    double low = place_of(bubbles, bubbles->ticks.low),
           high = place_of(bubbles, scale_high(bubbles->ticks));
    double margin = (high - low) / 12;
    low = fmin(low - margin, bubbles->density.lowest);
    high = fmax(high + margin, bubbles->density.highest);
    return (Axes){grid_box(grid, panel), {low, low}, {high, high}};
}

static void draw_gain(Canvas *canvas, const Axes *axes, const Bubbles *bubbles,
                      const Tally *tally) {
    double gain = tally_value(tally, SCORE_ELEVATION_GAIN);
    if (isnan(gain))
        return;
    axes_clip(canvas, axes);
    draw_slope(canvas, axes, gain, place_of(bubbles, tally_judged_elevation_deg(tally, 0)),
               gain_pen);
    cairo_restore(canvas->cairo);
    g_autofree char *text = g_strdup_printf("gain %s%.2f", gain <= -0.005 ? "−" : "", fabs(gain));
    canvas_text(canvas,
                (Point){axes->box.left + axes->box.width - 3, axes->box.top + axes->box.height - 6},
                flush_right, text);
}

static void draw_panel(Canvas *canvas, const Grid *grid, size_t panel, const Bubbles *bubbles,
                       const Slice *slice) {
    const Density *density = &bubbles->density;
    Axes axes = axes_of(grid, panel, bubbles);
    axes_clip(canvas, &axes);
    draw_guides(canvas, &axes, bubbles->angle);
    cairo_restore(canvas->cairo);
    for (int x = -density->reach_x; x <= density->reach_x; x++) {
        for (int y = -density->reach_y; y <= density->reach_y; y++) {
            unsigned count = *density_at(density, panel, x, y);
            if (count > 0)
                draw_bubble(canvas, axes_point(&axes, x * step, y * step), bubbles, count);
        }
    }
    if (bubbles->angle == ANGLE_ELEVATION)
        draw_gain(canvas, &axes, bubbles, &slice->total);
    axes_frame(canvas, &axes);
    for (int i = 0; i <= bubbles->ticks.step_count; i++) {
        double angle_deg = scale_tick(bubbles->ticks, i), place = place_of(bubbles, angle_deg);
        bool has_room = grid->panel_width > 25 * bubbles->ticks.step_count ||
                        fmod(angle_deg, 2 * bubbles->ticks.step) == 0;
        axes_tick_x(canvas, &axes, place,
                    grid_is_lowest(grid, panel) && has_room ? angle_deg : NAN);
        axes_tick_y(canvas, &axes, place, grid_is_leftmost(grid, panel) ? angle_deg : NAN);
    }
}

static double draw_line_key(Canvas *canvas, Point at, Pen pen, const char *label) {
    canvas_line(canvas, at, (Point){at.x + 12, at.y}, pen);
    return at.x + 22 + canvas_text(canvas, (Point){at.x + 15, at.y}, flush_left, label);
}

static void draw_key(Canvas *canvas, Point at, const Bubbles *bubbles) {
    Point next = at;
    next.x = draw_line_key(canvas, next, correct_pen, "correct");
    g_autofree char *margin = g_strdup_printf("±%g°", margin_deg(bubbles->angle));
    next.x = bubbles->angle == ANGLE_ELEVATION
                 ? draw_line_key(canvas, next, gain_pen, "least squares")
                 : draw_line_key(canvas, next, correct_margin_pen, margin);
    if (bubbles->angle == ANGLE_AZIMUTH || bubbles->angle == ANGLE_POLAR)
        next.x = draw_line_key(canvas, next, mirror_pen, "front/back");
    if (bubbles->angle == ANGLE_AZIMUTH)
        draw_line_key(canvas, next, mirror_margin_pen, margin);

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
    Angle angle = drawing->angle;
    Grid grid = drawing_grid(drawing, AXES_MARGIN, 7, drawing->spans_page ? 120 : 85);
    Density density = density_new(drawing->panels, angle, step, step, reach);
    double largest_radius = fmin(grid.panel_width / 26, 5);
    Bubbles bubbles = {angle, density, largest_radius / sqrt(MAX(density.largest, 5)),
                       ticks_of(&density, angle)};
    Box all = grid_bounds(&grid);
    Canvas *canvas = drawing_start(drawing, all.top + all.height + 50);
    for (size_t panel = 0; panel < grid.count; panel++) {
        draw_panel(canvas, &grid, panel, &bubbles, &drawing->panels->slices->items[panel]);
        drawing_title(canvas, drawing, &grid, panel);
    }
    g_autofree char *across = g_strdup_printf("Target %s (°)", angle_scales[angle].name);
    g_autofree char *up = g_strdup_printf("Judged %s (°)", angle_scales[angle].name);
    grid_name_axes(canvas, &grid, across, up, 18);
    draw_key(canvas, (Point){all.left, all.top + all.height + 31}, &bubbles);
    return canvas;
}
