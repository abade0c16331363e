#include "stimuli/hrtf/band_list.h"

#include "common/files.h"
#include "common/number.h"
#include "stimuli/dsp/biquad.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/spectrum.h"

enum { MOST_BYTES = 100000, MOST_COMMANDS = 200 };
static const double LARGEST_GAIN_DB = 40;

typedef struct {
    double rate_hz;
    Fft *ears[EAR_COUNT];      // their samples are the impulse responses of the lines so far
    bool is_chosen[EAR_COUNT]; // by the last `Channel`
    int commands;
} BandList;

// The words and numbers of a line, without the units, which may touch their numbers.
static char **split_words(const char *text) {
    g_auto(GStrv) parts =
        g_regex_split_simple("(?:\\s|;|(?<![a-z])(?:hz|db)\\b)+", text, G_REGEX_CASELESS, 0);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **part = parts; *part; part++)
        if (**part)
            g_strv_builder_add(words, *part);
    return g_strv_builder_end(words);
}

static bool read_number(const char *word, const char *name, double lowest, double highest,
                        double *number, GError **error) {
    WrittenNumber written;
    if (!word || !number_scan(word, &written))
        return fail(error, "%s needs a number, not '%s'", name, word ? word : "");
    if (written.may_be_thousands && fabs(written.value) * 1000 <= highest)
        return fail(error, "the mark in %s %s is ambiguous; leave it out, or give fewer decimals",
                    name, word);
    if (written.value < lowest || written.value > highest)
        return fail(error, "%s %s is not between %g and %g", name, word, lowest, highest);
    *number = written.value;
    return true;
}

static bool read_gain(const char *word, double *gain_db, GError **error) {
    return read_number(word, "the gain", -LARGEST_GAIN_DB, LARGEST_GAIN_DB, gain_db, error);
}

static bool is_word(const char *word, const char *expected) {
    return word && g_ascii_strcasecmp(word, expected) == 0;
}

static bool read_preamp(BandList *list, char **words, GError **error) {
    double gain_db;
    if (!read_gain(words[0], &gain_db, error))
        return false;
    double gain = db_to_gain(gain_db);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (size_t i = 0; list->is_chosen[ear] && i < list->ears[ear]->size; i++)
            list->ears[ear]->samples[i] *= gain;
    return true;
}

static bool read_channel(BandList *list, char **words, GError **error) {
    bool *chosen = list->is_chosen;
    chosen[EAR_LEFT] = chosen[EAR_RIGHT] = false;
    for (; *words; words++) {
        bool left = is_word(*words, "L") || is_word(*words, "1") || is_word(*words, "all");
        bool right = is_word(*words, "R") || is_word(*words, "2") || is_word(*words, "all");
        if (!left && !right)
            return fail(error, "headphones have no channel '%s'; write L, R or all", *words);
        chosen[EAR_LEFT] |= left;
        chosen[EAR_RIGHT] |= right;
    }
    return chosen[EAR_LEFT] || chosen[EAR_RIGHT] || fail(error, "Channel needs L, R or all");
}

static bool read_kind(const char *word, BiquadKind *kind, GError **error) {
    static const char *const names[][3] = {[BIQUAD_PEAK] = {"PK", "PEQ"},
                                           [BIQUAD_LOW_SHELF] = {"LSC", "LSQ"},
                                           [BIQUAD_HIGH_SHELF] = {"HSC", "HSQ"},
                                           [BIQUAD_LOW_PASS] = {"LP", "LPQ"},
                                           [BIQUAD_HIGH_PASS] = {"HP", "HPQ"}};
    for (*kind = 0; *kind < G_N_ELEMENTS(names); ++*kind)
        if (is_word(word, names[*kind][0]) || is_word(word, names[*kind][1]))
            return true;
    if (is_word(word, "LS") || is_word(word, "HS"))
        return fail(error,
                    "programs disagree on where the shelf '%s' lies. Write LSC or HSC if Fc is the "
                    "middle of its slope, as it is for AutoEq",
                    word);
    return fail(error, "'%s' is not one of the filters PK, LSC, HSC, LP and HP", word ? word : "");
}

