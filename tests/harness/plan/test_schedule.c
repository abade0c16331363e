#include "harness/plan/planner.h"
#include "harness/plan/schedule.h"
#include "harness/tasks/trial_queue.h"
#include "protocols/balance.h"
#include "tests/support/testing.h"

#include <math.h>

enum { METHODS = 5, AZIMUTHS = 8, REPETITIONS = 3, PRACTICE = 8 };
enum { COMBINATIONS = METHODS * AZIMUTHS, SITTING = PRACTICE + COMBINATIONS * REPETITIONS };

// A foreseen trial, with its places in the protocol's lists.
typedef struct {
    int number, sitting, block, repetition;
    const Phase *phase;
    bool is_practice;
    size_t condition, direction;
    double roving_db;
    uint64_t noise_seed;
} Foreseen;

static Protocol *valid_protocol(const char *text) {
    g_autoptr(GError) error = NULL;
    Protocol *protocol = parse_known_protocol(text, "p.ini", ".", &error);
    g_assert_no_error(error);
    return protocol;
}

static GArray *foresee(const Protocol *protocol, uint64_t seed, size_t slot) {
    g_autoptr(Plan) plan = plan_new(protocol, protocol_group(protocol, 0), seed, (int)slot);
    g_autoptr(GArray) parts = plan_parts(plan);
    g_autoptr(Pool) pool = pool_new();
    const GPtrArray *trials =
        trials_foresee(pool, &(TaskContext){.plan = plan}, parts, &(size_t){0}, NULL);
    GArray *foreseen = g_array_new(FALSE, FALSE, sizeof(Foreseen));
    const Part *part = &g_array_index(parts, Part, 0);
    for (int i = 0, before = 0; i < (int)trials->len; i++) {
        const IssuedTrial *trial = trials->pdata[i];
        for (; trial->number > before + part->practice + part->trials; part++)
            before += part->practice + part->trials;
        Foreseen one = {trial->number,
                        part->sitting,
                        trial->block,
                        trial->repetition,
                        trial->phase,
                        trial->is_practice,
                        protocol_find_condition(protocol, trial->sounds[0].method),
                        direction_list_find(protocol->directions, trial->sounds[0].target),
                        trial->roving_db,
                        trial->noise_seed};
        g_array_append_val(foreseen, one);
    }
    return foreseen;
}

static const Foreseen *trial_at(const GArray *trials, size_t index) {
    return &g_array_index(trials, Foreseen, index);
}

static void test_each_repetition_holds_every_combination(void) {
    g_autoptr(Protocol) protocol = valid_protocol("[design]\nsittings = 2");
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_autoptr(GArray) trials = foresee(protocol, seed, seed);
        g_assert_cmpuint(trials->len, ==, 2 * SITTING);
        bool seen[2][REPETITIONS][METHODS][AZIMUTHS] = {0};
        for (int i = 0; i < 2 * SITTING; i++) {
            const Foreseen *trial = trial_at(trials, i);
            g_assert_true(trial->number == i + 1 && trial->sitting == i / SITTING + 1);
            g_assert_true(trial->is_practice == (i % SITTING < PRACTICE));
            if (trial->is_practice)
                continue;
            int repetition = (i % SITTING - PRACTICE) / COMBINATIONS;
            g_assert_cmpint(trial->repetition, ==, repetition + 1);
            bool *mark = &seen[i / SITTING][repetition][trial->condition][trial->direction];
            g_assert_false(*mark);
            *mark = true;
        }
    }
}

static size_t count_equal_places(const GArray *a, const GArray *b) {
    size_t equal = 0;
    for (size_t i = 0; i < a->len; i++)
        equal += trial_at(a, i)->condition == trial_at(b, i)->condition &&
                 trial_at(a, i)->direction == trial_at(b, i)->direction;
    return equal;
}

static void test_the_seed_decides(void) {
    g_autoptr(Protocol) protocol = valid_protocol("");
    g_autoptr(GArray) first = foresee(protocol, 1, 0);
    g_autoptr(GArray) again = foresee(protocol, 1, 0);
    g_autoptr(GArray) other = foresee(protocol, 2, 0);
    g_assert_cmpuint(count_equal_places(first, again), ==, SITTING);
    g_assert_cmpuint(count_equal_places(first, other), <, 15);

    double lowest_db = 0, highest_db = 0;
    for (size_t i = 1; i < first->len; i++) {
        g_assert_cmpuint(trial_at(first, i)->noise_seed, !=, trial_at(first, i - 1)->noise_seed);
        lowest_db = fmin(lowest_db, trial_at(first, i)->roving_db);
        highest_db = fmax(highest_db, trial_at(first, i)->roving_db);
    }
    g_assert_cmpfloat_with_epsilon(lowest_db, -4.75, 0.25);
    g_assert_cmpfloat_with_epsilon(highest_db, 4.75, 0.25);
}

static void test_practice_favours_no_method(void) {
    g_autoptr(Protocol) protocol = valid_protocol("");
    int totals[METHODS] = {0};
    for (size_t slot = 0; slot < METHODS; slot++) {
        g_autoptr(GArray) trials = foresee(protocol, slot, slot);
        int counts[METHODS] = {0};
        for (size_t i = 0; i < PRACTICE; i++)
            counts[trial_at(trials, i)->condition]++;
        for (size_t method = 0; method < METHODS; method++) {
            g_assert_true(counts[method] == 1 || counts[method] == 2);
            totals[method] += counts[method];
        }
    }
    for (size_t method = 0; method < METHODS; method++)
        g_assert_cmpint(totals[method], ==, PRACTICE);
}

