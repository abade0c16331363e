// Delays by any fraction of a sample.
#pragma once

#include <stddef.h>

// A fractional delay spreads each sample this far to both sides.
enum { DELAY_SPREAD_FRAMES = 16 };

// Delays a response in place, or advances it if `delay_frames` is negative. What leaves the buffer
// is lost. Whole delays are exact; others are flat within 0.1 dB to 0.9 of the Nyquist frequency.
void delay_response(float *response, size_t taps, double delay_frames);
