#include "common/files.h"
#include "common/random.h"
#include "estimators/demo_person.h"
#include "estimators/photo/ear_image.h"
#include "tests/support/testing.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>
#include <string.h>

static Photo read_photo(const char *path, const PhotoCrop *crop) {
    GError *error = NULL;
    Photo photo;
    photo_read(path, crop, &photo, &error);
    g_assert_no_error(error);
    return photo;
}

static void assert_refused(const char *path, const PhotoCrop *crop, const char *reason) {
    GError *error = NULL;
    Photo photo;
    g_assert_false(photo_read(path, crop, &photo, &error));
    assert_contains(error->message, path);
    assert_fails_with(error, reason);
}

static double mean_difference(const Photo *a, const Photo *b) {
    double sum = 0;
    for (int y = 0; y < PHOTO_SIDE; y++)
        for (int x = 0; x < PHOTO_SIDE; x++)
            sum += abs(a->grey[y][x] - b->grey[y][x]);
    return sum / (PHOTO_SIDE * PHOTO_SIDE);
}

// Dice's coefficient of two photos' edges.
static double edge_overlap(const Photo *a, const Photo *b) {
    EarImage first = ear_image_from_photo(a, EAR_LEFT), second = ear_image_from_photo(b, EAR_LEFT);
    double shared = 0, total = 0;
    for (int y = 0; y < EAR_IMAGE_SIDE; y++) {
        for (int x = 0; x < EAR_IMAGE_SIDE; x++) {
            shared += first.pixels[y][x] & second.pixels[y][x];
            total += first.pixels[y][x] + second.pixels[y][x];
        }
    }
    return 2 * shared / total;
}

static GdkPixbuf *drawn_ear(int side) {
    return gdk_pixbuf_new_from_file_at_size(source_path("examples/ears/P01.png"), side, side, NULL);
}

static void write_bytes(const char *path, const void *bytes, size_t size) {
    g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

// A JPEG file with an EXIF block that holds only the orientation.
static void save_jpeg(GdkPixbuf *pixels, const char *path, const char *quality, char orientation) {
    char exif[] = "\xff\xe1\0\x22"
                  "Exif\0\0"
                  "MM\0*\0\0\0\x08"
                  "\0\x01"
                  "\x01\x12\0\x03\0\0\0\x01\0?\0\0"
                  "\0\0\0\0";
    *(char *)memchr(exif, '?', sizeof exif) = orientation;
    g_autofree char *jpeg = NULL;
    size_t size;
    g_assert_true(
        gdk_pixbuf_save_to_buffer(pixels, &jpeg, &size, "jpeg", NULL, "quality", quality, NULL));
    g_autoptr(GString) file = g_string_new_len(jpeg, (gssize)size);
    g_string_insert_len(file, 2, exif, sizeof exif - 1);
    write_bytes(path, file->str, file->len);
}

static void a_disc_gives_a_thin_circle(void) {
    const double radius = 10;
    Photo photo;
    for (int y = 0; y < PHOTO_SIDE; y++)
        for (int x = 0; x < PHOTO_SIDE; x++)
            photo.grey[y][x] = hypot(x - 63.5, y - 63.5) < 4 * radius ? 200 : 60;
    EarImage edges = ear_image_from_photo(&photo, EAR_LEFT);
    int count = 0;
    for (int y = 0; y < EAR_IMAGE_SIDE; y++) {
        for (int x = 0; x < EAR_IMAGE_SIDE; x++) {
            count += edges.pixels[y][x];
            if (edges.pixels[y][x])
                g_assert_cmpfloat_with_epsilon(hypot(x - 15.5, y - 15.5), radius, 0.75);
        }
    }
    // Between a ring that is joined at corners and one that is joined at sides.
    g_assert_cmpint(count, >=, 56);
    g_assert_cmpint(count, <=, 80);
}

static void a_right_ear_is_mirrored(void) {
    g_autoptr(GdkPixbuf) left = drawn_ear(PHOTO_SIDE);
    g_autoptr(GdkPixbuf) right = gdk_pixbuf_flip(left, true);
    g_assert_true(gdk_pixbuf_save(right, "right.png", "png", NULL, NULL));
    Photo photo = read_photo("right.png", NULL);
    EarImage edges = ear_image_from_photo(&photo, EAR_RIGHT);
    Person person = demo_person(1);
    g_assert_cmpmem(&edges, sizeof edges, &person.ear_image, sizeof edges);
}

static void crops_count_in_the_upright_photo(void) {
    static const struct {
        char orientation;
        GdkPixbufRotation stored;
    } cases[] = {{1, GDK_PIXBUF_ROTATE_NONE},
                 {3, GDK_PIXBUF_ROTATE_UPSIDEDOWN},
                 {6, GDK_PIXBUF_ROTATE_COUNTERCLOCKWISE},
                 {8, GDK_PIXBUF_ROTATE_CLOCKWISE}};
    g_autoptr(GdkPixbuf) ear = drawn_ear(600);
    g_autoptr(GdkPixbuf) scene = gdk_pixbuf_new(GDK_COLORSPACE_RGB, false, 8, 901, 1203);
    gdk_pixbuf_fill(scene, 0x203040ff);
    gdk_pixbuf_copy_area(ear, 0, 0, 600, 600, scene, 250, 500);
    Photo original = demo_ear_photo(1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GdkPixbuf) stored = gdk_pixbuf_rotate_simple(scene, cases[i].stored);
        save_jpeg(stored, "phone.jpg", "90", cases[i].orientation);
        Photo photo = read_photo("phone.jpg", &(PhotoCrop){350, 500, 400, 600});
        g_assert_cmpfloat(mean_difference(&photo, &original), <, 2);
    }
    assert_refused("phone.jpg", &(PhotoCrop){400, 0, 600, 600}, "beyond its 901 x 1203 pixels");
    assert_refused("phone.jpg", &(PhotoCrop){400, 600, 20, 20}, "too few");
    assert_refused("phone.jpg", &(PhotoCrop){0, 0, 200, 200}, "blank");
}

