// What the plots of answers share: one panel for each method.
#pragma once

#include "analysis/plot/axes.h"
#include "analysis/results.h"
#include "analysis/score/groups.h"

enum { MOST_PANELS = 64 };

typedef struct {
    const TrialSet *trials;
    Groups *groups; // by method, one for each panel
    size_t count;
    char **titles;
    bool simulated;
} Panels;

Panels *panels_new(const Results *results, GError **error);
void panels_free(Panels *panels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Panels, panels_free)

// The panel of a trial that counts.
size_t panel_of(const Panels *panels, const Trial *trial);

// The trials that count, by panel, target and response, each angle to the nearest step.
typedef struct {
    double step_x_deg, step_y_deg;
    int reach_x, reach_y; // cells on each side of 0°
    unsigned *counts, largest;
} Density;

// A response may be moved by a full turn, up to `reach_deg`, to lie beside its target.
Density density_new(const Panels *panels, double step_x_deg, double step_y_deg, double reach_deg);
void density_clear(Density *density);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Density, density_clear)

// `x` and `y` count steps from 0°.
unsigned *density_at(const Density *density, size_t panel, int x, int y);

typedef struct {
    const Panels *panels;
    FigureFormat format;
    bool spans_page;
    double width;
    double top; // where the plot may start, under any mark of simulated answers
} Drawing;

// A canvas that reaches down to `bottom`, with the mark of simulated answers.
Canvas *drawing_start(const Drawing *drawing, double bottom);

// Square panels, one for each method, none smaller than `least_side` if the width allows.
Grid drawing_grid(const Drawing *drawing, double left, double gap, double least_side);

Canvas *draw_scatter(const Drawing *drawing);
Canvas *draw_accuracy(const Drawing *drawing);
Canvas *draw_error_ring(const Drawing *drawing);
Canvas *draw_confusion(const Drawing *drawing);
