#include "harness/runner/personal_fit.h"

#include "common/text.h"
#include "harness/exports/hrtf_file.h"
#include "harness/preparation/creation.h"
#include "harness/results/study_results.h"
#include "harness/store/fits.h"
#include "harness/store/history.h"
#include "harness/study/study_files.h"

#include <errno.h>
#include <glib/gstdio.h>

#define LISTENER_ID "me"

static bool check_writable(const PersonalFit *request, GError **error) {
    const char *path = request->destination;
    if (!sofa_check_name(path, error) || !check_destination(path, NULL, error))
        return false;
    if (!request->overwrite && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, "%s already exists. Move it away, or give --overwrite", path);
    g_autoptr(Draft) draft = draft_new(path, 0600, error);
    return draft;
}

// The first page says what will happen, and for how long. Free it with g_free.
static char *opening_words(const PersonalFit *request) {
    return g_strdup_printf(
        "[instructions fit]\n"
        "This finds HRTFs that suit your hearing. After a check of the headphones come 80 short "
        "sounds, which take about three minutes%s. You can stop with q, and the same command goes "
        "on from there.\n\n"
        "After each sound, press the up arrow if it was more in front of you, or the down arrow "
        "if it was more behind you. Many will be hard to place: go by your first impression.\n\n"
        "Turn off any surround effect, put on the headphones with L on your left ear, and keep "
        "your head still.\n",
        request->compares ? ", and then two minutes of comparison" : "");
}

// Made under another name first, so that a kill leaves nothing half-made in the way.
static Study *create_unfinished(const char *folder, const StudyRecipe *recipe, GError **error) {
    g_autofree char *draft = g_strdup_printf("%s-%08x", folder, g_random_int());
    Study *study = study_create(draft, recipe, error);
    if (!study)
        return NULL;
    study_free(study);
    if (g_rename(draft, folder) == 0)
        return study_open(folder, STUDY_WRITE, error);
    fail(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    study = study_open(draft, STUDY_WRITE, NULL);
    g_clear_pointer(&study, study_discard);
    g_rmdir(draft);
    return NULL;
}

// Nobody is enrolled into a lab's study by a slip of the hand.
static bool check_is_personal(Study *study, GError **error) {
    const Protocol *protocol = study_protocol(study, error);
    if (!protocol)
        return false;
    g_auto(GStrv) ids = store_participant_ids(study_store(study));
    bool fits = protocol->conditions->len == 2 && protocol->sittings == 1 &&
                (!ids[0] || (strcmp(ids[0], LISTENER_ID) == 0 && !ids[1]));
    for (size_t i = 0; fits && i < protocol->conditions->len; i++) {
        const char *name = g_array_index(protocol->conditions, Condition, i).name;
        fits = strcmp(name, FITTED_METHOD) == 0 || strcmp(name, UNFITTED_METHOD) == 0;
    }
    return fits || fail(error, "%s is a study of another kind. Give --keep a new folder",
                        study_folder(study));
}

// False until the fit is done.
static bool find_verdict(Study *study, FitVerdict *verdict) {
    g_auto(FitResult) result = store_load_fit(study_store(study), LISTENER_ID);
    for (*verdict = 0; *verdict < FIT_VERDICT_COUNT; ++*verdict)
        if (g_strcmp0(result.verdict, fit_verdict_name(*verdict)) == 0)
            return true;
    return false;
}

static bool has_verdict(Study *study) {
    FitVerdict verdict;
    return find_verdict(study, &verdict);
}

// If the answers were not followed, both sides of the comparison are the same HRTFs.
static bool has_nothing_to_compare(Study *study) {
    FitVerdict verdict;
    return find_verdict(study, &verdict) && verdict != FIT_FITTED;
}

// Fills in what is known so far, and finds out whether it is over.
static bool take_stock(Study *study, const PersonalFit *request, PersonalFitOutcome *outcome,
                       GError **error) {
    bool is_fitted = find_verdict(study, &outcome->verdict);
    outcome->is_over = is_fitted && (!request->compares || outcome->verdict != FIT_FITTED);
    if (!is_fitted || outcome->is_over)
        return true;
    g_autoptr(Results) results = study_results(study_folder(study), false, false, error);
    if (!results)
        return false;
    outcome->fitted = outcome->unfitted = (Confusions){0};
    for (size_t i = 0; i < results->trials->count; i++) {
        const Trial *trial = &results->trials->items[i];
        if (!trial_counts(trial))
            continue;
        Confusions *sum =
            strcmp(trial->method, FITTED_METHOD) == 0 ? &outcome->fitted : &outcome->unfitted;
        double agreement = direction_vector(trial->target).x * direction_vector(trial->response).x;
        sum->trials++;
        sum->confusions += agreement < -1e-9;
        outcome->is_over |= !trial->unfinished;
    }
    return true;
}

static bool write_file(Study *study, const char *destination, GError **error) {
    g_autoptr(Participant) listener = study_participant(study, LISTENER_ID, error);
    g_autoptr(GPtrArray) notes = texts_new();
    EstimateRequest request = {.method = FITTED_METHOD, .destination = destination};
    size_t count;
    return listener && study_estimate(study, listener, &request, &count, notes, error);
}

static bool take_fit(Study *study, const PersonalFit *request, PersonalFitOutcome *outcome,
                     GError **error) {
    if (!check_is_personal(study, error) ||
        !study_enrol(study, &(Enrolment){.id = LISTENER_ID}, error))
        return false;
    if (!take_stock(study, request, outcome, error))
        return false;
    if (!outcome->is_over) {
        RunOptions options = {.device = request->device,
                              .channels = request->channels,
                              .ends_early =
                                  request->compares ? has_nothing_to_compare : has_verdict,
                              .is_one_part = !request->compares};
        if (!runner_run(study, LISTENER_ID, &options, &outcome->progress, error))
            return false;
        if (!take_stock(study, request, outcome, error))
            return false;
    }
    if (!outcome->is_over ||
        (outcome->verdict != FIT_FITTED && g_file_test(request->destination, G_FILE_TEST_EXISTS)))
        return true;
    outcome->is_written =
        check_writable(request, error) && write_file(study, request->destination, error);
    return outcome->is_written;
}

bool personal_fit_run(const PersonalFit *request, PersonalFitOutcome *outcome, GError **error) {
    *outcome = (PersonalFitOutcome){0};
    if (!check_writable(request, error))
        return false;
    const char *kept = request->kept_study;
    g_autofree char *folder =
        kept ? g_strdup(kept) : g_strconcat(request->destination, ".unfinished", NULL);
    g_autofree char *database = path_within(folder, DATABASE_FILE);
    bool is_new = !g_file_test(database, G_FILE_TEST_EXISTS);
    g_autofree char *opening = opening_words(request);
    StudyRecipe recipe = {.protocol = "fit", .addition = opening};
    g_autoptr(Study) study = !is_new ? study_open(folder, STUDY_WRITE, error)
                             : kept  ? study_create(folder, &recipe, error)
                                     : create_unfinished(folder, &recipe, error);
    if (!study)
        return false;
    bool succeeded = take_fit(study, request, outcome, error);
    bool is_unused = is_new && !store_has_answers(study_store(study), LISTENER_ID);
    if (is_unused || (succeeded && outcome->is_over && !kept)) {
        study_discard(g_steal_pointer(&study));
        if (!kept)
            g_rmdir(folder);
    }
    return succeeded;
}
