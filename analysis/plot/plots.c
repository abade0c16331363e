#include "analysis/plot/plots.h"

#include "analysis/plot/panels.h"

#include <math.h>

static const double points_per_mm = 72 / 25.4;

static const struct {
    Canvas *(*draw)(const Drawing *drawing);
    const char *caption;
} plots[PLOT_COUNT] = {
    {draw_scatter,
     "Judged against target azimuth, positive to the right. A circle's area shows the number of "
     "answers, gathered in steps of 5°. The solid lines mark a correct answer and ±30°; the dashed "
     "and dotted lines mark the front/back mirror image and ±30°."},
    {draw_accuracy,
     "The three main scores. Diamonds show each method, bars its 95% interval, and circles each "
     "listener. The dashed line is chance."},
    {draw_error_ring,
     "Mean absolute error at each target, seen from above with the nose up. Bars show 95% "
     "intervals."},
    {draw_confusion, "Where each target was heard, in percent of its trials. Each answer goes to "
                     "the nearest of the directions shown. Outlined cells are correct."},
};

GBytes *plot_draw(const Results *results, Plot plot, PlotWidth width, FigureFormat format,
                  GError **error) {
    g_autoptr(Panels) panels = panels_new(results, error);
    if (!panels)
        return NULL;
    Drawing drawing = {panels, format, width == WIDTH_PAGE,
                       round((width == WIDTH_PAGE ? 178 : 85) * points_per_mm),
                       panels->simulated ? LINE_PT + 4 : 1};
    return canvas_finish(plots[plot].draw(&drawing), error);
}

const char *plot_caption(Plot plot) {
    return plots[plot].caption;
}
