#include "estimators/fit/population.h"

#include "common/random.h"

#include <math.h>

// A listener remembers its spectra at these places: rings around the line through the ears.
enum { RING_STEP_DEG = 4, WIDEST_RING_DEG = 88, MEDIAN_RING_PLACES = 26 };

// Ears of other people and other labs differ from the training's in size and in detail.
static const double SIZE_SPREAD = 0.08;
static const double LARGEST_RIPPLE_DB = 6;
enum { RIPPLES = 8, RIPPLE_NODE_STEP = 2 };

// The margins are straight lines drawn at the mean spectra. A listener with more noise than it has
// weighs more places, which keeps the lines true further out.
static const double TEMPERATURE = 4;

static const double LEVEL_NOISE_DB = 7;
static const double SLOPE_NOISE_DB = 4;
static const double RISE_NOISE_DB = 2.5;
static const double FLAT_SHARE = 0.5;
static const double AIM_DEG = 15;
static const double LEAST_TRUST = 0.5;

typedef struct {
    Vector vector;
    double lateral_deg, polar_deg, elevation_deg;
    Blend blends[2]; // at the place, and at its mirror image in the median plane
} Place;

// A direction at which sounds are judged.
typedef struct {
    Place place;
    ContourPair mean;
    float ild_db, itd_s;
} Target;

typedef struct {
    const Ears *ears;
    GArray *places;
    Target targets[SPOTS + ANCHORS];
} Scene;

typedef struct {
    PatternKind kind;
    Bands bands;
    float noise_db;       // on each value of a pattern
    double ear_dominance; // 0 if both ears count alike at every side
    float binaural_trust; // 1 if the ILD has 1 dB of noise, and the ITD what people just notice
    double elevation_deg; // how far from the horizontal plane it expects sounds that lie in it
} Style;

typedef struct {
    Pattern ears[EAR_COUNT];
    float ild_db, itd_s;
} Memory;

static double between(Random *random, double low, double high) {
    return low + (high - low) * random_uniform(random);
}

static Place place_at(const Ears *ears, Direction direction) {
    Place place = {direction_vector(direction),
                   direction_lateral_deg(direction),
                   direction_polar_deg(direction),
                   direction.elevation_deg,
                   {{0}}};
    grid_blend(ears->grid, direction, &place.blends[0]);
    direction.azimuth_deg = azimuth_wrap(-direction.azimuth_deg);
    grid_blend(ears->grid, direction, &place.blends[1]);
    return place;
}

static float itd_at(const Ears *ears, size_t subject, const Blend *blend) {
    double itd_s = 0;
    for (size_t i = 0; i < blend->count; i++)
        itd_s += blend->weights[i] * ears->itds_s[subject * ears->grid_count + blend->corners[i]];
    return (float)itd_s;
}

static Target target_at(const Ears *ears, Direction direction) {
    Target target = {.place = place_at(ears, direction)};
    const Blend *blends = target.place.blends;
    target.mean = typical_blend(ears->typicals, &blends[0]).mean;
    target.ild_db = contours_ild_db(&target.mean);
    for (size_t s = 0; s < ears->subject_count; s++)
        target.itd_s += (itd_at(ears, s, &blends[0]) - itd_at(ears, s, &blends[1])) / 2 /
                        (float)ears->subject_count;
    return target;
}

static void scene_init(Scene *scene, const Ears *ears) {
    scene->ears = ears;
    scene->places = g_array_new(FALSE, FALSE, sizeof(Place));
    for (int deg = -WIDEST_RING_DEG; deg <= WIDEST_RING_DEG; deg += RING_STEP_DEG) {
        int count = 2 * MAX((int)round(MEDIAN_RING_PLACES / 2.0 * cos(to_radians(deg))), 2);
        for (int i = 0; i < count; i++) {
            Place place = place_at(ears, direction_of_lateral_polar(deg, 360.0 * i / count));
            g_array_append_val(scene->places, place);
        }
    }
    for (size_t i = 0; i < SPOTS + ANCHORS; i++)
        scene->targets[i] =
            target_at(ears, i < SPOTS ? spot_direction(i) : anchor_direction(i - SPOTS));
}

static Style style_draw(Random *random) {
    const double noises_db[] = {[PATTERN_LEVELS] = LEVEL_NOISE_DB,
                                [PATTERN_SLOPES] = SLOPE_NOISE_DB,
                                [PATTERN_RISES] = RISE_NOISE_DB};
    Style style = {.kind = (PatternKind)random_below(random, G_N_ELEMENTS(noises_db))};
    double low_hz = 700 * exp(between(random, 0, 1.5)), high_hz = between(random, 13000, 18000);
    style.bands = bands_between(low_hz, high_hz, between(random, 1, 1.6));
    style.noise_db = (float)(noises_db[style.kind] * between(random, 0.7, 1.3));
    style.ear_dominance = fmax(between(random, style.kind == PATTERN_LEVELS ? -1.5 : 0, 1.5), 0);
    style.binaural_trust = (float)between(random, LEAST_TRUST, 1.2);
    style.elevation_deg = random_uniform(random) < FLAT_SHARE ? 15 : 70;
    return style;
}

