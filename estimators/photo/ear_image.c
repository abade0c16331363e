#include "estimators/photo/ear_image.h"

#include <math.h>

enum { SIDE = EAR_IMAGE_SIDE, SHRINK = PHOTO_SIDE / SIDE, BLUR_REACH = 4, MARGIN = 6 };

static const double blur_sigma_photo_pixels = 1.6;

// As multiples of the mean gradient inside the margin.
static const double strong_threshold = 1, weak_threshold = 0.5;

typedef struct {
    double values[SIDE][SIDE];
} Plane;

typedef struct {
    Plane across, down, size;
} Gradient;

// Beyond the border, the border repeats.
static double at(const Plane *plane, int y, int x) {
    return plane->values[CLAMP(y, 0, SIDE - 1)][CLAMP(x, 0, SIDE - 1)];
}

enum { BLUR_SIDE = SHRINK + 2 * BLUR_REACH };

// A Gaussian around the centre of the photo's pixels that one small pixel covers.
typedef struct {
    double weights[BLUR_SIDE][BLUR_SIDE], total;
} Blur;

static Blur blur_new(void) {
    const double centre = (BLUR_SIDE - 1) / 2.0;
    Blur blur = {0};
    for (int y = 0; y < BLUR_SIDE; y++) {
        for (int x = 0; x < BLUR_SIDE; x++) {
            double squared = (y - centre) * (y - centre) + (x - centre) * (x - centre);
            blur.weights[y][x] =
                exp(-squared / (2 * blur_sigma_photo_pixels * blur_sigma_photo_pixels));
            blur.total += blur.weights[y][x];
        }
    }
    return blur;
}

static double blurred_at(const Photo *photo, const Blur *blur, int y, int x) {
    double sum = 0;
    for (int dy = 0; dy < BLUR_SIDE; dy++) {
        for (int dx = 0; dx < BLUR_SIDE; dx++) {
            int row = CLAMP(y * SHRINK + dy - BLUR_REACH, 0, PHOTO_SIDE - 1);
            int column = CLAMP(x * SHRINK + dx - BLUR_REACH, 0, PHOTO_SIDE - 1);
            sum += blur->weights[dy][dx] * photo->grey[row][column];
        }
    }
    return sum / blur->total;
}

static Plane blur_and_shrink(const Photo *photo) {
    Blur blur = blur_new();
    Plane small;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            small.values[y][x] = blurred_at(photo, &blur, y, x);
    return small;
}

static Gradient sobel(const Plane *image) {
    Gradient gradient;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double across = 0, down = 0;
            for (int side = -1; side <= 1; side++) {
                double weight = side == 0 ? 2 : 1;
                across += weight * (at(image, y + side, x + 1) - at(image, y + side, x - 1));
                down += weight * (at(image, y + 1, x + side) - at(image, y - 1, x + side));
            }
            gradient.across.values[y][x] = across;
            gradient.down.values[y][x] = down;
            gradient.size.values[y][x] = hypot(across, down);
        }
    }
    return gradient;
}

static double interpolated(const Plane *plane, double y, double x) {
    int top = (int)floor(y), left = (int)floor(x);
    double down = y - top, across = x - left;
    double upper = (1 - across) * at(plane, top, left) + across * at(plane, top, left + 1);
    double lower = (1 - across) * at(plane, top + 1, left) + across * at(plane, top + 1, left + 1);
    return (1 - down) * upper + down * lower;
}

// Non-maximum suppression: the gradient's size where it peaks along its own direction, else 0.
static Plane ridges_of(const Gradient *gradient) {
    Plane ridges = {0};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double size = at(&gradient->size, y, x);
            if (size == 0)
                continue;
            double dy = at(&gradient->down, y, x), dx = at(&gradient->across, y, x);
            double longer = fmax(fabs(dy), fabs(dx));
            if (size > interpolated(&gradient->size, y + dy / longer, x + dx / longer) &&
                size >= interpolated(&gradient->size, y - dy / longer, x - dx / longer))
                ridges.values[y][x] = size;
        }
    }
    return ridges;
}

static double mean_inside_margin(const Plane *plane) {
    double sum = 0;
    for (int y = MARGIN; y < SIDE - MARGIN; y++)
        for (int x = MARGIN; x < SIDE - MARGIN; x++)
            sum += plane->values[y][x];
    return sum / ((SIDE - 2 * MARGIN) * (SIDE - 2 * MARGIN));
}

static bool touches_edge(const EarImage *edges, int y, int x) {
    for (int row = MAX(y - 1, 0); row <= MIN(y + 1, SIDE - 1); row++)
        for (int column = MAX(x - 1, 0); column <= MIN(x + 1, SIDE - 1); column++)
            if (edges->pixels[row][column])
                return true;
    return false;
}

// The strong ridges, and the weak ones that are connected to them.
static EarImage hysteresis(const Plane *ridges, double weak, double strong) {
    EarImage edges = {0};
    for (bool grew = true; grew;) {
        grew = false;
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                double ridge = ridges->values[y][x];
                if (!edges.pixels[y][x] && ridge > weak &&
                    (ridge > strong || touches_edge(&edges, y, x))) {
                    edges.pixels[y][x] = 1;
                    grew = true;
                }
            }
        }
    }
    return edges;
}

// Canny's detector. Its thresholds follow the contrast in the middle of the photo, where the ear
// is, so that neither exposure nor a bright background decides what counts as an edge.
static EarImage canny_edges(const Photo *photo) {
    Plane small = blur_and_shrink(photo);
    Gradient gradient = sobel(&small);
    Plane ridges = ridges_of(&gradient);
    double contrast = mean_inside_margin(&gradient.size);
    return hysteresis(&ridges, weak_threshold * contrast, strong_threshold * contrast);
}

EarImage ear_image_from_photo(const Photo *photo, Ear ear) {
    if (ear == EAR_LEFT)
        return canny_edges(photo);
    Photo mirrored;
    for (int y = 0; y < PHOTO_SIDE; y++)
        for (int x = 0; x < PHOTO_SIDE; x++)
            mirrored.grey[y][x] = photo->grey[y][PHOTO_SIDE - 1 - x];
    return canny_edges(&mirrored);
}

// A character is about twice as high as wide, so it shows two pixels, or half of one.
char *ear_image_preview(const EarImage *image, bool unicode) {
    static const char *const blocks[2][2] = {{" ", "▄"}, {"▀", "█"}}; // [upper][lower]
    GString *text = g_string_new(NULL);
    for (int y = 0; y < EAR_IMAGE_SIDE; y += unicode ? 2 : 1) {
        for (int x = 0; x < EAR_IMAGE_SIDE; x++) {
            if (unicode)
                g_string_append(text, blocks[image->pixels[y][x]][image->pixels[y + 1][x]]);
            else
                g_string_append(text, image->pixels[y][x] ? "##" : "  ");
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
