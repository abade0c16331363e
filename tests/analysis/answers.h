// Made-up trials, and tables as text, for the tests of analysis.
#pragma once

#include "analysis/results.h"

// A scored trial of the first sitting and protocol version.
Trial answer(const char *participant, const char *method, double target_deg, double response_deg);

// The same, anywhere on the sphere.
Trial answer_at(Direction target, Direction response);

// Adds `count` copies.
void add_answers(Results *results, int count, Trial trial);

// Three methods at eight targets, twice, with noise and some confusions.
Results *noisy_results(int listener_count, unsigned seed);

char *tables_as_text(const GPtrArray *tables, TableFormat format);
