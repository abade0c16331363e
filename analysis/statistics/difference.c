#include "analysis/statistics/difference.h"

#include "common/random.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { SEED = 2018 };

static const Difference untested = {
    .mean = NAN,
    .spread = NAN,
    .p = NAN,
    .interval = {NAN, NAN},
    .permutation_p = NAN,
    .t = {NAN, NAN, {NAN, NAN}},
};

static double count_regroupings(size_t count, size_t other_count) {
    double logarithm = gsl_sf_lnchoose((unsigned)(count + other_count), (unsigned)count);
    return round(exp(logarithm));
}

double difference_least_p(size_t count, size_t other_count) {
    if (other_count == 0)
        return count < 2 ? 1 : ldexp(2, -(int)count);
    if (count < 2 || other_count < 2)
        return 1;
    return (count == other_count ? 2 : 1) / count_regroupings(count, other_count);
}

static double t_size(double mean, double standard_error) {
    return fabs(mean) <= TIE_TOLERANCE       ? 0
           : standard_error <= TIE_TOLERANCE ? INFINITY
                                             : fabs(mean) / standard_error;
}

static double t_p(double t, double freedom) {
    return isinf(t) ? 0 : 2 * gsl_cdf_tdist_Q(t, freedom);
}

static double t_critical(double freedom) {
    return gsl_cdf_tdist_Qinv(SIGNIFICANCE_LEVEL / 2, freedom);
}

static void add_t_test(Difference *difference, double standard_error, double freedom) {
    double reach = t_critical(freedom) * standard_error;
    difference->t.p = t_p(t_size(difference->mean, standard_error), freedom);
    difference->t.freedom = freedom;
    difference->t.interval = (Interval){difference->mean - reach, difference->mean + reach};
}

// Ties put an end of an interval right on 0.
static double snapped(double end) {
    return fabs(end) <= TIE_TOLERANCE ? 0 : end;
}

double p_of_rounds(size_t extreme, size_t rounds, bool exact) {
    return (double)(extreme + !exact) / (double)(rounds + !exact);
}

// Keeps the lowest of many numbers, to find the one that a test's 5% end at.
typedef struct {
    double *items, bar;
    size_t count, rank; // from 0
} Tail;

static Tail tail_new(size_t rounds, bool exact) {
    size_t rank = (size_t)(SIGNIFICANCE_LEVEL * (double)(rounds + !exact) + 1e-9) - !exact;
    return (Tail){g_new(double, 2 * rank + 2), INFINITY, 0, rank};
}

static void tail_trim(Tail *tail) {
    tail->bar = gsl_stats_select(tail->items, 1, tail->count, tail->rank);
    tail->count = tail->rank + 1;
}

static inline void tail_add(Tail *tail, double number) {
    if (number >= tail->bar)
        return;
    tail->items[tail->count++] = number;
    if (tail->count == 2 * tail->rank + 2)
        tail_trim(tail);
}

static double tail_finish(Tail *tail) {
    if (tail->count > tail->rank)
        tail_trim(tail);
    g_free(tail->items);
    return tail->bar;
}

// Within listeners

enum { BLOCK = 8, PATTERNS = 1 << BLOCK, BLOCKS_IN_WORD = 8 };

// The values whose signs are flipped.
typedef struct {
    double sum, count;
} Subset;

// Every subset of each BLOCK values: [block][PATTERNS].
typedef struct {
    Subset *items;
    size_t block_count;
} Subsets;

static Subsets subsets_of(const double *values, size_t count) {
    size_t block_count = (count + BLOCK - 1) / BLOCK, size = block_count * PATTERNS;
    Subset *items = g_new0(Subset, size);
    for (size_t i = 0; i < count; i++) {
        for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
            unsigned member = pattern >> i % BLOCK & 1;
            items[i / BLOCK * PATTERNS + pattern].sum += member * values[i];
            items[i / BLOCK * PATTERNS + pattern].count += member;
        }
    }
    return (Subsets){items, block_count};
}

// The subset that the bits of `members` name or, given `random`, a random one.
static inline Subset subsets_pick(const Subsets *subsets, uint64_t members, Random *random) {
    Subset subset = {0};
    for (size_t block = 0; block < subsets->block_count; block++, members >>= BLOCK) {
        if (random && block % BLOCKS_IN_WORD == 0)
            members = random_bits(random);
        const Subset *part = &subsets->items[block * PATTERNS + members % PATTERNS];
        subset = (Subset){subset.sum + part->sum, subset.count + part->count};
    }
    return subset;
}

