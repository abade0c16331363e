// Renders 40 stereo stimuli of 10 s through 200 taps, as peer_render.py does.
#include "common/random.h"
#include "stimuli/loudness.h"
#include "stimuli/render.h"
#include "stimuli/source.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { STIMULI = 40, TAPS = 200, RATE_HZ = 44100, RUNS = 5 };

static void render_all(const Sound *source, const HrirSet *hrirs) {
    Sound *stimuli[STIMULI];
    for (size_t i = 0; i < STIMULI; i++)
        stimuli[i] = render_direction(source, hrirs, i, 0);
    for (size_t i = 0; i < STIMULI; i++)
        sound_free(stimuli[i]);
}

static void render_in_turn(const Sound *source, const HrirSet *hrirs) {
    for (size_t i = 0; i < STIMULI; i++)
        sound_free(render_direction(source, hrirs, i, 0));
}

static void match_loudness(const Sound *source, const HrirSet *hrirs) {
    g_autoptr(SourceSpectra) spectra = source_spectra_new(source);
    loudness_predict(spectra, hrirs);
}

static double best_ms(void (*work)(const Sound *, const HrirSet *), const Sound *source,
                      const HrirSet *hrirs) {
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        clock_t start = clock();
        work(source, hrirs);
        best = fmin(best, 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return best;
}

int main(void) {
    g_autoptr(Sound) source = pink_bursts(&(Bursts){1, 10, 0, 0.01}, 1, RATE_HZ);
    g_autoptr(HrirSet) hrirs = hrir_set_new((Direction[STIMULI]){{0, 0}}, STIMULI, TAPS, RATE_HZ);
    Random random = random_from_seed(1);
    for (size_t i = 0; i < STIMULI * EAR_COUNT * TAPS; i++)
        hrirs->samples[i] = (float)random_normal(&random);

    printf("work,value,unit\n");
    printf("one after another,%.1f,ms\n", best_ms(render_in_turn, source, hrirs));
    printf("all kept,%.1f,ms\n", best_ms(render_all, source, hrirs));
    printf("loudness matched,%.1f,ms\n", best_ms(match_loudness, source, hrirs));
    return 0;
}
