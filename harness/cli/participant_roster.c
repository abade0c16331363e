// The commands that decide who stays in a study.
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/participants/erasure.h"
#include "harness/participants/roster.h"

static bool user_agrees(void) {
    char reply[16];
    if (!fgets(reply, sizeof reply, stdin))
        return false;
    g_strstrip(reply);
    return g_ascii_strcasecmp(reply, "y") == 0 || g_ascii_strcasecmp(reply, "yes") == 0;
}

static void say_list(const char *lead, const GPtrArray *names, const char *end) {
    g_autofree char *list = texts_join(names, ", ");
    if (list)
        say("%s%s%s", lead, list, end);
}

static bool erase(const Call *call, Study *study, const Participant *participant, GError **error) {
    const PersonalFiles *files = personal_files_find(call_pool(call), study, participant, error);
    if (!files)
        return false;
    say_list("Their files in the study: ", files->erased, ".");
    if (!call_flag(call, "yes")) {
        say("This erases %s's measurements, photos, files and answers for good. Go on? [y/N]",
            participant->id);
        if (!user_agrees())
            return fail(error, "%s was not removed. Answer y, or give --yes", participant->id);
    }
    if (!study_remove(study, participant->id, error))
        return false;
    say("Erased %s. Copies of the study, exports and your original files are not affected.",
        participant->id);
    say_list("Note: choose_from goes on without ", files->candidates, ".");
    say_list("Warning: HRTFs from it, perhaps in all directions, stay in the records of ",
             files->hearers, ", who heard them. They go when those people are removed.");
    say_list("Warning: these were left, since everyone hears them or they may not be personal: ",
             files->left, ". Erase by hand any that must go.");
    if (!study_protocol(study, NULL))
        say("Warning: " PROTOCOL_FILE
            " has faults. Erase by hand any file that it names with {id}.");
    return true;
}

static bool exclude(const Call *call, Study *study, const Participant *participant,
                    GError **error) {
    if (!study_exclude(study, participant->id, call_text(call, "reason"), error))
        return false;
    say("Excluded %s. 'earshot participant include' undoes that.", participant->id);
    return true;
}

static bool include(const Call *call G_GNUC_UNUSED, Study *study, const Participant *participant,
                    GError **error) {
    if (!study_include(study, participant->id, error))
        return false;
    say("%s counts again.", participant->id);
    return true;
}

static bool replace(const Call *call, Study *study, const Participant *dropout, GError **error) {
    if (!study_replace(study, dropout->id, call_argument(call, 2), error))
        return false;
    say("%s takes over the %sorder of %s, who is excluded.", call_argument(call, 2),
        dropout->group ? "group and the " : "", dropout->id);
    return true;
}

const Command participant_remove_command = {
    .name = "participant remove",
    .arguments = "STUDY ID",
    .summary = "Erase someone, with their answers, after asking",
    .example = "earshot participant remove pilot P01",
    .options = (const Option[]){{"yes", NULL, "Do not ask", false}, {0}},
    .change = erase,
};

const Command participant_exclude_command = {
    .name = "participant exclude",
    .arguments = "STUDY ID",
    .summary = "Leave someone out of the scores, keeping their answers",
    .example = "earshot participant exclude pilot P01 --reason \"had a cold\"",
    .options =
        (const Option[]){
            {"reason", "TEXT", "Personal data: results show it only with --personal", true}, {0}},
    .change = exclude,
};

const Command participant_include_command = {
    .name = "participant include",
    .arguments = "STUDY ID",
    .summary = "Undo an exclusion",
    .example = "earshot participant include pilot P01",
    .change = include,
};

const Command participant_replace_command = {
    .name = "participant replace",
    .arguments = "STUDY ID NEW_ID",
    .summary = "Exclude a dropout, and give their order of blocks to someone enrolled",
    .example = "earshot participant replace pilot P03 P11",
    .change = replace,
};
