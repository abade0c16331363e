#include "estimators/demo_person.h"

#include "common/random.h"
#include "estimators/measurements/measurements.h"
#include "estimators/photo/ear_image.h"

#include <math.h>

static void make_up_measurements(unsigned variant, double values[MEASUREMENT_COUNT]) {
    Random random = random_from_seed(seed_derive(0, "demo person", variant));
    double build = random_between(&random, -1, 1);
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        const Measurement *measurement = measurement_at(i);
        double span = measurement->highest - measurement->lowest;
        // A right ear differs only a little from the left one.
        double value =
            i >= pinna_measurement(EAR_RIGHT, 0)
                ? values[i - PINNA_MEASUREMENTS] + 0.02 * span * random_between(&random, -1, 1)
                : measurement->typical + 0.06 * span * (build + random_between(&random, -1, 1));
        double steps = measurement_is_angle(i) ? 1 : i < BODY_MEASUREMENTS ? 10 : 100;
        values[i] = round(value * steps) / steps;
    }
}

// In parts of the ear's half width and half height, from its centre: x to the back, y downward.
typedef struct {
    double x, y, half_width, half_height, grey;
} Oval;

// Painted in this order.
static const Oval ear_parts[] = {
    {0.10, -0.24, 1.00, 0.80, 80},   // the shadow behind the rim
    {0.04, 0.26, 0.84, 0.80, 80},    // the shadow under the lobe
    {0.00, -0.26, 1.00, 0.74, 205},  // the rim
    {-0.06, 0.24, 0.82, 0.76, 205},  // the lobe
    {0.02, -0.26, 0.72, 0.58, 130},  // the groove inside the rim
    {-0.10, -0.06, 0.62, 0.58, 200}, // the inner ridge
    {-0.26, 0.04, 0.46, 0.36, 100},  // the bowl
    {-0.42, 0.36, 0.18, 0.18, 100},  // the notch
    {-0.62, -0.12, 0.50, 0.07, 190}, // the ridge that crosses the bowl
    {-0.92, 0.14, 0.40, 0.22, 175},  // the flap before the canal
};

static double grey_of_ear(double x, double y) {
    const double skin = 160, softness = 0.06;
    double grey = skin;
    for (size_t i = 0; i < G_N_ELEMENTS(ear_parts); i++) {
        const Oval *oval = &ear_parts[i];
        double radius = hypot((x - oval->x) / oval->half_width, (y - oval->y) / oval->half_height);
        grey += (oval->grey - grey) * CLAMP(0.5 + (1 - radius) / softness, 0, 1);
    }
    return grey;
}

Photo demo_ear_photo(unsigned variant) {
    const double pixels_per_cm = PHOTO_SIDE / 8.0, centre = (PHOTO_SIDE - 1) / 2.0;
    double values[MEASUREMENT_COUNT];
    make_up_measurements(variant, values);
    const double *pinna = &values[pinna_measurement(EAR_LEFT, 0)];
    double half_height = pinna[PINNA_HEIGHT] / 2 * pixels_per_cm;
    double half_width = 0.6 * pinna[PINNA_WIDTH] * pixels_per_cm; // with the flap
    double lean = to_radians(pinna[PINNA_ROTATION]);

    Photo photo;
    for (int row = 0; row < PHOTO_SIDE; row++) {
        for (int column = 0; column < PHOTO_SIDE; column++) {
            double x = (column - centre) * cos(lean) + (row - centre) * sin(lean);
            double y = (row - centre) * cos(lean) - (column - centre) * sin(lean);
            photo.grey[row][column] = (uint8_t)lround(grey_of_ear(x / half_width, y / half_height));
        }
    }
    return photo;
}

Person demo_person(unsigned variant) {
    Photo photo = demo_ear_photo(variant);
    Person person = {.has_ear_image = true, .ear_image = ear_image_from_photo(&photo, EAR_LEFT)};
    make_up_measurements(variant, person.measurements);
    return person;
}
