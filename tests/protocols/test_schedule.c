#include "protocols/schedule.h"
#include "tests/protocols/vocabulary.h"
#include "tests/support/testing.h"

#include <math.h>

enum { METHODS = 5, AZIMUTHS = 8, REPETITIONS = 3, PRACTICE = 8 };
enum { COMBINATIONS = METHODS * AZIMUTHS, SITTING = PRACTICE + COMBINATIONS * REPETITIONS };

static const ScheduledTrial *trial_at(const GArray *trials, size_t index) {
    return &g_array_index(trials, ScheduledTrial, index);
}

static void test_each_repetition_holds_every_combination(void) {
    g_autoptr(Protocol) protocol = valid_protocol("[design]\nsittings = 2");
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_autoptr(GArray) trials = schedule_make(protocol, seed, seed);
        g_assert_cmpuint(trials->len, ==, 2 * SITTING);
        bool seen[2][REPETITIONS][METHODS][AZIMUTHS] = {0};
        for (int i = 0; i < 2 * SITTING; i++) {
            const ScheduledTrial *trial = trial_at(trials, i);
            g_assert_true(trial->number == i + 1 && trial->sitting == i / SITTING + 1);
            g_assert_true((trial->role == ROLE_PRACTICE) == (i % SITTING < PRACTICE));
            if (trial->role == ROLE_PRACTICE)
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
    g_autoptr(GArray) first = schedule_make(protocol, 1, 0);
    g_autoptr(GArray) again = schedule_make(protocol, 1, 0);
    g_autoptr(GArray) other = schedule_make(protocol, 2, 0);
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
        g_autoptr(GArray) trials = schedule_make(protocol, slot, slot);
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
    g_autoptr(GArray) trials = schedule_make(protocol, 7, 1);
    for (size_t i = PRACTICE; i < trials->len; i++) {
        size_t block = (i - PRACTICE) / (AZIMUTHS * REPETITIONS);
        g_assert_cmpint(trial_at(trials, i)->block, ==, block + 1);
        g_assert_cmpuint(trial_at(trials, i)->condition, ==, second_order[block]);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/schedule/every-combination", test_each_repetition_holds_every_combination);
    g_test_add_func("/schedule/the-seed-decides", test_the_seed_decides);
    g_test_add_func("/schedule/practice-favours-no-method", test_practice_favours_no_method);
    g_test_add_func("/schedule/williams-orders", test_williams_orders_are_balanced);
    g_test_add_func("/schedule/blocks-follow-the-slot", test_blocks_follow_the_slot);
    return testing_run();
}
