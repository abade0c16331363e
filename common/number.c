#include "common/number.h"

#include <math.h>
#include <string.h>

static bool skip(const char **at, const char *prefix) {
    size_t length = strlen(prefix);
    bool found = strncmp(*at, prefix, length) == 0;
    *at += found ? length : 0;
    return found;
}

static size_t skip_digits(const char **at, uint64_t *value) {
    size_t count = 0;
    for (; **at >= '0' && **at <= '9'; (*at)++, count++)
        *value = *value * 10 + (uint64_t)(**at - '0');
    return count;
}

static bool skip_exponent(const char **at) {
    if (**at != 'e' && **at != 'E')
        return false;
    const char *end = *at + 1 + ((*at)[1] == '-' || (*at)[1] == '+');
    uint64_t exponent = 0;
    if (skip_digits(&end, &exponent) == 0)
        return false;
    *at = end;
    return true;
}

static double long_number(const char *digits, const char *end) {
    g_autofree char *copy = g_strdelimit(g_strndup(digits, end - digits), ",", '.');
    return g_ascii_strtod(copy, NULL);
}

bool number_scan(const char *text, WrittenNumber *number) {
    static const double powers_of_ten[DBL_DIG + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = text;
    bool negative = !skip(&at, "+") && (skip(&at, "-") || skip(&at, "−") || skip(&at, "–"));
    const char *digits = at;
    uint64_t mantissa = 0;
    size_t whole = skip_digits(&at, &mantissa);
    number->mark = skip(&at, ".") ? MARK_POINT : skip(&at, ",") ? MARK_COMMA : MARK_NONE;
    size_t decimals = skip_digits(&at, &mantissa);
    bool has_exponent = skip_exponent(&at);
    if (whole + decimals == 0 || (*at && strcmp(at, "°") != 0))
        return false;

    // Up to 15 digits both operands are exact, so this rounds as strtod does, in a fifth the time.
    double size = whole + decimals <= DBL_DIG && !has_exponent
                      ? (double)mantissa / powers_of_ten[decimals]
                      : long_number(digits, at);
    number->value = negative ? -size : size;
    number->may_be_thousands =
        decimals == 3 && whole >= 1 && whole <= 3 && *digits != '0' && !has_exponent;
    return isfinite(size);
}

bool number_parse(const char *text, double lowest, double highest, double *number, GError **error) {
    WrittenNumber written;
    if (!number_scan(text, &written))
        return fail(error, "'%s' is not a number. Write one without a unit", text);
    if (written.mark == MARK_COMMA && written.may_be_thousands)
        return fail(error, "the comma in '%s' is ambiguous: use a decimal point, or no mark", text);
    if (written.value < lowest || written.value > highest)
        return fail(error, "%s is not between %g and %g", text, lowest, highest);
    *number = written.value + 0.0;
    return true;
}

bool integer_parse(const char *text, int64_t lowest, int64_t highest, int64_t *number,
                   GError **error) {
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u2212", "-", 1);
    return g_ascii_string_to_signed(plain->str, 10, lowest, highest, number, NULL) ||
           fail(error, "'%s' is not a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                text, lowest, highest);
}
