#include "estimators/fit/population.h"

#include "estimators/fit/style.h"

#include <math.h>

// A listener remembers its spectra at these places: rings around the line through the ears.
enum { RING_STEP_DEG = 4, WIDEST_RING_DEG = 88, MEDIAN_RING_PLACES = 26 };

// Working out how a style hears the targets takes as long as several listeners, so they share it.
enum { LISTENERS_PER_STYLE = 10 };

// Ears of other people and other labs differ from the training's in size and in detail.
static const double SIZE_SPREAD = 0.08, LARGEST_RIPPLE_DB = 6;
enum { RIPPLES = 8 };

// The margins are straight lines drawn at the mean spectra. A listener with more noise than it has
// weighs more places, which keeps the lines true further out.
static const double TEMPERATURE = 4;

// The spread of polar angles that count as near an anchor.
static const double NEAR_DEG = 25;

typedef struct {
    Vector vector;
    double lateral_deg, polar_deg, elevation_deg;
    Blend blends[2]; // on a subject, and on their mirror image in the median plane
} Place;

// A direction at which sounds are judged.
typedef struct {
    Place place;
    ContourPair mean;
    float itd_s;
} Target;

enum { TARGETS = SPOTS + ANCHORS };

typedef struct {
    const Ears *ears;
    GArray *places;
    Target targets[TARGETS];
} Scene;

static Place place_at(const Ears *ears, Direction direction) {
    Place place = {.vector = direction_vector(direction),
                   .lateral_deg = direction_lateral_deg(direction),
                   .polar_deg = direction_polar_deg(direction),
                   .elevation_deg = direction.elevation_deg};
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
    Target target = {place_at(ears, direction), ears_typical(ears, direction).mean, 0};
    const Blend *blends = target.place.blends;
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
    for (size_t i = 0; i < TARGETS; i++)
        scene->targets[i] =
            target_at(ears, i < SPOTS ? spot_direction(i) : anchor_direction(i - SPOTS));
}

// ---- A listener's own ears

// A change of the spectra that rises and falls across the sphere, much alike in both ears.
typedef struct {
    Vector wave;
    double phase;
    ContourPair change;
} Ripple;

static Ripple ripple_draw(Random *random, double size_db) {
    const double waviness = 1.5, shared_share = 0.8, pinna_node = 24; // 4.8 kHz
    Ripple ripple = {.phase = random_between(random, 0, 2 * G_PI)};
    ripple.wave.x = waviness * random_normal(random);
    ripple.wave.y = waviness * random_normal(random);
    ripple.wave.z = waviness * random_normal(random);
    double last[EAR_COUNT] = {0};
    for (size_t node = 0; node < CONTOUR_NODES; node++) {
        double shared = sqrt(shared_share) * random_normal(random);
        double pinna = CLAMP((double)node / pinna_node, 0.2, 1);
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            double next = shared + sqrt(1 - shared_share) * random_normal(random);
            ripple.change.ears[ear].db[node] =
                (float)(size_db * pinna * pinna * (last[ear] + next) * 0.6);
            last[ear] = next;
        }
    }
    return ripple;
}

static void ripple_apply(const Ripple *ripple, Vector place, ContourPair *pair) {
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double outward = ear == EAR_RIGHT ? place.y : -place.y;
        double angle = place.x * ripple->wave.x + outward * ripple->wave.y +
                       place.z * ripple->wave.z + ripple->phase;
        contour_add(&pair->ears[ear], cosf((float)angle), &ripple->change.ears[ear]);
    }
}

// Fills memories[places] from a subject's ears, altered at random.
static void remember(const Scene *scene, size_t subject, Style style, Random *random,
                     Impression *memories) {
    bool mirrored = random_below(random, 2);
    style.bands = bands_scaled(&style.bands, exp(SIZE_SPREAD * random_normal(random)));
    double size_db = random_between(random, 0, LARGEST_RIPPLE_DB) * sqrt(2.0 / RIPPLES);
    Ripple ripples[RIPPLES];
    for (size_t i = 0; i < RIPPLES; i++)
        ripples[i] = ripple_draw(random, size_db);

    for (size_t p = 0; p < scene->places->len; p++) {
        const Place *place = &g_array_index(scene->places, Place, p);
        ContourPair own = contours_blend(scene->ears->spectra[subject], &place->blends[mirrored]);
        ContourPair pair = {{own.ears[mirrored], own.ears[!mirrored]}};
        for (size_t i = 0; i < RIPPLES; i++)
            ripple_apply(&ripples[i], place->vector, &pair);
        float itd_s = itd_at(scene->ears, subject, &place->blends[mirrored]);
        memories[p] = style_impression(&style, &pair, mirrored ? -itd_s : itd_s);
    }
}

