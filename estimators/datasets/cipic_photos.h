// CIPIC's photos of its subjects' ears.
#pragma once

#include "estimators/datasets/cipic.h"

// Sets the edge image from the subject's side view of the left ear, or else of the right one.
// A subject without either is left as it is.
bool cipic_read_photo(const char *folder, Subject *subject, GError **error);
