// Keeps an edit of the protocol, or of its files, from mixing with earlier answers.
#pragma once

#include "harness/store/version.h"
#include "harness/study/study.h"

// The protocol of a stored version.
Protocol *stored_protocol(Study *study, int number, GError **error);

// Sets `number` to the stored version that has the same settings and files, or to 0 if there is
// none. That fails, listing the changes, if the study has answers and `may_add` is false.
bool match_version(Study *study, const Protocol *protocol, const Version *current, bool may_add,
                   int *number, GError **error);
