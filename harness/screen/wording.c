#include "harness/screen/wording.h"

#include "harness/screen/terminal.h"
#include "harness/screen/tracker_wording.h"

#include <math.h>

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} Digits;

// To a tenth at most, and never -0.
static Digits digits(double number) {
    Digits result;
    g_ascii_formatd(result.text, sizeof result.text, "%g", round(10 * number) / 10 + 0.0);
    return result;
}

char *wording_number(const Language *language, const char *key, const char *name, double number) {
    Digits value = digits(number);
    return language_fill(language, key, name, value.text, NULL);
}

static char *count_of(const Language *language, const char *key, int number, int total) {
    Digits first = digits(number), second = digits(total);
    return language_fill(language, key, "number", first.text, "total", second.text, NULL);
}

char *wording_too_small(const Language *language, int columns, int rows) {
    Digits first = digits(columns), second = digits(rows);
    return language_fill(language, "window.small", "columns", first.text, "rows", second.text,
                         NULL);
}

// ---- Single lines

// The keys of the sentences that differ with what is asked for.
typedef struct {
    const char *instructions, *ready, *ready_text, *progress, *question;
} Words;

static Words words_of(const View *view) {
    static const Words words[] = {
        [RESPONSE_AZIMUTH] = {"instructions.ring", "ready.test", "ready.test-text",
                              "progress.trial", "trial.question"},
        [RESPONSE_DIRECTION] = {"instructions.sphere", "ready.test", "ready.test-text",
                                "progress.trial", "trial.question"},
        [RESPONSE_CHOICE] = {"instructions.fit", "ready.fit", "ready.fit-text", "progress.sound",
                             "trial.front-or-back"},
        [RESPONSE_RATINGS] = {"instructions.page", "ready.page", "ready.page-text", "progress.page",
                              NULL},
    };
    Words own = words[view->response];
    if (view->gives_feedback) {
        own.ready = "ready.training";
        own.ready_text = "ready.training-text";
    }
    return view->is_practice ? (Words){own.instructions, "ready.practice", "ready.practice-text",
                                       "progress.practice", own.question}
                             : own;
}

static const char *title_key(const View *view) {
    static const char *const fixed[STAGE_ENDED + 1] = {
        [STAGE_SIDES_FAILED] = "sides.failed", [STAGE_CORRECTION] = "trial.correction",
        [STAGE_RATING] = "rating.title",       [STAGE_FEEDBACK] = "feedback.title",
        [STAGE_BREAK] = "break.title",         [STAGE_PAUSED] = "pause.title",
        [STAGE_HELP] = "help.title",           [STAGE_QUITTING] = "quit.title",
        [STAGE_UNSAVED] = "unsaved.title",
    };
    switch (view->stage) {
    case STAGE_INSTRUCTIONS:
        return view->instructions ? NULL : "instructions.title";
    case STAGE_RISE:
    case STAGE_LEVEL:
        return view->answerable ? "level.question" : "level.title";
    case STAGE_SIDES:
        return view->answerable ? "sides.question" : "sides.title";
    case STAGE_READY:
        return words_of(view).ready;
    case STAGE_FINISHED:
        return view->place.sitting < view->place.sittings ? "finished.for-now" : "finished.title";
    case STAGE_TRIAL:
        if (!view->answerable && words_of(view).question)
            return view->begun ? "trial.listen" : "trial.wait";
        return words_of(view).question;
    case STAGE_DEVICE:
        return view->device_ready ? "output.back" : "output.lost";
    default:
        return fixed[view->stage];
    }
}

const char *wording_title(const Language *language, const View *view) {
    const char *key = tracker_title_key(view) ? tracker_title_key(view) : title_key(view);
    return key ? language_sentence(language, key) : "";
}