static void a_png_is_turned_upright_too(void) {
    enum { HEADER_END = 33 };
    static const char turn_clockwise[] = "\0\0\0\x1a"
                                         "eXIfII*\0\x08\0\0\0"
                                         "\x01\0"
                                         "\x12\x01\x03\0\x01\0\0\0\x06\0\0\0"
                                         "\0\0\0\0\xb7\x48\x11\x29";
    g_autoptr(GdkPixbuf) ear = drawn_ear(PHOTO_SIDE);
    g_autoptr(GdkPixbuf) stored = gdk_pixbuf_rotate_simple(ear, GDK_PIXBUF_ROTATE_COUNTERCLOCKWISE);
    g_autofree char *png = NULL;
    size_t size;
    g_assert_true(gdk_pixbuf_save_to_buffer(stored, &png, &size, "png", NULL, NULL));
    g_autoptr(GString) file = g_string_new_len(png, (gssize)size);
    g_string_insert_len(file, HEADER_END, turn_clockwise, sizeof turn_clockwise - 1);
    write_bytes("turned.png", file->str, file->len);
    Photo photo = read_photo("turned.png", NULL), original = demo_ear_photo(1);
    g_assert_cmpfloat(mean_difference(&photo, &original), ==, 0);
}

static bool can_write(const char *type) {
    GSList *formats = gdk_pixbuf_get_formats();
    bool found = false;
    for (GSList *item = formats; item; item = item->next) {
        g_autofree char *name = gdk_pixbuf_format_get_name(item->data);
        found |= g_str_equal(name, type) && gdk_pixbuf_format_is_writable(item->data);
    }
    g_slist_free(formats);
    if (!found)
        g_test_skip("gdk-pixbuf has no module for this kind");
    return found;
}

// A TIFF file's entry for the orientation, little-endian, up to its value.
#define ORIENTATION_ENTRY "\x12\x01\x03\0\x01\0\0\0"

// It takes the place of the entry for the order of bits, which states the default.
static void tag_tiff(GString *file, char orientation) {
    char *entry = memmem(file->str, file->len, "\x0a\x01\x03\0\x01\0\0\0\x01", 9);
    g_assert_nonnull(entry);
    memcpy(entry, ORIENTATION_ENTRY, sizeof ORIENTATION_ENTRY);
    entry[sizeof ORIENTATION_ENTRY - 1] = orientation;
}

