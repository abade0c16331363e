#include "protocols/presets.h"

#include <glib.h>

static const Preset presets[] = {
    {.name = "default", .text = ""},
    {.name = "lee-kim-2018",
     .text = "[design]\n"
             "methods = average, dnn17, cnn-dnn\n"
             "repetitions = 1\n"
             "[stimulus]\n"
             "duration_s = 10\n"
             "roving_db = 0\n"
             "[procedure]\n"
             "practice = 0\n"
             "replays = 0\n"
             "min_listening_ms = 10000\n",
     .needs_sound_file = true},
    {.name = "quick",
     .text = "[design]\n"
             "methods = average, spectral\n"},
    {.name = "demo",
     .text = "[design]\n"
             "azimuths = 45, 135, -135, -45\n"
             "repetitions = 1\n"
             "[procedure]\n"
             "practice = 2\n"},
};

const Preset *preset_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        if (g_ascii_strcasecmp(presets[i].name, name) == 0)
            return &presets[i];
    return NULL;
}

char **preset_names(void) {
    char **names = g_new0(char *, G_N_ELEMENTS(presets) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        names[i] = g_strdup(presets[i].name);
    return names;
}
