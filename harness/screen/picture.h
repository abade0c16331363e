// A head in a ring that marks no direction: from above, nose up, or from its right, nose right.
#pragma once

#include "harness/language/language.h"
#include "harness/screen/layout.h"

typedef enum { SEEN_FROM_ABOVE, SEEN_FROM_SIDE } Viewpoint;

void picture_draw(const Language *language, const View *view, Viewpoint viewpoint, Area area);

// What stands for the pointer's tip and for the target, in a picture and beside their words.
const char *picture_answer_mark(void);
#define PICTURE_TARGET_MARK "X"

// A click on a cell, as an EVENT_POINT or EVENT_POINT_SIDE. False on the head or well outside the
// ring.
bool picture_point(Viewpoint viewpoint, Area area, int row, int column, Event *event);
