// The commands that put what is known of participants into a study.
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/conditions/materials.h"
#include "harness/participants/details.h"
#include "harness/participants/sheet.h"
#include "harness/preparation/check.h"
#include "harness/screen/measurement_form.h"
#include "harness/screen/screen.h"

static const Option enrolment_options[] = {
    {"measurements", "CSV", "Take the row with this ID, or the only row", false},
    {"group", "NAME", "Their group in the protocol; else it is drawn, in balance", false},
    {"left-ear", "IMG", "A photo of the left ear", false},
    {"right-ear", "IMG", "A photo of the right ear, used if there is none of the left", false},
    {"left-crop", "X,Y,W,H", "Where the ear is in the left photo, in pixels", false},
    {"right-crop", "X,Y,W,H", "Where the ear is in the right photo, in pixels", false},
    {"sofa", "FILE", "The participant's measured HRTFs", false},
    FLIP_OPTION,
    {"trust", NULL, "Take a SOFA file whose cues were altered on purpose, on record", false},
    {"age", "YEARS", "For the methods section", false},
    {"sex", "TEXT", "For the methods section", false},
    {"hearing", "TEXT", "The result of the hearing screening", false},
    {"experience", "TEXT", "Experience of listening tests", false},
    {"consent-date", "YYYY-MM-DD", "When consent was given", false},
    {"operator", "TEXT", "Who runs the test", false},
    {"headphones", "TEXT", "Make and model", false},
    {"notes", "TEXT", "Anything else", false},
    {0},
};

static void override_with(const Call *call, const char *option, const char **value) {
    if (call_text(call, option))
        *value = call_text(call, option);
}

static bool read_options(const Call *call, Enrolment *enrolment, GError **error) {
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        const char *photo = call_text(call, ear == EAR_LEFT ? "left-ear" : "right-ear");
        if (photo) {
            enrolment->photos[ear] = photo;
            enrolment->crops[ear] = NULL; // the sheet's crop was for the sheet's photo
        }
        override_with(call, ear == EAR_LEFT ? "left-crop" : "right-crop", &enrolment->crops[ear]);
    }
    override_with(call, "group", &enrolment->group);
    override_with(call, "sofa", &enrolment->sofa);
    enrolment->sofa_trust = call_flag(call, "trust");
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        g_autofree char *option = g_strdelimit(g_strdup(detail_names[detail]), "_", '-');
        override_with(call, option, &enrolment->details[detail]);
    }
    return call_flip(call, &enrolment->sofa_flip, error);
}

static bool has_options(const Call *call) {
    for (const Option *option = enrolment_options; option->name; option++)
        if (call_text(call, option->name) || call_flag(call, option->name))
            return true;
    return false;
}

static bool enrol_from_call(const Call *call, Study *study, bool overwrite, GError **error) {
    Enrolment enrolment = {.id = call_argument(call, 1)};
    const char *path = call_text(call, "measurements");
    Sheet *sheet =
        path ? sheet_read(call_pool(call), path, study_protocol(study, NULL), error) : NULL;
    if (path) {
        const MeasurementRow *row =
            sheet ? measurement_table_find(sheet->table, enrolment.id, error) : NULL;
        if (!row || !sheet_enrolment(sheet, row, enrolment.id, &enrolment, error))
            return false;
        say_each("Note: ", sheet->table->notes);
        if (row->id && g_ascii_strcasecmp(row->id, enrolment.id) != 0)
            say("Note: %s gets the only row of %s, whose ID is %s.", enrolment.id, path, row->id);
    }
    enrolment.overwrite = overwrite;
    g_autoptr(GPtrArray) warnings = enrolment.warnings = texts_new();
    if (!read_options(call, &enrolment, error) || !study_enrol(study, &enrolment, error))
        return false;
    say_each("Warning: ", warnings);

    g_autoptr(Participant) participant = study_participant(study, enrolment.id, error);
    if (participant && (enrolment.photos[EAR_LEFT] || enrolment.photos[EAR_RIGHT]))
        print_ear_image(participant, stderr);
    return participant != NULL;
}

static bool fill_in_form(Study *study, const Participant *participant, GError **error) {
    g_autoptr(Materials) materials = materials_of_study(study, NULL);
    Person typed = participant->person;
    if (!measurement_form_run(participant->id, materials ? materials->needed : 0,
                              typed.measurements, error))
        return false;
    Enrolment enrolment = {.id = participant->id,
                           .person = &typed,
                           .overwrite = true,
                           .withdrawn = ~measurements_known(typed.measurements)};
    return study_enrol(study, &enrolment, error);
}

