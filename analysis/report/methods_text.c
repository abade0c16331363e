#include "analysis/report/methods_text.h"

#include "analysis/compare/plan.h"
#include "analysis/ratings/scales.h"
#include "analysis/report/procedure_text.h"
#include "common/text.h"

#define put g_string_append_printf

// What must be said of a method that was used, after its name.
static const struct {
    const char *method, *remark;
} remarks[] = {
    {"average", "is the mean HRIR of the training subjects, the same for everyone."},
    {"dnn17", "follows Lee and Kim (2018), from head and torso measurements."},
    {"dnn37", "follows Lee and Kim (2018), from head, torso and ear measurements."},
    {"cnn-dnn", "follows Lee and Kim (2018), from head and torso measurements and an ear photo."},
    {"jsvr", "is an adaptation of Wang and Chan (2013), who modelled only high elevations, in "
             "minimum phase and with no ITD: "
             "here it is trained on other directions, and the ITD is restored from head size. It "
             "personalises one filter per ear, "
             "the same for every direction."},
    {"svr", "is adapted from Wang and Chan (2013) to other directions, with the ITD restored."},
    {"njsvr", "is adapted from Wang and Chan (2013) to other directions, with the ITD restored."},
    {"spectral",
     "estimates log magnitudes by regression, in minimum phase, with the ITD restored."},
    {"measured", "is each listener's own HRTFs."},
    {"fitted", "takes, from a model of many people's ears, the HRTFs that best suit each "
               "listener's answers in the fit."},
    {"unfitted", "is what the fit gives before any answer."},
};

static bool has_method(const Slices *methods, const char *name) {
    for (size_t i = 0; i < methods->count; i++)
        if (g_str_equal(methods->items[i].key.method, name))
            return true;
    return false;
}

static char *hrtf_paragraph(const Results *results, const Slices *methods) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (has_method(methods, remarks[i].method))
            put(text, "The method %s %s ", results_label(results, remarks[i].method),
                remarks[i].remark);
    if (results->versions->len == 0 && text->len > 0)
        g_string_prepend(text, "Names of Earshot's methods are taken to mean those methods. ");
    for (size_t i = 0; i < results->facts[FACT_HRTF]->len; i++)
        put(text, "%s ", (char *)results->facts[FACT_HRTF]->pdata[i]);
    if (has_method(methods, FITTED_METHOD) && !strstr(text->str, UNTESTED_FIT))
        put(text, UNTESTED_FIT " ");
    const GPtrArray *models = results->facts[FACT_MODEL];
    for (size_t i = 0; i < models->len; i++)
        put(text, "%s%s. ", i == 0 ? "The HRTFs came from these models and files. " : "",
            (char *)models->pdata[i]);
    for (size_t i = 0; i < results->facts[FACT_CREDIT]->len; i++) {
        const char *credit = results->facts[FACT_CREDIT]->pdata[i];
        put(text, "%s%s ", credit, g_str_has_suffix(credit, ".") ? "" : ".");
    }
    return g_string_free(text, FALSE);
}

static void put_tests(GString *text, const Comparison *comparison) {
    const Slices *slices = comparison->slices;
    bool has_overall = false;
    for (size_t i = 0; i < comparison->overall->len; i++)
        has_overall |= g_array_index(comparison->overall, OverallTest, i).level_count > 2;
    if (comparison->overall->len > 0)
        put(text,
            "Within listeners, pairs were compared by sign-flip tests on the listeners' "
            "differences, "
            "with intervals from the same tests%s. ",
            has_overall ? ", and three or more levels by Friedman's test" : "");
    if (slices_vary_in(slices, BY_GROUP))
        put(text,
            "Groups were compared by Welch's t, on each listener's score or change. Its p was the "
            "larger of those from a permutation test and from Student's distribution with an "
            "allowance for skewness, and its interval was widened where needed to agree with that "
            "p. ");
    put(text, "Holm's correction was over the planned tests, and over each score's other pairs of "
              "a kind. ");
    if (comparison->feedback_trials > 0)
        put(text, "Trials with feedback entered no test. ");
}

static void put_plan(GString *text, const Results *results) {
    Plan plan = plan_of(results);
    Score primary;
    if (results->primary_score && score_find(results->primary_score, &primary, NULL))
        put(text, "The protocol named “%s” as the primary score. ", score_facts(primary)->label);
    const GArray *pairs = results->planned_pairs;
    for (size_t i = 0; i < pairs->len; i++) {
        LevelPair pair = g_array_index(pairs, LevelPair, i);
        const char *kind = pair.factor == BY_SITTING ? "sitting " : "";
        put(text, "%s%s%s against %s%s",
            i == 0 ? "The protocol planned to compare " : joint(i, pairs->len), kind,
            results_label(results, pair.first), kind, results_label(results, pair.second));
    }
    if (pairs->len > 0)
        put(text,
            plan_is_of_changes(&plan) ? ", as the difference between the groups' changes." : ".");
}

static char *analysis_paragraph(const Results *results, const Slices *methods,
                                const Comparison *comparison) {
    GString *text = g_string_new("Answers were scored with Earshot " EARSHOT_VERSION ". ");
    bool has_elevation = methods->space != SPACE_HORIZONTAL;
    put(text,
        "The error is the %s. Following Lee and Kim (2018), a front/back confusion is an error "
        "over 30° with a "
        "response within 30° of the target's mirror image. ",
        has_elevation ? "great-circle angle from target to response" : "response minus the target");
    if (has_elevation)
        put(text,
            "Following Middlebrooks (1999), polar errors were taken from responses within 30° of "
            "the median plane: "
            "those over 90° are quadrant errors, and the rest give the local RMS polar error. ");
    bool several_listeners = false;
    for (size_t i = 0; i < methods->count; i++)
        several_listeners |= methods->items[i].listener_count > 1;
    put(text, "The scores' 95%% intervals are over %s. ",
        several_listeners ? "listeners" : "trials");
    if (several_listeners && comparison)
        put_tests(text, comparison);
    put_plan(text, results);
    return g_string_free(text, FALSE);
}

GPtrArray *methods_paragraphs(const Results *results, const Comparison *comparison) {
    g_autoptr(Slices) methods = slices_new(results->trials, by_method);
    GPtrArray *paragraphs = texts_new();
    if (!results->scale || results->versions->len > 0)
        g_ptr_array_add(paragraphs, procedure_paragraph(results, methods));
    g_ptr_array_add(paragraphs, hrtf_paragraph(results, methods));
    if (!results->scale)
        g_ptr_array_add(paragraphs, analysis_paragraph(results, methods, comparison));
    if (results->scale || results_have_ratings(results))
        texts_add(paragraphs,
                  "Ratings were analysed with Earshot " EARSHOT_VERSION
                  ", on each listener's mean for a method and scale, with Student's 95%% intervals "
                  "over listeners. "
                  "Pairs were compared by sign-flip tests, or between groups by Welch's t, with "
                  "Holm's correction. A listener's agreement is the mean Spearman correlation "
                  "between their repetitions, tested by shuffling.");
    return paragraphs;
}
