#include "estimators/fit/aiming.h"

#include "stimuli/dsp/decibels.h"

#include <math.h>

// A miss costs as it does in the local polar error until it is a quadrant error. Near the
// horizontal plane, a share of the worth is for the right half. That grows toward the sides, where
// the places on a ring lie closer together.
static PlaceRow worths_for(const FitSettings *settings, size_t anchor) {
    const double width_deg = 45, median_share = 0.2;
    double polar_deg = direction_polar_deg(anchor_direction(anchor));
    double sideways = fabs(direction_vector(anchor_direction(anchor)).y);
    double half_share =
        median_share + (1 - median_share) * (double)settings->side_half_share * sideways;
    double forward = cos(to_radians(polar_deg)), share = half_share * forward * forward;
    PlaceRow worths;
    for (size_t place = 0; place < PLACES; place++) {
        double miss = azimuth_wrap(place_polar_deg(place) - polar_deg) / width_deg;
        bool is_same_half = (place < PLACES / 2) == (forward > 0);
        worths.at[place] = (float)((1 - share) * exp(-miss * miss / 2) + share * is_same_half);
    }
    return worths;
}

static void measure_term(Aiming *aiming, size_t term) {
    ContourPair ends[2];
    for (size_t end = 0; end < 2; end++) {
        Terms sound = {0};
        sound.values[term] = end ? 0.5F : -0.5F;
        ends[end] = shaper_spectra(&aiming->shaper, &(ContourPair){0}, &sound);
    }
    Impression heard[2];
    impressions_of(ends, 2, heard);
    for (size_t way = 0; way < WAYS; way++) {
        size_t uncut = way_kind(way) == PATTERN_RISES
                           ? (size_t)PATTERN_SLOPES * BAND_LAYOUTS + way % BAND_LAYOUTS
                           : way;
        for (size_t cue = 0; cue < CUES; cue++)
            aiming->by_term[way][cue].values[term] =
                heard[1].cues[uncut][cue] - heard[0].cues[uncut][cue];
    }
}

Aiming *aiming_new(const FitSettings *settings, const Palette *palette, const Grid *grid) {
    Aiming *aiming = g_new0(Aiming, 1);
    aiming->settings = settings;
    shaper_init(&aiming->shaper, palette->shapes, palette->least_ild_db);
    for (size_t anchor = 0; anchor < ANCHORS; anchor++) {
        aiming->typicals[anchor] = typical_at(palette->typicals, grid, anchor_direction(anchor));
        aiming->worths[anchor] = worths_for(settings, anchor);
    }
    for (size_t term = TERM_ILD; term < TERMS; term++)
        measure_term(aiming, term);
    return aiming;
}

ContourPair aiming_spectra(const Aiming *aiming, size_t anchor, const Terms *sound) {
    return shaper_spectra(&aiming->shaper, &aiming->typicals[anchor].mean, sound);
}

static ContourPair spectra_for_aim(const Aiming *aiming, size_t anchor, const Terms *aim) {
    Terms sound = shaper_best_sound(&aiming->shaper, &aiming->typicals[anchor], aim);
    return aiming_spectra(aiming, anchor, &sound);
}

// How the mean worth of a sound to the listeners grows with each term. Those who gain little from
// it count for somewhat more.
static Terms gradient_at(const Aiming *aiming, size_t anchor, const Impression *sound,
                         const Matcher *matchers, size_t count) {
    const PlaceRow *worths = &aiming->worths[anchor];
    Quad by_cue[WAYS][CUES] = {0};
    for (const Matcher *matcher = matchers; matcher < matchers + count; matcher++) {
        PlaceRow pulls = matcher_chances(matcher, sound);
        float worth = quad_sum(places_products(&pulls, worths));
        float weight = 1 / ((worth + 0.5F) * (float)count);
        FOR_EACH_QUAD (i)
            pulls.quads[i] *= weight * (worths->quads[i] - worth);
        for (size_t cue = 0; cue < CUES; cue++)
            by_cue[matcher->way][cue] += places_products(&matcher->weights[cue], &pulls);
    }
    Terms gradient = {0};
    for (size_t way = 0; way < WAYS; way++) {
        for (size_t cue = 0; cue < CUES; cue++) {
            float slope = quad_sum(by_cue[way][cue]);
            bool is_cut_off = cue < CUE_MEAN_ILD && sound->cues[way][cue] == 0;
            if (slope != 0 && !is_cut_off)
                terms_add(&gradient, slope, &aiming->by_term[way][cue]);
        }
    }
    return gradient;
}