// A change of the spectra that is smooth in frequency, and rises and falls across the sphere.
typedef struct {
    Vector wave;
    double phase;
    ContourPair change;
} Ripple;

static Ripple ripple_draw(Random *random, double size_db) {
    Ripple ripple = {.phase = between(random, 0, 2 * G_PI)};
    ripple.wave.x = 1.5 * random_normal(random);
    ripple.wave.y = 1.5 * random_normal(random);
    ripple.wave.z = 1.5 * random_normal(random);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double last = random_normal(random);
        for (size_t node = 0; node < CONTOUR_NODES; node++) {
            double next = random_normal(random), pinna = CLAMP((double)node / 24, 0.2, 1);
            ripple.change.ears[ear].db[node] =
                (float)(size_db * pinna * pinna * (last + next) * 0.6);
            last = next;
        }
    }
    return ripple;
}

static void remember(const Scene *scene, size_t subject, bool mirrored, const Style *style,
                     Random *random, Memory *memories) {
    Bands bands = bands_scaled(&style->bands, exp(SIZE_SPREAD * random_normal(random)));
    double size_db = between(random, 0, LARGEST_RIPPLE_DB) * sqrt(2.0 / RIPPLES);
    Ripple ripples[RIPPLES];
    for (size_t i = 0; i < RIPPLES; i++)
        ripples[i] = ripple_draw(random, size_db);

    float side = mirrored ? -1 : 1;
    for (size_t p = 0; p < scene->places->len; p++) {
        const Place *place = &g_array_index(scene->places, Place, p);
        ContourPair pair = contours_blend(scene->ears->spectra[subject], &place->blends[mirrored]);
        for (const Ripple *ripple = ripples; ripple < ripples + RIPPLES; ripple++) {
            Vector v = place->vector, w = ripple->wave;
            float height = cosf((float)(v.x * w.x + v.y * w.y + v.z * w.z + ripple->phase));
            for (Ear ear = 0; ear < EAR_COUNT; ear++)
                contour_add(&pair.ears[ear], height, &ripple->change.ears[ear]);
        }
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memories[p].ears[ear] = pattern_of(&pair.ears[ear ^ mirrored], &bands, style->kind);
        memories[p].ild_db = side * contours_ild_db(&pair);
        memories[p].itd_s = side * itd_at(scene->ears, subject, &place->blends[mirrored]);
    }
}

// How a memory differs from a target's mean sound, in units of the listener's noise.
typedef struct {
    Pattern ears[EAR_COUNT];
    float ild, itd;
} Mismatch;

static float mismatch_squared(const Mismatch *m) {
    return pattern_dot(&m->ears[EAR_LEFT], &m->ears[EAR_LEFT]) +
           pattern_dot(&m->ears[EAR_RIGHT], &m->ears[EAR_RIGHT]) + m->ild * m->ild +
           m->itd * m->itd;
}

static void mismatch_add(Mismatch *sum, float weight, const Mismatch *term) {
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        pattern_add(&sum->ears[ear], weight, &term->ears[ear]);
    sum->ild += weight * term->ild;
    sum->itd += weight * term->itd;
}

// A target's mean sound as one listener hears it.
typedef struct {
    const Target *target;
    const Style *style;
    Pattern ears[EAR_COUNT];
    float trust[EAR_COUNT];
} Heard;

static Heard hear(const Target *target, const Style *style) {
    Heard heard = {.target = target, .style = style};
    double right = 1 / (1 + exp(-style->ear_dominance * target->place.lateral_deg / 13));
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double share = (ear == EAR_RIGHT ? right : 1 - right) / fmax(right, 1 - right);
        heard.trust[ear] = (float)sqrt(share) / style->noise_db;
        heard.ears[ear] = pattern_of(&target->mean.ears[ear], &style->bands, style->kind);
    }
    return heard;
}

static Mismatch mismatch_of(const Heard *heard, const Memory *memory) {
    float trust = heard->style->binaural_trust, itd_s = heard->target->itd_s;
    Mismatch mismatch = {.ild = trust * (memory->ild_db - heard->target->ild_db),
                         .itd = trust * (memory->itd_s - itd_s) / (20e-6F + 0.05F * fabsf(itd_s))};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        pattern_add(&mismatch.ears[ear], heard->trust[ear], &memory->ears[ear]);
        pattern_add(&mismatch.ears[ear], -heard->trust[ear], &heard->ears[ear]);
    }
    return mismatch;
}

