#include "estimators/fit/matching.h"

#include <math.h>

// Where the bands lie among the nodes, and how far they move for each unit of an ear's log scale.
typedef struct {
    float centres[MOST_BANDS], moves[MOST_BANDS];
    float skirt; // the share of each neighbour in a band's level
} BandLayout;

typedef struct {
    BandLayout layouts[BAND_LAYOUTS];
    PlaceRow elevations_deg[RINGS];
} MatchingTables;

// Each lies a quarter of a band above the last, and every other one has a gammatone's skirts.
static BandLayout layout_at(size_t index) {
    BandLayout layout = {.skirt = index % 2 ? 0.1F : 0};
    Bands bands = bands_between(630 + 24 * (double)index, 20000, 1);
    for (size_t band = 0; band < MOST_BANDS; band++) {
        float centre = layout.centres[band] = (bands.edges[band] + bands.edges[band + 1]) / 2;
        layout.moves[band] = contour_position_scaled(centre, 1) - centre;
    }
    return layout;
}

static const MatchingTables *tables(void) {
    static MatchingTables made;
    static gsize is_made;
    if (g_once_init_enter(&is_made)) {
        for (size_t i = 0; i < BAND_LAYOUTS; i++)
            made.layouts[i] = layout_at(i);
        for (size_t ring = 0; ring < RINGS; ring++)
            for (size_t place = 0; place < PLACES; place++)
                made.elevations_deg[ring].at[place] =
                    (float)atlas_direction(ring, place).elevation_deg;
        g_once_init_leave(&is_made, 1);
    }
    return &made;
}

// ---- Cues

// Returns the mean level.
static PlaceRow patterns_of_cone(const Cone *cone, size_t way, float log_scale,
                                 PlaceRow *restrict patterns) {
    const BandLayout *layout = &tables()->layouts[way % BAND_LAYOUTS];
    PlaceRow sharp[MOST_BANDS], levels[MOST_BANDS], mean = {0};
    for (size_t band = 0; band < MOST_BANDS; band++)
        sharp[band] = cone_levels(cone, layout->centres[band] - log_scale * layout->moves[band]);
    for (size_t band = 0; band < MOST_BANDS; band++) {
        const Quad *below = sharp[MAX(band, 1) - 1].quads, *own = sharp[band].quads,
                   *above = sharp[MIN(band + 1, MOST_BANDS - 1)].quads;
        FOR_EACH_QUAD (i)
            levels[band].quads[i] = own[i] + layout->skirt * (below[i] + above[i] - 2 * own[i]);
        places_add(&mean, 1.0F / MOST_BANDS, &levels[band]);
    }
    PatternKind kind = way_kind(way);
    for (size_t band = 0; band < MOST_BANDS; band++) {
        const PlaceRow *base = kind == PATTERN_LEVELS ? &mean : &levels[MAX(band, 1) - 1];
        FOR_EACH_QUAD (i) {
            Quad value = levels[band].quads[i] - base->quads[i];
            patterns[band].quads[i] = kind == PATTERN_RISES ? quad_positive_part(value) : value;
        }
    }
    return mean;
}

// `log_scales` raises the frequencies of each ear's features.
static void cues_of_cones(const ConePair *cones, size_t way, const float log_scales[EAR_COUNT],
                          PlaceRow cues[CUES]) {
    cues[CUE_MEAN_ILD] = cues[CUE_BROADBAND_ILD] = (PlaceRow){0};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        const Cone *cone = &cones->ears[ear];
        PlaceRow mean =
            patterns_of_cone(cone, way, log_scales[ear], &cues[(size_t)ear * MOST_BANDS]);
        float sign = ear == EAR_RIGHT ? 1 : -1;
        places_add(&cues[CUE_MEAN_ILD], sign, &mean);
        places_add(&cues[CUE_BROADBAND_ILD], sign, &cone->db[CHANNEL_BROADBAND]);
    }
}

// A sound's spectrum runs straight from node to node, which rounds its peaks.
static Contour as_rendered(const Contour *contour) {
    Contour rendered = *contour;
    for (size_t node = 1; node + 1 < CONTOUR_NODES; node++)
        rendered.db[node] +=
            (contour->db[node - 1] - 2 * contour->db[node] + contour->db[node + 1]) / 8;
    return rendered;
}

