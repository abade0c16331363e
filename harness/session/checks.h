// The level check, and the left/right check: one ear at a time, in an order that cannot be guessed.
#pragma once

#include "harness/session/stage.h"

typedef enum { SIDES_UNDECIDED, SIDES_PASSED, SIDES_REVERSED, SIDES_MIXED } SideVerdict;

void require_checks(Session *session);
void level_begin(Session *session);
Step level_handle(Session *session, const Event *event);
void sides_begin(Session *session);
Step sides_handle(Session *session, const Event *event);

SideCheck side_check_new(Random *random);
// Takes what was heard of sides[answered].
SideVerdict side_check_answer(SideCheck *check, Side heard);
