// A scripted head takes a tracked test, and what it hears is recorded behind a sound server.
// EARSHOT_EVERY_SENDER=1 runs this for every convention on both servers.
#include "tests/end_to_end/participant.h"
#include "tests/support/scripted_head.h"
#include "tests/support/study_query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RATE_HZ = 48000, HEARD_FRAMES = 2400, MOST_LEAD = 48, MOST_PAGES = 2000 };

#define SCORED "FROM responses WHERE status = 'scored'"
#define REFUSAL "allows 60 ms"

// The target is at 50/20. KEMAR's ears are mirror images, so its median plane has no ITD. The
// others are Woodworth's, for a head of 8.75 cm.
static const struct {
    PoseAngles head;
    double right_lead_us, within_us;
} looks[] = {
    {{50, 20, 35}, 0, 12}, {{-130, -15, 0}, 0, 12}, {{20, 0, 53.95}, 0, 12},
    {{10, 0, 0}, 319, 50}, {{80, 0, 0}, -245, 50},
};
enum { LOOKS = G_N_ELEMENTS(looks) };

typedef struct {
    ScriptedHead *head;
    Console *console;
    const char *prompt; // shown once a trial takes keys
} Visit;

static void start(Visit *visit) {
    g_clear_pointer(&visit->console, console_free);
    visit->console = console_start("run study P01 --tracker %d", scripted_head_port(visit->head));
}

static void press_enter(Console *console) {
    g_autofree char *before = g_strdup(console_text(console));
    console_type(console, PRESS_ENTER);
    for (int i = 0; i < 50 && strcmp(before, console_text(console)) == 0; i++)
        console_read(console, 20);
    console_read(console, 20);
}

static void take_posture(Visit *visit) {
    static const char *const words[] = {"Face straight ahead",    "60 degrees to the right",
                                        "look up by about 30",    "toward your right shoulder",
                                        "60 degrees to the left", "left shoulder",
                                        "Face straight ahead"};
    long step = strtol(strstr(console_text(visit->console), "Step ") + strlen("Step "), NULL, 10);
    g_auto(GStrv) parts = g_regex_split_simple("\\s+", console_text(visit->console), 0, 0);
    g_autofree char *page = g_strjoinv(" ", parts);
    assert_contains(page, words[step - 1]);
    scripted_head_turn(visit->head, worded_postures[step - 1]);
    press_enter(visit->console);
}

// On a busy machine trackers do stall, sounds do have gaps, and the delay can be refused.
// False if the sitting ends first.
static bool reach_prompt(Visit *visit) {
    for (int pages = 0; pages < MOST_PAGES; pages++) {
        Console *console = visit->console;
        console_read(console, 20);
        if (strstr(console_messages(console), REFUSAL))
            start(visit);
        else if (console_shows(console, visit->prompt))
            return true;
        else if (console_shows(console, "Thank you!"))
            return false;
        else if (console_shows(console, "Step ") && console_shows(console, "go on"))
            take_posture(visit);
        else if (console_shows(console, "Face ahead:"))
            scripted_head_turn(visit->head, (PoseAngles){0});
        else if (console_shows(console, "go on") &&
                 !console_shows(console, "Page 1 of")) // between its sounds
            press_enter(console);
    }
    g_error("no trial began:\n%s", console_text(visit->console));
}

// By plain cross-correlation, with a parabola through its peak.
static double right_lead_us(const float *samples) {
    double sums[2 * MOST_LEAD + 1] = {0};
    int best = MOST_LEAD;
    for (int k = 0; k <= 2 * MOST_LEAD; k++)
        for (int i = MOST_LEAD; i < HEARD_FRAMES - MOST_LEAD; i++)
            sums[k] += samples[2 * (i + k - MOST_LEAD)] * samples[2 * i + 1];
    for (int k = 1; k < 2 * MOST_LEAD; k++)
        best = sums[k] > sums[best] ? k : best;
    double slope = sums[best + 1] - sums[best - 1],
           bend = 2 * sums[best] - sums[best + 1] - sums[best - 1];
    return (best - MOST_LEAD + slope / (2 * bend)) * 1e6 / RATE_HZ;
}

// Gives the end of what was recorded in that pose.
static size_t answer_look(Visit *visit, Recording *recording, int look) {
    for (;;) {
        g_assert_true(reach_prompt(visit));
        scripted_head_turn(visit->head, looks[look].head);
        g_usleep(G_USEC_PER_SEC / 5);
        recording_listen(recording, (double[2]){0});
        console_read(visit->console, 0);
        if (!console_shows(visit->console, PROMPT))
            continue;
        console_type(visit->console, PRESS_ENTER);
        console_wait_while(visit->console, PROMPT, "");
        if (query_number("study", "SELECT count(*) " SCORED) > look)
            return recording->listened_frames;
    }
}

