// The left/right check: sounds in one ear at a time, in an order that cannot be guessed.
#pragma once

#include "common/random.h"

// Guessing, as with mono output, passes once in about 250 tries.
enum { SIDE_CHECK_SOUNDS = 8 };

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_BOTH } Side;

typedef enum { SIDES_UNDECIDED, SIDES_PASSED, SIDES_REVERSED, SIDES_MIXED } SideVerdict;

typedef struct {
    Side sides[SIDE_CHECK_SOUNDS];
    int answered, right, reversed;
} SideCheck;

SideCheck side_check_new(Random *random);

// Takes what was heard of sides[answered].
SideVerdict side_check_answer(SideCheck *check, Side heard);
