// What the paragraphs of the methods section are written with.
#pragma once

#include "analysis/results.h"
#include "analysis/score/groups.h"
#include "common/text.h"

#define put g_string_append_printf

// How many listeners there were, and their ages and sexes.
void put_listeners(GString *text, const Results *results);

// Listeners, design, stimuli, procedure and equipment. `methods` are the trials by method.
char *test_paragraph(const Results *results, const Groups *methods);
