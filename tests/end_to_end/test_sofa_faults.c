// Faulty SOFA files, as a condition and as a participant's own, through the commands.
#include "tests/support/testing.h"

static const struct {
    const char *name;
    const char *cause; // NULL for a good file
} FILES[] = {
    {"control-good", NULL},
    {"general-fir", NULL},
    {"distance-zero", NULL},
    {"room-0.4s", NULL},
    {"rows-shuffled", "do not follow its directions"},
    {"one-direction-swapped", "azimuth 45"},
    {"right-ear-8db-low", "weak right ear"},
    {"right-ear-250us-late", "late right ear"},
    {"one-ear-inverted", "inverted"},
    {"both-ears-same", "the same in both ears"},
    {"itd-removed", "itd = common"},
    {"delay-in-seconds", "looks like seconds"},
    {"wrapped-onset", "wrap round"},
    {"wrapped-onset-accepted", "wrap round"},
    {"headphone-filter", "headphone"},
};

// Everything that is said, from making a study to rendering it into NAME/sounds.
static Outcome *try_file(const char *name, bool is_own, const char *more, const char *option) {
    static int studies;
    g_autofree char *file = g_strdup_printf("%s/%s.sofa", data_path("faults"), name);
    g_autofree char *condition =
        is_own ? g_strdup("measured") : g_strdup_printf("x\n[hrtf x]\nfile = %s", file);
    g_autofree char *protocol = g_strdup_printf(
        "[design]\nazimuths = 0, 90, 180, -90\nmethods = %s\n%s\n", condition, more);
    g_autofree char *own = is_own ? g_strdup_printf("--sofa '%s' %s", file, option) : g_strdup("");
    write_text("protocol.ini", protocol);
    return shell(
        "exec 2>&1; s=study%d; earshot init $s --protocol protocol.ini --seed 1; "
        "earshot participant add $s P1 %s; earshot check $s; earshot render $s P1 --out %s-%d",
        studies++, own, name, is_own);
}

static void each_file_gets_its_verdict(void) {
    for (size_t i = 0; data_path("faults") && i < 2 * G_N_ELEMENTS(FILES); i++) {
        g_autoptr(Outcome) outcome = try_file(FILES[i / 2].name, i % 2, "", "");
        g_assert_cmpint(outcome->status, ==, FILES[i / 2].cause ? 1 : 0);
        if (FILES[i / 2].cause)
            assert_contains(outcome->out, FILES[i / 2].cause);
    }
    if (!data_path("faults"))
        return;
    g_autoptr(Outcome) same = shell("cmp control-good-0/x_90.wav general-fir-0/x_90.wav");
    g_assert_cmpint(same->status, ==, 0);
}

static void the_advice_works(void) {
    for (int is_own = 0; data_path("faults") && is_own <= 1; is_own++) {
        g_autoptr(Outcome) common = try_file("itd-removed", is_own, "[stimulus]\nitd = common", "");
        g_assert_cmpint(common->status, ==, 0);
        g_autoptr(Outcome) trusted =
            try_file("one-ear-inverted", is_own, is_own ? "" : "trust = on", "--trust");
        g_assert_cmpint(trusted->status, ==, 0);
        g_autoptr(Outcome) narrow = try_file("nothing-above-6khz", is_own, "", "");
        g_assert_cmpint(narrow->status, ==, 0);
        assert_contains(narrow->out, "too narrow in band");
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/sofa-faults/verdicts", each_file_gets_its_verdict);
    g_test_add_func("/sofa-faults/advice", the_advice_works);
    return testing_run();
}
