#include "estimators/fit/style.h"

#include <math.h>

Style style_draw(size_t index, Random *random) {
    const double noises_db[] = {[PATTERN_LEVELS] = 7, [PATTERN_SLOPES] = 4, [PATTERN_RISES] = 2.5};
    Style style = {.kind = (PatternKind)(index % G_N_ELEMENTS(noises_db))};
    double low_hz = 700 * exp(random_between(random, 0, 1.2));
    double high_hz = random_between(random, 13000, 18000);
    style.bands = bands_between(low_hz, high_hz, random_between(random, 1, 1.5));
    style.has_broadband_ild = random_below(random, 3) == 0;
    style.noise_db = (float)(noises_db[style.kind] * random_between(random, 0.7, 1.3));
    style.ear_dominance =
        fmax(random_between(random, style.kind == PATTERN_LEVELS ? -1.5 : 0, 1.5), 0);
    style.binaural_trust = (float)random_between(random, 0.6, 1.2);
    style.elevation_deg = random_below(random, 2) ? 8 : OPEN_ELEVATION_DEG;
    return style;
}

Impression style_impression(const Style *style, const ContourPair *pair, float itd_s) {
    Impression impression = {.itd_s = itd_s};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        EarLevels levels = contour_levels(&pair->ears[ear], &style->bands);
        float level_db = style->has_broadband_ild ? levels.broadband_db : levels.mean_db;
        impression.ears[ear] = pattern_of_levels(&levels, &style->bands, style->kind);
        impression.ild_db += ear == EAR_RIGHT ? level_db : -level_db;
    }
    return impression;
}

Trust style_trust(const Style *style, double lateral_deg, float itd_s) {
    const double dominance_deg = 13; // after Baumgartner et al. (2014)
    Trust trust = {.ild = style->binaural_trust,
                   .itd = style->binaural_trust / (20e-6F + 0.05F * fabsf(itd_s))};
    double right = 1 / (1 + exp(-style->ear_dominance * lateral_deg / dominance_deg));
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double share = (ear == EAR_RIGHT ? right : 1 - right) / fmax(right, 1 - right);
        trust.ears[ear] = (float)sqrt(share) / style->noise_db;
    }
    return trust;
}
