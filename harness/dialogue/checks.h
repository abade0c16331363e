// The rise of an output's first sound, the level check, and the left/right check: one ear at a
// time, in an order that cannot be guessed. An output that was lost gets the rise even without
// checks, since it can come back louder.
#pragma once

#include "harness/dialogue/stage.h"

typedef enum { SIDES_UNDECIDED, SIDES_PASSED, SIDES_REVERSED, SIDES_MIXED } SideVerdict;

void require_checks(Dialogue *dialogue);
void level_begin(Dialogue *dialogue);
Step rise_handle(Dialogue *dialogue, const Event *event);
Step level_handle(Dialogue *dialogue, const Event *event);
void sides_begin(Dialogue *dialogue);
Step sides_handle(Dialogue *dialogue, const Event *event);

SideCheck side_check_new(Random *random);
// Takes what was heard of sides[answered].
SideVerdict side_check_answer(SideCheck *check, Side heard);
