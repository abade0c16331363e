// The main scores or the ratings of each method, with intervals and each listener.
#include "analysis/plot/panels.h"
#include "analysis/score/chance.h"
#include "common/answer.h"

#include <math.h>

static const double widest_names = 105, diamond_reach = 3;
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
static void draw_method(Canvas *canvas, const Axes *axes, double row, const Slice *slice,
                        Score score) {
    for (size_t i = 0; i < slice->listener_count; i++) {
        double depth = 0.45 + 0.42 * ((double)i + 0.5) / (double)slice->listener_count;
        double value = tally_value(&slice->listeners[i]->tally, score);
        if (!isnan(value))
            draw_listener(canvas, axes_point(axes, value, row + depth));
    }
    Interval interval = slice_interval(slice, score, false);
    double height = row + 0.27;
    if (!isnan(interval.low))
        canvas_line(canvas, axes_point(axes, MAX(interval.low, axes->low.x), height),
                    axes_point(axes, MIN(interval.high, axes->high.x), height), interval_pen);
    if (slice->total.trials[score] > 0)
        draw_diamond(canvas, axes_point(axes, tally_value(&slice->total, score), height));
}

// Takes in every listener, and then the intervals and chance unless they would more than double it.
static Scale scale_of(const Slices *slices, Score score, const Chance *chances) {
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < slices->listeners->len; i++) {
        double value = tally_value(&((ListenerTally *)slices->listeners->pdata[i])->tally, score);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    low = fmin(low, high);
    double reach = fmax(high - low, 10), least = fmax(low - reach, 0), most = high + reach;
    for (size_t i = 0; i < slices->count; i++) {
        Interval interval = slice_interval(&slices->items[i], score, false);
        const double marks[] = {CLAMP(interval.low, least, most), CLAMP(interval.high, least, most),
                                chances[i].values[score]};
        for (size_t k = 0; k < G_N_ELEMENTS(marks); k++) {
            low = marks[k] >= least ? fmin(low, marks[k]) : low;
            high = marks[k] <= most ? fmax(high, marks[k]) : high;
        }
    }
    return scale_fit(fmin(low, fmax(high - 1, 0)), high, 5, false);
}

static Lettering name_style(const Panels *panels) {
    return (Lettering){
        .anchor = 1, .room = widest_names, .lines = MOST_TEXT_LINES, .others = panels->titles};
}

// A panel with a row for each of the drawing's slices.
typedef struct {
    const char *title;
    const Slices *slices; // those of the rows that it has
    Score score;
    Scale scale;
    const Chance *chances; // for each row; or NULL
} Strip;

static void draw_strip(Canvas *canvas, const Grid *grid, const Panels *panels, size_t place,
                       const Strip *strip) {
    Scale scale = strip->scale;
    double rows = (double)panels->count, margin = 0.04 * (scale_high(scale) - scale.low);
    Axes axes = {
        grid_box(grid, place), {scale.low - margin, rows}, {scale_high(scale) + margin, 0}};
    for (int i = 0; i <= scale.step_count; i++) {
        double value = scale_tick(scale, i);
        canvas_line(canvas, axes_point(&axes, value, 0), axes_point(&axes, value, rows), grid_pen);
        axes_tick_x(canvas, &axes, value, value);
    }
    for (size_t i = 0; i < panels->count; i++) {
        double row = (double)i,
               chance = strip->chances ? strip->chances[i].values[strip->score] : NAN;
        canvas_line(canvas, axes_point(&axes, axes.low.x, row), axes_point(&axes, axes.high.x, row),
                    grid_pen);
        if (chance > axes.low.x && chance < axes.high.x)
            canvas_line(canvas, axes_point(&axes, chance, row), axes_point(&axes, chance, row + 1),
                        chance_pen);
        size_t slice = slices_find(strip->slices, &panels->slices->items[i].key);
        if (slice < strip->slices->count)
            draw_method(canvas, &axes, row, &strip->slices->items[slice], strip->score);
        if (grid_is_leftmost(grid, place))
            canvas_text(canvas, (Point){axes.box.left - 3, axes_point(&axes, 0, row + 0.5).y},
                        name_style(panels), panels->titles[i]);
    }
    axes_frame(canvas, &axes);
    grid_title(canvas, grid, place, strip->title, NULL);
}