static void tag_webp(GString *file, char orientation) {
    static const char chunk[] =
        "EXIF\x1a\0\0\0II*\0\x08\0\0\0\x01\0" ORIENTATION_ENTRY "\x01\0\0\0\0\0\0\0";
    g_string_append_len(file, chunk, sizeof chunk - 1);
    file->str[file->len - 8] = orientation;
    memcpy(file->str + 4, &(guint32){GUINT32_TO_LE((guint32)file->len - 8)}, 4);
}

// An oblong scene, so that a crop shows whether width and height were exchanged too.
static void other_kinds_are_turned_by_their_tags(const void *type) {
    static const GdkPixbufRotation stored_turns[] = {[1] = GDK_PIXBUF_ROTATE_NONE,
                                                     [3] = GDK_PIXBUF_ROTATE_UPSIDEDOWN,
                                                     [6] = GDK_PIXBUF_ROTATE_COUNTERCLOCKWISE,
                                                     [8] = GDK_PIXBUF_ROTATE_CLOCKWISE};
    if (!can_write(type))
        return;
    g_autoptr(GdkPixbuf) ear = drawn_ear(PHOTO_SIDE);
    g_autoptr(GdkPixbuf) scene = gdk_pixbuf_new(GDK_COLORSPACE_RGB, false, 8, 160, 300);
    gdk_pixbuf_fill(scene, 0x808080ff);
    gdk_pixbuf_copy_area(ear, 0, 0, PHOTO_SIDE, PHOTO_SIDE, scene, 10, 170);
    Photo original = demo_ear_photo(1);
    for (const char *tag = "\1\3\6\10"; *tag; tag++) {
        g_autoptr(GdkPixbuf) stored = gdk_pixbuf_rotate_simple(scene, stored_turns[(int)*tag]);
        g_autofree char *bytes = NULL;
        size_t size;
        g_assert_true(gdk_pixbuf_save_to_buffer(stored, &bytes, &size, type, NULL, NULL));
        g_autoptr(GString) file = g_string_new_len(bytes, (gssize)size);
        (g_str_equal(type, "tiff") ? tag_tiff : tag_webp)(file, *tag);
        write_bytes("phone", file->str, file->len);
        Photo photo = read_photo("phone", &(PhotoCrop){10, 170, PHOTO_SIDE, PHOTO_SIDE});
        g_assert_cmpfloat(mean_difference(&photo, &original), <, 2);
        write_bytes("phone", file->str, file->len * 2 / 3);
        assert_refused("phone", NULL, "truncated");
    }
}

static void heic_is_read(void) {
    g_autoptr(Outcome) made =
        shell("heif-enc -q 90 -o ear.heic '%s'", source_path("examples/ears/P01.png"));
    if (made->status != 0 || !gdk_pixbuf_get_file_info("ear.heic", NULL, NULL)) {
        g_test_skip("heif-enc or heif-gdk-pixbuf is not installed");
        return;
    }
    Photo photo = read_photo("ear.heic", NULL), original = demo_ear_photo(1);
    g_assert_cmpfloat(mean_difference(&photo, &original), <, 2);
    outcome_free(shell("truncate -s -20 ear.heic"));
    assert_refused("ear.heic", NULL, "truncated");
}

static void crops_are_parsed(void) {
    PhotoCrop crop;
    g_assert_true(photo_crop_parse("10, 20,300,400", &crop, NULL));
    g_assert_true(crop.x == 10 && crop.y == 20 && crop.width == 300 && crop.height == 400);
    g_assert_false(photo_crop_parse("10,20,300", &crop, NULL));
    g_assert_false(photo_crop_parse("-1,20,300,400", &crop, NULL));
    g_assert_false(photo_crop_parse("1,2,3,99999999999", &crop, NULL));
}

