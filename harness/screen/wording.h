// What the screens say.
#pragma once

#include "harness/session/view.h"

const char *wording_title(const View *view);

// The text under the title, which may be empty. Free it with g_free.
char *wording_text(const View *view);

const char *wording_notice(Notice notice);
