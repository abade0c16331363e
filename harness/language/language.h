// Every sentence that a participant sees. translations/template.pot holds their keys, their English
// and the room that the screen has for each; a translation is a PO file made from it.
#pragma once

#include "common/error.h"

enum { TRANSLATION_LIMIT_BYTES = 256 * 1024 };

typedef struct Language Language;

// The text of a shipped language, or else of the file `name` in `folder`. NULL names English.
// Fails for a file with a sentence that is missing, unknown, too long for a screen of 80 by 24, or
// has other placeholders than the English.
char *language_text(const char *name, const char *folder, GError **error);

// From such a text, or English for NULL. A sentence that is younger than the text stays English.
Language *language_parse(const char *text, GError **error);
void language_free(Language *language);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Language, language_free)

// The key must be in the template.
const char *language_sentence(const Language *language, const char *key);

// The sentence with its placeholders filled from pairs of a name and a text:
// language_fill(language, "break.rest", "seconds", "30", NULL)
char *language_fill(const Language *language, const char *key, ...) G_GNUC_NULL_TERMINATED;
