#include "harness/conditions/coverage.h"

#include "stimuli/hrtf/grid.h"

enum { STEPS = 72 }; // of a path

typedef struct {
    const Direction *directions;
    size_t count;
    const char *name;
    Grid *grid;
    GArray *circled; // of Direction, ahead at each elevation that has been checked
} Coverage;

static Coverage coverage_of(Pool *pool, const Direction *directions, size_t count,
                            const char *name) {
    return (Coverage){directions, count, name,
                      pool_keep(pool, grid_new(directions, count), grid_free),
                      pool_array(pool, Direction)};
}

static bool check_path(Coverage *coverage, Motion motion, Direction target, const char *need,
                       GError **error) {
    Direction start = {motion == MOTION_CIRCLE ? 0 : target.azimuth_deg, target.elevation_deg};
    if (motion == MOTION_CIRCLE && direction_list_find(coverage->circled, start) >= 0)
        return true;
    if (motion == MOTION_CIRCLE)
        direction_list_add(coverage->circled, start);
    for (int step = 0; step <= STEPS; step++) {
        Direction direction = motion_direction(motion, start, (double)step / STEPS);
        if (grid_blend(coverage->grid, direction, &(Blend){0}))
            continue;
        g_autofree char *holds = grid_description(coverage->directions, coverage->count);
        return fail(error,
                    "%s holds %s, with a hole at azimuth %.0f and elevation %.0f. %s needs %s the "
                    "target at azimuth %g and elevation %g; choose other targets, or HRTFs that "
                    "cover the sphere, such as those of spectral",
                    coverage->name, holds, direction.azimuth_deg, direction.elevation_deg, need,
                    motion == MOTION_CIRCLE ? "the whole circle through" : "the way overhead from",
                    target.azimuth_deg, target.elevation_deg);
    }
    return true;
}

static bool check_phase(Coverage *coverage, const Protocol *protocol, const Phase *phase,
                        GError **error) {
    g_autofree char *motion = g_strconcat("motion = ", motion_names[phase->motion], NULL);
    const char *following = phase->head == HEAD_TRACKED ? "head = tracked" : "Feedback by ear";
    for (size_t i = 0; i < phase->directions->len; i++) {
        Direction target = phase_target(protocol, phase, i);
        if (phase->motion != MOTION_NONE &&
            !check_path(coverage, phase->motion, target, motion, error))
            return false;
        if (phase_follows_head(phase) &&
            !check_path(coverage, MOTION_CIRCLE, target, following, error))
            return false;
    }
    return true;
}

bool coverage_check_directions(const Protocol *protocol, const Condition *condition,
                               const Direction *directions, size_t count, const char *name,
                               GError **error) {
    if (!condition->moves)
        return true;
    g_autoptr(Pool) pool = pool_new();
    Coverage coverage = coverage_of(pool, directions, count, name);
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (phase_plays(phase, condition - protocol_condition(protocol, 0)) &&
            !check_phase(&coverage, protocol, phase, error))
            return false;
    }
    return true;
}

static bool check_no_room(const HrirSet *set, const char *name, GError **error) {
    return !hrir_is_reverberant(set, 0) ||
           fail(error,
                "%s holds a room, which cannot be interpolated, so its sound can neither move nor "
                "follow the head; play it still, or choose HRTFs without a room",
                name);
}

bool coverage_check(const Protocol *protocol, const Condition *condition, const HrirSet *set,
                    const char *name, GError **error) {
    return (!condition->moves || check_no_room(set, name, error)) &&
           coverage_check_directions(protocol, condition, set->directions, set->count, name, error);
}

bool coverage_check_turning(const Condition *condition, const HrirSet *set, GError **error) {
    if (!check_no_room(set, condition->name, error))
        return false;
    g_autoptr(Pool) pool = pool_new();
    Coverage coverage = coverage_of(pool, set->directions, set->count, condition->name);
    for (size_t i = 0; i < condition->targets->len; i++)
        if (!check_path(&coverage, MOTION_CIRCLE, g_array_index(condition->targets, Direction, i),
                        "A turning head", error))
            return false;
    return true;
}