void impressions_of(const ContourPair *spectra, size_t count, Impression *impressions) {
    g_assert(count <= PLACES);
    ConePair cones = {0};
    for (size_t i = 0; i < count; i++) {
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            Contour rendered = as_rendered(&spectra[i].ears[ear]);
            cone_set(&cones.ears[ear], i, &rendered);
        }
    }
    for (size_t way = 0; way < WAYS; way++) {
        PlaceRow cues[CUES];
        cues_of_cones(&cones, way, (const float[EAR_COUNT]){0}, cues);
        for (size_t i = 0; i < count; i++)
            for (size_t cue = 0; cue < CUES; cue++)
                impressions[i].cues[way][cue] = cues[cue].at[i];
    }
}

// ---- What the habits mean. Their ranges are meant to take in the published models, and more.

static float logistic(float value) {
    return 1 / (1 + expf(-value));
}

float listening_lapse_rate(const ListeningStyle *style) {
    return 0.02F + 0.6F * logistic(1.3F * style->habits[HABIT_LAPSES] - 2.2F);
}

static void find_trusts(const FitSettings *settings, const ListeningStyle *style, size_t ring,
                        float trusts[CUES]) {
    static const struct {
        float noise_db, dominance; // of the nearer ear: 1 is that of Baumgartner et al. (2014)
    } usual[] = {
        [PATTERN_LEVELS] = {13, 0}, [PATTERN_SLOPES] = {4.5F, 0.7F}, [PATTERN_RISES] = {3, 0.7F}};
    const float *habits = style->habits, dominance_deg = 13;
    PatternKind kind = way_kind(style->way);
    float noise_db = usual[kind].noise_db * expf(0.5F * habits[HABIT_NOISE]);
    float lowest = 5 * habits[HABIT_LOWEST_BAND] - 1;
    float highest = MOST_BANDS + 1.5F * habits[HABIT_HIGHEST_BAND];
    float dominance = MAX(usual[kind].dominance + 0.6F * habits[HABIT_EAR_DOMINANCE], 0);
    float right = logistic(dominance * (float)ring_at(ring).lateral_deg / dominance_deg);
    for (int band = 0; band < MOST_BANDS; band++) {
        float trust = CLAMP((float)band - lowest, 0, 1) * CLAMP(highest - (float)band, 0, 1) * 2 /
                      (noise_db * noise_db);
        trusts[EAR_LEFT * MOST_BANDS + band] = (1 - right) * trust;
        trusts[EAR_RIGHT * MOST_BANDS + band] = right * trust;
    }
    float ild_noise_db = settings->ild_noise_db * expf(0.4F * habits[HABIT_ILD_NOISE]);
    trusts[CUE_MEAN_ILD] = trusts[CUE_BROADBAND_ILD] = 0;
    trusts[habits[HABIT_ILD_KIND] > 0 ? CUE_BROADBAND_ILD : CUE_MEAN_ILD] =
        1 / (ild_noise_db * ild_noise_db);
}

// The log of the chance of each place before any sound. Few listeners expect one from far below.
static PlaceRow expectations_of(const ListeningStyle *style, size_t ring) {
    const float *habits = style->habits, *elevations_deg = tables()->elevations_deg[ring].at;
    float spread_deg = 60 * expf(0.4F * habits[HABIT_ELEVATION_SPREAD]);
    float lowest_deg = MIN(-55 + 25 * habits[HABIT_LOWEST_PLACE], -30);
    PlaceRow row;
    for (size_t place = 0; place < PLACES; place++) {
        float height = elevations_deg[place] / spread_deg;
        float depth_deg = MAX(lowest_deg - elevations_deg[place], 0);
        row.at[place] = (place < PLACES / 2 ? 0.5F : -0.5F) * habits[HABIT_FRONT_BIAS] -
                        height * height / 2 - depth_deg * depth_deg / 20;
    }
    return row;
}

// The ILD that goes with an ITD depends on the head, and on the lab that measured it.
static void remember(const Atlas *atlas, const FitSettings *settings, size_t ring,
                     const ConePair *departure, const ListeningStyle *style, PlaceRow cues[CUES]) {
    const float *habits = style->habits;
    ConePair own = *departure;
    float log_scales[EAR_COUNT];
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        cone_add(&own.ears[ear], 1, &atlas->mean[atlas_ring(ring, ear)]);
        log_scales[ear] = 0.075F * habits[HABIT_EAR_SIZE] +
                          (ear == EAR_RIGHT ? 0.015F : -0.015F) * habits[HABIT_EAR_SIZE_DIFFERENCE];
    }
    cues_of_cones(&own, style->way, log_scales, cues);
    float gain = 1 + 0.1F * habits[HABIT_ILD_GAIN];
    float offset_db = settings->ild_offset_db * habits[HABIT_ILD_OFFSET];
    for (size_t cue = CUE_MEAN_ILD; cue < CUES; cue++)
        FOR_EACH_QUAD (i)
            cues[cue].quads[i] = gain * cues[cue].quads[i] + offset_db;
}

