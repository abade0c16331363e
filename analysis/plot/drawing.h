// What the four plots of answers are drawn with.
#pragma once

#include "analysis/plot/axes.h"
#include "analysis/plot/panels.h"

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