const char *wording_notice(const Language *language, Notice notice) {
    static const char *const keys[] = {
        [NOTICE_LISTEN_FIRST] = "notice.listen-first",
        [NOTICE_MOVE_FIRST] = "notice.move-first",
        [NOTICE_TURN_FIRST] = "notice.turn-first",
        [NOTICE_RAISE_FIRST] = "notice.raise-first",
        [NOTICE_NO_AZIMUTH] = "notice.no-angle",
        [NOTICE_NO_DIRECTION] = "notice.no-direction",
        [NOTICE_NO_REPLAYS] = "notice.no-replays",
        [NOTICE_FROM_MEMORY] = "notice.from-memory",
        [NOTICE_MISSED] = "notice.missed",
        [NOTICE_UNDERRUN] = "notice.gap",
        [NOTICE_SAME_AGAIN] = "notice.same-again",
        [NOTICE_MANY_UNDERRUNS] = "pause.many-gaps",
        [NOTICE_CORRECTED] = "notice.corrected",
        [NOTICE_HIGHEST_LEVEL] = "level.highest",
        [NOTICE_STILL_QUIET] = "level.still-quiet",
        [NOTICE_RISE_STOPPED] = "level.stopped",
        [NOTICE_REVERSED] = "sides.reversed",
        [NOTICE_MIXED] = "sides.mixed",
        [NOTICE_HEAR_ALL] = "page.hear-all",
        [NOTICE_RATE_ALL] = "page.rate-all",
        [NOTICE_MOVED] = "notice.moved",
        [NOTICE_POSTURES_FAILED] = "tracker.failed",
    };
    return notice == NOTICE_NONE ? "" : language_sentence(language, keys[notice]);
}

static bool is_timed(const View *view) {
    return view->place.part > 0 && !isnan(view->place.left_s);
}

double wording_share_done(const View *view) {
    if (!is_timed(view))
        return (double)view->done / MAX(view->total, 1);
    return CLAMP(1 - view->place.left_s / view->place.limit_s, 0, 1);
}

static double minutes_left(const View *view) {
    return MAX(ceil(view->place.left_s / 60), 1);
}

char *wording_progress(const Language *language, const View *view) {
    if (is_timed(view)) {
        Digits trial = digits(view->done + 1), minutes = digits(minutes_left(view));
        return view->stage != STAGE_TRIAL
                   ? g_strdup("")
                   : language_fill(language, "progress.timed", "number", trial.text, "minutes",
                                   minutes.text, NULL);
    }
    if (view->stage == STAGE_TRIAL)
        return count_of(language, words_of(view).progress, view->done + 1, view->total);
    return view->done > 0 ? count_of(language, "progress.done", view->done, view->total)
                          : g_strdup("");
}

// ---- Angles

static char *degrees(const Language *language, double angle_deg) {
    Digits number = digits(angle_deg);
    return terminal_has_symbols() ? g_strconcat(number.text, "°", NULL)
                                  : wording_number(language, "trial.degrees", "number", angle_deg);
}

char *wording_dial(const Language *language, const char *key, const Pointer *pointer,
                   const Dial *dial) {
    bool has_cursor = pointer->typing_elevation ? dial == &pointer->elevation : *dial->typed;
    g_autofree char *angle = has_cursor     ? g_strconcat(dial->typed, "_", NULL)
                             : *dial->typed ? g_strdup(dial->typed)
                             : dial->shown  ? degrees(language, dial->angle_deg)
                                            : g_strdup("?");
    return language_fill(language, key, "angle", angle, NULL);
}

static char *direction_sentence(const Language *language, const char *key, Direction direction) {
    g_autofree char *angle = degrees(language, direction.azimuth_deg);
    g_autofree char *height = degrees(language, direction.elevation_deg);
    return language_fill(language, key, "angle", angle, "height", height, NULL);
}

char *wording_answer(const Language *language, const View *view) {
    const char *key =
        view->response == RESPONSE_DIRECTION ? "feedback.answer-with-height" : "feedback.answer";
    return direction_sentence(language, key, pointer_direction(&view->pointer));
}

char *wording_target(const Language *language, const View *view) {
    const char *key =
        view->response == RESPONSE_DIRECTION ? "feedback.target-with-height" : "feedback.target";
    return direction_sentence(language, key, view->target);
}

// ---- Pages

static char *paragraph(const Language *language, const char *key) {
    return g_strdup(language_sentence(language, key));
}

// Frees both, either of which may be NULL or empty.
static char *joined(char *first, char *second) {
    bool has_both = first && *first && second && *second;
    char *both = g_strconcat(first ? first : "", has_both ? "\n\n" : "", second, NULL);
    g_free(first);
    g_free(second);
    return both;
}

