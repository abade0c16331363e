// One version of a study's protocol, with the files that it draws on.
#pragma once

#include "common/pool.h"
#include "harness/store/rows.h"
#include "harness/store/store.h"
#include "protocols/protocol.h"
#include "stimuli/sound.h"

typedef struct {
    char *role;   // "source", "equalisation", "translation", "model", "sofa" or "candidate"
    char *method; // or a source's name; may be NULL
    char *name;
    char *sha256;      // NULL if each listener has a model of their own
    char *description; // how it was made or changed, or what a candidate is called; may be NULL
} UsedFile;

typedef struct {
    Pool *pool;        // owns the version and all its parts
    int number;        // from 1; 0 until stored
    char *text;        // as typed
    char *settings;    // as protocol_plain_text gives them
    char *translation; // the PO file of the screens, until stored
    int format;        // of the study when it was stored
    bool answered;     // ever, also by someone who has been erased
    GPtrArray *files;  // of UsedFile
} Version;

Version *version_new(const char *text, const char *settings);
void version_free(Version *version);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Version, version_free)

// The texts are copied.
const UsedFile *version_add_file(Version *version, const char *role, const char *method,
                                 const char *name, const char *sha256, const char *description);

// The first file of this role and method, or NULL.
UsedFile *version_find_file(const Version *version, const char *role, const char *method);

// Adds a sentence for each file that has other contents, or has come into or gone from a folder.
// Other files that only one of the two has show as a change of a setting.
void version_list_file_changes(const Version *before, const Version *after, GPtrArray *changes);

// NULL if the list has no such version.
const Version *versions_find(const GPtrArray *versions, int number);

// Gives its number. `sounds` has the samples of each of the protocol's sources, or NULL for noise.
int store_add_version(Store *store, const Version *version, const Protocol *protocol,
                      Sound *const *sounds);

// All of them, by rising number.
GPtrArray *store_load_versions(Store *store);

// NULL for English, and for noise.
char *store_load_translation(Store *store, int version);
Sound *store_load_source(Store *store, int version, const Source *of);

// Those that nobody has a plan for, and nobody has ever answered.
void store_delete_unused_versions(Store *store);

// Each `participant` who has HRTFs that were made from this file.
Rows *store_hearers_of(Store *store, const char *sha256);

// Takes a file of a choose_from off the record, but for the fact that there was one. Its versions
// then go on with the other files.
void store_forget_candidate(Store *store, const char *name);
