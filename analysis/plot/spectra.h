// A grid of magnitude spectra, such as measured against estimated ones.
#pragma once

#include "common/error.h"

enum { SPECTRA_MOST_CURVES = 9, SPECTRA_MOST_PANELS = 400 };

typedef struct {
    const char *title;
    // [curve_count][bin_count], at even steps from 0 Hz to half the rate. NULL leaves a curve out.
    const double *level_db[SPECTRA_MOST_CURVES];
} SpectraPanel;

typedef struct {
    const char *title;
    const char *labels[SPECTRA_MOST_CURVES]; // the first curve is the reference, drawn boldest
    size_t curve_count, bin_count;
    double rate_hz;
    const SpectraPanel *panels; // row after row
    size_t panel_count, panels_per_row;
} Spectra;

// Writes SVG, PDF or PNG, by the extension.
bool spectra_save(const Spectra *spectra, const char *path, GError **error);
