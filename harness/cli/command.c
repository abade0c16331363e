#include "harness/cli/command.h"

#include "common/lines.h"
#include "common/number.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

enum { HELP_WIDTH = 79, HELP_INDENT = 24 };

struct Call {
    Pool *pool;
    const Command *command;
    size_t option_count;
    char ***values;  // [option_count]: each value that the option was given
    gboolean *flags; // [option_count]
    char **words;    // the program's name, then the arguments
    gboolean wants_help;
};

void print_help_entry(FILE *stream, const char *term, const char *meaning) {
    bool fits_beside = line_columns(term) + 4 <= HELP_INDENT;
    int used = fprintf(stream, "  %s%s", term, fits_beside ? "" : "\n");
    g_auto(GStrv) lines = lines_wrap(meaning, HELP_WIDTH - HELP_INDENT);
    for (char **line = lines; *line; line++)
        fprintf(stream, "%*s%s\n", HELP_INDENT - (fits_beside && line == lines ? used : 0), "",
                *line);
}

static void print_help(const Command *command) {
    g_autofree char *usage = g_strjoin(" ", command->name, command->arguments, NULL);
    printf("%s.\n\nUsage: earshot %s [OPTIONS]\n\n", command->summary, usage);
    for (const Option *option = command->options; option && option->name; option++) {
        g_autofree char *named = g_strjoin(" ", option->name, option->value, NULL);
        g_autofree char *term = g_strconcat("--", named, NULL);
        g_autofree char *meaning =
            g_strconcat(option->help, option->required ? " (required)" : "", NULL);
        print_help_entry(stdout, term, meaning);
    }
    print_help_entry(stdout, "--help", "Show this");
    printf("\nExample:\n  %s\n", command->example);
}

static GOptionContext *new_parser(Call *call) {
    const Command *command = call->command;
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, call->option_count + 2);
    for (size_t i = 0; i < call->option_count; i++) {
        const Option *option = &command->options[i];
        // Values are taken as file names, so that no locale can change their bytes.
        entries[i] = (GOptionEntry){
            .long_name = option->name,
            .arg = option->value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = option->value ? (void *)&call->values[i] : &call->flags[i],
        };
    }
    entries[call->option_count] =
        (GOptionEntry){.long_name = "help", .short_name = 'h', .arg_data = &call->wants_help};
    GOptionContext *parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, FALSE); // GLib's does not wrap
    g_option_context_add_main_entries(parser, entries, NULL);
    return parser;
}

// GLib's own message would not suggest the right name.
static bool check_spelling(const Call *call, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < call->option_count; i++)
        g_ptr_array_add(known, g_strconcat("--", call->command->options[i].name, NULL));
    g_ptr_array_add(known, NULL);
    const char *const *names = (const char *const *)known->pdata;
    for (char **word = call->words; *word; word++) {
        g_autofree char *typed = g_strndup(*word, strcspn(*word, "="));
        g_autofree char *suggestion = text_suggestion(typed, names);
        if (g_str_has_prefix(typed, "--") && !g_strv_contains(names, typed))
            return fail_call(error, "there is no option %s.%s", typed, suggestion);
    }
    return true;
}

static bool option_repeats(const Option *option) {
    return g_str_has_suffix(option->value, " ...");
}

static bool check_options(const Call *call, GError **error) {
    for (size_t i = 0; i < call->option_count; i++) {
        const Option *option = &call->command->options[i];
        if (option->required && !call->values[i])
            return fail_call(error, "--%s %s is missing", option->name, option->value);
        if (call->values[i] && call->values[i][1] && !option_repeats(option))
            return fail_call(error, "--%s is given twice", option->name);
    }
    return true;
}

static bool check_arguments(const Call *call, GError **error) {
    const char *arguments = call->command->arguments;
    g_auto(GStrv) expected = g_strsplit(arguments ? arguments : "", " ", -1);
    size_t given = g_strv_length(call->words) - 1, most = g_strv_length(expected);
    bool last_repeats = most > 0 && g_str_has_suffix(expected[most - 1], "...");
    if (given > most && !last_repeats)
        return fail_call(error, "unexpected argument '%s'", call_argument(call, most));
    if (given < most && !g_str_has_suffix(expected[given], "]"))
        return fail_call(error, "%s is missing", expected[given]);
    return true;
}

