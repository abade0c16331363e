#include "harness/store/records.h"

#include "common/direction.h"
#include "harness/store/sql.h"

#define STANDING_ANSWER                                                                            \
    "(SELECT max(answer) FROM answers "                                                            \
    "WHERE participant = ?1 AND trial = ?2 AND outcome = 'answered')"

static char *utc_text(int64_t utc_us) {
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(utc_us / G_USEC_PER_SEC);
    g_autoptr(GDateTime) time = g_date_time_add(second, utc_us % G_USEC_PER_SEC);
    return g_date_time_format(time, "%Y-%m-%dT%H:%M:%S.%fZ");
}

void store_add_presentation(Store *store, Listening listening, const Presentation *presentation) {
    g_autofree char *onset = utc_text(presentation->onset_utc_us);
    sql_run(store,
            "INSERT INTO presentations (participant, trial, replay, setup, level_db, onset_utc) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            WITH(TEXT(listening.participant), INTEGER(presentation->trial),
                 INTEGER(presentation->replay), INTEGER(listening.setup),
                 NUMBER(listening.level_db), TEXT(onset)));
}

static void add_answer(Store *store, Listening listening, const Answer *answer, Value supersedes) {
    static const char *const ways[] = {"keys", "typing", "mouse", "model"};
    sql_run(store,
            "INSERT INTO answers (participant, trial, outcome, supersedes, response_deg, rating, "
            "answered_by, replays, pointer_start_deg, first_key_ms, response_ms, setup, level_db) "
            "VALUES (?1, ?2, 'answered', ?3, ?4, "
            "coalesce(nullif(?5, 0), (SELECT rating FROM answers WHERE answer = ?3)), "
            "?6, ?7, ?8, ?9, ?10, ?11, ?12)",
            WITH(TEXT(listening.participant), INTEGER(answer->trial), supersedes,
                 NUMBER(azimuth_wrap(answer->response.azimuth_deg)), INTEGER(answer->rating),
                 TEXT(ways[answer->way]), INTEGER(answer->replays),
                 NUMBER(answer->pointer_start.azimuth_deg), NUMBER(answer->first_key_ms),
                 NUMBER(answer->response_ms), INTEGER(listening.setup),
                 NUMBER(listening.level_db)));
}

void store_add_answer(Store *store, Listening listening, const Answer *answer) {
    add_answer(store, listening, answer, NOTHING);
}

void store_add_correction(Store *store, const char *id, const Answer *answer) {
    g_autoptr(Rows) standing = sql_select(
        store, "SELECT answer, setup, level_db FROM answers WHERE answer = " STANDING_ANSWER,
        WITH(TEXT(id), INTEGER(answer->trial)));
    if (!rows_next(standing)) {
        sql_fail_as_damaged(store, "the answer to be corrected is missing");
        return;
    }
    Listening heard = {id, rows_integer(standing, "setup"), rows_number(standing, "level_db")};
    add_answer(store, heard, answer, INTEGER(rows_integer(standing, "answer")));
}

void store_set_rating(Store *store, const char *id, int trial, int rating) {
    sql_run(store, "UPDATE answers SET rating = nullif(?3, 0) WHERE answer = " STANDING_ANSWER,
            WITH(TEXT(id), INTEGER(trial), INTEGER(rating)));
}

void store_add_spoiled(Store *store, Listening listening, int trial, SpoilCause cause) {
    static const char *const outcomes[] = {"missed", "underrun", "spoiled"};
    sql_run(store,
            "INSERT INTO answers (participant, trial, outcome, setup, level_db) "
            "VALUES (?, ?, ?, ?, ?)",
            WITH(TEXT(listening.participant), INTEGER(trial), TEXT(outcomes[cause]),
                 INTEGER(listening.setup), NUMBER(listening.level_db)));
}

void store_add_event(Store *store, const char *id, const char *kind, const char *detail) {
    sql_run(store, "INSERT INTO events (participant, kind, detail) VALUES (?, ?, ?)",
            WITH(TEXT(id), TEXT(kind), TEXT(detail)));
}
