// Scores over the phases and sittings of a test, with a curve for each method.
#include "analysis/names.h"
#include "analysis/plot/panels.h"

#include <math.h>

// The first two are drawn only with elevation.
static const Score scores[] = {SCORE_QUADRANT, SCORE_POLAR_RMS, SCORE_ABS_ERROR, SCORE_FRONT_BACK};

static const double panel_height = 85, left_margin = 22, widest_phase = 130, key_line = 21;

// A place along the axis of time.
typedef struct {
    int sitting, phase_rank;
    const char *phase; // its label, or NULL
} Step;

typedef struct {
    const Panels *curves;
    Slices *points; // by the curves' factors, then sitting and phase
    GHashTable *phase_ranks;
    GArray *steps;
    GPtrArray *phases; // their labels, ended by NULL
    bool has_tests;    // trials without feedback
} Course;

static int compare_steps(const void *first, const void *second) {
    const Step *a = first, *b = second;
    return a->sitting != b->sitting ? a->sitting - b->sitting : a->phase_rank - b->phase_rank;
}

static Step step_of(const Course *course, const SliceKey *key) {
    return (Step){key->sitting,
                  GPOINTER_TO_INT(g_hash_table_lookup(course->phase_ranks, key->phase)),
                  key->phase ? results_label(course->curves->results, key->phase) : NULL};
}

static Course course_new(const Panels *curves) {
    Grouping by = curves->slices->grouping;
    by.factors[by.count++] = BY_SITTING;
    by.factors[by.count++] = BY_PHASE;
    Course course = {
        curves,
        pool_keep(curves->pool, slices_new(curves->trials, by), slices_free),
        pool_keep(curves->pool, rank_levels(curves->trials, BY_PHASE), g_hash_table_unref),
        pool_array(curves->pool, Step),
        pool_list(curves->pool),
        false};
    for (size_t i = 0; i < course.points->count; i++) {
        Step step = step_of(&course, &course.points->items[i].key);
        g_array_append_val(course.steps, step);
        course.has_tests |= !course.points->items[i].listeners[0]->first->with_feedback;
        if (step.phase && !g_ptr_array_find(course.phases, step.phase, NULL))
            g_ptr_array_add(course.phases, (char *)step.phase);
    }
    g_ptr_array_add(course.phases, NULL);
    g_array_sort(course.steps, compare_steps);
    Step *steps = (Step *)course.steps->data;
    unsigned count = 0;
    for (size_t i = 0; i < course.steps->len; i++)
        if (count == 0 || compare_steps(&steps[count - 1], &steps[i]) != 0)
            steps[count++] = steps[i];
    g_array_set_size(course.steps, count);
    return course;
}

// Circles, triangles, squares and so on, so that nothing depends on colour.
static void draw_marker(Canvas *canvas, Point at, size_t curve, bool is_open) {
    static const struct {
        int corners;
        double first_deg, radius;
    } shapes[] = {{24, 0, 1.9}, {3, 0, 2.7}, {4, 45, 2.4}, {3, 180, 2.7}, {4, 0, 2.5}};
    size_t shape = curve % G_N_ELEMENTS(shapes);
    for (int i = 0; i < shapes[shape].corners; i++) {
        double turn = to_radians(shapes[shape].first_deg + 360.0 * i / shapes[shape].corners);
        cairo_line_to(canvas->cairo, at.x + shapes[shape].radius * sin(turn),
                      at.y - shapes[shape].radius * cos(turn));
    }
    cairo_close_path(canvas->cairo);
    if (is_open)
        canvas_stroke(canvas, (Pen){curve_pen(curve).colour, 0.6, SOLID});
    else
        canvas_fill(canvas, curve_pen(curve).colour, 1);
}

static bool is_on_curve(const Slice *point, const Slice *curve) {
    SliceKey key = point->key;
    key.sitting = 0;
    key.phase = NULL;
    return slice_key_equal(&key, &curve->key);
}

