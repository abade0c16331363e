#include "analysis/listener/cues.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/fft.h"
#include "stimuli/hrtf/interaural.h"

enum { WINDOW = 1024, BINS = WINDOW / 2 + 1 };
static const double LOWEST_BAND_HZ = 700;
static const double THRESHOLD = 1e-6; // what is 60 dB below the whole sound is not heard

typedef struct {
    double bin_hz;
    double power[EAR_COUNT][BINS];
    double complex cross[BINS];
} EarSpectra;

static inline void add_bin(EarSpectra *sum, size_t bin, double complex left, double complex right) {
    sum->power[EAR_LEFT][bin] += squared_magnitude(left);
    sum->power[EAR_RIGHT][bin] += squared_magnitude(right);
    // Left times the conjugate of right, without the search for infinities of C's own product.
    sum->cross[bin] += creal(left) * creal(right) + cimag(left) * cimag(right) +
                       I * (cimag(left) * creal(right) - creal(left) * cimag(right));
}

// The stretch that begins at `start`, with silence beyond the sound's ends.
static void transform_stretch(Fft *fft, const Sound *sound, size_t channel, gssize start,
                              const double *window) {
    gssize first = MAX(-start, 0), end = MIN((gssize)sound->frames - start, WINDOW);
    if (end - first < WINDOW)
        memset(fft->samples, 0, WINDOW * sizeof *fft->samples);
    for (gssize i = first; i < end; i++)
        fft->samples[i] = window[i] * sound->samples[(start + i) * sound->channels + channel];
    fft_forward(fft);
}

// Both ears hear a mono sound alike.
static EarSpectra long_term_spectra(const Sound *sound) {
    g_autofree double *window = hann_window(WINDOW);
    g_autoptr(Fft) left = fft_new(WINDOW);
    g_autoptr(Fft) right = fft_new(WINDOW);
    EarSpectra spectra = {.bin_hz = sound->rate_hz / WINDOW};
    for (gssize start = -WINDOW / 2; start < (gssize)sound->frames; start += WINDOW / 2) {
        transform_stretch(left, sound, 0, start, window);
        transform_stretch(right, sound, sound->channels - 1, start, window);
        for (size_t bin = 0; bin < BINS; bin++)
            add_bin(&spectra, bin, left->spectrum[bin], right->spectrum[bin]);
    }
    return spectra;
}

// Equal steps on the ERB scale are equal ratios of the frequency plus 229 Hz.
static size_t first_bin(int band, double bin_hz) {
    const double offset_hz = 229, bands_per_decade = 21.4;
    double edge_hz = (LOWEST_BAND_HZ + offset_hz) * pow(10, band / bands_per_decade) - offset_hz;
    return MIN((size_t)round(edge_hz / bin_hz), BINS);
}

static double sum_of(const double *values, size_t first, size_t end) {
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += values[i];
    return sum;
}

static Cues cues_of_spectra(const EarSpectra *spectra) {
    double total =
        sum_of(spectra->power[EAR_LEFT], 0, BINS) + sum_of(spectra->power[EAR_RIGHT], 0, BINS);
    double threshold = THRESHOLD * total + DBL_MIN, mean_db[EAR_COUNT];
    Cues cues = {.itd_s =
                     cross_spectrum_itd_s(&(CrossSpectrum){spectra->cross, BINS, spectra->bin_hz})};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double levels_db[AUDITORY_BANDS];
        for (int band = 0; band < AUDITORY_BANDS; band++) {
            double power = sum_of(spectra->power[ear], first_bin(band, spectra->bin_hz),
                                  first_bin(band + 1, spectra->bin_hz));
            levels_db[band] = power_to_db(power + threshold);
        }
        mean_db[ear] = sum_of(levels_db, 0, AUDITORY_BANDS) / AUDITORY_BANDS;
        for (int band = 0; band < SLOPES; band++)
            cues.slopes_db[ear][band] = levels_db[band + 1] - levels_db[band];
    }
    cues.ild_db = mean_db[EAR_RIGHT] - mean_db[EAR_LEFT];
    return cues;
}

Cues cues_of_sound(const Sound *sound) {
    EarSpectra spectra = long_term_spectra(sound);
    return cues_of_spectra(&spectra);
}

Cues *cues_of_hrirs(const HrirSet *hrirs, const Sound *source) {
    g_assert(hrirs->rate_hz == source->rate_hz);
    EarSpectra dry = long_term_spectra(source);
    g_autoptr(Fft) left = fft_new(WINDOW);
    g_autoptr(Fft) right = fft_new(WINDOW);
    Cues *cues = g_new(Cues, hrirs->count);
    for (size_t i = 0; i < hrirs->count; i++) {
        fft_forward_signal(left, hrir_set_response(hrirs, i, EAR_LEFT), hrirs->taps);
        fft_forward_signal(right, hrir_set_response(hrirs, i, EAR_RIGHT), hrirs->taps);
        EarSpectra spectra = {.bin_hz = dry.bin_hz};
        for (size_t bin = 0; bin < BINS; bin++) {
            double amplitude = sqrt(dry.power[EAR_LEFT][bin]);
            add_bin(&spectra, bin, amplitude * left->spectrum[bin],
                    amplitude * right->spectrum[bin]);
        }
        cues[i] = cues_of_spectra(&spectra);
    }
    return cues;
}

static double between(double from, double to, double fraction) {
    return from + fraction * (to - from);
}

Cues cues_between(const Cues *from, const Cues *to, double fraction) {
    Cues cues = {.itd_s = between(from->itd_s, to->itd_s, fraction),
                 .ild_db = between(from->ild_db, to->ild_db, fraction)};
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (int band = 0; band < SLOPES; band++)
            cues.slopes_db[ear][band] =
                between(from->slopes_db[ear][band], to->slopes_db[ear][band], fraction);
    return cues;
}