static void test_williams_orders_are_balanced(void) {
    enum { MOST = 9 };
    for (size_t count = 1; count <= MOST; count++) {
        size_t places[MOST][MOST] = {0}, follows[MOST][MOST] = {0};
        size_t orders = williams_order_count(count);
        for (size_t order = 0; order < orders; order++) {
            for (size_t place = 0; place < count; place++) {
                size_t condition = williams_condition(count, order, place);
                places[condition][place]++;
                if (place > 0)
                    follows[condition][williams_condition(count, order, place - 1)]++;
            }
        }
        for (size_t i = 0; i < count * count; i++) {
            size_t a = i / count, b = i % count;
            g_assert_cmpuint(places[a][b], ==, orders / count);
            g_assert_cmpuint(follows[a][b], ==, a == b ? 0 : orders / count);
        }
    }
}

static void test_blocks_follow_the_slot(void) {
    g_autoptr(Protocol) protocol = valid_protocol("[design]\norder = blocks");
    const size_t second_order[METHODS] = {1, 2, 0, 3, 4};
    g_autoptr(GArray) trials = foresee(protocol, 7, 1);
    for (size_t i = PRACTICE; i < trials->len; i++) {
        size_t block = (i - PRACTICE) / (AZIMUTHS * REPETITIONS);
        g_assert_cmpint(trial_at(trials, i)->block, ==, block + 1);
        g_assert_cmpuint(trial_at(trials, i)->condition, ==, second_order[block]);
    }
}

static void test_phases_follow_each_other(void) {
    g_autoptr(Protocol) protocol = valid_protocol(
        "[design]\nmethods = fitted, spectral\nazimuths = 0, 90\nsittings = 2\nrepetitions = 1\n"
        "[fit]\ntrials = 5\n[phase before]\nin_sittings = 1\npractice = 2\n[phase after]\nmethods "
        "= average\npractice = 0\n");
    g_autoptr(GArray) trials = foresee(protocol, 5, 0);
    g_autoptr(GString) course = g_string_new(NULL);
    for (size_t i = 0; i < trials->len; i++) {
        const Foreseen *trial = trial_at(trials, i);
        g_string_append_printf(course, "%d%c%d%s ", trial->number, *trial->phase->name,
                               trial->sitting, trial->is_practice ? "p" : "");
        g_assert_cmpint(trial->condition == 2, ==, *trial->phase->name == 'a');
    }
    g_assert_cmpstr(course->str, ==, "6b1p 7b1p 8b1 9b1 10b1 11b1 12a1 13a1 14a2 15a2 ");
}

// On the sphere, equal areas lie between equal steps of the sine of the elevation.
static void test_random_targets_are_even_over_the_area(void) {
    g_autoptr(Protocol) protocol =
        valid_protocol("[design]\ndirections = random 7\nelevation_range = -30, 90\n");
    enum { DRAWS = 3000, BANDS = 3, SECTORS = 4 };
    int counts[BANDS][SECTORS] = {0};
    for (int draw = 0; draw < DRAWS; draw++) {
        g_autofree Direction *targets =
            schedule_targets(protocol, protocol_phase(protocol, 0), 1, draw, 9);
        for (int i = 0; i < 7; i++)
            counts[MIN((int)(2 * (direction_vector(targets[i]).z + 0.5)), BANDS - 1)]
                  [(int)(targets[i].azimuth_deg + 180) / 90 % SECTORS]++;
    }
    for (int band = 0; band < BANDS; band++)
        for (int sector = 0; sector < SECTORS; sector++)
            g_assert_cmpfloat_with_epsilon(counts[band][sector], 7.0 * DRAWS / (BANDS * SECTORS),
                                           130);
}

static void assert_schedules(const char *text, const char *checksum) {
    g_autoptr(Protocol) protocol = valid_protocol(text);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t slot = 0; slot < 12; slot++) {
        g_autoptr(GArray) trials = foresee(protocol, 1000 + slot, slot);
        for (size_t i = 0; i < trials->len; i++) {
            Foreseen trial = *trial_at(trials, i);
            g_string_append_printf(lines, "%d %d %d %d %d %zu %zu %a %" G_GUINT64_FORMAT "\n",
                                   trial.number, trial.sitting, trial.block, trial.repetition,
                                   trial.is_practice, trial.condition, trial.direction,
                                   trial.roving_db, trial.noise_seed);
        }
    }
    g_autofree char *found = g_compute_checksum_for_string(G_CHECKSUM_MD5, lines->str, -1);
    g_assert_cmpstr(found, ==, checksum);
}

// A study resumes by drawing its trials again, so these checksums of release 0.1.0 must hold for
// ever.
static void test_schedules_never_change(void) {
    assert_schedules("", "a018961067c052c96053103966302eaf");
    assert_schedules("[design]\norder = blocks\nsittings = 3", "ebb503215457522250d63b3ad54c399d");
    assert_schedules("[design]\nmethods = jsvr, measured, average\nazimuths = 270, 22.5, -180\n"
                     "order = blocks\nrepetitions = 2\nsittings = 2\n[stimulus]\nroving_db = "
                     "2.5\n[procedure]\npractice = 7\n",
                     "5c0311019d262ef99debb03d483e37c5");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/schedule/every-combination", test_each_repetition_holds_every_combination);
    g_test_add_func("/schedule/the-seed-decides", test_the_seed_decides);
    g_test_add_func("/schedule/practice-favours-no-method", test_practice_favours_no_method);
    g_test_add_func("/schedule/williams-orders", test_williams_orders_are_balanced);
    g_test_add_func("/schedule/blocks-follow-the-slot", test_blocks_follow_the_slot);
    g_test_add_func("/schedule/phases", test_phases_follow_each_other);
    g_test_add_func("/schedule/never-changes", test_schedules_never_change);
    g_test_add_func("/schedule/random-targets", test_random_targets_are_even_over_the_area);
    return testing_run();
}
