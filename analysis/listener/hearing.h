// What a virtual listener takes from the sound at its ears. No cue depends on the overall level.
#pragma once

#include "stimuli/hrtf/hrir_set.h"
#include "stimuli/sound.h"

typedef enum {
    LISTENER_SLOPES, // hears the rise in level from each auditory band to the next
    LISTENER_LEVELS, // hears the bands' levels, after Barumerli et al. (2023)
} ListenerModel;
enum { LISTENER_MODEL_COUNT = LISTENER_LEVELS + 1 };

// "slopes" and "levels", ended by NULL.
extern const char *const LISTENER_MODEL_NAMES[];

enum { SHAPE_VALUES = 28 };

typedef struct {
    float itd_s, ild_db;
    float shape_db[EAR_COUNT][SHAPE_VALUES]; // slopes or levels; a model with fewer leaves zeros
} Cues;

// One model's auditory bands, and the test's source. It serves any sample rate, and any number of
// listeners and threads.
typedef struct Hearing Hearing;

// `familiar` is the source before any HRTF: mono, or stereo if each ear has a filter of its own.
Hearing *hearing_new(ListenerModel model, const Sound *familiar);
void hearing_free(Hearing *hearing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hearing, hearing_free)

// Makes the source familiar as it sounds through a set of one pair.
void hearing_add_filter(Hearing *hearing, const HrirSet *filter);

ListenerModel hearing_model(const Hearing *hearing);

// The sound is stereo.
Cues hearing_of_sound(const Hearing *hearing, const Sound *sound);

// The cues of the familiar source from the direction at `index`, without rendering it.
Cues hearing_of_hrirs(const Hearing *hearing, const HrirSet *hrirs, size_t index);
