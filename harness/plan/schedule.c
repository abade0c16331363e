#include "harness/plan/schedule.h"

#include "common/random.h"
#include "protocols/balance.h"

#include <math.h>

typedef struct {
    const Phase *phase;
    GArray *trials;
    Random random;
    size_t turn; // the participant's slot, moved on by one in each later sitting
} Planner;

static void add_trial(Planner *planner, ScheduledTrial trial) {
    g_array_append_val(planner->trials, trial);
}

static void shuffle_from(Planner *planner, size_t first) {
    random_shuffle(&planner->random, &g_array_index(planner->trials, ScheduledTrial, first),
                   planner->trials->len - first, sizeof(ScheduledTrial));
}

// Methods take turns, so their shares differ by one trial at most, and evenly over participants.
static void add_practice(Planner *planner) {
    const Phase *phase = planner->phase;
    size_t first = planner->trials->len, direction_count = phase_target_count(phase);
    g_autofree size_t *directions = g_new(size_t, direction_count);
    for (size_t i = 0; i < direction_count; i++)
        directions[i] = i;

    for (size_t i = 0; i < (size_t)phase->practice; i++) {
        if (i % direction_count == 0)
            random_shuffle(&planner->random, directions, direction_count, sizeof *directions);
        size_t turn = (planner->turn + i) % phase->conditions->len;
        add_trial(planner,
                  (ScheduledTrial){
                      .is_practice = true,
                      .condition = phase_condition(phase, turn),
                      .source = (planner->turn + i) / phase->conditions->len % phase->sources->len,
                      .target = directions[i % direction_count],
                  });
    }
    if (phase->practice > 0)
        shuffle_from(planner, first);
}

// Each repetition holds every combination of the block's conditions, the sources and the targets
// once. A timed phase has as many as anyone could need.
static void add_block(Planner *planner, int block, size_t first_condition, size_t condition_count) {
    const Phase *phase = planner->phase;
    size_t targets = phase_target_count(phase), sources = phase->sources->len;
    for (int repetition = 1;
         phase->minutes > 0 ? planner->trials->len < phase->practice + phase->trial_count
                            : repetition <= phase->repetitions;
         repetition++) {
        size_t first = planner->trials->len;
        for (size_t i = 0; i < condition_count; i++)
            for (size_t j = 0; j < sources * targets; j++)
                add_trial(planner, (ScheduledTrial){false, block, repetition,
                                                    phase_condition(phase, first_condition + i),
                                                    j / targets, j % targets});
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

// The phases of a sitting draw on one sequence of random numbers, so the earlier ones are drawn
// too.
GArray *schedule_draw(const StudyGroup *group, const Phase *phase, int sitting, uint64_t seed,
                      size_t slot) {
    Planner planner = {NULL, g_array_new(FALSE, FALSE, sizeof(ScheduledTrial)),
                       random_from_seed(seed_derive(seed, "order", sitting)), slot + sitting - 1};
    for (size_t i = 0; planner.phase != phase; i++) {
        planner.phase = group->phases->pdata[i];
        g_array_set_size(planner.trials, 0);
        if (phase_runs_in(planner.phase, sitting))
            add_test(&planner);
    }
    return planner.trials;
}

static double to_tenths(double angle_deg, double low_deg, double high_deg) {
    return CLAMP(round(10 * angle_deg) / 10, low_deg, high_deg) + 0.0;
}

// A lattice at a random shift: each target is equally likely anywhere, and together they leave no
// large gap. The area between two elevations goes with the difference of their sines.
static void draw_targets(const Phase *phase, Random *random, Direction *targets) {
    const double golden = (sqrt(5) - 1) / 2, shift = random_uniform(random);
    AngleRange up = phase->elevation_range;
    double left_deg = phase->azimuth_range.low_deg,
           span_deg = angle_range_span_deg(phase->azimuth_range);
    double bottom = sin(to_radians(up.low_deg)), top = sin(to_radians(up.high_deg));
    for (int i = 0; i < phase->random_targets; i++) {
        double across = (i + random_uniform(random)) / phase->random_targets,
               upward = fmod(shift + golden * i, 1);
        double azimuth_deg =
            azimuth_wrap(to_tenths(left_deg + span_deg * across, left_deg, left_deg + span_deg));
        targets[i] = (Direction){
            azimuth_wrap(round(1000 * azimuth_deg) / 1000),
            to_tenths(to_degrees(asin(bottom + (top - bottom) * upward)), up.low_deg, up.high_deg)};
    }
}

Direction *schedule_targets(const Protocol *protocol, const Phase *phase, int sitting,
                            int repetition, uint64_t seed) {
    Direction *targets = g_new(Direction, phase_target_count(phase));
    uint64_t of_part =
        seed_derive(seed_derive(seed, "targets", sitting), phase->name ? phase->name : "", 0);
    Random random = random_from_seed(seed_derive(of_part, "repetition", repetition));
    draw_targets(phase, &random, targets);
    for (size_t i = 0; phase->random_targets == 0 && i < phase->directions->len; i++)
        targets[i] = phase_target(protocol, phase, i);
    return targets;
}

void schedule_vary(const Protocol *protocol, uint64_t seed, IssuedTrial *trial) {
    Random roving = random_from_seed(seed_derive(seed, "roving", 0));
    random_skip(&roving, trial->number - 1);
    trial->roving_db = protocol->roving_db * random_between(&roving, -1, 1) + 0.0;
    trial->noise_seed = seed_derive(seed, "noise", trial->number);
}