static double stored_number(const char *column, int look) {
    return query_number("study", "SELECT %s " SCORED " ORDER BY answer LIMIT 1 OFFSET %d", column,
                        look);
}

static void check_record(void) {
    for (int look = 0; look < LOOKS; look++) {
        Direction stored = {stored_number("response_deg", look),
                            stored_number("response_elevation_deg", look)};
        PoseAngles head = looks[look].head;
        g_assert_cmpfloat(
            direction_separation_deg(stored, (Direction){head.yaw_deg, head.pitch_deg}), <, 1);
        g_assert_cmpfloat(stored_number("head_turn_deg", look), >, fabs(head.yaw_deg) - 1);
    }
    g_assert_cmpfloat(query_number("study", "SELECT min(answered_by = 'head') " SCORED), ==, 1);
    g_assert_cmpfloat(query_number("study", "SELECT min(delay_ms) FROM head_paths"), >, 1);

    earshot_ok("export study --out trials.csv");
    g_autofree char *turn = g_strdup_printf(
        ",%.2f",
        query_number("study", "SELECT CAST(100 * avg(head_turn_deg) AS INTEGER) / 100.0 " SCORED));
    assert_contains(earshot_ok("score trials.csv --outcome head_turn_deg --format csv"), turn);
    earshot_ok("export study --head-paths --out paths.csv");
    g_autofree char *paths = read_text("paths.csv");
    assert_contains(paths, "participant,trial,playing,kind,time_s,yaw_deg,pitch_deg,roll_deg\n");
    assert_contains(paths, ",-130.000,-15.000,");
    earshot_ok("participant remove study P01 --yes");
    g_assert_cmpfloat(
        query_number("study", "SELECT (SELECT count(*) FROM head_paths) + count(*) FROM fronts"),
        ==, 0);
}

static void make_study(void) {
    outcome_free(shell("rm -rf study"));
    write_text("tracked.ini",
               "[design]\nmethods = kemar\ndirections = 50/20\nrepetitions = 5\n"
               "[hrtf kemar]\nfile = " KEMAR "\n"
               "[stimulus]\nbursts = 3\nburst_ms = 2000\ngap_ms = 0\n"
               "[procedure]\npractice = 0\npause_ms = 0\nmin_listening_ms = 0\nchecks = off\n"
               "answer_with = head\nhead = tracked\n");
    earshot_ok("init study --protocol tracked.ini");
    earshot_ok("participant add study P01");
}

static void take_test(const Sender *sender, ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    make_study();
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(ScriptedHead) head = scripted_head_start(sender);
    Visit visit = {head, NULL, PROMPT};
    start(&visit);
    if (sender->wire == WIRE_CHANGES) { // it is silent until it moves
        console_wait_for(visit.console, "Instructions");
        scripted_head_turn(head, (PoseAngles){5, 0, 0});
    }
    size_t ends[LOOKS];
    for (int look = 0; look < LOOKS; look++)
        ends[look] = answer_look(&visit, recording, look);
    console_wait_for(visit.console, "Thank you!");
    console_type(visit.console, PRESS_ENTER);
    g_assert_cmpint(console_finish(visit.console), ==, 0);
    console_free(visit.console);

    recording_stop(recording);
    for (int look = 0; look < LOOKS; look++) {
        double lead_us =
            right_lead_us(recording_samples(recording) + 2 * (ends[look] - HEARD_FRAMES));
        g_test_message("%s, pose %d: the right ear leads by %.1f us", sender->name, look, lead_us);
        g_assert_cmpfloat_with_epsilon(lead_us, looks[look].right_lead_us, looks[look].within_us);
    }
    check_record();
}

static void on_pulseaudio(const void *sender) {
    take_test(sender, PULSEAUDIO);
}

static void on_pipewire(const void *sender) {
    take_test(sender, PIPEWIRE);
}

static void trackers_must_match_the_protocol(void) {
    make_study();
    earshot_refuses(2, "Add --tracker", "run study P01");
    earshot_refuses(2, "Leave --pointer out", "run study P01 --tracker 9000 --pointer 9001");
    make_quick_study("plain", "methods = average", "");
    earshot_refuses(2, "Leave --tracker out", "run plain P01 --tracker 9000");
    earshot_refuses(1, "no head paths", "export plain --head-paths --out none.csv");
}