// An aim is the sum of its steps uphill, and the shaper keeps its sound within bounds. The steps
// are of one length unless the ground is flat.
static void climb(const Aiming *aiming, Terms *aim, Terms gradient, float step) {
    const float flat = 0.02F;
    gradient.values[TERM_ILD] *= aiming->settings->ild_haste;
    terms_add(aim, step / (sqrtf(terms_dot(&gradient, &gradient)) + flat), &gradient);
}

// A test may take out what all directions share, so no sound must count on that.
static void equalise(ContourPair spectra[ANCHORS]) {
    double powers[CONTOUR_NODES] = {0}, total = 0;
    for (size_t anchor = 0; anchor < ANCHORS; anchor++) {
        Ring ring = ring_at(anchor_ring(anchor));
        double area = cos(to_radians(ring.lateral_deg)) / (double)ring.count;
        total += EAR_COUNT * area;
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            for (size_t node = 0; node < CONTOUR_NODES; node++)
                powers[node] += area * db_to_gain(2 * spectra[anchor].ears[ear].db[node]);
    }
    Contour shared;
    for (size_t node = 0; node < CONTOUR_NODES; node++)
        shared.db[node] = (float)power_to_db(powers[node] / total);
    for (size_t anchor = 0; anchor < ANCHORS; anchor++)
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            contour_add(&spectra[anchor].ears[ear], -1, &shared);
}

// The climb stops early, before it has made too much of these few listeners' quirks. Each round
// asks half of them, in a new trial.
void aiming_for_all(const Aiming *aiming, const Matcher *matchers, size_t count,
                    Terms aims[ANCHORS]) {
    enum { ROUNDS = 12 };
    g_autofree Matcher *half = g_new(Matcher, count / 2);
    Random random = random_from_seed(0);
    for (size_t anchor = 0; anchor < ANCHORS; anchor++)
        aims[anchor] = (Terms){0};
    for (size_t round = 0; round < ROUNDS; round++) {
        ContourPair spectra[ANCHORS];
        for (size_t anchor = 0; anchor < ANCHORS; anchor++)
            spectra[anchor] = spectra_for_aim(aiming, anchor, &aims[anchor]);
        equalise(spectra);
        for (size_t index = 0; index < RINGS; index++) {
            Ring ring = ring_at(index);
            const Matcher *asked = &matchers[index * count + round % 2 * count / 2];
            for (size_t i = 0; i < count / 2; i++)
                matcher_in_one_trial(&half[i], &asked[i], aiming->settings, &random);
            Impression heard[PLACES];
            impressions_of(&spectra[ring.first], ring.count, heard);
            for (size_t i = 0; i < ring.count; i++)
                climb(aiming, &aims[ring.first + i],
                      gradient_at(aiming, ring.first + i, &heard[i], half, count / 2),
                      aiming->settings->step);
        }
    }
}

void aiming_for_each(const Aiming *aiming, size_t anchor, const Matcher *matchers, size_t count,
                     Terms *sounds) {
    enum { ROUNDS = 4 };
    const float step = 0.6F;
    Terms aims[PLACES] = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        ContourPair spectra[PLACES] = {0};
        Impression heard[PLACES];
        for (size_t i = 0; i < count; i++)
            spectra[i] = spectra_for_aim(aiming, anchor, &aims[i]);
        impressions_of(spectra, count, heard);
        for (size_t i = 0; i < count; i++)
            climb(aiming, &aims[i], gradient_at(aiming, anchor, &heard[i], &matchers[i], 1), step);
    }
    for (size_t i = 0; i < count; i++)
        sounds[i] = shaper_best_sound(&aiming->shaper, &aiming->typicals[anchor], &aims[i]);
}
