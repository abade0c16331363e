// What the paragraphs of the methods section are written with.
#pragma once

#include "analysis/results.h"
#include "analysis/score/groups.h"

#define put g_string_append_printf

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// What goes before item `index` of "a, b and c".
static inline const char *joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

// How many listeners there were, and their ages and sexes.
void put_listeners(GString *text, const Results *results);

// Listeners, design, stimuli, procedure and equipment. `methods` are the trials by method.
char *test_paragraph(const Results *results, const Groups *methods);
