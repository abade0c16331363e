#include "estimators/fit/atlas.h"

#include "estimators/regression/pca.h"

#include <math.h>

typedef struct {
    Cone rings[RINGS];
} EarSphere;

enum { SPHERE_VALUES = RINGS * CHANNELS * PLACES };

typedef struct {
    const Ears *ears;
    size_t count;                           // of single ears
    Blend blends[EAR_COUNT][RINGS][PLACES]; // where each place lies on the subjects' grid
} EarSurvey;

static Contour contour_at(const EarSurvey *survey, size_t index, size_t ring, size_t place) {
    Ear ear = index % EAR_COUNT;
    return contours_blend(survey->ears->spectra[index / EAR_COUNT],
                          &survey->blends[ear][ring][place])
        .ears[ear];
}

// The slopes at each place in the median plane, less their mean over the places.
typedef struct {
    Pattern places[PLACES];
} Signature;

static Signature signature_of(const EarSurvey *survey, size_t index, float log_scale) {
    Signature signature;
    Pattern mean = {0};
    for (size_t place = 0; place < PLACES; place++) {
        Contour own = contour_at(survey, index, 0, place), scaled = contour_scaled(&own, log_scale);
        signature.places[place] = pattern_of(&scaled, bands_auditory(), PATTERN_SLOPES);
        pattern_add(&mean, 1.0F / PLACES, &signature.places[place]);
    }
    for (size_t place = 0; place < PLACES; place++)
        pattern_add(&signature.places[place], -1, &mean);
    return signature;
}

static float best_scale(const EarSurvey *survey, size_t index, const Signature *goal) {
    enum { STEPS = 10, VALUES = PLACES * MOST_BANDS };
    const float step = 0.015F;
    float best = 0, most = -INFINITY;
    for (int i = -STEPS; i <= STEPS; i++) {
        Signature own = signature_of(survey, index, step * (float)i);
        const float *values = (const float *)&own;
        float likeness = floats_dot(values, (const float *)goal, VALUES) /
                         sqrtf(floats_dot(values, values, VALUES) + 1);
        if (likeness > most) {
            most = likeness;
            best = step * (float)i;
        }
    }
    return best;
}

// The log of the scale that makes each ear most like the mean of them all, once they are scaled.
static float *align(const EarSurvey *survey) {
    enum { ROUNDS = 3 };
    float *scales = g_new0(float, survey->count);
    for (int round = 0; round < ROUNDS; round++) {
        Signature goal = {0};
        for (size_t i = 0; i < survey->count; i++) {
            Signature own = signature_of(survey, i, scales[i]);
            for (size_t place = 0; place < PLACES; place++)
                pattern_add(&goal.places[place], 1, &own.places[place]);
        }
        float mean = 0;
        for (size_t i = 0; i < survey->count; i++)
            mean += (scales[i] = best_scale(survey, i, &goal)) / (float)survey->count;
        for (size_t i = 0; i < survey->count; i++)
            scales[i] -= mean;
    }
    return scales;
}

static EarSphere *aligned_spheres(const EarSurvey *survey) {
    g_autofree float *scales = align(survey);
    EarSphere *spheres = g_new(EarSphere, survey->count);
    for (size_t i = 0; i < survey->count; i++) {
        for (size_t ring = 0; ring < RINGS; ring++) {
            for (size_t place = 0; place < PLACES; place++) {
                Contour own = contour_at(survey, i, ring, place);
                Contour scaled = contour_scaled(&own, scales[i]);
                cone_set(&spheres[i].rings[ring], place, &scaled);
            }
        }
    }
    return spheres;
}

// There are far fewer ears than values, so each mode is found as a sum of ears. Rings count by the
// square of their size: the far side of the head varies much, and tells little.
static void learn_modes(Atlas *atlas, const EarSphere *departures, size_t count) {
    enum { CONE_VALUES = CHANNELS * PLACES };
    g_autofree double *columns = g_new(double, SPHERE_VALUES *count);
    for (size_t ring = 0; ring < RINGS; ring++) {
        double weight = pow(cos(to_radians(ring_at(ring).lateral_deg)), 2);
        for (size_t value = 0; value < CONE_VALUES; value++)
            for (size_t i = 0; i < count; i++)
                columns[(ring * CONE_VALUES + value) * count + i] =
                    weight * departures[i].rings[ring].db[value / PLACES].at[value % PLACES];
    }
    size_t modes = MIN(MODES, count);
    g_autofree double *axes = g_new(double, modes *count);
    double variances[MODES];
    pca(columns, SPHERE_VALUES, count, modes, axes, variances);
    for (size_t ring = 0; ring < RINGS; ring++)
        for (size_t mode = 0; mode < modes; mode++)
            for (size_t i = 0; i < count; i++)
                cone_add(&atlas->modes[ring][mode],
                         (float)(axes[mode * count + i] / sqrt((double)count)),
                         &departures[i].rings[ring]);
}

