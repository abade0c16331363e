// The pointer with which a direction is answered, in whole degrees.
#pragma once

#include "common/answer.h"
#include "harness/session/event.h"

enum { POINTER_STEP_DEG = 5, TYPED_MOST = 4 };

typedef struct {
    int azimuth_deg, start_deg;
    bool touched;
    AnswerWay way;              // by which it was last moved
    char typed[TYPED_MOST + 1]; // the number being typed, which the pointer follows
} Pointer;

Pointer pointer_at(int start_deg);

// False, changing nothing, for an event that does not move a pointer.
bool pointer_move(Pointer *pointer, const Event *event);

// False while what is typed is not an azimuth from -180 to 360.
bool pointer_is_valid(const Pointer *pointer);

// The next digit starts a new number. What was not an azimuth leaves the pointer untouched.
void pointer_end_typing(Pointer *pointer);
