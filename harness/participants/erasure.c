#include "harness/participants/erasure.h"

#include "common/text.h"
#include "harness/participants/allocation.h"
#include "harness/participants/own_sofa.h"
#include "harness/participants/roster.h"
#include "harness/store/version.h"
#include "harness/study/study_files.h"
#include "harness/study/versions.h"

#include <sys/stat.h>

typedef enum { CLAIM_NONE, CLAIM_DOUBTFUL, CLAIM_CERTAIN, CLAIM_OF_ANOTHER } Claim;

typedef struct {
    char *name, *path;
    off_t size;
    Claim claim;
    bool is_shared, is_candidate;
    char *sha256; // once it is needed
} StudyFile;

typedef struct {
    Pool *pool;
    const char *folder, *id;
    GPtrArray *people; // of Participant
    GArray *files;     // of StudyFile
} FileSearch;

static StudyFile *file_at(const FileSearch *search, size_t index) {
    return &g_array_index(search->files, StudyFile, index);
}

// NULL unless it is a file, and none of the study's own. It lasts until the next is added.
static StudyFile *add_file(const FileSearch *search, const char *name) {
    g_autofree char *path = path_within(search->folder, name);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_study_file(search->folder, path))
        return NULL;
    StudyFile file = {pool_text(search->pool, name), pool_text(search->pool, path),
                      .size = status.st_size};
    return file_at(search, g_array_append_val(search->files, file)->len - 1);
}

// Another study within this one is left alone, as any copy is.
static void add_folder(const FileSearch *search) {
    g_autoptr(GPtrArray) folders = texts_new();
    texts_add(folders, ".");
    for (size_t i = 0; i < folders->len; i++) {
        g_autofree char *path = path_within(search->folder, folders->pdata[i]);
        g_autoptr(GPtrArray) names = folder_list(path, "", NULL);
        for (size_t j = 0; names && j < names->len; j++) {
            g_autofree char *name =
                g_build_filename(i ? folders->pdata[i] : "", names->pdata[j], NULL);
            g_autofree char *inner = path_within(path, names->pdata[j]);
            g_autofree char *database = path_within(inner, DATABASE_FILE);
            if (!add_file(search, name) && strcmp(name, MEASURED_FOLDER) != 0 &&
                !g_file_test(inner, G_FILE_TEST_IS_SYMLINK) &&
                !g_file_test(database, G_FILE_TEST_EXISTS))
                texts_add(folders, "%s", name);
        }
    }
}

// IDs are one in any letter case, and a Mac spells accents in file names in a way of its own.
static char *folded(const char *text) {
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *valid = g_utf8_make_valid(text, -1), *lower = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_ALL_COMPOSE);
}

// How an ID stands in a name. The whole is that of a folder, or of a file but for its extension.
typedef enum { MENTION_NONE, MENTION_LETTERS, MENTION_WORD, MENTION_WHOLE } Mention;

static Mention mention_in(const char *name_as_spelt, const char *id_as_spelt) {
    g_autofree char *name = folded(name_as_spelt), *id = folded(id_as_spelt);
    Mention best = MENTION_NONE;
    for (const char *at = name; (at = strstr(at, id)); at++) {
        char before = (char)(at == name ? '/' : at[-1]), after = at[strlen(id)];
        Mention found = before == '/' && strchr("/.", after)                ? MENTION_WHOLE
                        : g_ascii_isalnum(before) || g_ascii_isalnum(after) ? MENTION_LETTERS
                                                                            : MENTION_WORD;
        best = MAX(best, found);
    }
    return best;
}

bool name_holds_id(const char *name, const char *id) {
    return mention_in(name, id) >= MENTION_WORD;
}

