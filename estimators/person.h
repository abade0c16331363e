// What an estimator may know of a listener.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    BODY_MEASUREMENTS = 17,  // x1..x17
    PINNA_MEASUREMENTS = 10, // d1..d8, theta1, theta2
    MEASUREMENT_COUNT = BODY_MEASUREMENTS + 2 * PINNA_MEASUREMENTS,
    EAR_IMAGE_SIDE = 32,
};

// Bit i stands for measurement i.
typedef uint64_t MeasurementSet;
#define FIRST_MEASUREMENTS(count) (((MeasurementSet)1 << (count)) - 1)
#define ALL_MEASUREMENTS FIRST_MEASUREMENTS(MEASUREMENT_COUNT)

// The edges of a left ear, or of a mirrored right one: 1 on an edge, else 0.
typedef struct {
    uint8_t pixels[EAR_IMAGE_SIDE][EAR_IMAGE_SIDE];
} EarImage;

typedef struct {
    // The body, the left pinna, the right pinna. Lengths in cm, angles in degrees, NaN if unknown.
    double measurements[MEASUREMENT_COUNT];
    bool has_ear_image;
    EarImage ear_image;
} Person;
