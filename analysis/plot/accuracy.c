// The main scores of each method, with intervals and each listener.
#include "analysis/plot/panels.h"
#include "analysis/score/chance.h"

#include <math.h>

static const double widest_names = 112, diamond_reach = 3;
static const Pen interval_pen = {INK, 1.1, SOLID}, chance_pen = {DARK_GREY, 0.5, DASHED};
static const Pen listener_pen = {BLUE, 0.5, SOLID};

static void draw_listener(Canvas *canvas, Point at) {
    canvas_circle(canvas, at, 1.3);
    canvas_stroke(canvas, listener_pen);
}

static void draw_diamond(Canvas *canvas, Point at) {
    cairo_move_to(canvas->cairo, at.x - diamond_reach, at.y);
    cairo_line_to(canvas->cairo, at.x, at.y - diamond_reach);
    cairo_line_to(canvas->cairo, at.x + diamond_reach, at.y);
    cairo_line_to(canvas->cairo, at.x, at.y + diamond_reach);
    canvas_fill(canvas, INK, 1);
}

// The listeners lie in a band under the interval, each at the same height in every panel.
static void draw_method(Canvas *canvas, const Axes *axes, double row, const Group *group,
                        Score score) {
    for (size_t i = 0; i < group->listener_count; i++) {
        double depth = 0.45 + 0.42 * ((double)i + 0.5) / (double)group->listener_count;
        double value = tally_value(&group->listeners[i]->tally, score);
        if (!isnan(value))
            draw_listener(canvas, axes_point(axes, value, row + depth));
    }
    Interval interval = group_interval(group, score, false);
    double height = row + 0.27;
    if (!isnan(interval.low))
        canvas_line(canvas, axes_point(axes, interval.low, height),
                    axes_point(axes, MIN(interval.high, axes->high.x), height), interval_pen);
    if (group->total.trials[score] > 0)
        draw_diamond(canvas, axes_point(axes, tally_value(&group->total, score), height));
}

static double limit_of(const Groups *groups, Score score, double chance) {
    double largest = chance;
    for (size_t i = 0; i < groups->listeners->len; i++)
        largest = fmax(largest,
                       tally_value(&((ListenerTally *)groups->listeners->pdata[i])->tally, score));
    return score_facts(score)->kind == KIND_RATE ? 100 : axis_limit(largest);
}

static void draw_score(Canvas *canvas, const Grid *grid, const Panels *panels, size_t place,
                       const Chance *chance) {
    Score score = usual_scores[place];
    double rows = (double)panels->count, by_chance = chance->values[score],
           limit = limit_of(panels->groups, score, by_chance);
    Axes axes = {grid_box(grid, place), {-0.04 * limit, rows}, {1.04 * limit, 0}};
    bool has_labels = grid_is_lowest(grid, place) || grid->count > MAIN_SCORE_COUNT;
    for (int quarter = 0; quarter <= 4; quarter++) {
        double value = limit * quarter / 4;
        canvas_line(canvas, axes_point(&axes, value, 0), axes_point(&axes, value, rows), grid_pen);
        axes_tick_x(canvas, &axes, value, has_labels ? value : NAN);
    }
    canvas_line(canvas, axes_point(&axes, by_chance, 0), axes_point(&axes, by_chance, rows),
                chance_pen);
    for (size_t i = 0; i < panels->count; i++) {
        double row = (double)i;
        canvas_line(canvas, axes_point(&axes, axes.low.x, row), axes_point(&axes, axes.high.x, row),
                    grid_pen);
        draw_method(canvas, &axes, row, &panels->groups->items[i], score);
        if (grid_is_leftmost(grid, place))
            canvas_text(
                canvas, (Point){axes.box.left - 3, axes_point(&axes, 0, row + 0.5).y},
                (Lettering){.anchor = 1, .room = axes.box.left - 4, .others = panels->titles},
                panels->titles[i]);
    }
    axes_frame(canvas, &axes);
    grid_title(canvas, grid, place, score_facts(score)->label, NULL);
}

static void draw_key(Canvas *canvas, Point at) {
    canvas_line(canvas, at, (Point){at.x + 14, at.y}, interval_pen);
    draw_diamond(canvas, (Point){at.x + 7, at.y});
    at.x +=
        28 + canvas_text(canvas, (Point){at.x + 17, at.y}, flush_left, "all, with 95% interval");
    draw_listener(canvas, at);
    at.x += 14 + canvas_text(canvas, (Point){at.x + 4, at.y}, flush_left, "listener");
    canvas_line(canvas, at, (Point){at.x + 12, at.y}, chance_pen);
    canvas_text(canvas, (Point){at.x + 15, at.y}, flush_left, "chance");
}

static double width_of_names(const Panels *panels) {
    long longest = 0;
    for (size_t i = 0; i < panels->count; i++)
        longest = MAX(longest, g_utf8_strlen(panels->titles[i], -1));
    return fmin(8 + 0.64 * FONT_PT * (double)longest, widest_names);
}

Canvas *draw_accuracy(const Drawing *drawing) {
    const Panels *panels = drawing->panels;
    size_t per_row = drawing->spans_page ? MAIN_SCORE_COUNT : 1;
    double left = width_of_names(panels), gap = 8;
    size_t count = usual_score_count(panels->groups->space);
    double row_height = count / per_row > MAIN_SCORE_COUNT ? 14 : 20; // six rows must fit a page
    Grid grid = {count,
                 per_row,
                 left,
                 drawing->top,
                 (drawing->width - left) / (double)per_row - gap,
                 row_height * (double)panels->count,
                 gap,
                 count > MAIN_SCORE_COUNT ? 14 : 5};
    Box all = grid_bounds(&grid);
    Canvas *canvas = drawing_start(drawing, all.top + all.height + 27);
    Chance chance = chance_of(panels->trials, panels->groups->space);
    for (size_t place = 0; place < count; place++)
        draw_score(canvas, &grid, panels, place, &chance);
    draw_key(canvas, (Point){drawing->width / 2 - 98, all.top + all.height + 20});
    return canvas;
}
