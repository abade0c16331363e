// CIPIC's subjects are dealt in turn to two halves: one sets the parameters, the other tests them.
#include "analysis/listener/listener.h"
#include "analysis/score/outcome.h"
#include "estimators/datasets/cipic.h"
#include "stimuli/render.h"
#include "stimuli/source.h"
#include "tests/support/testing.h"

#include <math.h>

enum { FITTING_HALF, TESTING_HALF };
enum { TARGETS = 8, MOST_LISTENERS = 23 };
static const double TARGETS_DEG[TARGETS] = {0, 45, 80, 135, 180, -135, -80, -45};
static const Bursts BURSTS = {1, 0.25, 0, 0.01};

typedef struct {
    size_t count;
    Listener *listeners[MOST_LISTENERS];
    Cues heard[MOST_LISTENERS][TARGETS], swapped[MOST_LISTENERS][TARGETS]; // through their ears
} Panel;

static void panel_free(Panel *panel) {
    for (size_t i = 0; i < panel->count; i++)
        listener_free(panel->listeners[i]);
    g_free(panel);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Panel, panel_free)

static void hear_targets(const Hearing *hearing, const HrirSet *ears, const Sound *source,
                         Cues *cues) {
    for (int i = 0; i < TARGETS; i++) {
        size_t index = hrir_set_find(ears, (Direction){TARGETS_DEG[i], 0});
        g_autoptr(Sound) sound = render_direction(source, ears, index, 0);
        cues[i] = hearing_of_sound(hearing, sound);
    }
}

static Panel *panel_read(size_t half) {
    const char *folder = data_path("cipic");
    if (!folder)
        return NULL;
    g_autoptr(GArray) plane = cipic_horizontal_plane();
    g_autoptr(Database) database = cipic_read(folder, plane, false, NULL);
    g_autoptr(Sound) familiar = pink_bursts(&BURSTS, 0, CIPIC_RATE_HZ);
    g_autoptr(Hearing) hearing = hearing_new(LISTENER_SLOPES, familiar);
    Panel *panel = g_new0(Panel, 1);
    for (size_t i = half; i < database->count; i += 2, panel->count++) {
        HrirSet *ears = database->subjects[i].hrirs;
        g_autoptr(Sound) source = pink_bursts(&BURSTS, i + 1, CIPIC_RATE_HZ);
        panel->listeners[panel->count] = listener_new(hearing, ears, false);
        hear_targets(hearing, ears, source, panel->heard[panel->count]);
        hrir_set_swap_ears(ears);
        hear_targets(hearing, ears, source, panel->swapped[panel->count]);
    }
    return panel;
}

typedef struct {
    double own_front_back_pct, other_front_back_pct, own_lateral_deg;
    double swapped_front_back_pct, swapped_lateral_deg; // against the mirrored targets
} Performance;

static void take_trials(const Listener *listener, const Cues *cues, int side, ListenerTraits noise,
                        Random *random, Tally *tally) {
    for (int i = 0; i < TARGETS; i++)
        tally_add_trial(tally, &(Trial){
                                   .target = {azimuth_wrap(side * TARGETS_DEG[i]), 0},
                                   .response = listener_answer(listener, &noise, &cues[i],
                                                               ASKED_AZIMUTH, random),
                               });
}

// Each listener hears everyone else's ears once, and their own as often.
static Performance perform(const Panel *panel, ListenerTraits noise) {
    noise.lapse_rate = 0;
    Random random = random_from_seed(1);
    Tally own = {0}, other = {0}, swapped = {0};
    for (size_t i = 0; i < panel->count; i++)
        for (size_t j = 0; j < panel->count; j++) {
            if (i == j)
                continue;
            take_trials(panel->listeners[i], panel->heard[i], 1, noise, &random, &own);
            take_trials(panel->listeners[i], panel->heard[j], 1, noise, &random, &other);
            take_trials(panel->listeners[i], panel->swapped[i], -1, noise, &random, &swapped);
        }
    Performance result = {
        tally_value(&own, SCORE_FRONT_BACK), tally_value(&other, SCORE_FRONT_BACK),
        tally_value(&own, SCORE_LATERAL_RMS), tally_value(&swapped, SCORE_FRONT_BACK),
        tally_value(&swapped, SCORE_LATERAL_RMS)};
    g_test_message("%g dB, %g deg: front/back own %.1f%%, other %.1f%%, swapped %.1f%%; "
                   "lateral RMS own %.1f, swapped %.1f",
                   noise.spectral_noise_db, noise.motor_noise_deg, result.own_front_back_pct,
                   result.other_front_back_pct, result.swapped_front_back_pct,
                   result.own_lateral_deg, result.swapped_lateral_deg);
    return result;
}

