#include "analysis/listener/listener.h"

#include <math.h>

const ListenerNoise FITTED_NOISE = {.spectral_db = 7, .motor_deg = 10};

// Not fitted: about the smallest differences that people notice. The ITD's grows with the ITD.
static const double ITD_NOISE_S = 20e-6, ITD_NOISE_SHARE = 0.05, ILD_NOISE_DB = 1;

// At this ITD the nearer ear's spectrum counts e times as much as the farther ear's.
static const double EAR_DOMINANCE_S = 120e-6;

enum { TEMPLATE_STEP_DEG = 5, TEMPLATES = 360 / TEMPLATE_STEP_DEG };

struct Listener {
    Cues templates[TEMPLATES]; // clockwise from straight ahead
};

// The measured direction that comes first when turning from an azimuth, and the angle to it.
static size_t next_measured(const HrirSet *ears, double azimuth_deg, int sense, double *gap_deg) {
    size_t next = 0;
    *gap_deg = INFINITY;
    for (size_t i = 0; i < ears->count; i++) {
        double turn_deg = azimuth_wrap(sense * (ears->directions[i].azimuth_deg - azimuth_deg));
        if (turn_deg < 0)
            turn_deg += 360;
        if (turn_deg < *gap_deg) {
            *gap_deg = turn_deg;
            next = i;
        }
    }
    return next;
}

Listener *listener_new(const HrirSet *ears, const Sound *familiar) {
    g_autofree Cues *measured = cues_of_hrirs(ears, familiar);
    Listener *listener = g_new(Listener, 1);
    for (int i = 0; i < TEMPLATES; i++) {
        double before_deg, after_deg;
        size_t before = next_measured(ears, i * TEMPLATE_STEP_DEG, -1, &before_deg);
        size_t after = next_measured(ears, i * TEMPLATE_STEP_DEG, 1, &after_deg);
        double fraction = before_deg > 0 ? before_deg / (before_deg + after_deg) : 0;
        listener->templates[i] = cues_between(&measured[before], &measured[after], fraction);
    }
    return listener;
}

void listener_free(Listener *listener) {
    g_free(listener);
}

// Noisy cues, and how far each is trusted: a weight over its variance.
typedef struct {
    Cues cues;
    double itd_trust, ild_trust, slopes_trust[EAR_COUNT];
} Percept;

static double square(double value) {
    return value * value;
}

static Percept perceive(const Cues *cues, double spectral_noise_db, Random *random) {
    double itd_noise_s = ITD_NOISE_S + ITD_NOISE_SHARE * fabs(cues->itd_s);
    Percept percept = {*cues, 1 / square(itd_noise_s), 1 / square(ILD_NOISE_DB), {0}};
    percept.cues.itd_s += itd_noise_s * random_normal(random);
    percept.cues.ild_db += ILD_NOISE_DB * random_normal(random);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (int band = 0; band < SLOPES; band++)
            percept.cues.slopes_db[ear][band] += spectral_noise_db * random_normal(random);
        double lead_s = ear == EAR_RIGHT ? percept.cues.itd_s : -percept.cues.itd_s;
        double weight = 1 / (1 + exp(-lead_s / EAR_DOMINANCE_S));
        percept.slopes_trust[ear] = weight / square(spectral_noise_db);
    }
    return percept;
}

static double mismatch(const Percept *percept, const Cues *template) {
    const Cues *heard = &percept->cues;
    double sum = percept->itd_trust * square(heard->itd_s - template->itd_s) +
                 percept->ild_trust * square(heard->ild_db - template->ild_db);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (int band = 0; band < SLOPES; band++)
            sum += percept->slopes_trust[ear] *
                   square(heard->slopes_db[ear][band] - template->slopes_db[ear][band]);
    return sum;
}

double listener_answer(const Listener *listener, const Cues *cues, ListenerNoise noise,
                       Random *random) {
    Percept percept = perceive(cues, noise.spectral_db, random);
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < TEMPLATES; i++) {
        double candidate = mismatch(&percept, &listener->templates[i]);
        if (candidate < least) {
            least = candidate;
            best = i;
        }
    }
    return azimuth_wrap(round(best * TEMPLATE_STEP_DEG + noise.motor_deg * random_normal(random)));
}
