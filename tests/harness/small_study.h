// A study of two made-up HRTF sets, which needs no model, and ways to go through it.
#pragma once

#include "harness/participants/enrolment.h"
#include "harness/preparation/creation.h"
#include "harness/sitting/sitting.h"

// Asserts that a call which ends in `&error` succeeds.
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        g_autoptr(GError) error = NULL;                                                            \
        bool succeeded = (call);                                                                   \
        g_assert_no_error(error);                                                                  \
        g_assert_true(succeeded);                                                                  \
    } while (0)

extern const DeviceFacts headphones;

// Responses for 0, 90, 180 and -90 degrees, in which the nearer ear is earlier and louder.
void write_head(const char *path, float second_tap);

// The methods "dull" and "bright" at 90 and -90 degrees, twice and without practice: 8 trials.
// `settings` follow these, or replace them if they begin with [design]. P1 and P2 are enrolled.
Study *small_study(const char *folder, const char *settings);

// With the headphones in use.
Sitting *sit(Study *study, const char *id, const SittingOptions *options);

void hear_next(Sitting *sitting);

// Answers the next trial with its target, and gives its number.
int answer_next(Sitting *sitting);

// The first cell of a query on the study's database, as another program would read it. Never freed.
const char *query(const char *folder, const char *sql);

void edit_protocol(const char *folder, const char *from, const char *to);
