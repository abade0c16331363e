#include "harness/language/catalogue.h"

#include "common/system.h"

#include <errno.h>
#include <gettext-po.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The library loses a few kilobytes with each file, which must not fail a sanitized run.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define EXCUSE_LEAKS(excused) ((excused) ? __lsan_disable() : __lsan_enable())
#else
#define EXCUSE_LEAKS(excused)
#endif

// The library's parser is global, and gives its handlers no context.
G_LOCK_DEFINE_STATIC(parser);
static char *first_fault;

static void note_fault(int severity, G_GNUC_UNUSED po_message_t message,
                       G_GNUC_UNUSED const char *file, size_t line, G_GNUC_UNUSED size_t column,
                       G_GNUC_UNUSED int multiline, const char *text) {
    if (severity != PO_SEVERITY_WARNING && !first_fault)
        first_fault = g_strdup_printf("line %zu: %s", line, text);
}

static void note_pair(int severity, po_message_t message, const char *file, size_t line,
                      size_t column, int multiline, const char *text,
                      G_GNUC_UNUSED po_message_t other, G_GNUC_UNUSED const char *other_file,
                      G_GNUC_UNUSED size_t other_line, G_GNUC_UNUSED size_t other_column,
                      G_GNUC_UNUSED int other_multiline, G_GNUC_UNUSED const char *other_text) {
    note_fault(severity, message, file, line, column, multiline, text);
}

// The library reads only files that have a name.
static po_file_t read_po(const char *text, const char *name, GError **error) {
    static const struct po_xerror_handler handler = {note_fault, note_pair};
    g_autofree char *path = NULL;
    int memory = system_memory_file(&path);
    ssize_t size = (ssize_t)strlen(text);
    po_file_t file = write(memory, text, size) == size ? po_file_read(path, &handler) : NULL;
    g_autofree char *fault = g_steal_pointer(&first_fault);
    if (!file)
        fail(error, "cannot read %s: %s", name, g_strerror(errno));
    close(memory);
    if (!file || !fault)
        return file;
    po_file_free(file);
    return fail_null(error,
                     "%s, %s. A translation is a PO file, whose entries are a msgctxt, a "
                     "msgid and a msgstr, each with its text in straight double quotes",
                     name, fault);
}

// An escape such as \377 can spoil a valid file's text.
static char *valid_text(Catalogue *catalogue, const char *text) {
    return pool_keep(catalogue->pool, g_utf8_make_valid(text ? text : "", -1), g_free);
}

static void add_entry(Catalogue *catalogue, po_message_t message) {
    CatalogueEntry *entry = pool_alloc(catalogue->pool, CatalogueEntry, 1);
    *entry = (CatalogueEntry){
        .key = valid_text(catalogue, po_message_msgctxt(message)),
        .english = valid_text(catalogue, po_message_msgid(message)),
        .translation = g_strstrip(valid_text(catalogue, po_message_msgstr(message))),
        .note = pool_text(catalogue->pool, po_message_extracted_comments(message)),
        .fuzzy = po_message_is_fuzzy(message),
    };
    g_ptr_array_add(catalogue->entries, entry);
    g_hash_table_insert(catalogue->by_key, entry->key, entry);
}

static Catalogue *take_entries(po_file_t file) {
    const char *header = po_file_domain_header(file, NULL);
    Pool *pool = pool_new();
    Catalogue *catalogue = pool_alloc(pool, Catalogue, 1);
    *catalogue = (Catalogue){
        pool, pool_keep(pool, header ? po_header_field(header, "Language") : NULL, free),
        pool_list(pool),
        pool_keep(pool, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_unref)};
    po_message_iterator_t messages = po_message_iterator(file, NULL);
    for (po_message_t message; (message = po_next_message(messages));)
        if (*po_message_msgid(message) && !po_message_is_obsolete(message))
            add_entry(catalogue, message);
    po_message_iterator_free(messages);
    po_file_free(file);
    return catalogue;
}

Catalogue *catalogue_parse(const char *text, const char *name, GError **error) {
    G_LOCK(parser);
    EXCUSE_LEAKS(true);
    po_file_t file = read_po(text, name, error);
    Catalogue *catalogue = file ? take_entries(file) : NULL;
    EXCUSE_LEAKS(false);
    G_UNLOCK(parser);
    return catalogue;
}

void catalogue_free(Catalogue *catalogue) {
    pool_free(catalogue->pool);
}

const CatalogueEntry *catalogue_find(const Catalogue *catalogue, const char *key) {
    return g_hash_table_lookup(catalogue->by_key, key);
}
