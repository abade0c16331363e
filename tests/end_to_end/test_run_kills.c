// `run` is killed 200 times at random moments, in four booths that share a study.
#include "common/random.h"
#include "tests/end_to_end/participant.h"
#include "tests/support/study_query.h"

#include <signal.h>
#include <stdlib.h>

enum { BOOTHS = 4, KILLS_IN_EACH = 50 };

#define STUDY "killed"
#define OF_BOOTH "FROM answers WHERE participant = '%s' AND outcome = 'answered' "

typedef struct {
    char id[8];
    Random random;
    int stored; // answers, as of the last kill
    int sent, confirmed;
    char **order; // of the trials that were issued, as of the last kill
} Booth;

static char **read_order(const Booth *booth) {
    return query_column(STUDY,
                        "SELECT printf('%%s %%g %%g %%d', method, target_deg, roving_db, "
                        "noise_seed) FROM trials WHERE participant = '%s' ORDER BY trial",
                        booth->id);
}

// The n-th answer is n degrees, so that a lost or doubled one shows. An answer that was killed
// between SQLite's log and its index appears only once no booth has the study open.
static void answer_next(Booth *booth, Console *console, bool confirm) {
    int trial = await_trial(console);
    g_assert_cmpint(trial, >, booth->stored);
    g_assert_cmpint(trial, <=, booth->sent + 1);
    booth->sent = trial;
    g_autofree char *keys = g_strdup_printf("%d%s", booth->sent, confirm ? "" : PRESS_ENTER);
    if (confirm) {
        answer_trial(console, keys);
        booth->confirmed = booth->sent;
    } else {
        console_type(console, keys);
    }
}

// Stops during start-up, during a sound, or just as an answer is being stored.
static Console *run_for_a_while(Booth *booth) {
    booth->confirmed = booth->stored;
    size_t moment = random_below(&booth->random, 4);
    g_autofree char *who = g_strdup_printf("%s --device for%s", booth->id, booth->id);
    Console *console = moment == 0 ? console_start("run " STUDY " %s", who) : start_run(STUDY, who);
    if (moment > 0)
        answer_next(booth, console, moment == 1);
    double longest_us = moment <= 1 ? 200000 : 10000;
    double share = random_uniform(&booth->random);
    g_usleep((gulong)(share * share * longest_us));
    return console;
}

static void kill_once(Booth *booth) {
    int stored_before = booth->stored;
    g_autoptr(Console) console = run_for_a_while(booth);
    size_t way = random_below(&booth->random, 3);
    if (way == 0)
        console_type(console, PRESS_CONTROL_C);
    else
        kill(console_pid(console), way == 1 ? SIGHUP : SIGKILL);
    if (console_finish(console) != -SIGKILL)
        g_assert_true(console_is_restored(console));

    booth->stored = (int)query_number(STUDY, "SELECT count(*) " OF_BOOTH, booth->id);
    g_assert_cmpint(booth->stored, >=, booth->confirmed);
    g_assert_cmpint(booth->stored, <=, booth->sent);
    g_auto(GStrv) before = g_steal_pointer(&booth->order);
    booth->order = booth->stored > 0 ? read_order(booth) : NULL;
    for (int i = 0; before && booth->order && i < stored_before; i++)
        g_assert_cmpstr(booth->order[i], ==, before[i]);
}

static void assert_record_is_whole(const Booth *booth) {
    g_test_message("%s: %d answers", booth->id, booth->stored);
    g_assert_cmpint(booth->stored, >, KILLS_IN_EACH / 8);
    g_auto(GStrv) responses =
        query_column(STUDY, "SELECT response_deg " OF_BOOTH "ORDER BY answer", booth->id);
    for (int i = 0; i < booth->stored; i++)
        g_assert_cmpfloat(strtod(responses[i], NULL), ==, i + 1);

    // Trials come in their planned order; only a real underrun sends one to the back.
    g_auto(GStrv) trials = query_column(
        STUDY, "SELECT trial FROM answers WHERE participant = '%s' ORDER BY answer", booth->id);
    for (int i = 0; trials[i]; i++)
        g_assert_cmpint(strtol(trials[i], NULL, 10), ==, i + 1);
}

static void *run_booth(void *booth) {
    for (int i = 0; i < KILLS_IN_EACH; i++)
        kill_once(booth);
    return NULL;
}

static void test_kills(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_quick_study(STUDY, "methods = average\nrepetitions = 40", "checks = off");
    Booth booths[BOOTHS];
    GThread *threads[BOOTHS];
    for (int i = 0; i < BOOTHS; i++) {
        booths[i] = (Booth){.random = random_from_seed(i)};
        g_snprintf(booths[i].id, sizeof booths[i].id, "P0%d", i + 1);
        g_autofree char *sink = g_strconcat("for", booths[i].id, NULL);
        sound_server_add_sink(server, sink);
    }
    for (int i = 0; i < BOOTHS; i++)
        threads[i] = g_thread_new("booth", run_booth, &booths[i]);
    for (int i = 0; i < BOOTHS; i++) {
        g_thread_join(threads[i]);
        assert_record_is_whole(&booths[i]);
        g_strfreev(booths[i].order);
    }
    g_auto(GStrv) verdict = query_column(STUDY, "PRAGMA integrity_check");
    g_assert_cmpstr(verdict[0], ==, "ok");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/run/kills", test_kills);
    return testing_run();
}
