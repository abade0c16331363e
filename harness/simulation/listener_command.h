// An outside model of a listener. For each trial it reads a line ID<TAB>PATH, where PATH is a WAV
// file, and writes a line AZIMUTH ELEVATION.
#pragma once

#include "common/direction.h"
#include "common/error.h"
#include "stimuli/sound.h"

typedef struct ListenerCommand ListenerCommand;

// Starts `line`, which must outlive the command, with the shell. It gets `timeout_s` for each
// answer.
ListenerCommand *listener_command_start(const char *line, double timeout_s, GError **error);

// Ends every process of the command and removes its files. So does the end of this program,
// however that comes.
void listener_command_free(ListenerCommand *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListenerCommand, listener_command_free)

const char *listener_command_line(const ListenerCommand *command);

// Fails if the command has ended, takes too long, or writes anything but one answer.
bool listener_command_ask(ListenerCommand *command, const char *id, const Sound *sound,
                          Direction *answer, GError **error);

// Closes the command's input and gives it a moment to end. Fails if it has more to say, since its
// answers may then belong to other trials.
bool listener_command_finish(ListenerCommand *command, GError **error);
