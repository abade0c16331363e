#include "estimators/fit/population.h"

#include <math.h>

// After each answer so many members try a change, times the effort. Each try goes through all the
// answers, so a long fit makes fewer, and its next sound is ready as soon.
enum { MOVES = 160, MOST_LIKELIHOODS = 160 * MOVES };

// Drawing new ears takes as long as several moves, so those share them.
enum { MOVES_PER_DRAW = 16 };

typedef struct {
    Anatomy anatomy;
    ConePair departures[ASKED_RINGS]; // what follows from it
} Body;

// Bodies and listeners never change. They are GRcBoxes, so that resampling copies neither.
typedef struct {
    Body *body;
    ListeningStyle style;
    Matcher matchers[ASKED_RINGS];
} SupposedListener;

typedef struct {
    SupposedListener *listener;
    double log_likelihood; // of the answers so far
} Member;

typedef struct {
    Impression sound;
    bool in_front;
} Observation;

struct Population {
    const Atlas *atlas;
    const FitSettings *settings;
    Random random;
    size_t count, moves, answers;
    Member *members;
    GArray *observations[ASKED_RINGS];
};

static void supposed_clear(void *listener) {
    g_rc_box_release(((SupposedListener *)listener)->body);
}

static void supposed_release(SupposedListener *listener) {
    g_rc_box_release_full(listener, supposed_clear);
}

static Body *body_draw(Population *population) {
    Body *body = g_rc_box_new(Body);
    body->anatomy = anatomy_draw(population->settings, &population->random);
    for (size_t asked = 0; asked < ASKED_RINGS; asked++)
        atlas_departure(population->atlas, &body->anatomy, asked_ring(asked),
                        &body->departures[asked]);
    return body;
}

static float chance_of_answer(const Matcher *matcher, float lapse_rate, const Impression *sound,
                              bool in_front) {
    float front = lapse_rate / 2 + (1 - lapse_rate) * matcher_front_chance(matcher, sound);
    return in_front ? front : 1 - front;
}

// Takes over the body. Gives no listener if the log of the answers' likelihood is below `least`.
static Member member_new(const Population *population, Body *body, const ListeningStyle *style,
                         double least) {
    SupposedListener *listener = g_rc_box_new(SupposedListener);
    listener->body = body;
    listener->style = *style;
    float lapse_rate = listening_lapse_rate(style);
    double log_likelihood = 0;
    for (size_t asked = 0; asked < ASKED_RINGS; asked++) {
        Matcher *matcher = &listener->matchers[asked];
        matcher_init(matcher, population->atlas, population->settings, asked_ring(asked),
                     &body->departures[asked], style);
        const GArray *observations = population->observations[asked];
        for (size_t i = 0; i < observations->len; i++) {
            const Observation *seen = &g_array_index(observations, Observation, i);
            log_likelihood +=
                logf(chance_of_answer(matcher, lapse_rate, &seen->sound, seen->in_front));
        }
        if (log_likelihood < least) {
            supposed_release(listener);
            return (Member){0};
        }
    }
    return (Member){listener, log_likelihood};
}

Population *population_new(const Atlas *atlas, const FitSettings *settings, size_t count,
                           uint64_t seed) {
    Population *population = g_new(Population, 1);
    *population = (Population){atlas, settings, random_from_seed(seed), count,
                               .members = g_new(Member, count)};
    for (size_t asked = 0; asked < ASKED_RINGS; asked++)
        population->observations[asked] = g_array_new(FALSE, FALSE, sizeof(Observation));
    for (size_t i = 0; i < count; i++) {
        ListeningStyle style = {.way = random_below(&population->random, WAYS)};
        for (size_t habit = 0; habit < HABITS; habit++)
            style.habits[habit] = (float)random_normal(&population->random);
        population->members[i] = member_new(population, body_draw(population), &style, -INFINITY);
    }
    return population;
}

void population_free(Population *population) {
    for (size_t i = 0; i < population->count; i++)
        supposed_release(population->members[i].listener);
    for (size_t asked = 0; asked < ASKED_RINGS; asked++)
        g_array_unref(population->observations[asked]);
    g_free(population->members);
    g_free(population);
}

static float entropy(float chance) {
    return -chance * logf(chance) - (1 - chance) * logf(1 - chance);
}

// All are given the same lapses, as no question should be spent on finding those out.
Forecast population_forecast(const Population *population, size_t asked, const Impression *sound,
                             size_t stride) {
    const float lapse_rate = 0.1F;
    float front = 0, noise = 0, count = 0;
    for (size_t i = 0; i < population->count; i += stride, count++) {
        float chance = chance_of_answer(&population->members[i].listener->matchers[asked],
                                        lapse_rate, sound, true);
        front += chance;
        noise += entropy(chance);
    }
    return (Forecast){front / count, entropy(front / count) - noise / count};
}

