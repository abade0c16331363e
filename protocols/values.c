// Keys that hold one value.
#include "common/text.h"
#include "protocols/keys.h"

#include <math.h>
#include <string.h>

#define NONE "none"
#define UNLIMITED "unlimited"
#define MEMBER_OF(protocol, type, key) G_STRUCT_MEMBER(type, protocol, (key)->offset)

static bool is_word(const char *text, const char *word) {
    return g_ascii_strcasecmp(text, word) == 0;
}

// "1,000" is a thousand to some people and one to others.
static bool has_ambiguous_comma(const char *text) {
    const char *comma = strchr(text, ',');
    return comma && strlen(comma + 1) == 3 && text[0] != '0';
}

bool read_number(const char *text, double lowest, double highest, double *number, GError **error) {
    if (has_ambiguous_comma(text))
        return fail(error, "the comma in '%s' is ambiguous: use a decimal point, or no mark", text);
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u2212", "-", 1);
    g_string_replace(plain, "\u2013", "-", 1);
    g_string_replace(plain, ",", ".", 1);

    char *end;
    double value = g_ascii_strtod(plain->str, &end);
    if (end == plain->str || *end || strspn(plain->str, "+-.0123456789eE") < plain->len)
        return fail(error, "'%s' is not a number. Write one without a unit", text);
    if (value < lowest || value > highest)
        return fail(error, "%s is not between %g and %g", text, lowest, highest);
    *number = value + 0.0; // never -0
    return true;
}

static char *number_text(double number) {
    return g_strdup_printf("%.15g", number);
}

int read_choice(const char *text, const char *const *choices, GError **error) {
    for (int i = 0; choices[i]; i++)
        if (is_word(text, choices[i]))
            return i;
    g_autofree char *suggestion = text_suggestion(text, choices);
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    fail(error, "'%s' is unknown.%s The choices are %s", text, suggestion, all);
    return -1;
}

static bool read_real(const Reading *reading, GError **error) {
    const Key *key = reading->key;
    return read_number(reading->text, key->lowest, key->highest,
                       &MEMBER_OF(reading->protocol, double, key), error);
}

static char *write_real(const Key *key, const Protocol *protocol) {
    return number_text(MEMBER_OF(protocol, double, key));
}

static bool read_whole(const Reading *reading, GError **error) {
    double number;
    if (!read_number(reading->text, reading->key->lowest, reading->key->highest, &number, error))
        return false;
    if (number != floor(number))
        return fail(error, "%s is not a whole number", reading->text);
    MEMBER_OF(reading->protocol, int, reading->key) = (int)number;
    return true;
}

static char *write_whole(const Key *key, const Protocol *protocol) {
    return number_text(MEMBER_OF(protocol, int, key));
}

static bool read_format(const Reading *reading, GError **error) {
    if (!read_whole(reading, error))
        return false;
    return reading->protocol->format <= PROTOCOL_FORMAT ||
           fail(error, "this protocol needs a newer version of Earshot");
}

static bool read_replays(const Reading *reading, GError **error) {
    if (!is_word(reading->text, UNLIMITED))
        return read_whole(reading, error);
    reading->protocol->replays = REPLAYS_UNLIMITED;
    return true;
}

static char *write_replays(const Key *key, const Protocol *protocol) {
    bool unlimited = protocol->replays == REPLAYS_UNLIMITED;
    return unlimited ? g_strdup(UNLIMITED) : write_whole(key, protocol);
}

static bool read_on_off(const Reading *reading, GError **error) {
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1", NULL};
    int index = read_choice(reading->text, words, NULL);
    MEMBER_OF(reading->protocol, bool, reading->key) = index % 2 == 1;
    return index >= 0 || fail(error, "'%s' is neither on nor off", reading->text);
}

static char *write_on_off(const Key *key, const Protocol *protocol) {
    return g_strdup(MEMBER_OF(protocol, bool, key) ? "on" : "off");
}

static bool read_enum(const Reading *reading, GError **error) {
    int index = read_choice(reading->text, reading->key->choices, error);
    MEMBER_OF(reading->protocol, int, reading->key) = index;
    return index >= 0;
}

static char *write_enum(const Key *key, const Protocol *protocol) {
    return g_strdup(key->choices[MEMBER_OF(protocol, int, key)]);
}

static bool read_source(const Reading *reading, GError **error) {
    const char *text = reading->text;
    if (*text == '\0')
        return fail(error, "name a sound file, or " PINK_BURSTS);
    reading->protocol->source = g_strdup(is_word(text, PINK_BURSTS) ? PINK_BURSTS : text);
    return true;
}

bool says_none(const char *text) {
    return *text == '\0' || is_word(text, NONE) || is_word(text, "off");
}

static bool read_optional_file(const Reading *reading, GError **error G_GNUC_UNUSED) {
    if (!says_none(reading->text))
        MEMBER_OF(reading->protocol, char *, reading->key) = g_strdup(reading->text);
    return true;
}

static bool read_score(const Reading *reading, GError **error) {
    if (says_none(reading->text))
        return true;
    const char *const *scores = reading->vocabulary->scores;
    int index = read_choice(reading->text, scores, error);
    reading->protocol->primary = index < 0 ? NULL : g_strdup(scores[index]);
    return index >= 0;
}

static char *write_text(const Key *key, const Protocol *protocol) {
    const char *text = MEMBER_OF(protocol, char *, key);
    return g_strdup(text ? text : NONE);
}

const ValueKind number_kind = {read_real, write_real};
const ValueKind whole_number_kind = {read_whole, write_whole};
const ValueKind format_kind = {read_format, write_whole};
const ValueKind replays_kind = {read_replays, write_replays};
const ValueKind switch_kind = {read_on_off, write_on_off};
const ValueKind choice_kind = {read_enum, write_enum};
const ValueKind source_kind = {read_source, write_text};
const ValueKind optional_file_kind = {read_optional_file, write_text};
const ValueKind score_kind = {read_score, write_text};
