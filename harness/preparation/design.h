// A protocol's design in a few sentences: its phases, their length and the balance of their orders.
#pragma once

#include "analysis/table.h"
#include "protocols/protocol.h"

// Adds them to the table as notes. `sound_s` is the length of a trial's sound, and `participants`
// are of Participant.
void design_describe(Table *table, const Protocol *protocol, double sound_s,
                     const GPtrArray *participants);