Call *call_parse(const Command *command, char *const *words, GError **error) {
    Pool *pool = pool_new();
    g_autoptr(Call) call = pool_alloc(pool, Call, 1);
    *call = (Call){pool, .command = command};
    while (command->options && command->options[call->option_count].name)
        call->option_count++;
    call->values = pool_alloc(pool, char **, call->option_count + 1);
    call->flags = pool_alloc(pool, gboolean, call->option_count + 1);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, command->name);
    g_strv_builder_addv(builder, (const char **)words);
    call->words = g_strv_builder_end(builder);

    g_autoptr(GOptionContext) parser = new_parser(call);
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(parser, &call->words, &problem)) {
        if (check_spelling(call, error))
            fail_call(error, "%s", problem->message);
        return NULL;
    }
    if (call->wants_help) {
        print_help(command);
        exit(EXIT_SUCCESS);
    }
    if (!check_arguments(call, error) || !check_options(call, error))
        return NULL;
    return g_steal_pointer(&call);
}

void call_free(Call *call) {
    for (size_t i = 0; i < call->option_count; i++)
        g_strfreev(call->values[i]);
    g_strfreev(call->words);
    pool_free(call->pool);
}

Pool *call_pool(const Call *call) {
    return call->pool;
}

const char *call_argument(const Call *call, size_t index) {
    return index + 1 < g_strv_length(call->words) ? call->words[index + 1] : NULL;
}

// One past the last option for a name that the command lacks. That slot is never set.
static size_t option_index(const Call *call, const char *name) {
    size_t index = 0;
    while (index < call->option_count && strcmp(call->command->options[index].name, name) != 0)
        index++;
    return index;
}

const char *call_text(const Call *call, const char *option) {
    char **values = call->values[option_index(call, option)];
    return values ? values[0] : NULL;
}

bool call_flag(const Call *call, const char *option) {
    return call->flags[option_index(call, option)];
}

char *const *call_texts(const Call *call, const char *option) {
    return call->values[option_index(call, option)];
}

char **call_list(const Call *call, const char *option) {
    const char *text = call_text(call, option);
    char **items = !text   ? NULL
                   : *text ? g_strsplit(text, ",", -1)
                           : g_strdupv((char *[]){"", NULL});
    for (char **item = items; item && *item; item++)
        g_strstrip(*item);
    return pool_keep(call->pool, items, g_strfreev);
}

bool call_integer(const Call *call, const char *option, int64_t lowest, int64_t highest,
                  int64_t *value, GError **error) {
    const char *text = call_text(call, option);
    gint64 parsed = *value;
    if (text && !g_ascii_string_to_signed(text, 10, lowest, highest, &parsed, NULL))
        return fail_call(error, "--%s takes a whole number from %lld to %lld, not '%s'", option,
                         (long long)lowest, (long long)highest, text);
    *value = parsed;
    return true;
}

bool call_number(const Call *call, const char *option, double lowest, double highest, double *value,
                 GError **error) {
    const char *text = call_text(call, option);
    if (!text)
        return true;
    double parsed;
    if (!number_parse(text, lowest, highest, &parsed, NULL))
        return fail_call(error, "--%s takes a number from %g to %g, not '%s'", option, lowest,
                         highest, text);
    *value = parsed;
    return true;
}

bool call_choice(const Call *call, const char *option, int *index, GError **error) {
    const char *text = call_text(call, option);
    if (!text)
        return true;
    const char *listed = call->command->options[option_index(call, option)].value;
    g_auto(GStrv) choices = g_strsplit(listed, "|", -1);
    *index = text_index(text, (const char *const *)choices);
    return *index >= 0 || fail_call(error, "--%s takes %s, not '%s'", option, listed, text);
}
