// Protocols as text. protocol_parse gives the same protocol back.
#pragma once

#include "protocols/protocol.h"

// Every key with a comment, for people to edit.
char *protocol_commented_text(const Protocol *protocol);

// Every key and nothing else.
char *protocol_plain_text(const Protocol *protocol);

// Adds a phrase such as "repetitions was 3 and is now 4" for each setting that differs. Labels,
// the format and what no phase inherits do not count.
void protocol_list_changes(const Protocol *before, const Protocol *after, GPtrArray *changes);
