// What the plots of answers share: one panel for each method, or for each slice by other factors.
#pragma once

#include "analysis/plot/axes.h"
#include "analysis/plot/plots.h"
#include "analysis/ratings/scales.h"

typedef struct {
    Pool *pool; // keeps them, and what is worked out to draw them
    const Results *results;
    const TrialSet *trials;
    Slices *slices; // one for each panel
    size_t count;
    const char **titles; // ended by NULL
    bool simulated;
} Panels;

Panels *panels_new(Pool *pool, const Results *results, Grouping grouping, GError **error);

// The panel of a trial that counts.
size_t panel_of(const Panels *panels, const Trial *trial);

typedef enum { ANGLE_AZIMUTH, ANGLE_LATERAL, ANGLE_POLAR, ANGLE_ELEVATION } Angle;

// Any angle is drawn at a place from -180 to 180: it is centre_deg + place * deg_per_place.
typedef struct {
    const char *name;
    double centre_deg, deg_per_place;
} AngleScale;

extern const AngleScale angle_scales[];

// The trials that count, by panel and by the places of target and response, to the nearest step.
// Azimuths leave out the poles, polar angles the trials that quadrant errors leave out, and
// elevations those that are not local.
typedef struct {
    int reach_x, reach_y; // cells on each side of the centre
    unsigned *counts, largest;
    double lowest, highest; // places of any target or response
} Density;

// A response may be moved by a full turn, up to the place `reach`, to lie beside its target.
Density density_new(const Panels *panels, Angle angle, double step_x, double step_y, double reach);

// `x` and `y` count steps from the centre.
unsigned *density_at(const Density *density, size_t panel, int x, int y);

typedef struct {
    const Panels *panels;
    FigureFormat format;
    bool spans_page;
    double width;
    double top;             // where the plot may start, under any mark of simulated answers
    const Ratings *ratings; // NULL unless the panels are of them
    Angle angle;            // of a scatter
} Drawing;

// A canvas that reaches down to `bottom`, with the mark of simulated answers.
Canvas *drawing_start(const Drawing *drawing, double bottom);

// Square panels, none smaller than `least_side` if the width allows.
Grid drawing_grid(const Drawing *drawing, double left, double gap, double least_side);

// Titles the panel with its slice's name.
void drawing_title(Canvas *canvas, const Drawing *drawing, const Grid *grid, size_t panel);

Canvas *draw_scatter(const Drawing *drawing);
Canvas *draw_accuracy(const Drawing *drawing);
Canvas *draw_ratings(const Drawing *drawing);
Canvas *draw_error_ring(const Drawing *drawing);
Canvas *draw_error_map(const Drawing *drawing);
Canvas *draw_confusion(const Drawing *drawing);
Canvas *draw_learning(const Drawing *drawing); // with a curve for each panel's slice
