#include "common/random.h"
#include "protocols/trial_queue.h"
#include "tests/protocols/vocabulary.h"
#include "tests/support/testing.h"

static const char study[] = "[design]\nmethods = fitted, spectral\nazimuths = 0, 90, 180\n"
                            "sittings = 2\n[procedure]\npractice = 2\nbreak_every = 6\n"
                            "[fit]\ntrials = 4\n"
                            "[phase mixed]\npractice = 0\n[phase apart]\norder = blocks\n";

typedef struct {
    bool answered;
    int last_spoiled; // 0 for never
} History;

// The rule as the manual gives it: within the first unfinished block, the trials that were never
// spoiled, and then the others in the order in which they were spoiled.
static const ScheduledTrial *next_by_search(const GArray *trials, const History *histories) {
    const ScheduledTrial *next = NULL;
    for (size_t i = 0; i < trials->len; i++) {
        const ScheduledTrial *trial = &g_array_index(trials, ScheduledTrial, i);
        if (histories[i].answered)
            continue;
        if (!next || (next->role != ROLE_FIT && trial->sitting == next->sitting &&
                      trial->phase == next->phase && trial->block == next->block &&
                      histories[i].last_spoiled < histories[next->number - 1].last_spoiled))
            next = trial;
    }
    return next;
}

static void test_follows_the_rule(void) {
    g_autoptr(Protocol) protocol = valid_protocol(study);
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = random_from_seed(seed);
        g_autoptr(GArray) trials = schedule_make(protocol, seed, seed);
        g_autoptr(TrialQueue) queue = trial_queue_new(trials);
        g_autofree History *histories = g_new0(History, trials->len);
        int spoiled = 0, scored = 0, breaks = 0;
        for (const ScheduledTrial *trial; (trial = next_by_search(trials, histories));) {
            g_assert_cmpint(trial_queue_sitting(queue), ==, trial->sitting);
            g_assert_true(trial_queue_next(queue, trial->sitting) == trial);
            g_assert_null(trial_queue_next(queue, trial->sitting - 1));
            if (random_uniform(&random) < 0.4) {
                trial_queue_spoil(queue, trial->number);
                histories[trial->number - 1].last_spoiled = ++spoiled;
                continue;
            }
            trial_queue_answer(queue, trial->number);
            histories[trial->number - 1].answered = true;
            scored += trial->role == ROLE_SCORED;
            breaks += trial_queue_break_follows(queue, trial->number);
            g_assert_cmpint(trial_queue_count(queue, 0, NULL, ROLE_SCORED).done, ==, scored);
        }
        g_assert_cmpint(trial_queue_sitting(queue), ==, 0);
        g_assert_cmpint(breaks, ==, 2 * 2 * 2); // none at the end of a phase of 18 trials
    }
}

static void test_counts(void) {
    g_autoptr(Protocol) protocol = valid_protocol(study);
    g_autoptr(GArray) trials = schedule_make(protocol, 1, 0);
    g_autoptr(TrialQueue) queue = trial_queue_new(trials);
    const int numbers[] = {1, 1, 0, -1, 1000}; // a correction, and trials that do not exist
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        trial_queue_answer(queue, numbers[i]);
    TrialCount fit = trial_queue_count(queue, 1, NULL, ROLE_FIT);
    g_assert_true(fit.done == 1 && fit.total == 4);
    g_assert_cmpint(trial_queue_count(queue, 2, NULL, ROLE_FIT).total, ==, 0);
    g_assert_cmpint(trial_queue_count(queue, 0, NULL, ROLE_PRACTICE).total, ==, 4);
    g_assert_cmpint(trial_queue_count(queue, 2, protocol_phase(protocol, 1), ROLE_SCORED).total, ==,
                    18);
}

// A search for each trial would take minutes here.
static void test_the_longest_schedule(void) {
    g_autoptr(Protocol) protocol = valid_protocol("[design]\nrepetitions = 830\nsittings = 3");
    g_autoptr(GArray) trials = schedule_make(protocol, 1, 0);
    g_autoptr(TrialQueue) queue = trial_queue_new(trials);
    size_t answered = 0;
    for (int sitting, step = 0; (sitting = trial_queue_sitting(queue)); step++) {
        bool spoils = step % 3 == 0;
        (spoils ? trial_queue_spoil : trial_queue_answer)(queue,
                                                          trial_queue_next(queue, sitting)->number);
        answered += !spoils;
    }
    g_assert_cmpuint(answered, ==, trials->len);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/trial-queue/follows-the-rule", test_follows_the_rule);
    g_test_add_func("/trial-queue/counts", test_counts);
    g_test_add_func("/trial-queue/longest-schedule", test_the_longest_schedule);
    return testing_run();
}
