#include "harness/store/participant.h"

#include "common/text.h"
#include "estimators/measurements/measurements.h"
#include "harness/store/sql.h"

#include <math.h>
#include <string.h>

#define SELECT_PARTICIPANTS                                                                        \
    "SELECT *, "                                                                                   \
    "(participant, 'left') IN (SELECT participant, ear FROM photos) AS left, "                     \
    "(participant, 'right') IN (SELECT participant, ear FROM photos) AS right FROM participants "

const char *const detail_names[DETAIL_COUNT] = {
    "age", "sex", "hearing", "experience", "consent_date", "operator", "headphones", "notes",
};

Participant *participant_new(const char *id) {
    Participant *participant = g_new0(Participant, 1);
    participant->id = g_strdup(id);
    participant->person = person_unknown();
    return participant;
}

void participant_free(Participant *participant) {
    for (size_t i = 0; i < DETAIL_COUNT; i++)
        g_free(participant->details[i]);
    g_free(participant->id);
    g_free(participant->sofa_sha256);
    g_free(participant->group);
    g_free(participant->exclusion);
    g_free(participant);
}

static void load_measurements(Store *store, Participant *participant) {
    g_autoptr(Rows) rows =
        sql_select(store, "SELECT name, value FROM measurements WHERE participant = ?",
                   WITH(TEXT(participant->id)));
    while (rows_next(rows)) {
        const char *name = rows_text(rows, "name");
        for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
            if (g_strcmp0(name, measurement_at(i)->column) == 0)
                participant->person.measurements[i] = rows_number(rows, "value");
    }
}

static Participant *participant_from_row(Store *store, const Rows *row) {
    Participant *participant = participant_new(rows_text(row, "participant"));
    participant->slot = (int)rows_integer(row, "slot");
    participant->group = g_strdup(rows_text(row, "group_name"));
    participant->exclusion = g_strdup(rows_text(row, "exclusion"));
    participant->sofa_sha256 = g_strdup(rows_text(row, "sofa_sha256"));
    participant->sofa_trust = rows_integer(row, "sofa_trust");
    participant->sofa_flip = MAX(text_index(rows_text(row, "sofa_flip"), flip_names), FLIP_OFF);
    for (size_t i = 0; i < DETAIL_COUNT; i++)
        participant->details[i] = g_strdup(rows_text(row, detail_names[i]));
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++)
        participant->has_photo[ear] = rows_integer(row, ear_name(ear));

    size_t size;
    const void *edges = rows_bytes(row, "ear_image", &size);
    participant->person.has_ear_image = size == sizeof(EarImage);
    if (participant->person.has_ear_image)
        memcpy(&participant->person.ear_image, edges, size);
    load_measurements(store, participant);
    return participant;
}

Participant *store_load_participant(Store *store, const char *id) {
    g_autoptr(Rows) rows = sql_select(
        store, SELECT_PARTICIPANTS "WHERE participant = ? COLLATE NOCASE", WITH(TEXT(id)));
    return rows_next(rows) ? participant_from_row(store, rows) : NULL;
}

GPtrArray *store_load_participants(Store *store) {
    GPtrArray *participants = g_ptr_array_new_with_free_func((GDestroyNotify)participant_free);
    g_autoptr(Rows) rows = sql_select(store, SELECT_PARTICIPANTS "ORDER BY rowid", NULL);
    while (rows_next(rows))
        g_ptr_array_add(participants, participant_from_row(store, rows));
    return participants;
}

char **store_participant_ids(Store *store) {
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    g_autoptr(Rows) rows = sql_select(store, "SELECT participant FROM participants", NULL);
    while (rows_next(rows))
        g_strv_builder_add(ids, rows_text(rows, "participant"));
    return g_strv_builder_end(ids);
}

void store_save_participant(Store *store, const Participant *participant) {
    Value id = TEXT(participant->id);
    const Person *person = &participant->person;
    char *const *details = participant->details;
    sql_run(store,
            "INSERT INTO participants (participant, slot, sofa_flip) VALUES (?, 0, 'off') "
            "ON CONFLICT DO NOTHING",
            &id);
    sql_run(store,
            "UPDATE participants SET slot = ?, age = ?, sex = ?, hearing = ?, experience = ?, "
            "consent_date = ?, operator = ?, headphones = ?, notes = ?, exclusion = ?, "
            "ear_image = ?, sofa_sha256 = ?, sofa_flip = ?, sofa_trust = ?, group_name = ? "
            "WHERE participant = ?",
            WITH(INTEGER(participant->slot), TEXT(details[DETAIL_AGE]), TEXT(details[DETAIL_SEX]),
                 TEXT(details[DETAIL_HEARING]), TEXT(details[DETAIL_EXPERIENCE]),
                 TEXT(details[DETAIL_CONSENT_DATE]), TEXT(details[DETAIL_OPERATOR]),
                 TEXT(details[DETAIL_HEADPHONES]), TEXT(details[DETAIL_NOTES]),
                 TEXT(participant->exclusion),
                 person->has_ear_image ? BYTES(&person->ear_image, sizeof(EarImage)) : NOTHING,
                 TEXT(participant->sofa_sha256), TEXT(flip_names[participant->sofa_flip]),
                 INTEGER(participant->sofa_trust), TEXT(participant->group), id));

    sql_run(store, "DELETE FROM measurements WHERE participant = ?", &id);
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        if (!isnan(person->measurements[i]))
            sql_run(store, "INSERT INTO measurements VALUES (?, ?, ?)",
                    WITH(id, TEXT(measurement_at(i)->column), NUMBER(person->measurements[i])));
}

bool store_has_groups(Store *store) {
    return sql_integer(store, "SELECT 1 FROM participants WHERE group_name NOT NULL", NULL);
}

int store_free_slot(Store *store, const char *group, int first, int step) {
    int slot = first;
    while (sql_integer(store, "SELECT 1 FROM participants WHERE slot = ? AND group_name IS ?",
                       WITH(INTEGER(slot), TEXT(group))))
        slot += step;
    return slot;
}

char *store_slot_holder(Store *store, const char *group, int slot) {
    g_autoptr(Rows) rows = sql_select(store,
                                      "SELECT participant FROM participants WHERE slot = ? AND "
                                      "group_name IS ? AND exclusion IS NULL",
                                      WITH(INTEGER(slot), TEXT(group)));
    return rows_next(rows) ? g_strdup(rows_text(rows, "participant")) : NULL;
}

void store_delete_participant(Store *store, const char *id) {
    sql_run(store, "DELETE FROM participants WHERE participant = ?", WITH(TEXT(id)));
}

GBytes *store_load_photo(Store *store, const char *id, Ear ear) {
    g_autoptr(Rows) rows =
        sql_select(store, "SELECT png FROM photos WHERE participant = ? AND ear = ?",
                   WITH(TEXT(id), TEXT(ear_name(ear))));
    if (!rows_next(rows))
        return NULL;
    size_t size;
    const void *png = rows_bytes(rows, "png", &size);
    return g_bytes_new(png, size);
}

void store_save_photo(Store *store, const char *id, Ear ear, GBytes *png) {
    sql_run(store, "REPLACE INTO photos VALUES (?, ?, ?)",
            WITH(TEXT(id), TEXT(ear_name(ear)),
                 BYTES(g_bytes_get_data(png, NULL), g_bytes_get_size(png))));
}

bool store_uses_sofa(Store *store, const char *sha256) {
    return sql_integer(store, "SELECT 1 FROM participants WHERE sofa_sha256 = ?",
                       WITH(TEXT(sha256)));
}
