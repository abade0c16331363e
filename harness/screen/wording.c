#include "harness/screen/wording.h"

#include <math.h>

static const char default_instructions[] =
    "You will hear sounds over headphones. Each seems to come from somewhere around you, at the "
    "height of your ears: in front, behind or to a side.\n\n"
    "The screen shows your head from above, with your nose pointing up. After each sound, turn "
    "the pointer to where you heard it and press Enter. Use the arrow keys or the mouse, or type "
    "the angle: 0 is ahead, positive is to the right, negative is to the left.\n\n"
    "If a sound seems to be inside your head, give the direction that fits best. Go by your first "
    "impression.\n\n"
    "Put on the headphones with L on your left ear, and keep your head still.";

static const char *trial_title(const View *view) {
    if (view->answerable)
        return "Where was the sound?";
    return view->has_pointer ? "Listen" : "Get ready";
}

const char *wording_title(const View *view) {
    switch (view->stage) {
    case STAGE_INSTRUCTIONS:
        return view->instructions ? "" : "Instructions";
    case STAGE_LEVEL:
        return view->answerable ? "Level check: is this comfortable?" : "Level check";
    case STAGE_SIDES:
        return view->answerable ? "Left/right check: which ear was that?" : "Left/right check";
    case STAGE_SIDES_FAILED:
        return "The left/right check failed";
    case STAGE_READY:
        return view->practice ? "Ready to practise" : "Ready for the test";
    case STAGE_TRIAL:
        return trial_title(view);
    case STAGE_CORRECTION:
        return "Correct your last answer";
    case STAGE_RATING:
        return "How far outside your head was the sound?";
    case STAGE_FEEDBACK:
        return "Your answer";
    case STAGE_BREAK:
        return "Time for a break";
    case STAGE_PAUSED:
        return "Paused";
    case STAGE_HELP:
        return "The keys in a trial";
    case STAGE_QUITTING:
        return "Quit the test?";
    case STAGE_DEVICE:
        return view->device_ready ? "The sound is back" : "Paused: the sound was interrupted";
    case STAGE_UNSAVED:
        return "Not saved";
    default:
        return "Finished. Thank you!";
    }
}

static char *level_text(const View *view) {
    GString *text = g_string_new("The sound starts quiet. Raise it until it is clear and "
                                 "comfortable, like someone talking to you.\n\nIt is now ");
    if (fabs(view->level_db) < 0.5)
        g_string_append(text, "at the usual level");
    else
        g_string_append_printf(text, "%.0f dB %s the usual level", fabs(view->level_db),
                               view->level_db < 0 ? "below" : "above");
    if (isfinite(view->level_db_spl))
        g_string_append_printf(text, ": %.0f dB SPL", view->level_db_spl);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static char *device_text(const View *view) {
    if (view->device_ready)
        return g_strdup_printf("It had stopped because %s\n\nIt now plays on %s.",
                               view->device_problem, view->device);
    return g_strdup_printf("Please call the experimenter. Every answer so far is saved, and the "
                           "test goes on when the sound is back.\n\nThe cause: %s",
                           view->device_problem);
}

char *wording_text(const View *view) {
    switch (view->stage) {
    case STAGE_INSTRUCTIONS:
        return g_strdup(view->instructions ? view->instructions : default_instructions);
    case STAGE_LEVEL:
        return level_text(view);
    case STAGE_SIDES:
        return g_strdup_printf("Each sound plays in one ear only.\n\nSound %d of %d",
                               view->sides_done + 1, SIDE_CHECK_SOUNDS);
    case STAGE_READY:
        return g_strdup(view->practice ? "First come some trials that do not count."
                                       : "From here on your answers count.");
    case STAGE_RATING:
        return g_strdup("1  Inside my head\n2  At the surface of my head\n3  Just outside\n"
                        "4  Clearly outside\n5  Far outside");
    case STAGE_BREAK:
        return view->break_left_s > 0
                   ? g_strdup_printf("Rest for at least %d s more.", view->break_left_s)
                   : g_strdup("Go on when you are ready, with L on your left ear.");
    case STAGE_QUITTING:
        return g_strdup("Every answer so far is saved.");
    case STAGE_DEVICE:
        return device_text(view);
    case STAGE_UNSAVED:
        return g_strdup_printf("Please call the experimenter. The last step could not be saved, "
                               "and is kept here until it can be. Everything before it is safe."
                               "\n\nThe cause: %s",
                               view->problem);
    default:
        return g_strdup("");
    }
}

const char *wording_notice(Notice notice) {
    static const char *const notices[] = {
        [NOTICE_NONE] = "",
        [NOTICE_LISTEN_FIRST] = "Please listen a little longer, then press Enter again.",
        [NOTICE_MOVE_FIRST] = "Move the pointer first.",
        [NOTICE_NO_AZIMUTH] = "Type a whole number from -180 to 180.",
        [NOTICE_NO_REPLAYS] = "This sound cannot be played again.",
        [NOTICE_FROM_MEMORY] = "Answer for the sound that you heard last. It cannot be replayed.",
        [NOTICE_MISSED] = "The sound that you missed will come again later.",
        [NOTICE_UNDERRUN] = "The last sound had a gap in it, and will come again later.",
        [NOTICE_MANY_UNDERRUNS] = "Sound after sound had a gap in it. Please call the "
                                  "experimenter: the computer may be too busy.",
        [NOTICE_CORRECTED] = "Your last answer is corrected.",
        [NOTICE_HIGHEST_LEVEL] = "This is the highest level allowed.",
        [NOTICE_REVERSED] = "Left and right are reversed. Turn the headphones round, or check "
                            "their cables, and try again.",
        [NOTICE_MIXED] = "Left and right could not be told apart. The output may be mono, or a "
                         "plug may not be fully in. Check both, and try again.",
    };
    return notices[notice];
}
