// Directions as seen from the listener's head.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double azimuth_deg;   // in (-180, 180]: 0 ahead, positive to the right
    double elevation_deg; // in [-90, 90]: positive upward
} Direction;

// Also the channel order of every stereo buffer.
typedef enum { EAR_LEFT, EAR_RIGHT } Ear;
#define EAR_COUNT 2

// "left" or "right".
const char *ear_name(Ear ear);

// What to swap in a SOFA file that has left and right mirrored.
typedef enum { FLIP_OFF, FLIP_AZIMUTHS, FLIP_EARS } Flip;
extern const char *const flip_names[]; // ended by NULL

static inline double to_radians(double angle_deg) {
    return angle_deg * (G_PI / 180);
}

static inline double to_degrees(double angle_rad) {
    return angle_rad * (180 / G_PI);
}

// The same angle in (-180, 180]. Never -0.
double azimuth_wrap(double angle_deg);

// The mirror image in the line through the ears: 45 becomes 135.
double azimuth_front_back_mirror(double azimuth_deg);

// The angle from the median plane, in [-90, 90]: 45 and 135 both give 45.
double azimuth_lateral(double azimuth_deg);

// The great-circle angle between two directions, in [0, 180].
double direction_separation_deg(Direction a, Direction b);

// A direction of length 1: x points ahead, y to the right and z up.
typedef struct {
    double x, y, z;
} Vector;

Vector direction_vector(Direction direction);

// The vector may have any length. A pole gets the azimuth 0.
Direction direction_of_vector(Vector vector);

// The angle from the median plane, in [-90, 90]: positive to the right.
double direction_lateral_deg(Direction direction);

// The angle around the line through the ears, in [-90, 270): 0 ahead, 90 above, 180 behind.
double direction_polar_deg(Direction direction);

Direction direction_of_lateral_polar(double lateral_deg, double polar_deg);

// The mirror image in the frontal plane.
Direction direction_front_back_mirror(Direction direction);

// True within a thousandth of a degree. At a pole the azimuth does not matter.
bool direction_equal(Direction a, Direction b);

// True if all lie in the horizontal plane.
bool directions_are_level(const Direction *directions, size_t count);

// A new, empty array of Direction.
static inline GArray *direction_list_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Direction));
}

// The first index of the direction in such an array, or -1.
gssize direction_list_find(const GArray *list, Direction direction);

// Appends the direction unless the array has it.
void direction_list_add(GArray *list, Direction direction);
