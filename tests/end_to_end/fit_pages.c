#include "tests/end_to_end/fit_pages.h"

#include <stdlib.h>
#include <string.h>

Page await_page(Console *console) {
    static const char *const pages[] = {
        FIT_PROMPT,         PROMPT,   "Thank you!",        "Instructions",
        "This finds HRTFs", "Ready ", "The sound is back", "Sound after sound",
        "Time for a break", NULL};
    for (;;) {
        size_t seen = console_wait_for_any(console, pages);
        if (seen <= PAGE_END)
            return (Page)seen;
        console_type(console, PRESS_ENTER);
        console_wait_while(console, pages[seen], "");
    }
}

int trial_number(const Console *console) {
    const char *text = console_text(console), *number = strstr(text, " of ");
    g_assert_nonnull(number);
    while (number > text && g_ascii_isdigit(number[-1]))
        number--;
    return (int)strtol(number, NULL, 10);
}

void answer_page(Console *console, Page page, const char *keys) {
    g_autofree char *heading = g_strdup_printf(" %d of ", trial_number(console));
    console_type(console, keys);
    if (page == PAGE_TEST)
        console_type(console, PRESS_ENTER);
    console_wait_while(console, page == PAGE_FIT ? FIT_PROMPT : PROMPT, heading);
}

void leave_fit(Console *console) {
    console_type(console, PRESS_ENTER);
    g_assert_cmpint(console_finish(console), ==, 0);
    g_assert_true(console_is_restored(console));
}

HrirSet *read_sofa(const char *path) {
    g_autoptr(GError) error = NULL;
    HrirSet *set = sofa_read_all(path, &(SofaRequest){0}, &error);
    g_assert_no_error(error);
    return set;
}