static void say_saved(Study *study, const char *id) {
    g_autoptr(GPtrArray) remarks = study_enrolment_remarks(study, &(Enrolment){.id = id}, 1);
    say("Saved %s.", id);
    say_each("Note: ", remarks);
}

static bool wants_form(const Call *call, Study *study) {
    if (call_text(call, "measurements") || !screen_is_possible())
        return false;
    g_autoptr(Materials) materials = materials_of_study(study, NULL);
    return materials && materials->used != 0;
}

static bool enrol_through_form(const Call *call, Study *study, GError **error) {
    g_autofree char *id = participant_id_parse(call_argument(call, 1), error);
    // Any files come first, so that a bad photo does not cost what was typed into the form.
    if (!id || (has_options(call) && !enrol_from_call(call, study, false, error)))
        return false;
    g_autoptr(Participant) unmeasured = participant_new(id);
    if (fill_in_form(study, unmeasured, error))
        return true;
    return fail_in(error, "%s is %s: ", id,
                   has_options(call) ? "enrolled, but without measurements" : "not enrolled");
}

static bool run_add(const Call *call, GError **error) {
    g_autoptr(Study) study = study_open(call_argument(call, 0), STUDY_WRITE, error);
    if (!study)
        return false;
    const char *id = call_argument(call, 1);
    g_autoptr(Participant) known = study_participant(study, id, NULL);
    if (known && !has_options(call))
        return fail(error,
                    "%s is already enrolled. 'earshot participant edit' changes what is known",
                    known->id);
    bool saved = !known && wants_form(call, study) ? enrol_through_form(call, study, error)
                                                   : enrol_from_call(call, study, false, error);
    if (saved)
        say_saved(study, id);
    return saved;
}

static bool edit(const Call *call, Study *study, const Participant *participant, GError **error) {
    if (!has_options(call) && !screen_is_possible())
        return fail_call(error,
                         "give an option that says what to change, as the form needs a terminal");
    bool saved = has_options(call) ? enrol_from_call(call, study, true, error)
                                   : fill_in_form(study, participant, error);
    if (saved)
        say_saved(study, participant->id);
    return saved;
}

static bool run_import(const Call *call, GError **error) {
    g_autoptr(Study) study = study_open(call_argument(call, 0), STUDY_WRITE, error);
    Sheet *sheet = study ? sheet_read(call_pool(call), call_argument(call, 1),
                                      study_protocol(study, NULL), error)
                         : NULL;
    if (!sheet)
        return false;
    say_each("Note: ", sheet->table->notes);
    g_autoptr(GPtrArray) faults = texts_new();
    g_autoptr(GArray) rows = sheet_enrolments(sheet, call_flag(call, "overwrite"), faults);
    bool may_skip = call_flag(call, "skip-faulty") && rows->len > 0;
    if (!may_skip && !check_no_faults(faults, error))
        return fail_in(error, "nobody was imported. Correct these rows%s:\n",
                       rows->len > 0 ? ", or give --skip-faulty" : "");
    Enrolment *enrolments = (Enrolment *)rows->data;
    g_autoptr(GPtrArray) warnings = texts_new();
    for (size_t i = 0; i < rows->len; i++)
        enrolments[i].warnings = warnings;
    if (!study_enrol_all(study, enrolments, rows->len, error))
        return fail_in(error, "nobody was imported:\n");
    g_autoptr(GPtrArray) remarks = study_enrolment_remarks(study, enrolments, rows->len);
    say_each("Warning: ", warnings);
    say_each("Note: ", remarks);
    say_each("Skipped: ", faults);
    say("Imported %u of %u rows. 'earshot check' reports on everyone.", rows->len,
        sheet->table->rows->len);
    return true;
}

const Command participant_add_command = {
    .name = "participant add",
    .arguments = "STUDY ID",
    .summary = "Enrol someone, from files or through a form, or add to their inputs",
    .example = "earshot participant add pilot P01 --measurements people.csv --left-ear P01.jpg",
    .options = enrolment_options,
    .run = run_add,
};

const Command participant_edit_command = {
    .name = "participant edit",
    .arguments = "STUDY ID",
    .summary = "Change what is known of someone; without options, through the form",
    .example = "earshot participant edit pilot P01 --age 27 --headphones \"HD 650\"",
    .options = enrolment_options,
    .change = edit,
};

const Command participant_import_command = {
    .name = "participant import",
    .arguments = "STUDY CSV",
    .summary = "Enrol everyone in a table, with their photos and SOFA files",
    .example = "earshot participant import pilot people.csv",
    .options =
        (const Option[]){
            {"overwrite", NULL, "Let the table change values that are already known", false},
            {"skip-faulty", NULL, "Leave out rows with impossible measurements or no ID", false},
            {0},
        },
    .run = run_import,
};
