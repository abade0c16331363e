#include "estimators/photo/orientation.h"

#include <stdbool.h>
#include <string.h>

enum { UPRIGHT = 1, HIGHEST_ORIENTATION = 8 };

typedef struct {
    const guint8 *bytes;
    size_t size;
    bool little_endian;
} Block;

// 0 beyond the block's end.
static size_t number_at(Block block, size_t offset, size_t width) {
    size_t number = 0;
    for (size_t i = 0; i < width && offset + width <= block.size; i++)
        number = number << 8 | block.bytes[offset + (block.little_endian ? width - 1 - i : i)];
    return number;
}

// EXIF data is a TIFF header, which points to a counted list of entries.
static unsigned exif_orientation(Block exif) {
    enum { ORIENTATION_TAG = 0x112, ENTRY_BYTES = 12, VALUE_OFFSET = 8 };
    static const char preamble[] = "Exif\0"; // some programs keep it from JPEG
    if (exif.size > sizeof preamble && memcmp(exif.bytes, preamble, sizeof preamble) == 0)
        exif = (Block){exif.bytes + sizeof preamble, exif.size - sizeof preamble, false};
    exif.little_endian = number_at(exif, 0, 1) == 'I';
    size_t list = number_at(exif, 4, 4), count = number_at(exif, list, 2);
    for (size_t i = 0; i < count; i++) {
        size_t entry = list + 2 + i * ENTRY_BYTES, value = number_at(exif, entry + VALUE_OFFSET, 2);
        if (number_at(exif, entry, 2) == ORIENTATION_TAG && value >= UPRIGHT &&
            value <= HIGHEST_ORIENTATION)
            return (unsigned)value;
    }
    return UPRIGHT;
}

// A chunk is a length, a name, that many bytes and a checksum.
unsigned png_orientation(GBytes *file) {
    enum { SIGNATURE_BYTES = 8, HEAD_BYTES = 8, FRAME_BYTES = 12 };
    Block png = {g_bytes_get_data(file, NULL), g_bytes_get_size(file), false};
    for (size_t at = SIGNATURE_BYTES; at + FRAME_BYTES <= png.size;) {
        size_t length = MIN(number_at(png, at, 4), png.size - at - FRAME_BYTES);
        if (memcmp(png.bytes + at + 4, "eXIf", 4) == 0)
            return exif_orientation((Block){png.bytes + at + HEAD_BYTES, length, false});
        at += FRAME_BYTES + length;
    }
    return UPRIGHT;
}

// A chunk is a name, a length, and that many bytes, padded to an even number.
unsigned webp_orientation(GBytes *file) {
    enum { SIGNATURE_BYTES = 12, HEAD_BYTES = 8 };
    Block webp = {g_bytes_get_data(file, NULL), g_bytes_get_size(file), true};
    for (size_t at = SIGNATURE_BYTES; at + HEAD_BYTES <= webp.size;) {
        size_t length = MIN(number_at(webp, at + 4, 4), webp.size - at - HEAD_BYTES);
        if (memcmp(webp.bytes + at, "EXIF", 4) == 0)
            return exif_orientation((Block){webp.bytes + at + HEAD_BYTES, length, false});
        at += HEAD_BYTES + length + length % 2;
    }
    return UPRIGHT;
}