// The protocol that named a file may since have been edited, and be on no record.
static Claim claim_by_name(const FileSearch *search, const char *name) {
    const char *id = search->id;
    Mention own = mention_in(name, id);
    bool is_named = own >= MENTION_WORD, is_exact = own == MENTION_WHOLE;
    for (size_t i = 0; i < search->people->len; i++) {
        const char *other = ((const Participant *)search->people->pdata[i])->id;
        if (strcmp(other, id) != 0 &&
            (is_named ? name_holds_id(name, other) && mention_in(other, id) != MENTION_NONE
                      : mention_in(name, other) == MENTION_WHOLE))
            return CLAIM_OF_ANOTHER;
    }
    // Numbers and single letters stand in many a file's name.
    bool is_telling = strlen(id) > 1 && id[strspn(id, "0123456789")] != '\0';
    if (has_extension(name, ".sofa") ? is_exact || (is_named && is_telling)
                                     : is_exact && has_extension(name, ".wav"))
        return CLAIM_CERTAIN;
    return is_named ? CLAIM_DOUBTFUL : CLAIM_NONE;
}

static bool is_same_place(const char *path, const char *other) {
    g_autofree char *a = g_canonicalize_filename(path, NULL),
                    *b = g_canonicalize_filename(other, NULL);
    return strcmp(a, b) == 0;
}

static void mark_personal(const FileSearch *search, const char *pattern) {
    g_autofree char *name =
        path_stays_within(pattern) ? file_name_for_id(pattern, search->id, NULL) : NULL;
    g_autofree char *path = name ? path_within(search->folder, name) : NULL;
    StudyFile *file = NULL;
    for (size_t i = 0; path && !file && i < search->files->len; i++)
        file = is_same_place(file_at(search, i)->path, path) ? file_at(search, i) : NULL;
    file = file || !name ? file : add_file(search, name); // hidden, or behind a link
    if (file)
        file->claim = CLAIM_CERTAIN;
}

static void mark_shared(const FileSearch *search, const char *name) {
    g_autofree char *shared = path_within(search->folder, name);
    for (size_t i = 0; i < search->files->len; i++) {
        StudyFile *file = file_at(search, i);
        g_autofree char *folder = g_path_get_dirname(file->path);
        file->is_shared |=
            is_same_place(file->path, shared) ||
            (is_same_file(file->path, shared) && !g_file_test(file->path, G_FILE_TEST_IS_SYMLINK));
        file->is_candidate |= is_same_file(folder, shared) && has_extension(file->name, ".sofa");
    }
}

static void mark_named_by(const FileSearch *search, const Protocol *protocol) {
    g_autoptr(GPtrArray) names = protocol_files((Protocol *)protocol);
    for (size_t i = 0; i < names->len; i++)
        if (file_name_has_id(*(char **)names->pdata[i]))
            mark_personal(search, *(char **)names->pdata[i]);
    for (size_t i = 0; i < names->len; i++)
        if (!file_name_has_id(*(char **)names->pdata[i]))
            mark_shared(search, *(char **)names->pdata[i]);
}

static bool mark_by_protocols(const FileSearch *search, Study *study, GError **error) {
    g_autoptr(GPtrArray) versions = store_load_versions(study_store(study));
    for (size_t i = 0; i < versions->len; i++) {
        g_autoptr(Protocol) stored =
            stored_protocol(study, ((const Version *)versions->pdata[i])->number, error);
        if (!stored)
            return false;
        mark_named_by(search, stored);
    }
    if (study_protocol(study, NULL))
        mark_named_by(search, study_protocol(study, NULL));
    return store_check(study_store(study), error);
}

static void mark_copies(const FileSearch *search, const char *original) {
    struct stat status;
    g_autofree char *sha256 = stat(original, &status) == 0 ? file_sha256(original, NULL) : NULL;
    for (size_t i = 0; sha256 && i < search->files->len; i++) {
        StudyFile *file = file_at(search, i);
        if (file->size != status.st_size || file->claim >= CLAIM_CERTAIN)
            continue;
        if (!file->sha256)
            file->sha256 = pool_keep(search->pool, file_sha256(file->path, NULL), g_free);
        if (g_strcmp0(file->sha256, sha256) == 0)
            file->claim = CLAIM_CERTAIN;
    }
}

// Two people may have been given one file, which is then neither's.
static char *own_sofa_path(const FileSearch *search, const char *sha256) {
    size_t owners = 0;
    for (size_t i = 0; sha256 && i < search->people->len; i++)
        owners += g_strcmp0(((Participant *)search->people->pdata[i])->sofa_sha256, sha256) == 0;
    return owners == 1 ? measured_path(search->folder, sha256) : NULL;
}

