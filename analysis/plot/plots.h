// The figures of a study's answers.
#pragma once

#include "analysis/plot/figure.h"
#include "analysis/results.h"

typedef enum { PLOT_SCATTER, PLOT_ACCURACY, PLOT_ERROR, PLOT_CONFUSION } Plot;
enum { PLOT_COUNT = PLOT_CONFUSION + 1 };

// Their names, in the same order.
#define PLOT_NAMES "scatter|accuracy|error|confusion"

typedef enum {
    WIDTH_COLUMN, // 85 mm
    WIDTH_PAGE,   // 178 mm
} PlotWidth;

// The contents of the file.
GBytes *plot_draw(const Results *results, Plot plot, PlotWidth width, FigureFormat format,
                  GError **error);

// What the figure shows, for the text under it.
const char *plot_caption(Plot plot);
