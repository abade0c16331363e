// A scripted listener at the pages of `earshot fit`.
#pragma once

#include "stimuli/hrtf/sofa.h"
#include "tests/end_to_end/participant.h"

typedef enum { PAGE_FIT, PAGE_TEST, PAGE_END } Page;

// Passes any page that only waits for Enter.
Page await_page(Console *console);

int trial_number(const Console *console);
void answer_page(Console *console, Page page, const char *keys);

// Closes the last page, and asserts that the program ends well.
void leave_fit(Console *console);

HrirSet *read_sofa(const char *path);
