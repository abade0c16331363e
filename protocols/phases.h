// From the [phase] sections of a file to its phases, and the targets that they have between them.
#pragma once

#include "protocols/outline.h"

// Reads `inherited` and the test phases, and gathers their directions.
void phases_read(Outline *outline, const Vocabulary *vocabulary, Protocol *protocol);

// Once the conditions are known: gives them their targets, puts a fit first if one needs it,
// gives each phase its instructions, and checks that the sittings are neither empty nor too long.
void phases_complete(Outline *outline, Protocol *protocol);

// Puts the fit first, if a condition awaits one.
void fit_phase_add(Protocol *protocol);

// No section may take such a name, though `choose_by` may give it.
bool names_implied_phase(const char *name);

Phase *phase_new(Pool *pool, const char *name);

// The line from which a phase has the value of a key, its own or an inherited one; or NULL.
const IniEntry *phase_setting(const Outline *outline, const Phase *phase, const char *key_name);

// Adds to matched_on, and gives the direction's index in the protocol.
size_t phase_match_on(Protocol *protocol, Phase *phase, Direction direction);

// Whether its own section sets the key.
bool phase_sets(const Phase *phase, const char *key_name);

// Sets trial_count, once the phase has its conditions and sources.
void phase_count_trials(Phase *phase);

// ---- sources.c

void sources_read(Outline *outline, Protocol *protocol);

// ---- rating_phase.c

void rating_phase_read(Outline *outline, Protocol *protocol, Phase *phase);

// With one source and target, in one repetition.
size_t rating_phase_trials(const Phase *phase);

// Once all phases are read.
void scales_check(Outline *outline, const Protocol *protocol, const Vocabulary *vocabulary);

// ---- candidates.c

// Once the listed conditions are known: adds one for each file that a phase rates.
void candidates_add(Outline *outline, Protocol *protocol, const Vocabulary *vocabulary);

// Among the phase's conditions, its candidates take the place of those that it chooses.
void candidates_put_in(const Protocol *protocol, Phase *phase);

// Refuses a group that would hear a condition before it is chosen.
void candidates_check_order(Outline *outline, const Protocol *protocol, const StudyGroup *group);

// ---- groups.c

// The first needs the phases. The second, which gives each group its copies, comes last of all.
void groups_read(Outline *outline, const Vocabulary *vocabulary, Protocol *protocol);
void groups_complete(Protocol *protocol);

bool study_group_takes(const StudyGroup *group, const Phase *phase);

// The names of those that the group hears in the phase.
const GPtrArray *study_group_methods(const StudyGroup *group, const Phase *phase);