static bool read_settings(const BandList *list, char **words, Biquad *band, GError **error) {
    for (; *words; words += 2) {
        bool is_read = is_word(*words, "Fc") ? read_number(words[1], "Fc", 1, list->rate_hz / 2 - 1,
                                                           &band->frequency_hz, error)
                       : is_word(*words, "Gain") ? read_gain(words[1], &band->gain_db, error)
                       : is_word(*words, "Q")
                           ? read_number(words[1], "Q", 0.01, 100, &band->q, error)
                           : fail(error, "a filter takes Fc in Hz, Gain in dB and Q, not '%s %s'",
                                  *words, words[1] ? words[1] : "");
        if (!is_read)
            return false;
    }
    const char *missing = isnan(band->frequency_hz) ? "Fc"
                          : isnan(band->gain_db)    ? "Gain"
                          : isnan(band->q)          ? "Q"
                                                    : NULL;
    return !missing || fail(error, "this filter needs %s", missing);
}

static bool read_filter(BandList *list, char **words, GError **error) {
    if (is_word(words[0], "OFF") || (is_word(words[0], "ON") && is_word(words[1], "None")))
        return true;
    if (!is_word(words[0], "ON"))
        return fail(error, "a filter must begin with ON or OFF");
    Biquad band = {.frequency_hz = NAN, .gain_db = NAN, .q = NAN};
    if (!read_kind(words[1], &band.kind, error))
        return false;
    if (band.kind == BIQUAD_LOW_PASS || band.kind == BIQUAD_HIGH_PASS)
        band = (Biquad){band.kind, NAN, .q = 1 / G_SQRT2};
    if (!read_settings(list, words + 2, &band, error))
        return false;
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        if (list->is_chosen[ear])
            biquad_filter(&band, list->rate_hz, list->ears[ear]->samples, list->ears[ear]->size);
    return true;
}

static void apply_curve(const BandList *list, const double *gains_db, size_t fft_size) {
    size_t taps = fft_size / 4;
    g_autofree float *response = g_new(float, taps);
    minimum_phase_from_db(gains_db, fft_size, response, taps);
    g_autoptr(Fft) curve = fft_new(list->ears[0]->size);
    fft_forward_signal(curve, response, taps);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        if (!list->is_chosen[ear])
            continue;
        fft_forward(list->ears[ear]);
        for (size_t bin = 0; bin < curve->bins; bin++)
            list->ears[ear]->spectrum[bin] *= curve->spectrum[bin];
        fft_inverse(list->ears[ear]);
    }
}

// Straight lines over the logarithm of the frequency, and level beyond the ends.
static bool read_curve(BandList *list, char **words, GError **error) {
    size_t fft_size = fft_size_for((size_t)(list->rate_hz / 2)), bins = fft_size / 2 + 1, bin = 0;
    g_autofree double *gains_db = g_new(double, bins);
    double bin_hz = list->rate_hz / (double)fft_size, from_hz = 0, from_db = 0, to_hz, to_db;
    for (; *words; words += 2, from_hz = to_hz, from_db = to_db) {
        if (!read_number(words[0], "the frequency", 1, 100000, &to_hz, error) ||
            !read_gain(words[1], &to_db, error))
            return false;
        if (to_hz <= from_hz)
            return fail(error, "the frequencies must rise, but %g follows %g", to_hz, from_hz);
        for (; bin < bins && (double)bin * bin_hz <= to_hz; bin++) {
            double share =
                from_hz > 0 ? log((double)bin * bin_hz / from_hz) / log(to_hz / from_hz) : 1;
            gains_db[bin] = from_db + share * (to_db - from_db);
        }
    }
    for (; bin < bins; bin++)
        gains_db[bin] = from_db;
    apply_curve(list, gains_db, fft_size);
    return true;
}

