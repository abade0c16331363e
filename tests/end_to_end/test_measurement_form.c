#include "tests/support/console.h"

static Console *open_form(const char *study) {
    earshot_ok("init %s", study);
    Console *console = console_start("participant add %s P1", study);
    console_wait_for(console, "s save");
    return console;
}

static void typed_values_are_checked_and_saved(void) {
    g_autoptr(Console) console = open_form("saved");
    g_assert_true(console_shows(console, "just in front of the ears"));
    console_type(console, "15,2" PRESS_ENTER "220" PRESS_ENTER);
    console_wait_for(console, "millimetres");
    console_type(console, PRESS_BACKSPACE PRESS_ENTER "1.9.5s");
    console_wait_for(console, "'1.9.5' is not a number");
    console_resize(console, 12, 60);
    console_type(console, PRESS_BACKSPACE PRESS_BACKSPACE PRESS_BACKSPACE PRESS_BACKSPACE "9s");
    g_assert_cmpint(console_finish(console), ==, 0);
    g_assert_true(console_is_restored(console));

    const char *stored = earshot_ok("participant show saved P1 --format csv");
    assert_contains(stored, "\nx1,15.2,");
    assert_contains(stored, "\nx2,22,");
    assert_contains(stored, "\nx3,19,");
    assert_contains(stored, "\nx4,,");
}

static void leaving_asks_first_and_keeps_the_old_value(void) {
    g_autoptr(Console) first = open_form("left");
    console_type(first, "15s");
    g_assert_cmpint(console_finish(first), ==, 0);

    g_autoptr(Console) second = console_start("participant edit left P1");
    console_wait_for(second, "1 of 37 taken");
    console_type(second, "16" PRESS_ENTER "q");
    console_wait_for(second, "lose the changes?");
    console_type(second, "y");
    g_assert_cmpint(console_finish(second), ==, 1);
    assert_contains(earshot_ok("participant show left P1 --format csv"), "\nx1,15,");
}

static void a_study_that_needs_none_says_so(void) {
    earshot_ok("init optional --protocol training");
    g_autoptr(Console) console = console_start("participant add optional P1");
    console_wait_for(console, "all optional: s goes on");
    console_type(console, "s");
    g_assert_cmpint(console_finish(console), ==, 0);
    assert_contains(earshot_ok("check optional --format csv"), "\nP1,yes,");
}

static void escape_sequences_type_nothing(void) {
    earshot_ok("init escapes");
    g_autoptr(Console) console = console_start("TERM=screen participant add escapes P1");
    console_wait_for(console, "s save");
    console_type(console, "1\033[1;5D\033Ou\033q\033[15~\033[O\033On0s");
    g_assert_cmpint(console_finish(console), ==, 0);
    assert_contains(earshot_ok("participant show escapes P1 --format csv"), "\nx1,15,");
}

static void an_interrupt_restores_the_terminal(void) {
    g_autoptr(Console) console = open_form("interrupted");
    console_type(console, "15" PRESS_CONTROL_C);
    g_assert_cmpint(console_finish(console), !=, 0);
    g_assert_true(console_is_restored(console));
    earshot_refuses(1, "no participant 'P1'", "participant show interrupted P1");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/measurement-form/saving", typed_values_are_checked_and_saved);
    g_test_add_func("/measurement-form/leaving", leaving_asks_first_and_keeps_the_old_value);
    g_test_add_func("/measurement-form/escapes", escape_sequences_type_nothing);
    g_test_add_func("/measurement-form/interrupt", an_interrupt_restores_the_terminal);
    g_test_add_func("/measurement-form/optional", a_study_that_needs_none_says_so);
    return testing_run();
}