static void draw_curve(Canvas *canvas, const Axes *axes, const Course *course, size_t curve,
                       Score score) {
    // The curves stand side by side within a step, so that their intervals can be told apart.
    double count = (double)course->curves->count,
           shift = MIN(0.1, 0.6 / count) * ((double)curve - (count - 1) / 2);
    Point previous = {NAN, NAN};
    for (const Slice *point = course->points->items;
         point < course->points->items + course->points->count; point++) {
        if (!is_on_curve(point, &course->curves->slices->items[curve]) ||
            point->total.trials[score] == 0)
            continue;
        Step step = step_of(course, &point->key);
        unsigned place = 0;
        g_array_binary_search(course->steps, &step, compare_steps, &place);
        double x = place + 0.5 + shift;
        Point at = axes_point(axes, x, tally_value(&point->total, score));
        Interval interval = slice_interval(point, score, false);
        if (!isnan(interval.low))
            canvas_line(canvas, axes_point(axes, x, MAX(interval.low, axes->low.y)),
                        axes_point(axes, x, MIN(interval.high, axes->high.y)),
                        (Pen){curve_pen(curve).colour, 0.5, SOLID});
        bool has_feedback = point->listeners[0]->first->with_feedback;
        draw_marker(canvas, at, curve, has_feedback);
        if (has_feedback && course->has_tests)
            continue;
        if (!isnan(previous.x))
            canvas_line(canvas, previous, at,
                        (Pen){curve_pen(curve).colour, 0.8, curve_pen(curve).dash});
        previous = at;
    }
}

// How the steps are named under the lowest panels.
typedef struct {
    double phase_height; // 0 if the phases go unnamed
    bool upward, has_sittings;
} Naming;

static Naming naming_of(const Course *course, double step_width) {
    double widest = texts_size(flush_left, (const char *const *)course->phases->pdata).width;
    bool upward = widest + 2 > step_width;
    const Step *steps = (const Step *)course->steps->data;
    return (Naming){widest == 0 || step_width < FONT_PT ? 0
                    : upward                            ? fmin(widest, widest_phase) + 5
                                                        : LINE_PT + 2,
                    upward,
                    widest == 0 || steps[course->steps->len - 1].sitting != steps[0].sitting};
}

static void draw_steps(Canvas *canvas, const Axes *axes, const Course *course,
                       const Naming *naming) {
    const Step *steps = (const Step *)course->steps->data;
    double free_x = 0;
    for (size_t i = 0, first = 0, count = course->steps->len; i < count; i++) {
        Point foot = axes_point(axes, (double)i + 0.5, axes->low.y);
        axes_tick_x(canvas, axes, (double)i + 0.5, NAN);
        if (naming && naming->phase_height > 0 && steps[i].phase)
            canvas_text(canvas, (Point){foot.x, foot.y + (naming->upward ? 4 : 7)},
                        (Lettering){.anchor = naming->upward ? 1 : 0.5,
                                    .room = naming->upward ? widest_phase : 0,
                                    .others = (const char *const *)course->phases->pdata,
                                    .upward = naming->upward},
                        steps[i].phase);
        if (i + 1 < count && steps[i + 1].sitting == steps[i].sitting)
            continue;
        canvas_line(canvas, axes_point(axes, (double)i + 1, axes->low.y),
                    axes_point(axes, (double)i + 1, axes->high.y), grid_pen);
        Point middle = axes_point(axes, (double)(first + i + 1) / 2, axes->low.y);
        if (naming && naming->has_sittings && middle.x > free_x) {
            canvas_number(canvas, (Point){middle.x, middle.y + naming->phase_height + 7}, centred,
                          steps[i].sitting);
            free_x = middle.x + 2 * FONT_PT;
        }
        first = i + 1;
    }
    if (naming && naming->has_sittings)
        canvas_text(canvas,
                    (Point){axes->box.left + axes->box.width / 2,
                            axes->box.top + axes->box.height + naming->phase_height + 17},
                    centred, "Sitting");
}