// Titles and remarks are passed over, as other programs do, but nothing that bears on the sound.
static bool check_is_remark(const char *line, GError **error) {
    if (g_regex_match_simple("^frequency[,;\\t]", line, G_REGEX_CASELESS, 0))
        return fail(error, "this is a table of measurements. Use the file that AutoEq calls "
                           "ParametricEQ.txt, or its minimum-phase WAV file");
    if (g_regex_match_simple("^(include|convolution|delay|copy|if|eval|vstplugin|loudness\\w*) *:|"
                             "^preamp|\\bfc\\s*\\d|\\b(on|off)\\s+(pk|[lh]sc)\\b",
                             line, G_REGEX_CASELESS, 0))
        return fail(error,
                    "cannot follow '%.60s'. A line may begin with 'Preamp:', 'Filter:', "
                    "'GraphicEQ:' or 'Channel:'",
                    line);
    return true;
}

static bool read_line(BandList *list, const char *line, GError **error) {
    static const struct {
        const char *pattern;
        bool (*read)(BandList *list, char **words, GError **error);
    } commands[] = {{"^preamp\\s*:", read_preamp},
                    {"^channel\\s*:", read_channel},
                    {"^filter\\s*(?:\\d*\\s*:|\\d+\\s)", read_filter},
                    {"^graphiceq\\s*:", read_curve}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(GStrv) halves = g_regex_split_simple(commands[i].pattern, line, G_REGEX_CASELESS, 0);
        if (!halves[0] || !halves[1])
            continue;
        if (++list->commands > MOST_COMMANDS)
            return fail(error, "the limit is %d lines of settings", MOST_COMMANDS);
        g_auto(GStrv) words = split_words(halves[1]);
        return commands[i].read(list, words, error);
    }
    return check_is_remark(line, error);
}

// So many that the rest could change the response by at most a thousandth of its peak.
static size_t taps_that_matter(const Fft *ear) {
    double room = 0;
    for (size_t i = 0; i < ear->size; i++)
        room = fmax(room, 1e-3 * fabs(ear->samples[i]));
    size_t taps = ear->size;
    for (; taps > 1 && fabs(ear->samples[taps - 1]) <= room; taps--)
        room -= fabs(ear->samples[taps - 1]);
    return taps;
}

char *band_list_text(const char *path) {
    g_autoptr(GBytes) contents = file_read(path, MOST_BYTES, NULL);
    size_t size = 0;
    const char *bytes = contents ? g_bytes_get_data(contents, &size) : "";
    g_autofree char *text = NULL;
    if (g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF"))
        text = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL);
    else if (strlen(bytes) == size) // as in no sound file
        text = g_utf8_make_valid(bytes + (g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0), -1);
    bool is_list = text && g_regex_match_simple("preamp|filter|graphiceq|^frequency", text,
                                                G_REGEX_CASELESS, 0);
    return is_list ? g_steal_pointer(&text) : NULL;
}

HrirSet *band_list_filter(const char *text, const char *path, double rate_hz, double longest_s,
                          GError **error) {
    g_autoptr(Fft) left = fft_new(fft_size_for((size_t)(1.25 * longest_s * rate_hz)));
    g_autoptr(Fft) right = fft_new(left->size);
    left->samples[0] = right->samples[0] = 1;
    BandList list = {rate_hz, {left, right}, .is_chosen = {true, true}};
    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", text, 0, 0);
    for (int i = 0; lines[i]; i++) {
        char *line = g_strstrip(g_strdelimit(lines[i], "#", '\0'));
        if (*line && !read_line(&list, line, error))
            return fail_in_null(error, "%s, line %d: ", path, i + 1);
    }
    if (list.commands == 0)
        return fail_null(error, "%s has no line like 'Filter 1: ON PK Fc 3000 Hz Gain 4 dB Q 1'",
                         path);
    size_t taps = MAX(taps_that_matter(left), taps_that_matter(right));
    if ((double)taps > longest_s * rate_hz)
        return fail_null(error, "%s rings for over %g s; give its lowest bands a lower Q", path,
                         longest_s);
    HrirSet *filter = hrir_set_new(&(Direction){0, 0}, 1, taps, rate_hz);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (size_t i = 0; i < taps; i++)
            hrir_set_response(filter, 0, ear)[i] = (float)list.ears[ear]->samples[i];
    return filter;
}
