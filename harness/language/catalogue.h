// The entries of a PO file, read by libgettextpo.
#pragma once

#include "common/error.h"
#include "common/pool.h"

typedef struct {
    char *key;         // msgctxt; "" if it has none
    char *english;     // msgid
    char *translation; // msgstr; "" if it has none
    char *note;        // the comments for translators
    bool fuzzy;        // marked as needing work
} CatalogueEntry;

typedef struct {
    Pool *pool;         // owns the catalogue and its entries
    char *language;     // as the header names it; may be NULL
    GPtrArray *entries; // in the file's order, without the header and obsolete ones
    GHashTable *by_key;
} Catalogue;

// The text must be UTF-8. `name` stands for it in messages.
Catalogue *catalogue_parse(const char *text, const char *name, GError **error);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

// NULL if there is none.
const CatalogueEntry *catalogue_find(const Catalogue *catalogue, const char *key);