Atlas *atlas_learn(const Ears *ears) {
    g_autofree EarSurvey *survey = g_new(EarSurvey, 1);
    survey->ears = ears;
    survey->count = EAR_COUNT * ears->subject_count;
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (size_t ring = 0; ring < RINGS; ring++)
            for (size_t place = 0; place < PLACES; place++)
                grid_blend(ears->grid, atlas_direction(atlas_ring(ring, ear), place),
                           &survey->blends[ear][ring][place]);
    g_autofree EarSphere *spheres = aligned_spheres(survey);
    Atlas *atlas = g_new0(Atlas, 1);
    for (size_t ring = 0; ring < RINGS; ring++) {
        for (size_t i = 0; i < survey->count; i++)
            cone_add(&atlas->mean[ring], 1 / (float)survey->count, &spheres[i].rings[ring]);
        for (size_t i = 0; i < survey->count; i++)
            cone_add(&spheres[i].rings[ring], -1, &atlas->mean[ring]);
    }
    learn_modes(atlas, spheres, survey->count);
    return atlas;
}

// One standard normal value for each ear. A person's two ears are much alike.
static void draw_pair(double likeness, Random *random, float pair[EAR_COUNT]) {
    double first = random_normal(random);
    pair[EAR_LEFT] = (float)first;
    pair[EAR_RIGHT] =
        (float)(likeness * first + sqrt(1 - likeness * likeness) * random_normal(random));
}

Anatomy anatomy_draw(const FitSettings *settings, Random *random) {
    const double likeness = (double)settings->ear_likeness_pct / 100;
    const float pinna_channel = 19; // 4.8 kHz
    const float smooth = 0.6F;      // the correlation from one channel to the next
    Anatomy anatomy;
    float pair[EAR_COUNT];
    for (size_t mode = 0; mode < MODES; mode++) {
        draw_pair(likeness, random, pair);
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            anatomy.ears[ear].modes[mode] = pair[ear];
    }
    for (size_t wave = 0; wave < WAVES; wave++) {
        float last[EAR_COUNT];
        draw_pair(likeness, random, last);
        for (size_t channel = 0; channel < CHANNELS; channel++) {
            float size = channel == CHANNEL_BROADBAND
                             ? 0.4F
                             : CLAMP((float)channel / pinna_channel, 0.3F, 1);
            draw_pair(likeness, random, pair);
            for (Ear ear = 0; ear < EAR_COUNT; ear++) {
                last[ear] = smooth * last[ear] + sqrtf(1 - smooth * smooth) * pair[ear];
                anatomy.ears[ear].ripples_db[wave][channel] =
                    settings->ripple_db * size * last[ear];
            }
        }
    }
    return anatomy;
}

// Spherical harmonics of low order: [RINGS][WAVES].
static const PlaceRow *waves(void) {
    static PlaceRow made[RINGS * WAVES];
    static gsize is_made;
    if (g_once_init_enter(&is_made)) {
        for (size_t i = 0; i < (size_t)RINGS * PLACES; i++) {
            Vector v = direction_vector(atlas_direction(i / PLACES, i % PLACES));
            double x = v.x, y = v.y, z = v.z, xx = x * x, zz = z * z;
            const double values[WAVES] = {1,
                                          x,
                                          z,
                                          2 * x * y,
                                          2 * z * y,
                                          xx - zz,
                                          2 * x * z,
                                          x * (xx - 3 * zz),
                                          z * (3 * xx - zz)};
            for (size_t wave = 0; wave < WAVES; wave++)
                made[i / PLACES * WAVES + wave].at[i % PLACES] = (float)values[wave];
        }
        g_once_init_leave(&is_made, 1);
    }
    return made;
}

void atlas_departure(const Atlas *atlas, const Anatomy *anatomy, size_t ring, ConePair *departure) {
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        const PlaceRow *shapes = &waves()[atlas_ring(ring, ear) * WAVES];
        const Cone *modes = atlas->modes[atlas_ring(ring, ear)];
        for (size_t channel = 0; channel < CHANNELS; channel++) {
            PlaceRow sum = {0};
            for (size_t mode = 0; mode < MODES; mode++)
                places_add(&sum, anatomy->ears[ear].modes[mode], &modes[mode].db[channel]);
            for (size_t wave = 0; wave < WAVES; wave++)
                places_add(&sum, anatomy->ears[ear].ripples_db[wave][channel], &shapes[wave]);
            departure->ears[ear].db[channel] = sum;
        }
    }
}
