#include "estimators/datasets/cipic_photos.h"

#include "estimators/photo/ear_image.h"

#include <string.h>

static bool is_side_view(const char *file_name, Ear ear) {
    g_autofree char *name = g_ascii_strdown(file_name, -1);
    bool is_picture = g_str_has_suffix(name, ".jpg") || g_str_has_suffix(name, ".jpeg") ||
                      g_str_has_suffix(name, ".png");
    return is_picture && name[0] != '.' && strstr(name, ear_name(ear)) && !strstr(name, "rear") &&
           !strstr(name, "back");
}

// Of several, the first by name, so that the choice does not depend on the file system.
static char *find_side_view(GDir *listing, Ear ear) {
    char *first = NULL;
    g_dir_rewind(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (is_side_view(name, ear) && (!first || strcmp(name, first) < 0)) {
            g_free(first);
            first = g_strdup(name);
        }
    }
    return first;
}

bool cipic_read_photo(const char *folder, Subject *subject, GError **error) {
    g_autofree char *album = g_strdup_printf("%s/ear_photos/Subject_%03d", folder, subject->id);
    if (!g_file_test(album, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GDir) listing = g_dir_open(album, 0, error);
    if (!listing)
        return false;

    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        g_autofree char *name = find_side_view(listing, ear);
        if (!name)
            continue;
        g_autofree char *path = g_build_filename(album, name, NULL);
        Photo photo;
        if (!photo_read(path, NULL, &photo, error))
            return false;
        subject->person.ear_image = ear_image_from_photo(&photo, ear);
        subject->person.has_ear_image = true;
        break;
    }
    return true;
}
