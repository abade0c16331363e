#include "common/direction.h"

#include <math.h>

const char *ear_name(Ear ear) {
    return ear == EAR_LEFT ? "left" : "right";
}

double azimuth_wrap(double angle_deg) {
    double wrapped = fabs(angle_deg) <= 180 ? angle_deg : remainder(angle_deg, 360);
    return wrapped == -180 ? 180 : wrapped + 0.0;
}

double azimuth_front_back_mirror(double azimuth_deg) {
    return azimuth_wrap(180 - azimuth_deg);
}

double azimuth_lateral(double azimuth_deg) {
    double wrapped = azimuth_wrap(azimuth_deg);
    return fabs(wrapped) <= 90 ? wrapped : azimuth_front_back_mirror(wrapped);
}

static double haversine(double angle_deg) {
    double half = sin(to_radians(angle_deg) / 2);
    return half * half;
}

double direction_separation_deg(Direction a, Direction b) {
    double narrowing = cos(to_radians(a.elevation_deg)) * cos(to_radians(b.elevation_deg));
    double total = haversine(a.elevation_deg - b.elevation_deg) +
                   narrowing * haversine(a.azimuth_deg - b.azimuth_deg);
    return to_degrees(2 * asin(sqrt(fmin(total, 1))));
}

bool direction_equal(Direction a, Direction b) {
    const double tolerance_deg = 1e-3;
    return fabs(a.elevation_deg - b.elevation_deg) < tolerance_deg &&
           fabs(azimuth_wrap(a.azimuth_deg - b.azimuth_deg)) < tolerance_deg;
}
