// The set-up of each paper's evaluation, and the figures that it prints.
#pragma once

#include "analysis/validation/evaluation.h"

typedef struct {
    const char *method;
    double azimuth_deg; // NaN for the paper's whole region
    Ear ear;
    double rmse_db, lsd_db, fit_pct; // NaN where the paper gives none
} Printed;

typedef struct {
    const char *citation;
    const char *methods;  // its own and the baselines, separated by commas
    const char *subjects; // likewise
    Region directions;
    bool left_ear_only;
    bool reports_region_only;   // it gives one figure for each ear, over all its directions
    size_t training_count;      // of a fixed split; 0 for leave-one-out
    bool average_sees_listener; // its Average includes the subject under test
    size_t fft_size;
    const Printed *printed; // ended by {0}
} Paper;

#define PAPER_NAMES "lee-kim-2018|wang-chan-2013"

// In the order of PAPER_NAMES.
extern const Paper papers[];

// The paper's figures for a selection of directions and ears; NaN unless it prints all of them.
Distance paper_figures(const Paper *paper, const Evaluation *evaluation, Selection selection);
