// A virtual listener: it matches what it hears against its own HRTFs around the head.
#pragma once

#include "analysis/listener/cues.h"
#include "common/random.h"

// The fitted parameters, each a standard deviation.
typedef struct {
    double spectral_db; // of the internal noise on each slope
    double motor_deg;   // of the pointing
} ListenerNoise;

// Fitted on every other CIPIC subject by /listener/fit in tests/analysis/test_listener.c.
extern const ListenerNoise FITTED_NOISE;

typedef struct Listener Listener;

// `ears` holds directions all around the horizontal plane, in any order. The listener knows the
// long-term spectrum of `familiar`, the test's mono source, which has the same rate.
Listener *listener_new(const HrirSet *ears, const Sound *familiar);
void listener_free(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_free)

// The azimuth at which the listener points, in whole degrees.
double listener_answer(const Listener *listener, const Cues *cues, ListenerNoise noise,
                       Random *random);