// The distance from the middle of each range that the model aims for, in half-widths.
static double misfit(Performance found) {
    return pow((found.own_front_back_pct - 4) / 4, 2) +
           pow((found.other_front_back_pct - 25) / 10, 2) +
           pow((found.own_lateral_deg - 10) / 5, 2);
}

static void the_parameters_are_the_best_of_the_grid(void) {
    g_autoptr(Panel) panel = panel_read(FITTING_HALF);
    if (!panel)
        return;
    ListenerTraits best = {0};
    double least = INFINITY;
    for (int spectral_db = 1; spectral_db <= 12; spectral_db++)
        for (int motor_deg = 4; motor_deg <= 14; motor_deg += 2) {
            ListenerTraits noise = {spectral_db, motor_deg, 0, 0};
            double candidate = misfit(perform(panel, noise));
            if (candidate < least) {
                least = candidate;
                best = noise;
            }
        }
    g_test_message("best: %g dB, %g deg", best.spectral_noise_db, best.motor_noise_deg);
    g_assert_cmpfloat(best.spectral_noise_db, ==,
                      listener_typical_traits(LISTENER_SLOPES).spectral_noise_db);
    g_assert_cmpfloat(best.motor_noise_deg, ==,
                      listener_typical_traits(LISTENER_SLOPES).motor_noise_deg);
}

static void unseen_subjects_perform_like_people(void) {
    g_autoptr(Panel) panel = panel_read(TESTING_HALF);
    if (!panel)
        return;
    Performance found = perform(panel, listener_typical_traits(LISTENER_SLOPES));
    g_assert_cmpfloat(found.own_front_back_pct, <=, 8);
    g_assert_cmpfloat_with_epsilon(found.other_front_back_pct, 25, 10);
    g_assert_cmpfloat_with_epsilon(found.own_lateral_deg, 10, 5);
    g_assert_cmpfloat(found.swapped_lateral_deg, <, 20);
}

static void cues_follow_the_sound_but_not_its_level(void) {
    g_autoptr(HrirSet) pair = hrir_set_new(&(Direction){0, 0}, 1, 32, 48000);
    hrir_set_response(pair, 0, EAR_LEFT)[24] = 0.5F;
    hrir_set_response(pair, 0, EAR_RIGHT)[0] = 1;
    g_autoptr(Sound) source = pink_bursts(&BURSTS, 1, 48000);
    g_autoptr(Hearing) hearing = hearing_new(LISTENER_SLOPES, source);
    Cues expected = hearing_of_hrirs(hearing, pair, 0);
    for (int gain_db = -40; gain_db <= 0; gain_db += 40) {
        g_autoptr(Sound) sound = render_direction(source, pair, 0, gain_db);
        Cues cues = hearing_of_sound(hearing, sound);
        g_assert_cmpfloat_with_epsilon(cues.itd_s, 500e-6, 3e-6);
        g_assert_cmpfloat_with_epsilon(cues.ild_db, 6.02, 0.05);
        for (int band = 0; band < SHAPE_VALUES; band++)
            g_assert_cmpfloat_with_epsilon(cues.shape_db[EAR_LEFT][band],
                                           expected.shape_db[EAR_LEFT][band], 0.4);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/listener/cues", cues_follow_the_sound_but_not_its_level);
    g_test_add_func("/listener/held-out", unseen_subjects_perform_like_people);
    if (g_test_thorough())
        g_test_add_func("/listener/fit", the_parameters_are_the_best_of_the_grid);
    return testing_run();
}
