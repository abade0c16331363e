// Keys that hold one value.
#include "common/number.h"
#include "common/text.h"
#include "protocols/keys.h"

#include <math.h>

#define NONE "none"
#define UNLIMITED "unlimited"
#define READ_MEMBER(type, reading) KEY_MEMBER(type, (reading)->key, (reading)->holder)

static bool is_word(const char *text, const char *word) {
    return g_ascii_strcasecmp(text, word) == 0;
}

static char *number_text(double number) {
    return g_strdup_printf("%.15g", number);
}

int value_read_choice(const char *text, const char *const *choices, GError **error) {
    int index = text_index(text, choices);
    if (index >= 0)
        return index;
    g_autofree char *advice = text_choices(text, "choices", choices);
    fail(error, "'%s' is unknown.%s", text, advice);
    return -1;
}

static bool read_real(const ValueContext *reading, GError **error) {
    const Key *key = reading->key;
    return number_parse(reading->text, key->lowest, key->highest, &READ_MEMBER(double, reading),
                        error);
}

static char *write_real(const Key *key, const void *holder) {
    return number_text(KEY_MEMBER(double, key, holder));
}

static bool read_whole(const ValueContext *reading, GError **error) {
    const Key *key = reading->key;
    double number;
    if (!number_parse(reading->text, key->lowest, key->highest, &number, error))
        return false;
    if (number != floor(number))
        return fail(error, "%s is not a whole number", reading->text);
    READ_MEMBER(int, reading) = (int)number;
    return true;
}

static char *write_whole(const Key *key, const void *holder) {
    return number_text(KEY_MEMBER(int, key, holder));
}

static bool read_format(const ValueContext *reading, GError **error) {
    if (!read_whole(reading, error))
        return false;
    return READ_MEMBER(int, reading) <= PROTOCOL_FORMAT ||
           fail(error, "this protocol needs a newer version of Earshot");
}

static bool read_replays(const ValueContext *reading, GError **error) {
    if (!is_word(reading->text, UNLIMITED))
        return read_whole(reading, error);
    READ_MEMBER(int, reading) = REPLAYS_UNLIMITED;
    return true;
}

static char *write_replays(const Key *key, const void *holder) {
    bool unlimited = KEY_MEMBER(int, key, holder) == REPLAYS_UNLIMITED;
    return unlimited ? g_strdup(UNLIMITED) : write_whole(key, holder);
}

static bool read_on_off(const ValueContext *reading, GError **error) {
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1", NULL};
    int index = text_index(reading->text, words);
    READ_MEMBER(bool, reading) = index % 2 == 1;
    return index >= 0 || fail(error, "'%s' is neither on nor off", reading->text);
}

// The conditions are read before any key of the protocol's own.
static bool read_diffuse_field(const ValueContext *reading, GError **error) {
    Protocol *protocol = reading->holder;
    protocol->diffuse_field_is_auto = g_ascii_strcasecmp(reading->text, "auto") == 0;
    protocol->diffuse_field = protocol_mixes_timbres(protocol);
    return protocol->diffuse_field_is_auto || read_on_off(reading, NULL) ||
           fail(error, "'%s' is neither on, off nor auto", reading->text);
}

static char *write_on_off(const Key *key, const void *holder) {
    return g_strdup(KEY_MEMBER(bool, key, holder) ? "on" : "off");
}

static bool read_enum(const ValueContext *reading, GError **error) {
    int index = value_read_choice(reading->text, reading->key->choices, error);
    READ_MEMBER(int, reading) = index;
    return index >= 0;
}

static char *write_enum(const Key *key, const void *holder) {
    return g_strdup(key->choices[KEY_MEMBER(int, key, holder)]);
}

static bool read_source(const ValueContext *reading, GError **error) {
    const char *text = reading->text;
    if (*text == '\0')
        return fail(error, "name a sound file, or " PINK_BURSTS);
    READ_MEMBER(char *, reading) =
        pool_text(reading->pool, is_word(text, PINK_BURSTS) ? PINK_BURSTS : text);
    return true;
}

static bool read_language(const ValueContext *reading, GError **error) {
    READ_MEMBER(char *, reading) = pool_text(reading->pool, reading->text);
    return *reading->text || fail(error, "name a language such as en, or a .po file");
}

bool value_says_none(const char *text) {
    return *text == '\0' || is_word(text, NONE) || is_word(text, "off");
}

static bool read_optional_file(const ValueContext *reading, GError **error G_GNUC_UNUSED) {
    if (!value_says_none(reading->text))
        READ_MEMBER(char *, reading) = pool_text(reading->pool, reading->text);
    return true;
}

static bool read_text(const ValueContext *reading, GError **error G_GNUC_UNUSED) {
    if (*reading->text)
        READ_MEMBER(char *, reading) = pool_text(reading->pool, reading->text);
    return true;
}

static bool read_score(const ValueContext *reading, GError **error) {
    if (value_says_none(reading->text))
        return true;
    const RatingScale *scale = find_named(((Protocol *)reading->holder)->scales, reading->text);
    if (scale) {
        READ_MEMBER(char *, reading) = pool_text(reading->pool, scale->name);
        return true;
    }
    const char *const *scores = reading->vocabulary->scores;
    int index = value_read_choice(reading->text, scores, error);
    READ_MEMBER(char *, reading) = index < 0 ? NULL : pool_text(reading->pool, scores[index]);
    return index >= 0;
}

static char *write_text(const Key *key, const void *holder) {
    const char *text = KEY_MEMBER(char *, key, holder);
    return g_strdup(text ? text : NONE);
}

const ValueKind number_kind = {read_real, write_real};
const ValueKind whole_number_kind = {read_whole, write_whole};
const ValueKind format_kind = {read_format, write_whole};
const ValueKind replays_kind = {read_replays, write_replays};
const ValueKind switch_kind = {read_on_off, write_on_off};
const ValueKind diffuse_field_kind = {read_diffuse_field, write_on_off};
const ValueKind choice_kind = {read_enum, write_enum};
const ValueKind source_kind = {read_source, write_text};
const ValueKind language_kind = {read_language, write_text};
const ValueKind optional_file_kind = {read_optional_file, write_text};
const ValueKind text_kind = {read_text, write_text};
const ValueKind score_kind = {read_score, write_text};
