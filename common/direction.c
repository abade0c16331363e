#include "common/direction.h"

#include <math.h>

const char *const flip_names[] = {"off", "azimuths", "ears", NULL};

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

Vector direction_vector(Direction direction) {
    double azimuth = to_radians(direction.azimuth_deg),
           elevation = to_radians(direction.elevation_deg);
    return (Vector){cos(azimuth) * cos(elevation), sin(azimuth) * cos(elevation), sin(elevation)};
}

Direction direction_of_vector(Vector vector) {
    double level = hypot(vector.x, vector.y);
    bool is_pole = level <= 1e-12 * fabs(vector.z);
    return (Direction){is_pole ? 0 : azimuth_wrap(to_degrees(atan2(vector.y, vector.x))),
                       to_degrees(atan2(vector.z, level)) + 0.0};
}

double direction_lateral_deg(Direction direction) {
    if (direction.elevation_deg == 0) // exact in the horizontal plane
        return azimuth_lateral(direction.azimuth_deg);
    return to_degrees(asin(direction_vector(direction).y));
}

double direction_polar_deg(Direction direction) {
    Vector vector = direction_vector(direction);
    double polar_deg = to_degrees(atan2(vector.z, vector.x));
    return polar_deg < -90 ? polar_deg + 360 : polar_deg + 0.0;
}

Direction direction_of_lateral_polar(double lateral_deg, double polar_deg) {
    double lateral = to_radians(lateral_deg), polar = to_radians(polar_deg);
    return direction_of_vector(
        (Vector){cos(lateral) * cos(polar), sin(lateral), cos(lateral) * sin(polar)});
}

Direction direction_front_back_mirror(Direction direction) {
    return (Direction){azimuth_front_back_mirror(direction.azimuth_deg), direction.elevation_deg};
}

bool direction_equal(Direction a, Direction b) {
    const double tolerance_deg = 1e-3;
    return fabs(a.elevation_deg - b.elevation_deg) < tolerance_deg &&
           fabs(azimuth_wrap(a.azimuth_deg - b.azimuth_deg)) * cos(to_radians(a.elevation_deg)) <
               tolerance_deg;
}

bool directions_are_level(const Direction *directions, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (directions[i].elevation_deg != 0)
            return false;
    return true;
}

gssize direction_list_find(const GArray *list, Direction direction) {
    for (size_t i = 0; i < list->len; i++)
        if (direction_equal(g_array_index(list, Direction, i), direction))
            return (gssize)i;
    return -1;
}

void direction_list_add(GArray *list, Direction direction) {
    if (direction_list_find(list, direction) < 0)
        g_array_append_val(list, direction);
}
