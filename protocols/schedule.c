#include "protocols/schedule.h"

#include "common/random.h"

enum { LONGEST_PERIOD = 100000 };

typedef struct {
    const Phase *phase;
    GArray *trials;
    Random random;
    int sitting;
    size_t turn; // the participant's slot, moved on by one in each later sitting
} Planner;

size_t williams_order_count(size_t conditions) {
    return conditions % 2 == 1 && conditions > 1 ? 2 * conditions : conditions;
}

size_t williams_condition(size_t conditions, size_t order, size_t place) {
    order %= williams_order_count(conditions);
    // An odd number of conditions needs each order backwards as well.
    if (order >= conditions)
        place = conditions - 1 - place;
    // The first order runs 0, 1, n - 1, 2, n - 2, ..., and each later one adds 1.
    size_t first_order = place % 2 == 1 ? (place + 1) / 2 : conditions - place / 2;
    return (first_order + order) % conditions;
}

size_t schedule_period(const Protocol *protocol) {
    size_t period = 1;
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (phase->order != ORDER_BLOCKS)
            continue;
        // No study has as many participants as a longer period would need.
        for (size_t step = period;
             period % williams_order_count(phase->conditions->len) != 0 && period < LONGEST_PERIOD;)
            period += step;
    }
    return period;
}

static void add_trial(Planner *planner, ScheduledTrial trial) {
    trial.sitting = planner->sitting;
    trial.phase = planner->phase;
    g_array_append_val(planner->trials, trial);
}

static void shuffle_from(Planner *planner, size_t first) {
    random_shuffle(&planner->random, &g_array_index(planner->trials, ScheduledTrial, first),
                   planner->trials->len - first, sizeof(ScheduledTrial));
}

// Methods take turns, so their shares differ by one trial at most, and evenly over participants.
static void add_practice(Planner *planner) {
    const Phase *phase = planner->phase;
    size_t first = planner->trials->len, direction_count = phase->directions->len;
    g_autofree size_t *directions = g_new(size_t, direction_count);
    for (size_t i = 0; i < direction_count; i++)
        directions[i] = phase_direction(phase, i);

    for (size_t i = 0; i < (size_t)phase->practice; i++) {
        if (i % direction_count == 0)
            random_shuffle(&planner->random, directions, direction_count, sizeof *directions);
        size_t turn = (planner->turn + i) % phase->conditions->len;
        add_trial(planner, (ScheduledTrial){
                               .role = ROLE_PRACTICE,
                               .condition = phase_condition(phase, turn),
                               .direction = directions[i % direction_count],
                           });
    }
    if (phase->practice > 0)
        shuffle_from(planner, first);
}

// Each repetition holds every combination of the block's conditions and the directions once.
static void add_block(Planner *planner, int block, size_t first_condition, size_t condition_count) {
    const Phase *phase = planner->phase;
    for (int repetition = 1; repetition <= phase->repetitions; repetition++) {
        size_t first = planner->trials->len;
        for (size_t i = 0; i < condition_count; i++)
            for (size_t j = 0; j < phase->directions->len; j++)
                add_trial(planner,
                          (ScheduledTrial){.block = block,
                                           .repetition = repetition,
                                           .condition = phase_condition(phase, first_condition + i),
                                           .direction = phase_direction(phase, j)});
        shuffle_from(planner, first);
    }
}

static void add_test(Planner *planner) {
    size_t conditions = planner->phase->conditions->len;
    add_practice(planner);
    if (planner->phase->order == ORDER_INTERLEAVED) {
        add_block(planner, 1, 0, conditions);
        return;
    }
    for (size_t place = 0; place < conditions; place++)
        add_block(planner, (int)place + 1, williams_condition(conditions, planner->turn, place), 1);
}

static void add_sitting(const Protocol *protocol, Planner *planner) {
    for (size_t i = 0; i < protocol->phases->len; i++) {
        planner->phase = protocol_phase(protocol, i);
        if (!phase_runs_in(planner->phase, planner->sitting))
            continue;
        if (planner->phase->kind == PHASE_TEST)
            add_test(planner);
        else
            for (int count = 0; count < protocol->fit_trials; count++)
                add_trial(planner, (ScheduledTrial){.role = ROLE_FIT});
    }
}

GArray *schedule_make(const Protocol *protocol, uint64_t seed, size_t slot) {
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(ScheduledTrial));
    for (int sitting = 1; sitting <= protocol->sittings; sitting++) {
        Random random = random_from_seed(seed_derive(seed, "order", sitting));
        add_sitting(protocol, &(Planner){NULL, trials, random, sitting, slot + sitting - 1});
    }
    Random roving = random_from_seed(seed_derive(seed, "roving", 0));
    for (size_t i = 0; i < trials->len; i++) {
        ScheduledTrial *trial = &g_array_index(trials, ScheduledTrial, i);
        trial->number = (int)i + 1;
        if (trial->role != ROLE_FIT)
            trial->target =
                (size_t)protocol_condition(protocol, trial->condition)->target_of[trial->direction];
        trial->roving_db = protocol->roving_db * random_between(&roving, -1, 1) + 0.0;
        trial->noise_seed = seed_derive(seed, "noise", trial->number);
    }
    return trials;
}
