#include "harness/participants/sheet.h"

#include "common/text.h"
#include "harness/participants/details.h"
#include "harness/study/study_files.h"

#define GROUP_COLUMN "group"

enum { LEFT_EAR, RIGHT_EAR, LEFT_CROP, RIGHT_CROP, SOFA, FILE_COLUMN_COUNT };

static const Column file_columns[FILE_COLUMN_COUNT] = {
    {"left_ear", NULL, COLUMN_TEXT, 0, "The path of a photo of the left ear."},
    {"right_ear", NULL, COLUMN_TEXT, 0, "The path of a photo of the right ear."},
    {"left_crop", NULL, COLUMN_TEXT, 0, "Where the left ear is in its photo: X,Y,WIDTH,HEIGHT."},
    {"right_crop", NULL, COLUMN_TEXT, 0, "Where the right ear is in its photo: X,Y,WIDTH,HEIGHT."},
    {"sofa", NULL, COLUMN_TEXT, 0, "The path of the participant's measured HRTFs."},
};

Sheet *sheet_read(Pool *pool, const char *path, const Protocol *protocol, GError **error) {
    const char *names[FILE_COLUMN_COUNT + DETAIL_COUNT + 2] = {NULL};
    bool has_groups = protocol && protocol_has_groups(protocol);
    names[FILE_COLUMN_COUNT + DETAIL_COUNT] = has_groups ? GROUP_COLUMN : NULL;
    for (size_t i = 0; i < FILE_COLUMN_COUNT; i++)
        names[i] = file_columns[i].name;
    for (size_t i = 0; i < DETAIL_COUNT; i++)
        names[FILE_COLUMN_COUNT + i] = detail_names[i];
    MeasurementTable *table = measurement_table_read(path, names, error);
    if (!table)
        return NULL;
    Sheet *sheet = pool_alloc(pool, Sheet, 1);
    *sheet = (Sheet){pool, pool_keep(pool, table, measurement_table_free), has_groups};
    return sheet;
}

static const char *path_in_row(Sheet *sheet, const MeasurementRow *row, size_t column) {
    const char *typed = measurement_row_text(row, file_columns[column].name);
    if (!typed)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(sheet->table->path);
    g_autofree char *slashed = g_strdelimit(g_strdup(typed), "\\", '/'); // as typed on Windows
    return pool_keep(sheet->pool, path_within(folder, slashed), g_free);
}

bool sheet_enrolment(Sheet *sheet, const MeasurementRow *row, const char *id, Enrolment *enrolment,
                     GError **error) {
    if (row->problem)
        return fail(error, "%s", row->problem);
    if (!id && !row->id)
        return fail(error, "%s, line %zu has no ID. Give one in a column named id",
                    sheet->table->path, row->line);
    Person *person = pool_alloc(sheet->pool, Person, 1);
    memcpy(person->measurements, row->measurements, sizeof person->measurements);
    *enrolment = (Enrolment){
        .id = id ? id : row->id, .person = person, .sofa = path_in_row(sheet, row, SOFA)};
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        enrolment->photos[ear] = path_in_row(sheet, row, LEFT_EAR + ear);
        enrolment->crops[ear] = measurement_row_text(row, file_columns[LEFT_CROP + ear].name);
    }
    enrolment->group = sheet->has_groups ? measurement_row_text(row, GROUP_COLUMN) : NULL;
    for (size_t i = 0; i < DETAIL_COUNT; i++)
        enrolment->details[i] = measurement_row_text(row, detail_names[i]);
    return true;
}

GArray *sheet_enrolments(Sheet *sheet, bool overwrite, GPtrArray *faults) {
    GArray *enrolments = g_array_new(FALSE, FALSE, sizeof(Enrolment));
    for (size_t i = 0; i < sheet->table->rows->len; i++) {
        Enrolment enrolment;
        g_autoptr(GError) fault = NULL;
        if (sheet_enrolment(sheet, sheet->table->rows->pdata[i], NULL, &enrolment, &fault)) {
            enrolment.overwrite = overwrite;
            g_array_append_val(enrolments, enrolment);
        } else {
            texts_add(faults, "%s", fault->message);
        }
    }
    return enrolments;
}

Table *sheet_template(const GPtrArray *participants, bool with_groups) {
    Column id = {"id", NULL, COLUMN_TEXT, 0, "The participant's ID."};
    Table *table = table_new("Participants", &id, 1);
    participant_add_columns(table, true);
    table_add_columns(table, file_columns, FILE_COLUMN_COUNT);
    Column group = {GROUP_COLUMN, NULL, COLUMN_TEXT, 0, "Their group; left empty, it is drawn."};
    table_add_columns(table, &group, with_groups);
    table_mark_personal(table);
    for (size_t i = 0; participants && i < participants->len; i++) {
        const Participant *participant = participants->pdata[i];
        table_add_text(table, participant->id);
        participant_add_cells(table, participant, true);
        for (size_t column = 0; column < FILE_COLUMN_COUNT; column++)
            table_add_text(table, NULL);
        if (with_groups)
            table_add_text(table, participant->group);
    }
    return table;
}
