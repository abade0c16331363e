// The program as a whole: its help, its installation and its manual.
#include "tests/support/console.h"
#include "tests/support/sound_server.h"
#include "tests/support/testing.h"

#include <string.h>

static void every_command_has_help_with_an_example(void) {
    g_autoptr(GRegex) listed = g_regex_new("^  ([a-z]+(?: [a-z]+)?)  ", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    size_t count = 0;
    for (g_regex_match(listed, earshot_ok("--help"), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), count++) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *example = g_strconcat("Example:\n  earshot ", name, NULL);
        assert_contains(earshot_ok("%s --help", name), example);
    }
    g_assert_cmpuint(count, >, 20);
}

static void assert_fits_the_terminal(const char *arguments) {
    g_autoptr(Console) console = console_start("%s", arguments);
    console_finish(console);
    g_assert_false(g_regex_match_simple("[^\r\n]{81}", console_transcript(console), 0, 0));
}

static void help_messages_and_tables_fit_the_terminal(void) {
    assert_fits_the_terminal("--help");
    assert_fits_the_terminal("score --help");
    earshot_ok("init narrow");
    earshot_ok("participant add narrow A");
    assert_fits_the_terminal("check narrow");
    earshot_ok("demo --simulate --out answered");
    assert_fits_the_terminal("status answered");

    // Scripts get each message on one line, and a command that is advised can be copied whole.
    earshot_refuses(1, "an ear photo; jsvr needs x1..x13", "check narrow");
    write_text("ring.ini", "[design]\nmethods = dnn17\nazimuths = 0, 30\n");
    g_autoptr(Console) console = console_start("init ring --protocol ring.ini");
    console_finish(console);
    assert_contains(console_transcript(console),
                    "'earshot train --database DIR --methods dnn17 --out models --azimuths 0,30'");
}

static void slips_get_a_suggestion(void) {
    earshot_refuses(2, "Did you mean 'score'?", "socre study");
    earshot_refuses(2, "Did you mean 'participant import'?", "participant imprt study x");
    earshot_refuses(2, "Did you mean 'participant list'?", "participants list study");
    earshot_refuses(2, "Did you mean '--format'?", "score study --fromat csv");
    earshot_refuses(2, "STUDY is missing", "status");
    earshot_refuses(2, "unexpected argument 'b'", "status a b");
    earshot_refuses(2, "--format is given twice", "score a --format csv --format json");
}

static void install(const char *prefix) {
    shell_ok("cmake --install '%s' --prefix '%s'", build_path("."), prefix);
}

static void the_installed_program_stands_alone(void) {
    install("an installation");
    shell_ok("mv 'an installation' moved");
    assert_contains(shell_ok("moved/bin/earshot demo --simulate"), "cnn-dnn");

    g_autofree char *manual = read_text("moved/share/man/man1/earshot.1");
    assert_contains(manual, ".SS \"earshot participant add STUDY ID\"");

    const char *const completions[][2] = {
        {"sc", "score\n"},
        {"participant im", "import\n"},
        {"score study --form", "--format\n"},
        {"score study --format la", "latex\n"},
        {"score stu", "\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(completions); i++)
        g_assert_cmpstr(
            shell_ok(". moved/share/bash-completion/completions/earshot\n"
                     "COMP_WORDS=(earshot %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                     "_earshot earshot \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\" || true\n"
                     "echo \"${COMPREPLY[*]}\"",
                     completions[i][0]),
            ==, completions[i][1]);
}

// An anchor is a heading in lower case, with hyphens for spaces and no other punctuation.
static bool has_anchor(const char *page, const char *anchor) {
    const char *anchors = shell_ok(
        "echo; sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\\L&/p}' '%s'", page);
    g_autofree char *line = g_strconcat("\n", anchor, "\n", NULL);
    return strstr(anchors, line);
}

static size_t check_links(const char *page) {
    g_autofree char *text = read_text(page), *folder = g_path_get_dirname(page);
    g_autoptr(GRegex) link = g_regex_new("\\]\\((?!https?:)([^)#]*)#?([^)]*)\\)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    size_t count = 0;
    for (g_regex_match(link, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), count++) {
        g_autofree char *file = g_match_info_fetch(match, 1),
                        *anchor = g_match_info_fetch(match, 2);
        g_autofree char *path = *file ? g_build_filename(folder, file, NULL) : g_strdup(page);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) || (*anchor && !has_anchor(path, anchor))) {
            g_test_message("%s: nothing is at %s#%s", page, file, anchor);
            g_test_fail();
        }
    }
    return count;
}

static void the_installed_manuals_links_work(void) {
    install("linked");
    g_auto(GStrv) pages = g_strsplit(shell_ok("find linked -name '*.md'"), "\n", -1);
    size_t links = 0;
    for (char **page = pages; **page; page++)
        links += check_links(*page);
    g_assert_cmpuint(links, >, 30);
}

// A page's `sh` blocks run in order, in a folder that holds the examples. Its `console` blocks need
// a terminal or outside data, so only their commands and options are checked. The guide's are
// run by test_guide.c.
static void check_page(const char *page, size_t number) {
    shell_ok("mkdir page%zu; cd page%zu; cp -r '%s' .\n"
             "sed -n '/^```sh$/,/^```$/{/^```/!p}' '%s' >page.sh; bash -e page.sh </dev/null",
             number, number, source_path("examples"), page);

    g_autofree char *wrapped = read_text(page);
    g_auto(GStrv) pieces = g_strsplit(wrapped, "\\\n", -1);
    g_autofree char *text = g_strjoinv(" ", pieces);
    g_autoptr(GRegex) shown =
        g_regex_new("^\\$ earshot ((?:participant )?[a-z]+)([^#|\n]*)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(shown, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *command = g_match_info_fetch(match, 1),
                        *rest = g_match_info_fetch(match, 2);
        const char *help = earshot_ok("%s --help", command);
        g_auto(GStrv) words = g_strsplit(rest, " ", -1);
        for (char **word = words; *word; word++)
            if (g_str_has_prefix(*word, "--"))
                assert_contains(help, *word);
    }
}

static void the_manuals_commands_work(void) {
    g_auto(GStrv) pages = g_strsplit(
        shell_ok("ls '%s'/{README.md,docs/*.md,results/*.md}", source_path(".")), "\n", -1);
    g_assert_cmpuint(g_strv_length(pages), >, 10);
    for (size_t i = 0; *pages[i]; i++)
        check_page(pages[i], i);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    sound_isolate();
    g_test_add_func("/program/help", every_command_has_help_with_an_example);
    g_test_add_func("/program/width", help_messages_and_tables_fit_the_terminal);
    g_test_add_func("/program/slips", slips_get_a_suggestion);
    g_test_add_func("/program/links", the_installed_manuals_links_work);
    g_test_add_func("/program/installation", the_installed_program_stands_alone);
    g_test_add_func("/program/manual", the_manuals_commands_work);
    return testing_run();
}
