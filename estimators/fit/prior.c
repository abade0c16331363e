#include "estimators/fit/prior.h"

#include <math.h>
#include <string.h>

Terms margin_change(const MarginModel *model, const float traits[TRAITS]) {
    Terms change = {0};
    for (size_t trait = 0; trait < TRAITS; trait++)
        terms_add(&change, traits[trait], &model->by_trait[trait]);
    return change;
}

void margin_loadings(const MarginModel *model, const Terms *sound, float loadings[TRAITS]) {
    for (size_t trait = 0; trait < TRAITS; trait++)
        loadings[trait] = terms_dot(&model->by_trait[trait], sound);
}

Direction spot_direction(size_t spot) {
    static const double azimuths_deg[SPOTS] = {0, 20, -20, 45, -45, 180, 160, -160, 135, -135};
    return (Direction){azimuths_deg[spot], 0};
}

// Rings around the line through the ears.
Direction anchor_direction(size_t anchor) {
    static const struct {
        double lateral_deg;
        size_t count;
    } rings[] = {{0, 16}, {22, 16}, {-22, 16}, {45, 12}, {-45, 12},
                 {62, 8}, {-62, 8}, {80, 4},   {-80, 4}};
    size_t ring = 0;
    while (anchor >= rings[ring].count)
        anchor -= rings[ring++].count;
    return direction_of_lateral_polar(rings[ring].lateral_deg,
                                      360.0 * (double)anchor / (double)rings[ring].count);
}

// Each array is made of nothing but floats, so it is stored as those.
enum { TYPICALS, SHAPE_LIST, SPOT_MARGINS, SOUNDS, ANCHOR_LIST, AIMS, ARRAYS };

static const char *const array_names[ARRAYS] = {"typical", "shapes",  "spots",
                                                "sounds",  "anchors", "unfitted"};

static size_t array_count(size_t array, size_t grid_count) {
    const size_t bytes[ARRAYS] = {
        grid_count * sizeof(Typical), SHAPES * sizeof(Contour),
        SPOTS * sizeof(MarginModel),  sizeof(Terms) * SPOTS * SOUNDS_PER_SPOT,
        ANCHORS * sizeof(Anchor),     ANCHORS * sizeof(Terms),
    };
    return bytes[array] / sizeof(float);
}

void prior_save(const Prior *prior, size_t grid_count, Weights *weights) {
    const void *arrays[ARRAYS] = {prior->typicals, prior->shapes,  prior->spots,
                                  prior->sounds,   prior->anchors, prior->unfitted_aims};
    for (size_t i = 0; i < ARRAYS; i++) {
        size_t count = array_count(i, grid_count);
        memcpy(weights_add(weights, array_names[i], count), arrays[i], count * sizeof(float));
    }
}

bool prior_load(Prior *prior, size_t grid_count, const Weights *weights, GError **error) {
    const float largest = 300; // more could make a sound overflow
    const void *arrays[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++) {
        size_t count = array_count(i, grid_count);
        const float *values = weights_get(weights, array_names[i], count, error);
        if (!values)
            return false;
        for (size_t k = 0; k < count; k++)
            if (fabsf(values[k]) > largest)
                return fail(error, "its array '%s' holds %g, which no training gives",
                            array_names[i], (double)values[k]);
        arrays[i] = values;
    }
    *prior = (Prior){arrays[TYPICALS], arrays[SHAPE_LIST],  arrays[SPOT_MARGINS],
                     arrays[SOUNDS],   arrays[ANCHOR_LIST], arrays[AIMS]};
    return true;
}

// By inverse distance, steeply enough that only the anchors around it count.
static Terms margin_between(const Vector *anchors, const Terms *margins, Direction direction) {
    Vector place = direction_vector(direction);
    double weights[ANCHORS], total = 0;
    for (size_t i = 0; i < ANCHORS; i++) {
        double gap =
            1.000001 - place.x * anchors[i].x - place.y * anchors[i].y - place.z * anchors[i].z;
        total += weights[i] = 1 / (gap * gap * gap);
    }
    Terms margin = {0};
    for (size_t i = 0; i < ANCHORS; i++)
        terms_add(&margin, (float)(weights[i] / total), &margins[i]);
    return margin;
}

void prior_make_hrirs(const Prior *prior, const Terms aims[ANCHORS], const size_t *places,
                      HrirSet *set) {
    Shaper shaper;
    shaper_init(&shaper, prior->shapes);
    Vector anchors[ANCHORS];
    for (size_t i = 0; i < ANCHORS; i++)
        anchors[i] = direction_vector(anchor_direction(i));
    for (size_t i = 0; i < set->count; i++) {
        const Typical *typical = &prior->typicals[places ? places[i] : i];
        Terms margin = margin_between(anchors, aims, set->directions[i]);
        Terms sound = shaper_best_sound(&shaper, typical, &margin);
        ContourPair spectra = shaper_spectra(&shaper, &typical->mean, &sound);
        contours_to_hrirs(&spectra, set, i);
    }
}
