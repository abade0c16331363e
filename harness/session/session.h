// A listening session as a state machine. It has no clock, screen, device or database: events go
// in, it acts on a Booth, and a View tells what to show.
#pragma once

#include "harness/session/booth.h"
#include "harness/session/view.h"

typedef struct Session Session;

// The protocol and the booth must outlive it. The seed draws the pointer's starts and the sides of
// the left/right check. The device is taken to be ready.
Session *session_new(const Protocol *protocol, const Booth *booth, uint64_t seed);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

void session_handle(Session *session, const Event *event);

const View *session_view(const Session *session);

// At STAGE_ENDED: fails after an interruption, a refused sound, or a record that was not saved.
bool session_check_ending(const Session *session, GError **error);
