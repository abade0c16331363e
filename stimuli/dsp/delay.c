#include "stimuli/dsp/delay.h"

#include <glib.h>
#include <math.h>

enum { KERNEL_TAPS = 2 * DELAY_SPREAD_FRAMES };

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; term > 1e-12; k++) {
        term *= x * x / (4 * k * k);
        sum += term;
    }
    return sum;
}

// A sinc under a Kaiser window.
static double kernel_at(double offset_frames) {
    const double beta = 4.5;
    if (offset_frames == round(offset_frames))
        return offset_frames == 0;
    double position = offset_frames / DELAY_SPREAD_FRAMES;
    double window = bessel_i0(beta * sqrt(1 - position * position)) / bessel_i0(beta);
    return window * sin(G_PI * offset_frames) / (G_PI * offset_frames);
}

void delay_response(float *response, size_t taps, double delay_frames) {
    gssize first_shift = (gssize)floor(delay_frames) - DELAY_SPREAD_FRAMES + 1;
    g_autofree double *delayed = g_new0(double, taps);
    for (gssize shift = first_shift; shift < first_shift + KERNEL_TAPS; shift++) {
        double weight = kernel_at((double)shift - delay_frames);
        if (weight == 0) // all but one, for a whole delay
            continue;
        gssize end = (gssize)taps + MIN(shift, 0);
        for (gssize i = MAX(shift, 0); i < end; i++)
            delayed[i] += weight * response[i - shift];
    }
    for (size_t i = 0; i < taps; i++)
        response[i] = (float)delayed[i];
}
