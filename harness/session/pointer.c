#include "harness/session/pointer.h"

#include "common/direction.h"

#include <stdlib.h>
#include <string.h>

Pointer pointer_at(int start_deg) {
    return (Pointer){.azimuth_deg = start_deg, .start_deg = start_deg};
}

static void place(Pointer *pointer, int azimuth_deg, AnswerWay way) {
    pointer->azimuth_deg = (int)azimuth_wrap(azimuth_deg);
    pointer->touched = true;
    pointer->way = way;
    if (way != ANSWERED_BY_TYPING)
        *pointer->typed = '\0';
}

static bool read_typed(const Pointer *pointer, gint64 *azimuth_deg) {
    return g_ascii_string_to_signed(pointer->typed, 10, -180, 360, azimuth_deg, NULL);
}

static void follow_typing(Pointer *pointer) {
    gint64 azimuth_deg;
    if (read_typed(pointer, &azimuth_deg))
        place(pointer, (int)azimuth_deg, ANSWERED_BY_TYPING);
    else
        pointer->touched = false;
}

static void type(Pointer *pointer, char character) {
    bool is_sign = character == '-' || character == '+';
    size_t length = is_sign ? 0 : strlen(pointer->typed);
    // A key too many must spoil the number, not be lost: "-1355" is not -135.
    if (length == TYPED_MOST) {
        pointer->typed[length - 1] = '?';
    } else {
        pointer->typed[length] = character;
        pointer->typed[length + 1] = '\0';
    }
    follow_typing(pointer);
}

static void erase(Pointer *pointer) {
    size_t length = strlen(pointer->typed);
    if (length > 0) {
        pointer->typed[length - 1] = '\0';
        follow_typing(pointer);
    }
}

// The pointer keeps to its side, and stops when it is straight ahead or behind.
static int advanced(int azimuth_deg, int step_deg) {
    int from_front_deg = CLAMP(abs(azimuth_deg) - step_deg, 0, 180);
    return azimuth_deg < 0 ? -from_front_deg : from_front_deg;
}

bool pointer_move(Pointer *pointer, const Event *event) {
    switch (event->kind) {
    case EVENT_TURN:
        place(pointer, pointer->azimuth_deg + event->value, ANSWERED_BY_KEYS);
        return true;
    case EVENT_ADVANCE:
        place(pointer, advanced(pointer->azimuth_deg, event->value), ANSWERED_BY_KEYS);
        return true;
    case EVENT_POINT:
        place(pointer, event->value, ANSWERED_BY_MOUSE);
        return true;
    case EVENT_TYPE:
        type(pointer, (char)event->value);
        return true;
    case EVENT_ERASE:
        erase(pointer);
        return true;
    default:
        return false;
    }
}

bool pointer_is_valid(const Pointer *pointer) {
    return !*pointer->typed || read_typed(pointer, NULL);
}

void pointer_end_typing(Pointer *pointer) {
    *pointer->typed = '\0';
}