static void draw_key(Canvas *canvas, Point at, bool has_chance) {
    canvas_line(canvas, at, (Point){at.x + 14, at.y}, interval_pen);
    draw_diamond(canvas, (Point){at.x + 7, at.y});
    at.x +=
        28 + canvas_text(canvas, (Point){at.x + 17, at.y}, flush_left, "all, with 95% interval");
    draw_listener(canvas, at);
    at.x += 14 + canvas_text(canvas, (Point){at.x + 4, at.y}, flush_left, "listener");
    if (!has_chance)
        return;
    canvas_line(canvas, at, (Point){at.x + 12, at.y}, chance_pen);
    canvas_text(canvas, (Point){at.x + 15, at.y}, flush_left, "chance");
}

static Canvas *draw_strips(const Drawing *drawing, const Strip *strips, size_t count) {
    const Panels *panels = drawing->panels;
    size_t per_row = drawing->spans_page ? CLAMP(count, 1, MAIN_SCORE_COUNT) : 1;
    TextSize names = texts_size(name_style(panels), panels->titles);
    double left = names.width + 5, gap = 11;
    double row_height = count / per_row > MAIN_SCORE_COUNT ? 14 : 20; // six rows must fit a page
    Grid grid = {count,
                 per_row,
                 left,
                 drawing->top,
                 (drawing->width - left) / (double)per_row - gap,
                 fmax(row_height, LINE_PT * names.lines + 2) * (double)panels->count,
                 gap,
                 14,
                 0};
    g_autofree const char **titles = g_new0(const char *, count + 1);
    for (size_t place = 0; place < count; place++)
        titles[place] = strips[place].title;
    grid_fit_titles(&grid, titles);
    Box all = grid_bounds(&grid);
    Canvas *canvas = drawing_start(drawing, all.top + all.height + 27);
    for (size_t place = 0; place < count; place++)
        draw_strip(canvas, &grid, panels, place, &strips[place]);
    bool has_chance = strips->chances;
    draw_key(canvas,
             (Point){drawing->width / 2 - (has_chance ? 98 : 70), all.top + all.height + 20},
             has_chance);
    return canvas;
}

Canvas *draw_accuracy(const Drawing *drawing) {
    const Slices *slices = drawing->panels->slices;
    g_autofree Chance *chances = g_new(Chance, slices->count);
    for (size_t i = 0; i < slices->count; i++)
        chances[i] = chance_of(drawing->panels->trials, &slices->grouping, &slices->items[i].key);
    const Score *scores;
    size_t count = usual_scores(slices->space, &scores);
    Strip strips[SCORE_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        strips[i] = (Strip){score_facts(scores[i])->label, slices, scores[i],
                            scale_of(slices, scores[i], chances), chances};
    return draw_strips(drawing, strips, count);
}

// A study's sliders are shown whole. A file may have any range.
static Scale range_of_ratings(const Results *scale) {
    double low = scale->versions->len > 0 ? 0 : NAN, high = low + SLIDER_TOP;
    for (size_t i = 0; i < scale->trials->count; i++) {
        low = fmin(low, scale->trials->items[i].rating);
        high = fmax(high, scale->trials->items[i].rating);
    }
    return scale_fit(low, fmax(high, low + 1), 5, false);
}

Canvas *draw_ratings(const Drawing *drawing) {
    size_t count = drawing->ratings->scales->len;
    g_autoptr(GPtrArray) slices = g_ptr_array_new_with_free_func((GDestroyNotify)slices_free);
    g_autofree Strip *strips = g_new(Strip, count);
    for (size_t i = 0; i < count; i++) {
        const Results *scale = ratings_scale(drawing->ratings, i);
        g_ptr_array_add(slices, rating_slices(scale, drawing->panels->slices->grouping));
        strips[i] =
            (Strip){scale->scale, slices->pdata[i], SCORE_RATING, range_of_ratings(scale), NULL};
    }
    return draw_strips(drawing, strips, count);
}