// The places that stand for one answer, each weighed by how well it matches.
typedef struct {
    double weight, log_unit; // the weights are in units of exp(log_unit), so that none underflows
    Mismatch mean;
} Camp;

static void camp_add(Camp *camp, double log_weight, const Mismatch *mismatch) {
    if (camp->weight == 0 || log_weight > camp->log_unit) {
        camp->weight *= camp->weight > 0 ? exp(camp->log_unit - log_weight) : 0;
        camp->log_unit = log_weight;
    }
    double weight = exp(log_weight - camp->log_unit);
    camp->weight += weight;
    Mismatch step = *mismatch;
    mismatch_add(&step, -1, &camp->mean);
    mismatch_add(&camp->mean, (float)(weight / camp->weight), &step);
}

// The log odds of one camp against the other, over their noise, and what each term adds to them.
static Terms margin_of(const Heard *heard, const Contour *shapes, const Camp *pro,
                       const Camp *con) {
    const Style *style = heard->style;
    Mismatch gap = pro->mean;
    mismatch_add(&gap, -1, &con->mean);
    float noise = sqrtf(mismatch_squared(&gap) + 0.5F);
    double log_odds = log(pro->weight / con->weight) + pro->log_unit - con->log_unit;
    Terms margin = {.values[TERM_CONSTANT] = (float)(TEMPERATURE * log_odds) / noise};
    margin.values[TERM_ILD] = style->binaural_trust * gap.ild / noise;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t shape = 0; shape < SHAPES; shape++) {
            for (int sign = -1; sign <= 1; sign += 2) {
                Contour moved = heard->target->mean.ears[ear];
                contour_add(&moved, (float)sign, &shapes[shape]);
                Pattern pattern = pattern_of(&moved, &style->bands, style->kind);
                margin.values[shape_term(ear, shape)] += (float)sign / 2 * heard->trust[ear] *
                                                         pattern_dot(&pattern, &gap.ears[ear]) /
                                                         noise;
            }
        }
    }
    return margin;
}

// At a spot, front stands against back. At an anchor, what is near it stands against its far side.
static Terms judge(const Scene *scene, const Style *style, const Memory *memories, size_t index) {
    const Place *aim = &scene->targets[index].place;
    Heard heard = hear(&scene->targets[index], style);
    double spread_deg = fabs(aim->elevation_deg) < 1 ? style->elevation_deg : 70;
    Camp pro = {0}, con = {0};
    for (size_t p = 0; p < scene->places->len; p++) {
        const Place *place = &g_array_index(scene->places, Place, p);
        if (fabs(place->lateral_deg - aim->lateral_deg) > 5 + fabs(aim->lateral_deg) / 4)
            continue;
        Mismatch mismatch = mismatch_of(&heard, &memories[p]);
        double height = place->elevation_deg / spread_deg;
        double log_weight = -(mismatch_squared(&mismatch) / TEMPERATURE + height * height) / 2;
        double off_deg =
            fabs(azimuth_wrap(place->polar_deg - (index < SPOTS ? 0 : aim->polar_deg)));
        if (off_deg > 90.1)
            camp_add(&con, log_weight, &mismatch);
        else if (index >= SPOTS)
            camp_add(&pro, log_weight - pow(off_deg / AIM_DEG, 2) / 2, &mismatch);
        else if (off_deg < 89.9)
            camp_add(&pro, log_weight, &mismatch);
    }
    return margin_of(&heard, scene->ears->shapes, &pro, &con);
}

Margins *population_margins(const Ears *ears, size_t count, uint64_t seed) {
    g_autofree Scene *scene = g_new(Scene, 1);
    scene_init(scene, ears);
    g_autoptr(GArray) places = scene->places;
    g_autofree Memory *memories = g_new(Memory, places->len);
    Margins *margins = g_new(Margins, count);
    for (size_t i = 0; i < count; i++) {
        Random random = random_from_seed(seed_derive(seed, "listener", i));
        Style style = style_draw(&random);
        remember(scene, i / 2 % ears->subject_count, i % 2, &style, &random, memories);
        for (size_t spot = 0; spot < SPOTS; spot++)
            margins[i].spots[spot] = judge(scene, &style, memories, spot);
        for (size_t anchor = 0; anchor < ANCHORS; anchor++)
            margins[i].anchors[anchor] = judge(scene, &style, memories, SPOTS + anchor);
    }
    return margins;
}