// Flipping a subset's signs gives as extreme a sum exactly if the true difference lies between the
// subset's mean and that of the rest (Hartigan 1969). So one pass gives the p and the interval.
// The first `differing` values are not 0. Only these bear on the p, so the others' signs are drawn.
static void flip_signs(Difference *difference, const double *values, size_t differing) {
    size_t count = difference->count, extreme = 0;
    bool exact = differing <= SIGN_FLIP_MOST_EXACT, draws_zeros = count > SIGN_FLIP_MOST_EXACT;
    size_t listed = draws_zeros ? differing : count;
    Subsets firsts = subsets_of(values, listed),
            zeros = subsets_of(values + listed, count - listed);
    // Flipping every sign changes nothing, so half of the patterns stand for all.
    size_t rounds = exact ? (size_t)1 << (MAX(listed, 1) - 1) : SIGN_FLIP_SAMPLES;
    while (draws_zeros && rounds < SIGN_FLIP_SAMPLES)
        rounds *= 2;
    Tail lows = tail_new(rounds, exact), highs = tail_new(rounds, exact);
    Random random = random_from_seed(SEED), zero_random = random_from_seed(SEED + 1);
    double total = difference->mean * (double)count;
    for (size_t round = 0; round < rounds; round++) {
        Subset flipped = subsets_pick(&firsts, round, exact ? NULL : &random);
        flipped.count += subsets_pick(&zeros, 0, &zero_random).count;
        extreme += fabs(total - 2 * flipped.sum) >= fabs(total) - TIE_TOLERANCE;
        double kept_count = (double)count - flipped.count;
        bool splits = flipped.count > 0 && kept_count > 0;
        double one = splits ? flipped.sum / flipped.count : -INFINITY;
        double other = splits ? (total - flipped.sum) / kept_count : INFINITY;
        tail_add(&lows, MIN(one, other));
        tail_add(&highs, -MAX(one, other));
    }
    difference->p = difference->permutation_p = p_of_rounds(extreme, rounds, exact);
    Interval interval = {snapped(tail_finish(&lows)), snapped(-tail_finish(&highs))};
    if (isfinite(interval.low))
        difference->interval = interval;
    g_free(firsts.items);
    g_free(zeros.items);
}

Difference difference_within(const double *differences, size_t count) {
    Difference difference = untested;
    difference.count = count;
    if (count > 0)
        difference.mean = gsl_stats_mean(differences, 1, count);
    if (count < 2)
        return difference;
    difference.spread = gsl_stats_sd(differences, 1, count);
    add_t_test(&difference, difference.spread / sqrt((double)count), (double)count - 1);
    g_autofree double *values = g_new0(double, count);
    size_t differing = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(differences[i]) > TIE_TOLERANCE)
            values[differing++] = differences[i];
    flip_signs(&difference, values, differing);
    return difference;
}

// Between groups

typedef struct {
    double *values; // of both groups, less their common mean
    size_t count, group_size;
    double squares, observed; // the sum of all squares, and the size of the real groups' t
    size_t extreme;
    Tail tail; // of minus the size of t
} Regrouping;

// The size of Welch's t, if one group had these sums and the other the rest.
static inline double regrouped_t(const Regrouping *all, double sum, double squares) {
    double n = (double)all->group_size, m = (double)all->count - n;
    double variance = (squares - sum * sum / n) / (n * (n - 1)) +
                      (all->squares - squares - sum * sum / m) / (m * (m - 1));
    return t_size(sum / n + sum / m, variance > 1e-14 * all->squares ? sqrt(variance) : 0);
}

static inline void count_regrouping(Regrouping *all, double sum, double squares) {
    double t = regrouped_t(all, sum, squares);
    all->extreme += t >= all->observed * (1 - TIE_TOLERANCE);
    tail_add(&all->tail, -t);
}

// Steps through the groups as an odometer does.
static void regroup_in_every_way(Regrouping *all) {
    size_t size = all->group_size, place = 0;
    g_autofree size_t *members = g_new0(size_t, size);
    g_autofree double *sums = g_new0(double, size + 1), *squares = g_new0(double, size + 1);
    while (true) {
        double value = all->values[members[place]];
        sums[place + 1] = sums[place] + value;
        squares[place + 1] = squares[place] + value * value;
        if (place + 1 < size) {
            members[place + 1] = members[place] + 1;
            place++;
            continue;
        }
        count_regrouping(all, sums[size], squares[size]);
        while (++members[place] > all->count - size + place)
            if (place-- == 0)
                return;
    }
}

static void regroup_at_random(Regrouping *all) {
    Random random = random_from_seed(SEED);
    for (int round = 0; round < REGROUPING_SAMPLES; round++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < all->group_size; i++) {
            size_t drawn = i + (size_t)((random_bits(&random) >> 32) * (all->count - i) >> 32);
            double value = all->values[drawn];
            all->values[drawn] = all->values[i];
            all->values[i] = value;
            sum += value;
            squares += value * value;
        }
        count_regrouping(all, sum, squares);
    }
}