static void simulated_heads_are_said_to_keep_still(void) {
    earshot_ok("init model --protocol demo-tracked");
    earshot_ok("simulate model --sofa " KEMAR " --out simulated");
    assert_contains(earshot_ok("score simulated"), "keep their heads still");
    g_assert_null(strstr(earshot_ok("score simulated --format csv"), "head_turn"));
}

// The trial's own sound is still and short, so all that is heard afterwards is the feedback.
static void feedback_stays_at_the_target_until_it_is_faced(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    write_text("feedback.ini",
               "[design]\nmethods = kemar\ndirections = 50/20\nrepetitions = 1\n"
               "[hrtf kemar]\nfile = " KEMAR "\n[stimulus]\nbursts = 1\nburst_ms = 400\n"
               "[procedure]\npractice = 0\npause_ms = 0\nchecks = off\nanswer_with = head\n"
               "head = still\nfeedback = on\nfeedback_ms = 200\n");
    shell_ok("rm -rf study; earshot init study --protocol feedback.ini; "
             "earshot participant add study P01");
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(ScriptedHead) head = scripted_head_start(sender_named("opentrack"));
    Visit visit = {head, NULL, PROMPT};
    start(&visit);
    while (!console_shows(visit.console, "Find the sound")) {
        g_assert_true(reach_prompt(&visit));
        press_enter(visit.console);
    }
    for (int side = 0; side < 2; side++) { // the target is on the left, and then on the right
        double energies[2];
        scripted_head_turn(head, (PoseAngles){side == 0 ? 120 : -20, 0, 0});
        recording_listen(recording, energies);
        g_usleep(G_USEC_PER_SEC * 8 / 10);
        recording_listen(recording, energies);
        g_assert_cmpfloat(energies[side], >, 4 * energies[1 - side]);
    }
    scripted_head_turn(head, (PoseAngles){50, 20, 0});
    console_wait_for(visit.console, "Thank you!");
    console_free(visit.console);
    recording_stop(recording);
}

// The sound is ahead in the room. Each of its two voices must go to the ear that faces it.
static void a_page_of_ratings_follows_the_head(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    write_text("page.ini",
               "[design]\nmethods = a, b\nazimuths = 0\nrepetitions = 1\n"
               "[hrtf a]\nfile = " KEMAR "\n[hrtf b]\nfile = " KEMAR "\n[procedure]\nchecks = off\n"
               "[phase p]\ntask = rating\nhead = tracked\n");
    shell_ok(
        "rm -rf study; earshot init study --protocol page.ini; earshot participant add study P01");
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(ScriptedHead) head = scripted_head_start(sender_named("opentrack"));
    Visit visit = {head, NULL, "♪"};
    start(&visit);
    for (int place = 0; place < 2;) {
        g_assert_true(reach_prompt(&visit));
        double gaps = query_number("study", "SELECT count(*) FROM events"), energies[2];
        console_type(visit.console, place == 0 ? "a20" : "b70");
        scripted_head_turn(head, (PoseAngles){place == 0 ? 80 : -80, 0, 0});
        recording_listen(recording, energies);
        g_usleep(G_USEC_PER_SEC * 7 / 10);
        recording_listen(recording, energies);
        console_read(visit.console, 0);
        if (query_number("study", "SELECT count(*) FROM events") > gaps)
            continue;
        g_assert_cmpfloat(energies[place], >, 2 * energies[1 - place]);
        place++;
    }
    while (reach_prompt(&visit))
        press_enter(visit.console);
    console_free(visit.console);
    recording_stop(recording);
    g_assert_cmpfloat(query_number("study", "SELECT sum(rating) FROM ratings"), ==, 90);
    g_assert_cmpfloat(query_number("study", "SELECT count(*) FROM head_paths"), >, 0);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/tracked/options", trackers_must_match_the_protocol);
    g_test_add_func("/tracked/simulated", simulated_heads_are_said_to_keep_still);
    g_test_add_func("/tracked/feedback", feedback_stays_at_the_target_until_it_is_faced);
    g_test_add_func("/tracked/ratings", a_page_of_ratings_follows_the_head);
    for (const Sender *sender = senders; sender < senders + sender_count; sender++) {
        g_autofree char *pulse = g_strdup_printf("/tracked/%s/pulseaudio", sender->name),
                        *pipewire = g_strdup_printf("/tracked/%s/pipewire", sender->name);
        if (g_getenv("EARSHOT_EVERY_SENDER") || sender == sender_named("phone-sideways"))
            g_test_add_data_func(pulse, sender, on_pulseaudio);
        if (g_getenv("EARSHOT_EVERY_SENDER") || sender == sender_named("opentrack"))
            g_test_add_data_func(pipewire, sender, on_pipewire);
    }
    return testing_run();
}