static char *level_page(const Language *language, const View *view) {
    double difference_db = round(view->level_db);
    const char *now = difference_db < 0   ? "level.below"
                      : difference_db > 0 ? "level.above"
                                          : "level.usual";
    return joined(isfinite(view->level_db_spl) ? wording_number(language, "level.calibrated",
                                                                "level", round(view->level_db_spl))
                                               : paragraph(language, "level.raise"),
                  wording_number(language, now, "difference", fabs(difference_db)));
}

// Nothing, in a test that has only one part.
static char *place_line(const Language *language, const Place *place) {
    g_autofree char *sitting =
        place->sittings > 1 ? count_of(language, "place.sitting", place->sitting, place->sittings)
                            : NULL;
    g_autofree char *part =
        place->parts > 1 ? count_of(language, "place.part", place->part, place->parts) : NULL;
    const char *next = !place->next                           ? "place.last"
                       : place->next->feedback == FEEDBACK_ON ? "place.then-training"
                                                              : "place.then-test";
    if (!part)
        return g_steal_pointer(&sitting);
    return g_strconcat(sitting ? sitting : "", sitting ? " " : "", part, " ",
                       language_sentence(language, next), NULL);
}

static char *outlook(const Language *language, const View *view) {
    return joined(is_timed(view)
                      ? wording_number(language, "ready.timed", "minutes", minutes_left(view))
                      : NULL,
                  place_line(language, &view->place));
}

// A phase's own words know better than ours whether its answers count.
static char *ready_page(const Language *language, const View *view) {
    bool says_role = !view->instructions || view->is_practice;
    char *page = joined(g_strdup(view->instructions),
                        says_role ? paragraph(language, words_of(view).ready_text) : NULL);
    page = joined(page, tracker_advice(language, view));
    if (view->gives_feedback)
        page = joined(page, paragraph(language, view_aims(view) ? "ready.feedback-by-ear"
                                                                : "ready.feedback"));
    return joined(page, outlook(language, view));
}

static char *farewell_page(const Language *language, const View *view) {
    const Place *place = &view->place;
    if (place->sittings <= 1)
        return g_strdup("");
    if (place->sitting == place->sittings)
        return paragraph(language, "finished.last");
    return joined(count_of(language, "finished.sitting", place->sitting, place->sittings),
                  view->rest_hours > 0
                      ? wording_number(language, "finished.rest", "hours", view->rest_hours)
                      : NULL);
}

static char *with_cause(const Language *language, char *text, const char *cause) {
    return joined(text,
                  cause ? language_fill(language, "fault.cause", "cause", cause, NULL) : NULL);
}

char *wording_page(const Language *language, const View *view) {
    char *of_tracker = tracker_page(language, view);
    if (of_tracker)
        return of_tracker;
    switch (view->stage) {
    case STAGE_INSTRUCTIONS:
        return joined(view->is_only_page ? outlook(language, view) : NULL,
                      view->instructions ? g_strdup(view->instructions)
                                         : paragraph(language, words_of(view).instructions));
    case STAGE_RISE:
        return paragraph(language, "level.rising");
    case STAGE_LEVEL:
        return level_page(language, view);
    case STAGE_SIDES:
        return joined(
            paragraph(language, "sides.text"),
            count_of(language, "progress.sound", view->sides_done + 1, SIDE_CHECK_SOUNDS));
    case STAGE_READY:
        return ready_page(language, view);
    case STAGE_RATING:
        return paragraph(language, "rating.anchors");
    case STAGE_BREAK:
        return view->break_left_s > 0
                   ? wording_number(language, "break.rest", "seconds", view->break_left_s)
                   : paragraph(language, "break.over");
    case STAGE_FINISHED:
        return farewell_page(language, view);
    case STAGE_QUITTING:
        return paragraph(language, "quit.text");
    case STAGE_DEVICE:
        return with_cause(language,
                          view->device_ready ? language_fill(language, "output.back-text", "output",
                                                             view->device, NULL)
                                             : paragraph(language, "output.lost-text"),
                          view->device_problem);
    case STAGE_UNSAVED:
        return with_cause(language, paragraph(language, "unsaved.text"), view->problem);
    default:
        return g_strdup("");
    }
}
