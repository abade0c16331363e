#include "analysis/report/methods_text.h"

#include "analysis/report/prose.h"

// What must be said of a method that was used.
static const struct {
    const char *method, *remark;
} remarks[] = {
    {"average", "The method average is the mean HRIR of CIPIC subjects, the same for everyone."},
    {"dnn17", "The method dnn17 follows Lee and Kim (2018), from 17 head and torso measurements."},
    {"dnn37",
     "The method dnn37 follows Lee and Kim (2018), from 37 head, torso and ear measurements."},
    {"cnn-dnn", "The method cnn-dnn follows Lee and Kim (2018), from head and torso measurements "
                "and an ear photo."},
    {"jsvr", "The method jsvr is an adaptation of Wang and Chan (2013), who modelled only high "
             "elevations, in minimum phase and with no ITD: here it is trained on the horizontal "
             "plane, and the ITD is restored from head size. It personalises one filter per ear, "
             "the same for every direction."},
    {"svr", "The method svr is adapted from Wang and Chan (2013) to the horizontal plane, with the "
            "ITD restored."},
    {"njsvr", "The method njsvr is adapted from Wang and Chan (2013) to the horizontal plane, with "
              "the ITD restored."},
    {"spectral", "The method spectral estimates log magnitudes by regression, in minimum phase, "
                 "with the ITD restored."},
    {"measured", "The method measured is each listener's own HRTFs."},
};

static char *hrtf_paragraph(const Results *results, const Groups *methods) {
    GString *text = g_string_new(NULL);
    if (results->procedures->len == 0)
        put(text, "Names of Earshot's methods are taken to mean those methods. ");
    size_t preamble = text->len;
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        bool used = false;
        for (size_t k = 0; k < methods->count; k++)
            used |= g_str_equal(methods->items[k].key.method, remarks[i].method);
        if (used)
            put(text, "%s ", remarks[i].remark);
    }
    const GPtrArray *models = results->facts[FACT_MODEL];
    for (size_t i = 0; i < models->len; i++)
        put(text, "%s%s%s", i == 0 ? "Models: " : "; ", (char *)models->pdata[i],
            i + 1 == models->len ? "." : "");
    g_string_truncate(text, text->len > preamble ? text->len : 0);
    return g_string_free(text, FALSE);
}

static char *analysis_paragraph(const Results *results, const Groups *methods) {
    GString *text = g_string_new(
        "Answers were scored with Earshot " EARSHOT_VERSION ". The error is the response minus the "
        "target. Following Lee and Kim (2018), a front/back confusion is an error over 30° with a "
        "response within 30° of the target's mirror image. ");
    bool several_listeners = false;
    for (size_t i = 0; i < methods->count; i++)
        several_listeners |= methods->items[i].listener_count > 1;
    put(text, "The 95%% intervals are over %s. ", several_listeners ? "listeners" : "trials");
    if (several_listeners && methods->count > 1)
        put(text, "Conditions were compared by Friedman's test, and in pairs by sign-flip tests on "
                  "the listeners' differences, with Holm's correction. ");
    if (results->primary_score)
        put(text, "The protocol named %s as the primary score. ", results->primary_score);
    const GArray *pairs = results->planned_pairs;
    for (size_t i = 0; i < pairs->len; i++)
        put(text, "%s%s against %s%s",
            i == 0 ? "The protocol planned to compare " : joint(i, pairs->len),
            g_array_index(pairs, MethodPair, i).first, g_array_index(pairs, MethodPair, i).second,
            i + 1 == pairs->len ? "." : "");
    return g_string_free(text, FALSE);
}

GPtrArray *methods_paragraphs(const Results *results) {
    g_autoptr(Groups) methods = groups_new(results->trials, by_method);
    GPtrArray *paragraphs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paragraphs, test_paragraph(results, methods));
    g_ptr_array_add(paragraphs, hrtf_paragraph(results, methods));
    g_ptr_array_add(paragraphs, analysis_paragraph(results, methods));
    return paragraphs;
}