static void truncated_and_foreign_files_are_refused(void) {
    g_autoptr(GdkPixbuf) ear = drawn_ear(300);
    for (const char *const *type = (const char *[]){"jpeg", "png", NULL}; *type; type++) {
        g_autofree char *bytes = NULL;
        size_t size;
        g_assert_true(gdk_pixbuf_save_to_buffer(ear, &bytes, &size, *type, NULL, NULL));
        for (size_t percent = 1; percent < 100; percent += 14) {
            write_bytes("cut", bytes, size * percent / 100);
            assert_refused("cut", NULL, "truncated");
        }
    }
    write_text("ear.doc", "No picture");
    assert_refused("ear.doc", NULL, "export it as JPEG");
    static const char huge[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0IEND\xae\x42\x60\x82";
    write_bytes("huge.png", huge, sizeof huge);
    assert_refused("huge.png", NULL, "65536 x 65536 pixels");
}

static void a_shaded_and_noisy_wall_is_blank(void) {
    enum { SIDE = 400 };
    g_autoptr(GdkPixbuf) wall = gdk_pixbuf_new(GDK_COLORSPACE_RGB, false, 8, SIDE, SIDE);
    guint8 *bytes = gdk_pixbuf_get_pixels(wall);
    Random random = random_from_seed(1);
    for (size_t i = 0; i < gdk_pixbuf_get_byte_length(wall); i++)
        bytes[i] = (guint8)(80 + i % (3 * SIDE) / 12 + random_below(&random, 12));
    save_jpeg(wall, "wall.jpg", "90", 1);
    assert_refused("wall.jpg", NULL, "blank");
}

static void storing_loses_nothing(void) {
    Photo photo = demo_ear_photo(2);
    g_autoptr(GBytes) stored = photo_encode(&photo);
    g_assert_true(file_write("stored.png", stored, 0600, NULL));
    Photo decoded = read_photo("stored.png", NULL);
    g_assert_cmpmem(&photo, sizeof photo, &decoded, sizeof decoded);
}

static void previews_show_each_pixel(void) {
    EarImage image = {.pixels = {{1, 0, 1}, {0, 1, 1}}};
    g_autofree char *blocks = ear_image_preview(&image, true);
    g_autofree char *ascii = ear_image_preview(&image, false);
    g_assert_true(g_str_has_prefix(blocks, "▀▄█ "));
    g_assert_cmpint(g_utf8_strlen(blocks, -1), ==, 16 * 33);
    g_assert_true(g_str_has_prefix(ascii, "##  ##  "));
    g_assert_cmpuint(strlen(ascii), ==, 32 * 65);
}

static void real_edges_survive_another_camera(void) {
    const char *path = data_path("cipic/ear_photos/Subject_010/0010_left.jpg");
    const char *other = data_path("cipic/ear_photos/Subject_027/0027_left.jpg");
    if (!path || !other)
        return;
    Photo original = read_photo(path, NULL), stranger = read_photo(other, NULL);
    g_assert_cmpfloat(edge_overlap(&original, &stranger), <, 0.5);

    for (int side = 150; side <= 1200; side *= 2) {
        g_autoptr(GdkPixbuf) pixels = gdk_pixbuf_new_from_file_at_size(path, side, side, NULL);
        guint8 *bytes = gdk_pixbuf_get_pixels(pixels);
        for (size_t i = 0; i < gdk_pixbuf_get_byte_length(pixels); i++)
            bytes[i] /= 2; // under-exposed
        save_jpeg(pixels, "again.jpg", "60", 1);
        Photo again = read_photo("again.jpg", NULL);
        g_assert_cmpfloat(edge_overlap(&original, &again), >, 0.9);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/photo/circle", a_disc_gives_a_thin_circle);
    g_test_add_func("/photo/mirror", a_right_ear_is_mirrored);
    g_test_add_func("/photo/orientation", crops_count_in_the_upright_photo);
    g_test_add_func("/photo/png-orientation", a_png_is_turned_upright_too);
    g_test_add_data_func("/photo/tiff", "tiff", other_kinds_are_turned_by_their_tags);
    g_test_add_data_func("/photo/webp", "webp", other_kinds_are_turned_by_their_tags);
    g_test_add_func("/photo/heic", heic_is_read);
    g_test_add_func("/photo/crop-text", crops_are_parsed);
    g_test_add_func("/photo/truncated", truncated_and_foreign_files_are_refused);
    g_test_add_func("/photo/blank", a_shaded_and_noisy_wall_is_blank);
    g_test_add_func("/photo/storing", storing_loses_nothing);
    g_test_add_func("/photo/preview", previews_show_each_pixel);
    g_test_add_func("/photo/stability", real_edges_survive_another_camera);
    return testing_run();
}
