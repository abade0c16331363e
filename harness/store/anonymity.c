#include "harness/store/anonymity.h"

#include "common/text.h"
#include "harness/store/hrirs.h"
#include "harness/store/plan.h"
#include "stimuli/hrtf/equaliser.h"

#include <string.h>

static const char forget_people[] =
    "DELETE FROM measurements; DELETE FROM photos;"
    "UPDATE participants SET hearing = NULL, experience = NULL, consent_date = NULL,"
    "  operator = NULL, notes = NULL, ear_image = NULL,"
    "  exclusion = iif(exclusion IS NULL, NULL, 'excluded');"
    "UPDATE events SET detail = NULL WHERE kind = 'excluded';"
    "UPDATE conditions SET limited_inputs = 'limited' WHERE limited_inputs IS NOT NULL;"
    "UPDATE participants SET rowid = (SELECT -place FROM new_ids WHERE id = participant);";

// By asking the schema, so that no table is missed, now or in a later format.
static void rename_everywhere(Store *store) {
    g_autoptr(GPtrArray) updates = texts_new();
    {
        g_autoptr(Rows) rows = sql_select(
            store,
            "SELECT printf('UPDATE \"%w\" SET participant = "
            "  (SELECT new_id FROM new_ids WHERE id = \"%w\".participant)', own.name, own.name) AS "
            "sql "
            "FROM sqlite_schema own, pragma_table_info(own.name) info "
            "WHERE own.type = 'table' AND info.name = 'participant' AND (own.name = 'participants' "
            "  OR EXISTS (SELECT 1 FROM pragma_foreign_key_list(own.name)))",
            NULL);
        while (rows_next(rows))
            texts_add(updates, "%s", rows_text(rows, "sql"));
    }
    for (size_t i = 0; i < updates->len; i++)
        sql_script(store, updates->pdata[i]);
}

void store_anonymise(Store *store, const char *const *ids, const char *const *new_ids) {
    g_assert(store->is_in_memory);
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sql_script(store,
               "PRAGMA foreign_keys = OFF; PRAGMA secure_delete = OFF;"
               "CREATE TEMP TABLE new_ids (id TEXT PRIMARY KEY, new_id TEXT, place INTEGER)");
    for (size_t i = 0, count = g_strv_length((char **)ids); i < count; i++)
        sql_run(store, "INSERT INTO new_ids VALUES (?, ?, ?)",
                WITH(TEXT(ids[i]), TEXT(new_ids[i]), INTEGER(count - i)));
    sql_script(store, forget_people);
    rename_everywhere(store);
}

void store_rename_file(Store *store, const char *name, const char *new_name) {
    sql_run(store, "UPDATE files SET name = ? WHERE name = ?", WITH(TEXT(new_name), TEXT(name)));
    sql_run(store,
            "UPDATE files SET description = NULL WHERE role = 'candidate' AND instr(name, "
            "description) = 0",
            NULL);
    sql_run(store, "UPDATE rankings SET file = ? WHERE file = ?", WITH(TEXT(new_name), TEXT(name)));
}

void store_replace_settings(Store *store, int version, const char *settings) {
    sql_run(store, "UPDATE versions SET settings = ?1, protocol_text = ?1 WHERE version = ?2",
            WITH(TEXT(settings), INTEGER(version)));
}

Rows *store_origin_hashes(Store *store, int version, const char *method) {
    return sql_select(
        store,
        "SELECT DISTINCT origin_sha256 FROM conditions JOIN plans USING (participant) "
        "WHERE version = ? AND method = ? AND origin_sha256 IS NOT NULL ORDER BY 1",
        WITH(INTEGER(version), TEXT(method)));
}

HrirSet *store_distinct_hrirs(Store *store, int version, const char *method, const char *sha256) {
    g_autoptr(Rows) rows = sql_select(
        store,
        "SELECT *, count(*) OVER () AS count, max(length(left_samples)) OVER () AS size FROM "
        "(SELECT DISTINCT target_deg, target_elevation_deg, used_distance_m, left_samples, "
        "right_samples FROM hrirs JOIN conditions USING (participant, method) "
        "JOIN plans USING (participant) "
        "WHERE version = ? AND method = ? AND origin_sha256 = ? AND equaliser_sha256 IS NULL) "
        "ORDER BY target_elevation_deg, target_deg",
        WITH(INTEGER(version), TEXT(method), TEXT(sha256)));
    if (!rows_next(rows))
        return NULL;
    size_t count = rows_integer(rows, "count"), taps = rows_integer(rows, "size") / sizeof(float);
    g_autofree Direction *unknown = g_new0(Direction, count);
    HrirSet *hrirs = hrir_set_new(unknown, count, taps, STUDY_RATE_HZ);
    for (size_t i = 0, size; i == 0 || rows_next(rows); i++) {
        hrirs->directions[i] =
            (Direction){rows_number(rows, "target_deg"), rows_number(rows, "target_elevation_deg")};
        hrirs->distances_m[i] = rows_number(rows, "used_distance_m");
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            const void *samples =
                rows_bytes(rows, ear == EAR_LEFT ? "left_samples" : "right_samples", &size);
            memcpy(hrir_set_response(hrirs, i, ear), samples, MIN(size, taps * sizeof(float)));
        }
    }
    return hrirs;
}

HrirSet *store_equalised_field(Store *store, int version, const char *method, const char *sha256) {
    g_autoptr(Rows) row = sql_select(
        store,
        "SELECT fields.* FROM fields JOIN conditions USING (participant, method) "
        "JOIN plans USING (participant) "
        "WHERE version = ? AND method = ? AND origin_sha256 = ? AND equaliser_sha256 IS NULL",
        WITH(INTEGER(version), TEXT(method), TEXT(sha256)));
    if (!rows_next(row))
        return NULL;
    g_autoptr(HrirSet) field = rows_hrirs(row, "directions", "samples", STUDY_RATE_HZ);
    g_autoptr(HrirSet) filter = rows_hrirs(row, NULL, "filter", STUDY_RATE_HZ);
    return field && filter ? hrir_set_equalised(field, filter) : g_steal_pointer(&field);
}