// ---- Moves. Each is a step toward a fresh draw that leaves the prior as it is (Crank–Nicolson).

static Body *body_moved(const Body *body, const Body *fresh, Random *random) {
    G_STATIC_ASSERT(sizeof(Body) % sizeof(Quad) == 0);
    float step = (float)random_between(random, 0.3, 0.7) * (random_below(random, 2) ? 1.0F : -1.0F);
    float kept = sqrtf(1 - step * step);
    Body *moved = g_rc_box_new(Body);
    for (size_t i = 0; i < sizeof(Body) / sizeof(Quad); i++)
        ((Quad *)moved)[i] = kept * ((const Quad *)body)[i] + step * ((const Quad *)fresh)[i];
    return moved;
}

// The answers pin the ears' size down more than the rest.
static ListeningStyle style_moved(ListeningStyle style, Random *random) {
    const double way_share = 0.4, habit_share = 0.35;
    if (random_uniform(random) < way_share)
        style.way = random_below(random, WAYS);
    for (size_t habit = 0; habit < HABITS; habit++) {
        double step = habit == HABIT_EAR_SIZE ? 0.4 : 0.8;
        if (random_uniform(random) < habit_share)
            style.habits[habit] =
                (float)(sqrt(1 - step * step) * style.habits[habit] + step * random_normal(random));
    }
    return style;
}

// Metropolis's rule, in which only the likelihood counts.
static void move_member(Population *population, Member *member, const Body *fresh) {
    const double style_share = 0.35;
    Random *random = &population->random;
    const SupposedListener *old = member->listener;
    bool moves_style = random_uniform(random) < style_share;
    ListeningStyle style = moves_style ? style_moved(old->style, random) : old->style;
    Body *body = moves_style ? g_rc_box_acquire(old->body) : body_moved(old->body, fresh, random);
    double least = member->log_likelihood + log(1 - random_uniform(random));
    Member moved = member_new(population, body, &style, least);
    if (moved.listener) {
        supposed_release(member->listener);
        *member = moved;
    }
}

static void move_members(Population *population) {
    size_t moves =
        (size_t)population->settings->effort * MIN(MOVES, MOST_LIKELIHOODS / population->answers);
    for (size_t done = 0; done < moves; done += MOVES_PER_DRAW) {
        Body *fresh = body_draw(population);
        for (size_t i = 0; i < MOVES_PER_DRAW; i++)
            move_member(population, &population->members[population->moves++ % population->count],
                        fresh);
        g_rc_box_release(fresh);
    }
}

// Systematic resampling: each member gets its due of copies, rounded up or down.
static void resample(Population *population, const double *weights, double total) {
    size_t count = population->count;
    g_autofree Member *old = population->members;
    population->members = g_new(Member, count);
    double offset = random_uniform(&population->random), reached = weights[0];
    for (size_t i = 0, from = 0; i < count; i++) {
        while (from + 1 < count && reached < ((double)i + offset) / (double)count * total)
            reached += weights[++from];
        population->members[i] = old[from];
        g_rc_box_acquire(old[from].listener);
    }
    for (size_t i = 0; i < count; i++)
        supposed_release(old[i].listener);
}

void population_learn(Population *population, size_t asked, const Impression *sound,
                      bool in_front) {
    g_array_append_vals(population->observations[asked], &(Observation){*sound, in_front}, 1);
    population->answers++;
    g_autofree double *weights = g_new0(double, MAX(population->count, 1));
    double total = 0;
    for (size_t i = 0; i < population->count; i++) {
        Member *member = &population->members[i];
        const SupposedListener *listener = member->listener;
        total += weights[i] = chance_of_answer(
            &listener->matchers[asked], listening_lapse_rate(&listener->style), sound, in_front);
        member->log_likelihood += log(weights[i]);
    }
    resample(population, weights, total);
    move_members(population);
}

Matcher *population_matchers(const Population *population) {
    Matcher *matchers = g_new(Matcher, RINGS * population->count);
    for (size_t ring = 0; ring < RINGS; ring++) {
        for (size_t i = 0; i < population->count; i++) {
            const SupposedListener *listener = population->members[i].listener;
            ConePair departure;
            atlas_departure(population->atlas, &listener->body->anatomy, ring, &departure);
            matcher_init(&matchers[ring * population->count + i], population->atlas,
                         population->settings, ring, &departure, &listener->style);
        }
    }
    return matchers;
}
