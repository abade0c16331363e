#include "analysis/plot/plots.h"

#include "analysis/plot/panels.h"

#include <math.h>

static const double points_per_mm = 72 / 25.4;

static const struct {
    Canvas *(*draw)(const Drawing *drawing);
    Angle angle; // of a scatter
    const char *caption;
} plots[PLOT_COUNT] = {
    {draw_scatter, ANGLE_AZIMUTH,
     "Judged against target azimuth, positive to the right. A circle's area shows the number of "
     "answers, gathered in steps of 5°. The solid lines mark a correct answer and ±30°; the dashed "
     "and dotted lines mark the front/back mirror image and ±30°."},
    {draw_accuracy, 0,
     "The main scores. Diamonds show each method, bars its 95% interval, and circles each "
     "listener. Dashed lines mark chance, where it lies near the data. For front/back confusions "
     "that is a listener who hears the side and guesses front or back."},
    {draw_error_ring, 0,
     "Mean absolute error at each target, seen from above with the nose up. Bars show 95% "
     "intervals."},
    {draw_confusion, 0,
     "Where each target was heard, in percent of its trials. Each answer goes to "
     "the nearest of the directions shown. Outlined cells are correct."},
    {draw_scatter, ANGLE_LATERAL,
     "Judged against target lateral angle, positive to the right. A circle's area shows the number "
     "of answers, gathered in steps of 2.5°. The lines mark a correct answer and ±30°."},
    {draw_scatter, ANGLE_POLAR,
     "Judged against target polar angle (0° ahead, 90° above, 180° behind), for answers within 30° "
     "of the median plane. A circle's area shows the number of answers, gathered in steps of 5°. "
     "The solid lines mark a correct answer and ±90°, beyond which lie quadrant errors; the dashed "
     "line marks the front/back mirror image."},
    {draw_error_map, 0,
     "Mean great-circle error at each target, on an equal-area map of the sphere with straight "
     "ahead in the middle. A disc's area and shade grow with the error."},
    {draw_learning, 0,
     "The learning curve: errors over the course of the test. Bars show 95% "
     "intervals, cut at the frame. Trials with feedback have open marks, off the curve."},
    {draw_scatter, ANGLE_ELEVATION,
     "Judged against target elevation, for the local trials. A circle's area shows the number of "
     "answers, gathered in steps of 2.5°. The thin line marks a correct answer. The thick one is "
     "the least-squares line, whose slope is the gain."},
    {draw_ratings, 0,
     "Ratings on each scale. Diamonds show each method's mean over the listeners, "
     "bars its 95% interval, and circles each listener."},
};

Grouping plot_grouping(Plot plot, Grouping grouping) {
    return plot == PLOT_LEARNING
               ? grouping_without(grouping_without(grouping, BY_PHASE), BY_SITTING)
               : grouping;
}

GBytes *plot_draw(const Results *results, Grouping grouping, Plot plot, PlotWidth width,
                  FigureFormat format, GError **error) {
    g_autoptr(Ratings) ratings = plot == PLOT_RATINGS ? ratings_new(results, error) : NULL;
    if (plot == PLOT_RATINGS && !ratings)
        return NULL;
    if (!ratings && !trial_set_has_counting(results->trials))
        return fail_null(error, "%s has only ratings, which --figure ratings draws", results->name);
    g_autoptr(Pool) pool = pool_new();
    const Panels *panels =
        panels_new(pool, ratings ? ratings->all : results, plot_grouping(plot, grouping), error);
    if (!panels)
        return NULL;
    Drawing drawing = {panels,
                       format,
                       width == WIDTH_PAGE,
                       round((width == WIDTH_PAGE ? 178 : 85) * points_per_mm),
                       panels->simulated ? LINE_PT + 4 : 1,
                       ratings,
                       plots[plot].angle};
    return canvas_finish(plots[plot].draw(&drawing), error);
}

char *plot_caption(const Results *results, Grouping grouping, Plot plot) {
    if (plot == PLOT_LEARNING)
        grouping = grouping_with(grouping_with(grouping, BY_SITTING), BY_PHASE);
    g_autoptr(Ratings) ratings = plot == PLOT_RATINGS ? ratings_new(results, NULL) : NULL;
    g_autoptr(Slices) slices =
        slices_outline((ratings ? ratings->all : results)->trials, grouping, NULL, NULL);
    g_autofree char *pooled = slices_pooled(slices);
    return pooled ? g_strdup_printf("%s The %s are pooled.", plots[plot].caption, pooled)
                  : g_strdup(plots[plot].caption);
}
