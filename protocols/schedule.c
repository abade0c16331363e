#include "protocols/schedule.h"

#include "common/random.h"

typedef struct {
    const Protocol *protocol;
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

static void add_trial(Planner *planner, ScheduledTrial trial) {
    trial.sitting = planner->sitting;
    g_array_append_val(planner->trials, trial);
}

static void shuffle_from(Planner *planner, size_t first) {
    random_shuffle(&planner->random, &g_array_index(planner->trials, ScheduledTrial, first),
                   planner->trials->len - first, sizeof(ScheduledTrial));
}

// Methods take turns, so their shares differ by one trial at most, and evenly over participants.
static void add_practice(Planner *planner) {
    const Protocol *protocol = planner->protocol;
    size_t first = planner->trials->len, direction_count = protocol->directions->len;
    g_autofree size_t *directions = g_new(size_t, direction_count);
    for (size_t i = 0; i < direction_count; i++)
        directions[i] = i;

    for (size_t i = 0; i < (size_t)protocol->practice; i++) {
        if (i % direction_count == 0)
            random_shuffle(&planner->random, directions, direction_count, sizeof *directions);
        add_trial(planner, (ScheduledTrial){
                               .practice = true,
                               .condition = (planner->turn + i) % protocol->conditions->len,
                               .direction = directions[i % direction_count],
                           });
    }
    if (protocol->practice > 0)
        shuffle_from(planner, first);
}

// Each repetition holds every combination of the block's conditions and the directions once.
static void add_block(Planner *planner, int block, size_t first_condition, size_t condition_count) {
    for (int repetition = 1; repetition <= planner->protocol->repetitions; repetition++) {
        size_t first = planner->trials->len;
        for (size_t i = 0; i < condition_count; i++)
            for (size_t direction = 0; direction < planner->protocol->directions->len; direction++)
                add_trial(planner, (ScheduledTrial){.block = block,
                                                    .repetition = repetition,
                                                    .condition = first_condition + i,
                                                    .direction = direction});
        shuffle_from(planner, first);
    }
}

static void add_sitting(Planner *planner) {
    size_t conditions = planner->protocol->conditions->len;
    add_practice(planner);
    if (planner->protocol->order == ORDER_INTERLEAVED) {
        add_block(planner, 1, 0, conditions);
        return;
    }
    for (size_t place = 0; place < conditions; place++)
        add_block(planner, (int)place + 1, williams_condition(conditions, planner->turn, place), 1);
}

GArray *schedule_make(const Protocol *protocol, uint64_t seed, size_t slot) {
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(ScheduledTrial));
    for (int sitting = 1; sitting <= protocol->sittings; sitting++) {
        Random random = random_from_seed(seed_derive(seed, "order", sitting));
        add_sitting(&(Planner){protocol, trials, random, sitting, slot + sitting - 1});
    }
    Random roving = random_from_seed(seed_derive(seed, "roving", 0));
    for (size_t i = 0; i < trials->len; i++) {
        ScheduledTrial *trial = &g_array_index(trials, ScheduledTrial, i);
        trial->number = (int)i + 1;
        trial->roving_db = protocol->roving_db * (2 * random_uniform(&roving) - 1) + 0.0;
        trial->noise_seed = seed_derive(seed, "noise", trial->number);
    }
    return trials;
}
