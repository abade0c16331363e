// The one table of keys, which gives both their effects and their help.
#pragma once

#include "harness/screen/layout.h"
#include "harness/session/view.h"

// False if the key means nothing in this view.
bool keys_translate(int key, const View *view, Event *event);

// Lists the main keys of the view from the top of the area down.
void keys_draw(const View *view, Area area);

// The same on one line, for pages of text.
void keys_draw_line(const View *view, Area area);

// Lists every key of a trial, and gives the row after them.
int keys_draw_help(Area area);
