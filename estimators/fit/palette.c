#include "estimators/fit/palette.h"

#include <math.h>
#include <string.h>

Ring ring_at(size_t ring) {
    static const Ring rings[RINGS] = {{0, 0, 16},   {22, 16, 16},  {-22, 32, 16},
                                      {45, 48, 12}, {-45, 60, 12}, {62, 72, 8},
                                      {-62, 80, 8}, {80, 88, 4},   {-80, 92, 4}};
    return rings[ring];
}

size_t anchor_ring(size_t anchor) {
    size_t ring = RINGS - 1;
    while (ring_at(ring).first > anchor)
        ring--;
    return ring;
}

Direction anchor_direction(size_t anchor) {
    Ring ring = ring_at(anchor_ring(anchor));
    return direction_of_lateral_polar(ring.lateral_deg,
                                      360.0 * (double)(anchor - ring.first) / (double)ring.count);
}

void fit_array_save(Weights *weights, const char *name, const void *array, size_t bytes) {
    memcpy(weights_add(weights, name, bytes / sizeof(float)), array, bytes);
}

const void *fit_array_load(const Weights *weights, const char *name, size_t bytes, GError **error) {
    const float largest = 300; // more could make a sound overflow
    const float *values = weights_get(weights, name, bytes / sizeof(float), error);
    for (size_t i = 0; values && i < bytes / sizeof(float); i++)
        if (fabsf(values[i]) > largest)
            return fail_null(error, "its array '%s' holds %g, which no training gives", name,
                             (double)values[i]);
    return values;
}

void palette_save(const Palette *palette, size_t grid_count, Weights *weights) {
    fit_array_save(weights, "typical", palette->typicals, grid_count * sizeof(Typical));
    fit_array_save(weights, "shapes", palette->shapes, SHAPES * sizeof(Contour));
    fit_array_save(weights, "unfitted", palette->unfitted_aims, ANCHORS * sizeof(Terms));
    fit_array_save(weights, "blur", &palette->blur, sizeof palette->blur);
    fit_array_save(weights, "least ild", &palette->least_ild_db, sizeof palette->least_ild_db);
}

// For what the models of earlier releases lack.
static float size_or(const Weights *weights, const char *name, float absent) {
    const float *value = fit_array_load(weights, name, sizeof *value, NULL);
    return value ? fabsf(*value) : absent;
}

bool palette_load(Palette *palette, size_t grid_count, const Weights *weights, GError **error) {
    palette->blur = size_or(weights, "blur", 0);
    palette->least_ild_db = size_or(weights, "least ild", -INFINITY);
    return (palette->typicals =
                fit_array_load(weights, "typical", grid_count * sizeof(Typical), error)) &&
           (palette->shapes = fit_array_load(weights, "shapes", SHAPES * sizeof(Contour), error)) &&
           (palette->unfitted_aims =
                fit_array_load(weights, "unfitted", ANCHORS * sizeof(Terms), error));
}

// By inverse distance, steeply enough that only the anchors around it count.
static Terms aim_between(const Vector *anchors, const Terms *aims, double blur,
                         Direction direction) {
    Vector place = direction_vector(direction);
    double weights[ANCHORS], total = 0;
    for (size_t i = 0; i < ANCHORS; i++) {
        double gap = 1.000001 - place.x * anchors[i].x - place.y * anchors[i].y -
                     place.z * anchors[i].z + blur;
        total += weights[i] = 1 / (gap * gap * gap);
    }
    Terms aim = {0};
    for (size_t i = 0; i < ANCHORS; i++)
        terms_add(&aim, (float)(weights[i] / total), &aims[i]);
    return aim;
}

void palette_make_hrirs(const Palette *palette, const Terms aims[ANCHORS], const size_t *places,
                        HrirSet *set) {
    Shaper shaper;
    shaper_init(&shaper, palette->shapes, palette->least_ild_db);
    Vector anchors[ANCHORS];
    for (size_t i = 0; i < ANCHORS; i++)
        anchors[i] = direction_vector(anchor_direction(i));
    for (size_t i = 0; i < set->count; i++) {
        const Typical *typical = &palette->typicals[places ? places[i] : i];
        Terms aim = aim_between(anchors, aims, palette->blur, set->directions[i]);
        Terms sound = shaper_best_sound(&shaper, typical, &aim);
        ContourPair spectra = shaper_spectra(&shaper, &typical->mean, &sound);
        contours_to_hrirs(&spectra, set, i);
    }
}