// ---- How it judges sounds

// A target's mean sound as one style hears it.
typedef struct {
    Impression impression;
    Trust trust;
    Mismatch by_term[TERMS]; // what one of each term changes
} Heard;

static void hear(const Target *target, const Style *style, const Shaper *shaper, Heard *heard) {
    heard->impression = style_impression(style, &target->mean, target->itd_s);
    heard->trust = style_trust(style, target->place.lateral_deg, target->itd_s);
    for (size_t term = 0; term < TERMS; term++) {
        Impression ends[2];
        for (size_t end = 0; end < 2; end++) {
            Terms sound = {0};
            sound.values[term] = end ? 0.5F : -0.5F;
            ContourPair pair = shaper_spectra(shaper, &target->mean, &sound);
            ends[end] = style_impression(style, &pair, 0);
        }
        heard->by_term[term] = mismatch_of(&ends[1], &ends[0], &heard->trust);
    }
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
static Terms margin_of(const Heard *heard, const Camp *pro, const Camp *con) {
    Mismatch gap = pro->mean;
    mismatch_add(&gap, -1, &con->mean);
    float noise = sqrtf(mismatch_dot(&gap, &gap) + 0.5F);
    Terms margin;
    for (size_t term = 0; term < TERMS; term++)
        margin.values[term] = mismatch_dot(&heard->by_term[term], &gap) / noise;
    double log_odds = log(pro->weight / con->weight) + pro->log_unit - con->log_unit;
    margin.values[TERM_CONSTANT] = (float)(TEMPERATURE * log_odds) / noise;
    return margin;
}

// At a spot, front stands against back. At an anchor, what is near it stands against its far side.
static Terms judge(const Scene *scene, size_t target, const Style *style, const Heard *heard,
                   const Impression *memories) {
    const Place *aim = &scene->targets[target].place;
    bool is_spot = target < SPOTS;
    double spread_deg = fabs(aim->elevation_deg) < 1 ? style->elevation_deg : OPEN_ELEVATION_DEG;
    Camp pro = {0}, con = {0};
    for (size_t p = 0; p < scene->places->len; p++) {
        const Place *place = &g_array_index(scene->places, Place, p);
        if (fabs(place->lateral_deg - aim->lateral_deg) > 3 + fabs(aim->lateral_deg) / 4)
            continue;
        Mismatch mismatch = mismatch_of(&memories[p], &heard->impression, &heard->trust);
        double height = place->elevation_deg / spread_deg;
        double log_weight =
            -(mismatch_dot(&mismatch, &mismatch) / TEMPERATURE + height * height) / 2;
        double off_deg = fabs(azimuth_wrap(place->polar_deg - (is_spot ? 0 : aim->polar_deg)));
        if (off_deg > 90.1)
            camp_add(&con, log_weight, &mismatch);
        else if (!is_spot)
            camp_add(&pro, log_weight - pow(off_deg / NEAR_DEG, 2) / 2, &mismatch);
        else if (off_deg < 89.9)
            camp_add(&pro, log_weight, &mismatch);
    }
    return margin_of(heard, &pro, &con);
}

Margins *population_margins(const Ears *ears, size_t count, uint64_t seed) {
    g_autofree Scene *scene = g_new(Scene, 1);
    scene_init(scene, ears);
    g_autoptr(GArray) places = scene->places;
    Shaper shaper;
    shaper_init(&shaper, ears->shapes);
    g_autofree Impression *memories = g_new(Impression, places->len);
    g_autofree Heard *heard = g_new(Heard, TARGETS);
    Margins *margins = g_new(Margins, count);
    Style style = {0};
    for (size_t i = 0; i < count; i++) {
        Random random = random_from_seed(seed_derive(seed, "listener", i));
        if (i % LISTENERS_PER_STYLE == 0) {
            style = style_draw(i / LISTENERS_PER_STYLE, &random);
            for (size_t t = 0; t < TARGETS; t++)
                hear(&scene->targets[t], &style, &shaper, &heard[t]);
        }
        remember(scene, i % ears->subject_count, style, &random, memories);
        for (size_t t = 0; t < SPOTS; t++)
            margins[i].spots[t] = judge(scene, t, &style, &heard[t], memories);
        for (size_t t = SPOTS; t < TARGETS; t++)
            margins[i].anchors[t - SPOTS] = judge(scene, t, &style, &heard[t], memories);
    }
    return margins;
}
