// GOING: until estimators/fit is there, a fit is refused.
#include "estimators/fit/fit.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
WEAK Fit *fit_new(const Model *m, const Person *p, uint64_t s, size_t t, GPtrArray *n,
                  GError **error) {
    return fail_null(error, "this build cannot fit");
}
WEAK void fit_free(Fit *f) {}
WEAK size_t fit_answer_count(const Fit *f) {
    g_assert_not_reached();
}
WEAK FitQuestion fit_question(const Fit *f) {
    g_assert_not_reached();
}
WEAK HrirSet *fit_sound(const Fit *f, FitQuestion q) {
    g_assert_not_reached();
}
WEAK bool fit_answer(Fit *f, FitQuestion q, bool h, GError **e) {
    g_assert_not_reached();
}
WEAK FitVerdict fit_verdict(const Fit *f) {
    g_assert_not_reached();
}
WEAK const char *fit_verdict_name(FitVerdict v) {
    g_assert_not_reached();
}
WEAK HrirSet *fit_result(const Fit *f) {
    g_assert_not_reached();
}
WEAK bool fit_expected_confusions(const Fit *f, const HrirSet *s, double *x, GError **e) {
    g_assert_not_reached();
}