// Takes in every point, and as much of the intervals as leaves the curves readable.
static Scale scale_of(const Slices *points, Score score) {
    double low = INFINITY, high = 0, lowest = INFINITY, highest = 0;
    for (const Slice *point = points->items; point < points->items + points->count; point++) {
        double value = tally_value(&point->total, score);
        Interval interval = slice_interval(point, score, false);
        low = fmin(low, value);
        high = fmax(high, value);
        lowest = fmin(lowest, fmin(interval.low, value));
        highest = fmax(highest, fmax(interval.high, value));
    }
    double reach = fmax(high / 2, 2);
    return scale_fit(fmin(fmax(lowest, low - reach), high), fmin(highest, high + reach), 6, false);
}

static void draw_score(Canvas *canvas, const Grid *grid, size_t panel, Score score,
                       const Course *course, const Naming *naming) {
    Scale scale = scale_of(course->points, score);
    Axes axes = {grid_box(grid, panel), {0, scale.low}, {course->steps->len, scale_high(scale)}};
    for (int i = 0; i <= scale.step_count; i++) {
        double y = scale_tick(scale, i);
        canvas_line(canvas, axes_point(&axes, 0, y), axes_point(&axes, axes.high.x, y), grid_pen);
        axes_tick_y(canvas, &axes, y, y);
    }
    draw_steps(canvas, &axes, course, grid_is_lowest(grid, panel) ? naming : NULL);
    axes_frame(canvas, &axes);
    for (size_t curve = 0; curve < course->curves->count; curve++)
        draw_curve(canvas, &axes, course, curve, score);
    grid_title(canvas, grid, panel, score_facts(score)->label, NULL);
}

Canvas *draw_learning(const Drawing *drawing) {
    const Panels *curves = drawing->panels;
    Course course = course_new(curves);
    size_t per_row = drawing->spans_page ? 2 : 1;
    double width = (drawing->width - 5) / (double)per_row - left_margin;
    Grid grid = {curves->slices->space == SPACE_HORIZONTAL ? 2 : G_N_ELEMENTS(scores),
                 per_row,
                 left_margin,
                 drawing->top,
                 width,
                 panel_height,
                 left_margin,
                 7,
                 0};
    Naming naming = naming_of(&course, width / course.steps->len);
    Box all = grid_bounds(&grid);
    Lettering style = {
        .room = all.width - key_line, .lines = MOST_TEXT_LINES, .others = curves->titles};
    TextSize key = texts_size(style, curves->titles);
    double key_width = key_line + key.width + 10, key_height = LINE_PT * key.lines;
    size_t keys_per_row = MAX((size_t)(all.width / key_width), 1),
           key_rows = (curves->count + keys_per_row - 1) / keys_per_row;
    double key_top = all.top + all.height + naming.phase_height + (naming.has_sittings ? 25 : 5);
    Canvas *canvas = drawing_start(drawing, key_top + key_height * (double)key_rows + 4);
    for (size_t panel = 0; panel < grid.count; panel++)
        draw_score(canvas, &grid, panel, scores[G_N_ELEMENTS(scores) - grid.count + panel], &course,
                   &naming);
    for (size_t curve = 0; curve < curves->count; curve++) {
        size_t row = curve / keys_per_row;
        Point at = {all.left + key_width * (double)(curve % keys_per_row),
                    key_top + key_height * ((double)row + 0.5)};
        canvas_line(canvas, at, (Point){at.x + 18, at.y},
                    (Pen){curve_pen(curve).colour, 0.8, curve_pen(curve).dash});
        draw_marker(canvas, (Point){at.x + 9, at.y}, curve, false);
        canvas_text(canvas, (Point){at.x + key_line, at.y}, style, curves->titles[curve]);
    }
    return canvas;
}
