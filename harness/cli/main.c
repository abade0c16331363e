#include "common/system.h"
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/output.h"
#include "harness/participants/enrolment.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG_CALL = 2 };

static void print_commands(FILE *stream, const char *prefix) {
    fputs("Earshot runs sound-localization listening tests.\n\n"
          "Usage: earshot COMMAND [ARGUMENTS] [OPTIONS]\n\n",
          stream);
    for (size_t i = 0; i < command_count; i++)
        if (g_str_has_prefix(commands[i]->name, prefix))
            print_help_entry(stream, commands[i]->name, commands[i]->summary);
    fputs("\n'earshot COMMAND --help' shows a command's options.\n\nExample:\n  earshot demo\n",
          stream);
}

static const Command *find_command(const char *name) {
    for (size_t i = 0; i < command_count; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

// True for the first word of two-word commands.
static bool is_group(const char *word) {
    g_autofree char *prefix = g_strconcat(word, " ", NULL);
    for (size_t i = 0; i < command_count; i++)
        if (g_str_has_prefix(commands[i]->name, prefix))
            return true;
    return false;
}

// `next` is the word after the name, or NULL: it completes a mistyped first word of two.
static int refuse_unknown(const char *name, const char *next) {
    g_autofree const char **names = g_new0(const char *, command_count + 1);
    for (size_t i = 0; i < command_count; i++)
        names[i] = commands[i]->name;
    g_autofree char *longer = g_strjoin(" ", name, next, NULL);
    g_autofree char *suggestion =
        text_suggestion(text_nearest(longer, names) ? longer : name, names);
    say("earshot: there is no command '%s'.%s\n'earshot --help' lists them.", name, suggestion);
    return EXIT_WRONG_CALL;
}

static bool flush_output(GError **error) {
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(error, "cannot write to standard output: %s", g_strerror(errno));
    return true;
}

static bool act(const Command *command, const Call *call, GError **error) {
    if (command->run)
        return command->run(call, error);
    g_autoptr(Study) study =
        study_open(call_argument(call, 0), command->change ? STUDY_WRITE : STUDY_READ, error);
    g_autoptr(Participant) participant =
        study ? study_participant(study, call_argument(call, 1), error) : NULL;
    return participant &&
           (command->change ? command->change : command->read)(call, study, participant, error);
}

static int run(const Command *command, char *const *words) {
    g_autofree char *name = g_strconcat("earshot ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Call) call = call_parse(command, words, &error);
    if (call && act(command, call, &error) && flush_output(&error))
        return EXIT_SUCCESS;

    say("earshot: %s", error->message);
    if (!g_error_matches(error, EARSHOT_ERROR, ERROR_WRONG_CALL))
        return EXIT_FAILURE;
    say("Example: %s\n'%s --help' shows the options.", command->example, name);
    return EXIT_WRONG_CALL;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

int main(int argc, char **argv) {
    // Only the character set follows the user's locale, so numbers are written alike everywhere.
    setlocale(LC_CTYPE, "");
    signal(SIGCHLD, SIG_DFL); // a parent that ignores it would hide how our children end
    // Sounds and spectra come and go by the thousand, and fresh pages for each cost half the time.
    system_keep_freed_memory(32 << 20);

    int name_words = argc > 1 && is_group(argv[1]) ? 2 : 1;
    const char *group = name_words == 2 ? argv[1] : "";
    if (argc <= name_words) {
        print_commands(stderr, group);
        return EXIT_WRONG_CALL;
    }
    if (asks_for_help(argv[name_words])) {
        print_commands(stdout, group);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("earshot " EARSHOT_VERSION);
        return EXIT_SUCCESS;
    }
    g_autofree char *name = g_strjoin(" ", argv[1], name_words == 2 ? argv[2] : NULL, NULL);
    const Command *command = find_command(name);
    return command ? run(command, argv + 1 + name_words)
                   : refuse_unknown(name, argv[1 + name_words]);
}
