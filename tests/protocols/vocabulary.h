// Protocols for tests, read with a fixed set of names.
#pragma once

#include "protocols/protocol.h"

Protocol *try_protocol(const char *text, GError **error);

// Asserts that the text is valid.
Protocol *valid_protocol(const char *text);
