// One version of a study's protocol, with the files that it draws on.
#pragma once

#include "harness/store/store.h"
#include "stimuli/sound.h"

typedef struct {
    char *role;   // "source", "equalisation", "model" or "sofa"
    char *method; // NULL for the first two
    char *name, *sha256;
    char *description; // how it was made or changed; may be NULL
} UsedFile;

typedef struct {
    int number;       // from 1; 0 until stored
    char *text;       // as typed
    char *settings;   // as protocol_plain_text gives them
    GPtrArray *files; // of UsedFile
} Version;

Version *version_new(const char *text, const char *settings);
void version_free(Version *version);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Version, version_free)

// The texts are copied.
void version_add_file(Version *version, const char *role, const char *method, const char *name,
                      const char *sha256, const char *description);

// Gives its number. `source` is the sound file as it is rendered, or NULL for noise.
int store_add_version(Store *store, const Version *version, const Sound *source);

// All of them, by rising number.
GPtrArray *store_load_versions(Store *store);

// NULL for noise.
Sound *store_load_source(Store *store, int version);

// Those for which no participant has a plan.
void store_delete_unused_versions(Store *store);