// ---- Matching

// The listener takes the place that is nearest to the cues once noise is added to them. That is
// close to drawing it by a softmax whose temperature is the noise on the places' differences.
void matcher_init(Matcher *matcher, const Atlas *atlas, const FitSettings *settings, size_t ring,
                  const ConePair *departure, const ListeningStyle *style) {
    PlaceRow cues[CUES], squares = {0};
    remember(atlas, settings, ring, departure, style, cues);
    float *trusts = matcher->trusts, mean_squares = 0;
    find_trusts(settings, style, ring, trusts);
    for (size_t cue = 0; cue < CUES; cue++) {
        FOR_EACH_QUAD (i)
            squares.quads[i] += trusts[cue] * cues[cue].quads[i] * cues[cue].quads[i];
        float mean = places_sum(&cues[cue]) / PLACES;
        mean_squares += trusts[cue] * mean * mean;
    }
    float variance = MAX(places_sum(&squares) / PLACES - mean_squares, 0);
    float sharpness = settings->decisiveness * expf(0.2F * style->habits[HABIT_DECISIVENESS]) /
                      sqrtf(0.1F + 0.4F * variance);
    PlaceRow expectations = expectations_of(style, ring);
    matcher->way = style->way;
    FOR_EACH_QUAD (i)
        matcher->offsets.quads[i] = sharpness * (expectations.quads[i] - squares.quads[i] / 2);
    for (size_t cue = 0; cue < CUES; cue++) {
        float weight = sharpness * trusts[cue];
        FOR_EACH_QUAD (i)
            matcher->weights[cue].quads[i] = weight * cues[cue].quads[i];
    }
}

// The noise is uniform, which is quicker to draw. Its sum over the cues is nearly normal.
void matcher_in_one_trial(Matcher *trial, const Matcher *matcher, const FitSettings *settings,
                          Random *random) {
    const double reach = sqrt(3) * (double)settings->heard_noise;
    *trial = (Matcher){.way = matcher->way};
    places_add(&trial->offsets, settings->sharpening, &matcher->offsets);
    for (size_t cue = 0; cue < CUES; cue++) {
        places_add(&trial->weights[cue], settings->sharpening, &matcher->weights[cue]);
        if (matcher->trusts[cue] > 0)
            places_add(&trial->offsets,
                       (float)random_between(random, -reach, reach) / sqrtf(matcher->trusts[cue]),
                       &trial->weights[cue]);
    }
}

// In proportion to the chances. (1 + x / 16) to the 16th is near enough to exp(x), and far quicker.
static inline PlaceRow odds_of(const Matcher *matcher, const Impression *sound) {
    PlaceRow scores = matcher->offsets;
    for (size_t cue = 0; cue < CUES; cue++)
        places_add(&scores, sound->cues[matcher->way][cue], &matcher->weights[cue]);
    Quad most = scores.quads[0];
    FOR_EACH_QUAD (i)
        most += quad_positive_part(scores.quads[i] - most);
    float best = MAX(MAX(most[0], most[1]), MAX(most[2], most[3]));
    FOR_EACH_QUAD (i) {
        // The small addition keeps the powers clear of denormal numbers, which are slow.
        Quad root = quad_positive_part(1 + (scores.quads[i] - best) * 0.0625F) + 0.05F;
        root *= root;
        root *= root;
        root *= root;
        scores.quads[i] = root * root;
    }
    return scores;
}

PlaceRow matcher_chances(const Matcher *matcher, const Impression *sound) {
    PlaceRow odds = odds_of(matcher, sound), chances = {0};
    places_add(&chances, 1 / places_sum(&odds), &odds);
    return chances;
}

float matcher_front_chance(const Matcher *matcher, const Impression *sound) {
    G_STATIC_ASSERT(QUADS == 6);
    PlaceRow odds = odds_of(matcher, sound);
    return quad_sum(odds.quads[0] + odds.quads[1] + odds.quads[2]) / places_sum(&odds);
}
