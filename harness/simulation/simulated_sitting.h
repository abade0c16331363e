// One virtual listener's way through the test.
#pragma once

#include "harness/sitting/sitting.h"
#include "protocols/protocol.h"

// A SOFA file's responses all around the horizontal plane.
HrirSet *listener_ears_read(const char *path, Flip flip, GError **error);

// Answers every trial that is left, in all sittings, and adds the scored ones to `trials`.
bool simulate_sittings(Study *study, const char *id, const HrirSet *ears,
                       const SittingOptions *options, size_t *trials, GError **error);
