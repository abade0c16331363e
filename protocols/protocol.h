// The settings of a listening test, as read from protocol.ini.
#pragma once

#include "common/direction.h"
#include "common/error.h"

#define PINK_BURSTS "pink-bursts"
#define MEASURED_METHOD "measured"

enum {
    PROTOCOL_FORMAT = 1,
    PROTOCOL_LIMIT_BYTES = 256 * 1024,
    MOST_CONDITIONS = 32,
    MOST_AZIMUTHS = 360,
    MOST_TRIALS = 100000, // of one participant
};

enum { REPLAYS_UNLIMITED = G_MAXINT };

typedef enum { ORDER_INTERLEAVED, ORDER_BLOCKS } MethodOrder;
typedef enum { ITD_NATIVE, ITD_COMMON } ItdChoice;
typedef enum { FEEDBACK_OFF, FEEDBACK_PRACTICE, FEEDBACK_ON } Feedback;

// What to swap in a SOFA file that has left and right mirrored.
typedef enum { FLIP_OFF, FLIP_AZIMUTHS, FLIP_EARS } Flip;
extern const char *const flip_names[]; // ended by NULL

typedef enum {
    CONDITION_ESTIMATED, // by a method's model
    CONDITION_MEASURED,  // the participant's own SOFA file
    CONDITION_FIXED,     // one SOFA file for everyone, from [hrtf NAME]
} ConditionKind;

// One of the HRTF sets that the test compares. Users call these methods.
typedef struct {
    char *name;
    ConditionKind kind;
    char *file; // the SOFA file, or a model from [models]; NULL for the shipped model
    Flip flip;
} Condition;

typedef struct {
    size_t first, second; // indices of conditions
} PlannedPair;

// Members bear the names of their keys. Files are named relative to the study's folder.
typedef struct {
    // [earshot]
    int format;

    // [design]
    GArray *conditions; // of Condition: `methods`, then any other [hrtf NAME]
    GArray *directions; // of Direction: `azimuths`
    int repetitions;    // in each sitting
    int sittings;
    MethodOrder order;
    double max_offset_deg; // from a target to the nearest direction of a SOFA file
    double distance_m;     // wanted from a SOFA file that has several; 0 for the farthest

    // [stimulus]
    char *source;      // PINK_BURSTS or a sound file
    double duration_s; // taken from the start of a sound file; 0 for all of it
    int bursts;
    double burst_ms, gap_ms, ramp_ms;
    double level_lufs;   // of every method, in the mean over the azimuths
    double level_db_spl; // takes the place of level_lufs on a calibrated device
    double roving_db;    // each trial's level is drawn from within plus and minus this
    ItdChoice itd;
    char *equalisation; // an impulse-response file, or NULL

    // [procedure]
    bool checks;
    int practice; // trials at the start of each sitting
    Feedback feedback;
    double feedback_ms;      // for which the target is shown
    int replays;             // allowed in a trial, or REPLAYS_UNLIMITED
    double min_listening_ms; // from the onset until an answer counts; at most the whole sound
    double pause_ms;         // from an answer to the next sound
    int break_every;         // scored trials; 0 for no breaks
    double break_s;          // the least length of a break
    bool rating;             // ask how far outside the head each sound was

    // [instructions]
    char *instructions; // UTF-8 with line feeds, or NULL for the built-in ones

    // [analysis]
    char *primary; // a score's column name, or NULL
    GArray *pairs; // of PlannedPair
} Protocol;

// The names that other layers define, each list ended by NULL.
typedef struct {
    const char *const *methods;
    const char *const *scores;
} Vocabulary;

// The text of a protocol file. Fails unless it is UTF-8.
char *protocol_read_text(const char *path, GError **error);

// `name` stands for the text in messages. The error lists every faulty line.
Protocol *protocol_parse(const char *text, const char *name, const Vocabulary *vocabulary,
                         GError **error);
void protocol_free(Protocol *protocol);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Protocol, protocol_free)

static inline Condition *protocol_condition(const Protocol *protocol, size_t index) {
    return &g_array_index(protocol->conditions, Condition, index);
}

static inline const Direction *protocol_directions(const Protocol *protocol) {
    return &g_array_index(protocol->directions, Direction, 0);
}

static inline Direction protocol_direction(const Protocol *protocol, size_t index) {
    return protocol_directions(protocol)[index];
}

// The index of the condition with this name in any letter case, or -1.
gssize protocol_find_condition(const Protocol *protocol, const char *name);

bool protocol_has_sound_file(const Protocol *protocol);

// The scored trials of one sitting.
size_t protocol_trial_count(const Protocol *protocol);

// The addresses (char **) of all members that name a file.
GPtrArray *protocol_files(Protocol *protocol);
