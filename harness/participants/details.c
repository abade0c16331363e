#include "harness/participants/details.h"

#include "common/number.h"
#include "common/text.h"
#include "estimators/measurements/measurements.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ID = 64, LONGEST_REMARK = 10000, HIGHEST_AGE = 120 };

char *participant_id_parse(const char *typed, GError **error) {
    g_autofree char *printable = text_printable(typed);
    if (strcmp(printable, typed) != 0 || strchr(typed, '\n'))
        return fail_null(error, "the ID '%s' has control characters or is not UTF-8", printable);
    // An accent may be typed as part of its letter or after it.
    g_autofree char *id = g_strstrip(g_utf8_normalize(typed, -1, G_NORMALIZE_NFC));
    if (*id == '\0' || g_utf8_strlen(id, -1) > LONGEST_ID)
        return fail_null(error, "an ID has from 1 to %d characters, such as P01", LONGEST_ID);
    return g_steal_pointer(&id);
}

char *remark_parse(const char *what, const char *typed, GError **error) {
    if (!g_utf8_validate(typed, -1, NULL) || g_utf8_strlen(typed, -1) > LONGEST_REMARK)
        return fail_null(error, "%s must be UTF-8 text of at most %d characters", what,
                         LONGEST_REMARK);
    if (g_regex_match_simple("[^\\P{Cc}\t\r\n]", typed, 0, 0))
        return fail_null(error, "%s must not hold control characters", what);
    return g_strstrip(g_strdup(typed));
}

static char *parse_age(const char *text, GError **error) {
    double years;
    if (!number_parse(text, 0, HIGHEST_AGE, &years, NULL))
        return fail_null(error, "age: '%s' is not a number of years from 0 to %d", text,
                         HIGHEST_AGE);
    return g_strdup_printf("%.15g", years);
}

static double number_in(const char *text) {
    WrittenNumber number;
    return text && number_scan(text, &number) ? number.value : NAN;
}

static void set_if_valid(GDate *date, int day, int month, int year) {
    if (day <= 31 && month <= 12 && g_date_valid_dmy((GDateDay)day, month, (GDateYear)year))
        g_date_set_dmy(date, (GDateDay)day, month, (GDateYear)year);
}

// The year has four digits, and comes first or last. A time of day may follow.
static void read_numeric_date(const char *text, GDate *date) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "^([0-9]{1,4})([-./]) ?([0-9]{1,2})\\2 ?([0-9]{1,4})(?:[T ][0-9:]+.*)?$", text, 0, 0);
    if (g_strv_length(parts) < 5)
        return;
    int first = (int)number_in(parts[1]), second = (int)number_in(parts[3]),
        third = (int)number_in(parts[4]);
    bool has_dots = *parts[2] == '.', year_is_last = strlen(parts[4]) == 4;
    if (strlen(parts[1]) == 4)
        set_if_valid(date, third, second, first);
    else if (year_is_last && (has_dots || first > 12 || first == second))
        set_if_valid(date, first, second, third);
    else if (year_is_last && second > 12)
        set_if_valid(date, second, first, third);
}

static char *parse_date(const char *text, GError **error) {
    GDate date;
    g_date_clear(&date, 1);
    read_numeric_date(text, &date);
    bool names_month =
        g_regex_match_simple("^([0-9]{1,2}\\W+[a-z]{3,}|[a-z]{3,}\\W+[0-9]{1,2})\\W+[0-9]{4}$",
                             text, G_REGEX_CASELESS, 0);
    if (names_month)
        g_date_set_parse(&date, text);
    if (!g_date_valid(&date))
        return fail_null(
            error, "consent_date: '%s' is ambiguous or no date. Write it as YYYY-MM-DD", text);
    return g_strdup_printf("%04d-%02d-%02d", g_date_get_year(&date), g_date_get_month(&date),
                           g_date_get_day(&date));
}

char *detail_parse(Detail detail, const char *typed, GError **error) {
    g_autofree char *text = remark_parse(detail_names[detail], typed, error);
    if (text && *text && detail == DETAIL_AGE)
        return parse_age(text, error);
    if (text && *text && detail == DETAIL_CONSENT_DATE)
        return parse_date(text, error);
    return g_steal_pointer(&text);
}

const char *participant_unused_photos(const Participant *participant, bool takes_photo) {
    int photos = participant->has_photo[EAR_LEFT] + participant->has_photo[EAR_RIGHT];
    if (takes_photo)
        return photos == EAR_COUNT ? "the right photo goes unused, since cnn-dnn takes the left one"
                                   : NULL;
    return photos > 0 ? "the photo goes unused, since only cnn-dnn takes one" : NULL;
}

static const struct {
    bool personal;
    const char *meaning;
} details[DETAIL_COUNT] = {
    [DETAIL_AGE] = {true, "The participant's age in years."},
    [DETAIL_SEX] = {true, "The participant's sex."},
    [DETAIL_HEARING] = {true, "The result of the hearing screening."},
    [DETAIL_EXPERIENCE] = {true, "The participant's experience of listening tests."},
    [DETAIL_CONSENT_DATE] = {true, "The day on which consent was given."},
    [DETAIL_OPERATOR] = {false, "Who ran the test."},
    [DETAIL_HEADPHONES] = {false, "The headphones that were worn."},
    [DETAIL_NOTES] = {true, "The experimenter's notes on the participant."},
};

void participant_add_columns(Table *table, bool with_personal_data) {
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        Column column = {detail_names[detail], NULL,
                         detail == DETAIL_AGE ? COLUMN_NUMBER : COLUMN_TEXT, -1,
                         details[detail].meaning};
        if (with_personal_data || !details[detail].personal)
            table_add_columns(table, &column, 1);
    }
    for (size_t i = 0; with_personal_data && i < MEASUREMENT_COUNT; i++) {
        const Measurement *measurement = measurement_at(i);
        g_autofree char *meaning =
            g_strdup_printf("%s, in %s.", measurement->plain_name, measurement->unit);
        Column column = {measurement->column, NULL, COLUMN_NUMBER, -1, meaning};
        table_add_columns(table, &column, 1);
    }
}

void participant_add_cells(Table *table, const Participant *participant, bool with_personal_data) {
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *text = participant->details[detail];
        if (details[detail].personal && !with_personal_data)
            continue;
        if (detail == DETAIL_AGE)
            table_add_number(table, number_in(text));
        else
            table_add_text(table, text);
    }
    for (size_t i = 0; with_personal_data && i < MEASUREMENT_COUNT; i++)
        table_add_number(table, participant->person.measurements[i]);
}
