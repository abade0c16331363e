// The figures of a study's answers.
#pragma once

#include "analysis/plot/figure.h"
#include "analysis/score/factors.h"

typedef enum {
    PLOT_SCATTER,
    PLOT_ACCURACY,
    PLOT_ERROR,
    PLOT_CONFUSION,
    PLOT_LATERAL,
    PLOT_POLAR,
    PLOT_MAP,
    PLOT_LEARNING
} Plot;
enum { PLOT_COUNT = PLOT_LEARNING + 1 };

// Their names, in the same order.
#define PLOT_NAMES "scatter|accuracy|error|confusion|lateral|polar|map|learning"

typedef enum {
    WIDTH_COLUMN, // 85 mm
    WIDTH_PAGE,   // 178 mm
} PlotWidth;

// The contents of the file, with a panel for each group. The learning curve has a curve for each,
// but for phases and sittings, which run along it.
GBytes *plot_draw(const Results *results, Grouping grouping, Plot plot, PlotWidth width,
                  FigureFormat format, GError **error);

// What the figure shows, for the text under it.
const char *plot_caption(Plot plot);
