#include "common/child.h"
#include "common/files.h"
#include "common/parallel.h"
#include "common/random.h"
#include "common/text.h"
#include "tests/support/testing.h"

#include <unistd.h>

// The published first outputs of SplitMix64 for this seed. Stored seeds depend on them.
static void generator_is_splitmix64(void) {
    Random random = random_from_seed(1234567);
    g_assert_cmpuint(random_bits(&random), ==, 6457827717110365317U);
    g_assert_cmpuint(random_bits(&random), ==, 3203168211198807973U);
    g_assert_cmpuint(random_bits(&random), ==, 9817491932198370423U);
}

static void derived_seeds_differ(void) {
    g_assert_cmpuint(seed_derive(1, "a", 0), !=, seed_derive(1, "a", 1));
    g_assert_cmpuint(seed_derive(1, "a", 0), !=, seed_derive(1, "b", 0));
    g_assert_cmpuint(seed_derive(1, "a", 0), !=, seed_derive(2, "a", 0));
    g_assert_cmpuint(seed_derive(UINT64_MAX, "a", 0), <, (uint64_t)1 << 53);
}

static void shuffles_are_fair(void) {
    enum { ROUNDS = 60000 };
    int counts[3][3][3] = {{{0}}};
    Random random = random_from_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        int items[] = {0, 1, 2};
        random_shuffle(&random, items, G_N_ELEMENTS(items), sizeof *items);
        counts[items[0]][items[1]][items[2]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int step = 1; step < 3; step++)
            g_assert_cmpfloat_with_epsilon(
                counts[first][(first + step) % 3][(first + 2 * step) % 3], ROUNDS / 6.0, 350);
}

static void normal_numbers_have_unit_variance(void) {
    enum { COUNT = 50000 };
    Random random = random_from_seed(3);
    double sum = 0, squares = 0;
    for (int i = 0; i < COUNT; i++) {
        double value = random_normal(&random);
        sum += value;
        squares += value * value;
    }
    g_assert_cmpfloat_with_epsilon(sum / COUNT, 0, 0.02);
    g_assert_cmpfloat_with_epsilon(squares / COUNT, 1, 0.03);
}

static void text_cannot_steer_a_terminal(void) {
    g_autofree char *safe = text_printable("耳\x1b[2J\xff\xc2\x9b\n");
    g_assert_cmpstr(safe, ==, "耳\uFFFD[2J\uFFFD\uFFFD\n");
}

static void slips_find_their_name(void) {
    const char *const names[] = {"run", "score", "status", "repetitions", NULL};
    g_assert_cmpstr(text_nearest("socre", names), ==, "score");
    g_assert_cmpstr(text_nearest("Repititions", names), ==, "repetitions");
    g_assert_cmpstr(text_nearest("stat", names), ==, "status");
    g_assert_null(text_nearest("banana", names));
}

static void drafts_appear_whole_or_not_at_all(void) {
    g_assert_true(folder_make("drafts", 0777, NULL));
    write_text("drafts/kept", "old");
    for (int published = 0; published < 2; published++) {
        Draft *draft = draft_new("drafts/kept", 0666, NULL);
        fputs("new", draft->stream);
        g_assert_true(!published || draft_publish(draft, NULL));
        draft_free(draft);
        g_autoptr(Outcome) listing = shell("ls -A drafts; cat drafts/kept");
        g_assert_cmpstr(listing->out, ==, published ? "kept\nnew" : "kept\nold");
    }
    GError *error = NULL;
    g_assert_null(draft_new("drafts", 0666, &error));
    assert_fails_with(error, "not a file");
    g_assert_null(file_read("drafts/kept", 2, &error));
    assert_fails_with(error, "too large");
}

static bool mark(size_t index, void *context, GError **error) {
    ((int *)context)[index]++;
    return index < 700 || fail(error, "task %zu", index);
}

static void each_task_runs_once_and_the_first_failure_is_told(void) {
    int runs[1000] = {0};
    g_assert_true(parallel_for(700, 4, mark, runs, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        g_assert_cmpint(runs[i], ==, i < 700);
    GError *error = NULL;
    g_assert_false(parallel_for(G_N_ELEMENTS(runs), 4, mark, runs, &error));
    assert_fails_with(error, "task 700");
}

static void spin_while(void *flag) {
    while (*(volatile bool *)flag)
        continue;
}

static void crash(G_GNUC_UNUSED void *context) {
    g_abort();
}

static void a_child_takes_the_crash_or_the_endless_loop(void) {
    g_assert_true(child_survives(spin_while, &(bool){false}, 1));
    g_assert_false(child_survives(spin_while, &(bool){true}, 1));
    g_assert_false(child_survives(crash, NULL, 1));
}

static void allocate(G_GNUC_UNUSED void *context) {
    for (size_t bytes = 1; bytes < 100000; bytes += 1 + bytes / 16)
        g_free(g_malloc(bytes));
}

// The alarm ends a child that waits for a lock which no thread of its own holds.
static void allocate_in_time(void *context) {
    alarm(20);
    allocate(context);
}

static bool fork_or_allocate(size_t index, void *forks_left, GError **error) {
    while (index > 0 && g_atomic_int_get((int *)forks_left) > 0)
        allocate(NULL);
    bool survived = true;
    while (index == 0 && g_atomic_int_add((int *)forks_left, -1) > 0)
        survived = survived && child_survives(allocate_in_time, NULL, 20);
    return survived || fail(error, "a child hung");
}

static void a_child_allocates_whatever_other_threads_did(void) {
    g_assert_true(parallel_for(2, 2, fork_or_allocate, &(int){30}, NULL));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/random/splitmix64", generator_is_splitmix64);
    g_test_add_func("/random/derived-seeds", derived_seeds_differ);
    g_test_add_func("/random/shuffle", shuffles_are_fair);
    g_test_add_func("/random/normal", normal_numbers_have_unit_variance);
    g_test_add_func("/text/printable", text_cannot_steer_a_terminal);
    g_test_add_func("/text/nearest", slips_find_their_name);
    g_test_add_func("/files/drafts", drafts_appear_whole_or_not_at_all);
    g_test_add_func("/parallel/tasks", each_task_runs_once_and_the_first_failure_is_told);
    g_test_add_func("/child/survival", a_child_takes_the_crash_or_the_endless_loop);
    g_test_add_func("/child/threads", a_child_allocates_whatever_other_threads_did);
    return testing_run();
}