// Gives the size of t that 5% of the regroupings pass.
static double regroup(const double *few, size_t few_count, const double *many, size_t many_count,
                      double *p) {
    size_t count = few_count + many_count;
    g_autofree double *values = g_new(double, count);
    memcpy(values, few, few_count * sizeof(double));
    memcpy(values + few_count, many, many_count * sizeof(double));
    double centre = gsl_stats_mean(values, 1, count), sum = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] -= centre;
        sum += i < few_count ? values[i] : 0;
    }
    double ways = count_regroupings(few_count, many_count);
    bool exact = ways <= REGROUPING_MOST_EXACT;
    size_t rounds = exact ? (size_t)ways : REGROUPING_SAMPLES;
    Regrouping all = {values, count, few_count, gsl_stats_tss_m(values, 1, count, 0),
                      .tail = tail_new(rounds, exact)};
    all.observed = regrouped_t(&all, sum, gsl_stats_tss_m(values, 1, few_count, 0));
    if (exact)
        regroup_in_every_way(&all);
    else
        regroup_at_random(&all);
    *p = p_of_rounds(all.extreme, rounds, exact);
    return -tail_finish(&all.tail);
}

// Welch's degrees of freedom are too many just when a small group happens to look steady. This
// limit never binds for equal groups, and falls towards the small group's own as the sizes part.
static double most_freedom(double count, double other_count) {
    double few = fmin(count, other_count), ratio = few / fmax(count, other_count);
    return (few - 1) * (1 + ratio * ratio);
}

typedef struct {
    double count, variance; // of its mean
    double skewness;
} Sample;

static Sample sample_of(const double *values, size_t count) {
    double n = (double)count, spread = gsl_stats_sd(values, 1, count);
    Sample sample = {n, spread * spread / n, 0};
    if (count > 2 && spread > TIE_TOLERANCE)
        sample.skewness = gsl_stats_skew(values, 1, count) * n * n / ((n - 1) * (n - 2));
    return sample;
}

// A small group hardly shows its shape, so it borrows that of the listeners whom the other has
// more.
static double likely_skewness(Sample own, Sample other) {
    double kept = own.count - 2, borrowed = fmax(other.count - own.count, 0);
    return (kept * own.skewness + borrowed * other.skewness) / fmax(kept + borrowed, 1);
}

// The skewness of the difference between the means, as far as it must be allowed for. It is 0 for
// groups of one size and spread. Welch's test bears a little of it, and samples understate the
// rest.
static double harmful_skewness(Sample a, Sample b) {
    const double harmless = 0.1, understatement = 3;
    double variance = a.variance + b.variance;
    if (variance <= TIE_TOLERANCE * TIE_TOLERANCE)
        return 0;
    double share = a.variance / variance, rest = 1 - share;
    double skewness = (share * likely_skewness(a, b) + rest * likely_skewness(b, a)) *
                      (share * sqrt(share / a.count) - rest * sqrt(rest / b.count));
    return copysign(understatement * fmax(fabs(skewness) - harmless, 0), skewness);
}

// A skewness above 0 lengthens the lower tail of t. This is how far that takes one of Student's
// quantiles, by Cornish and Fisher's expansion. The other tail is left as it is.
static double stretched(double size, double skewness) {
    return size + fmax(skewness, 0) * (2 * size * size + 1) / 6;
}

static double unstretched(double size, double skewness) {
    double lean = fmax(skewness, 0), rest = fmax(size - lean / 6, 0);
    return isinf(size) ? size : 2 * rest / (1 + sqrt(1 + 4 * lean * rest / 3));
}

Difference difference_between(const double *values, size_t count, const double *others,
                              size_t other_count) {
    Difference difference = untested;
    difference.count = count;
    difference.other_count = other_count;
    if (count > 0 && other_count > 0)
        difference.mean = gsl_stats_mean(values, 1, count) - gsl_stats_mean(others, 1, other_count);
    if (count < 2 || other_count < 2)
        return difference;
    Sample first = sample_of(values, count), second = sample_of(others, other_count);
    double n = first.count, m = second.count, a = first.variance, b = second.variance;
    double standard_error = sqrt(a + b);
    difference.spread = sqrt((a * n + b * m) / 2);
    add_t_test(&difference, standard_error,
               standard_error > TIE_TOLERANCE
                   ? (a + b) * (a + b) / (a * a / (n - 1) + b * b / (m - 1))
                   : n + m - 2);

    double *p = &difference.permutation_p;
    double critical = count <= other_count ? regroup(values, count, others, other_count, p)
                                           : regroup(others, other_count, values, count, p);
    double freedom = fmin(difference.t.freedom, most_freedom(n, m));
    double skewness = harmful_skewness(first, second), student = t_critical(freedom);
    double t = unstretched(t_size(difference.mean, standard_error),
                           difference.mean < 0 ? skewness : -skewness);
    difference.p = fmax(*p, t_p(t, freedom));
    double below = fmax(critical, stretched(student, -skewness)) * standard_error;
    double above = fmax(critical, stretched(student, skewness)) * standard_error;
    if (isfinite(critical) && difference_least_p(count, other_count) <= SIGNIFICANCE_LEVEL)
        difference.interval =
            (Interval){snapped(difference.mean - below), snapped(difference.mean + above)};
    return difference;
}
