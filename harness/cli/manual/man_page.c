// Prints earshot(1).
#include "harness/cli/commands.h"

#include <stdio.h>

static const char opening[] =
    ".\\\" -*- coding: UTF-8 -*-\n"
    ".TH EARSHOT 1 \"\" \"Earshot " EARSHOT_VERSION "\"\n"
    ".SH NAME\n"
    "earshot \\- run and score sound-localization listening tests\n"
    ".SH SYNOPSIS\n"
    ".B earshot\n"
    ".I command\n"
    ".RI [ arguments \"] [\" options ]\n"
    ".SH DESCRIPTION\n"
    "Earshot fits HRTFs to a listener's answers, or estimates them from body measurements. It\n"
    "plays randomized trials over headphones, stores the answers, and reports how well each\n"
    "method let the sound be located. A study is a folder that holds\n"
    ".I protocol.ini\nand\n.IR study.db .\n"
    "Azimuths are in degrees: 0 ahead, positive to the right.\n"
    "Data goes to standard output; progress and warnings go to standard error.\n"
    ".SH COMMANDS\n";

static const char closing[] = ".SH EXIT STATUS\n"
                              "0 for success, 1 for failure, 2 for a wrong call.\n"
                              ".SH SEE ALSO\n"
                              "The manual in\n.IR share/doc/earshot ,\nunder the same prefix.\n";

// One line of text, in which roff sees no request and changes no dash or quote.
static void print_line(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_command(const Command *command) {
    printf(".SS \"earshot %s %s\"\n", command->name, command->arguments ? command->arguments : "");
    print_line(command->summary);
    for (const Option *option = command->options; option && option->name; option++) {
        g_autofree char *usage = g_strjoin(" ", option->name, option->value, NULL);
        fputs(".TP\n.B \\-\\-", stdout);
        print_line(usage);
        print_line(option->help);
        if (option->required)
            puts("(required)");
    }
    puts(".PP\nExample:");
    print_line(command->example);
}

int main(void) {
    fputs(opening, stdout);
    for (size_t i = 0; i < command_count; i++)
        print_command(commands[i]);
    fputs(closing, stdout);
    return 0;
}