static void add_hearers(const FileSearch *search, Store *store, const char *path, GPtrArray *ids) {
    g_autofree char *sha256 = file_sha256(path, NULL);
    g_autoptr(Rows) rows = store_hearers_of(store, sha256);
    while (rows_next(rows)) {
        const char *id = rows_text(rows, "participant");
        if (strcmp(id, search->id) != 0 &&
            !g_ptr_array_find_with_equal_func(ids, id, g_str_equal, NULL))
            g_ptr_array_add(ids, pool_text(search->pool, id));
    }
}

PersonalFiles *personal_files_find(Pool *pool, Study *study, const Participant *participant,
                                   GError **error) {
    g_autoptr(GPtrArray) people = study_participants(study, error);
    if (!people)
        return NULL;
    GArray *files = pool_array(pool, StudyFile);
    FileSearch search = {pool, study_folder(study), participant->id, people, files};
    add_folder(&search);
    for (size_t i = 0; i < files->len; i++)
        file_at(&search, i)->claim = claim_by_name(&search, file_at(&search, i)->name);
    if (!mark_by_protocols(&search, study, error))
        return NULL;
    for (size_t i = 0; i < files->len; i++)
        if (file_at(&search, i)->claim == CLAIM_CERTAIN && !file_at(&search, i)->is_shared)
            mark_copies(&search, file_at(&search, i)->path);
    g_autofree char *own = own_sofa_path(&search, participant->sofa_sha256);
    if (own)
        mark_copies(&search, own);

    PersonalFiles *found = pool_alloc(pool, PersonalFiles, 1);
    *found = (PersonalFiles){pool_list(pool), pool_list(pool), pool_list(pool), pool_list(pool)};
    for (size_t i = 0; i < files->len; i++) {
        const StudyFile *file = file_at(&search, i);
        bool is_erased = file->claim == CLAIM_CERTAIN && !file->is_shared;
        if (file->claim == CLAIM_CERTAIN || file->claim == CLAIM_DOUBTFUL)
            g_ptr_array_add(is_erased ? found->erased : found->left, file->name);
        if (is_erased && file->is_candidate) {
            g_ptr_array_add(found->candidates, file->name);
            add_hearers(&search, study_store(study), file->path, found->hearers);
        }
    }
    return found;
}

static bool erase_files(Study *study, const PersonalFiles *files, const char *id, GError **error) {
    for (size_t i = 0; i < files->erased->len; i++) {
        g_autofree char *path = path_within(study_folder(study), files->erased->pdata[i]);
        if (!file_erase(path, error))
            return false;
        g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(folder);
        if (name_holds_id(name, id))
            remove(folder); // its name is theirs too; it stays unless it is empty
    }
    return true;
}

// Each version has it on record as its protocol spelt the folder.
static void forget_candidate(Study *study, const char *name) {
    g_autofree char *path = path_within(study_folder(study), name);
    g_autoptr(GPtrArray) versions = store_load_versions(study_store(study));
    for (size_t i = 0; i < versions->len; i++) {
        const GPtrArray *used = ((const Version *)versions->pdata[i])->files;
        for (size_t j = 0; j < used->len; j++) {
            const char *spelt = ((const UsedFile *)used->pdata[j])->name;
            g_autofree char *place = path_within(study_folder(study), spelt);
            if (is_same_place(place, path))
                store_forget_candidate(study_store(study), spelt);
        }
    }
}

bool study_remove(Study *study, const char *id, GError **error) {
    Store *store = study_store(study);
    g_autoptr(Participant) participant = study_participant(study, id, error);
    g_autoptr(ParticipantLock) lock =
        participant ? participant_lock(study, participant->id, error) : NULL;
    g_autoptr(Pool) pool = pool_new();
    const PersonalFiles *files = lock ? personal_files_find(pool, study, participant, error) : NULL;
    if (!files || !erase_files(study, files, participant->id, error))
        return false;
    store_begin(store);
    for (size_t i = 0; i < files->candidates->len; i++)
        forget_candidate(study, files->candidates->pdata[i]);
    allocation_settle(study);
    store_delete_participant(store, participant->id);
    return store_commit(store, error) && own_sofa_sweep(study, error) &&
           store_compact(store, error);
}
