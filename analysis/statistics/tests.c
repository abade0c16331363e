#include "analysis/statistics/tests.h"

#include "common/random.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdbool.h>

static const double alpha = 0.05, power = 0.8;

// Scores that are equal on paper can differ in their last bits.
static const double tie_tolerance = 1e-9;

enum { SIGN_FLIP_SEED = 2018, BLOCK = 8, PATTERNS = 1 << BLOCK, BLOCKS_IN_WORD = 8 };

// The sums of each BLOCK values under each pattern of signs: [block][PATTERNS].
static double *block_sums(const double *values, size_t count, size_t block_count) {
    size_t size = block_count * PATTERNS;
    double *sums = g_new0(double, size);
    for (size_t i = 0; i < count; i++)
        for (unsigned pattern = 0; pattern < PATTERNS; pattern++)
            sums[i / BLOCK * PATTERNS + pattern] +=
                pattern >> i % BLOCK & 1 ? -values[i] : values[i];
    return sums;
}

double sign_flip_p(const double *differences, size_t count) {
    g_autofree double *values = g_new(double, count);
    size_t used = 0;
    double observed = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(differences[i]) > tie_tolerance) {
            values[used++] = differences[i];
            observed += differences[i];
        }
    }
    if (used == 0)
        return 1;
    size_t block_count = (used + BLOCK - 1) / BLOCK, extreme = 0;
    g_autofree double *sums = block_sums(values, used, block_count);
    bool exact = used <= SIGN_FLIP_MOST_EXACT;
    // Flipping every sign changes nothing, so half of the patterns stand for all.
    size_t rounds = exact ? (size_t)1 << (used - 1) : SIGN_FLIP_SAMPLES;
    Random random = random_from_seed(SIGN_FLIP_SEED);
    for (size_t round = 0; round < rounds; round++) {
        uint64_t signs = round;
        double sum = 0;
        for (size_t block = 0; block < block_count; block++, signs >>= BLOCK) {
            if (!exact && block % BLOCKS_IN_WORD == 0)
                signs = random_bits(&random);
            sum += sums[block * PATTERNS + signs % PATTERNS];
        }
        extreme += fabs(sum) >= fabs(observed) - tie_tolerance;
    }
    // A sample counts the observed signs as one more draw, so that p is never 0.
    return (double)(extreme + !exact) / (double)(rounds + !exact);
}

// The rank less the mean rank, with ties sharing theirs.
static double centred_rank(const double *values, size_t count, size_t index) {
    double rank = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[index] - values[i]) > tie_tolerance)
            rank += values[index] > values[i] ? 0.5 : -0.5;
    return rank;
}

Friedman friedman_test(const double *values, size_t listener_count, size_t condition_count) {
    double between = 0, total = 0;
    for (size_t condition = 0; condition < condition_count; condition++) {
        double sum = 0;
        for (size_t listener = 0; listener < listener_count; listener++) {
            double rank =
                centred_rank(values + listener * condition_count, condition_count, condition);
            sum += rank;
            total += rank * rank;
        }
        between += sum * sum;
    }
    double freedom = (double)condition_count - 1;
    double chi_squared = total > 0 ? freedom * between / total : 0;
    return (Friedman){chi_squared, gsl_cdf_chisq_Q(chi_squared, freedom)};
}

void holm_correct(double *p, size_t count, size_t family_size) {
    g_autofree double *keys = g_new(double, count);
    g_autofree size_t *order = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = isnan(p[i]) ? INFINITY : p[i];
    gsl_sort_index(order, keys, 1, count);
    double highest = 0;
    for (size_t step = 0; step < count && !isnan(p[order[step]]); step++) {
        highest = fmax(highest, p[order[step]] * (double)(family_size - step));
        p[order[step]] = fmin(highest, 1);
    }
}

size_t fewest_listeners(size_t family_size) {
    // The smallest p that n listeners can give is 2 / 2^n.
    return (size_t)ceil(log2(2 * (double)family_size / alpha));
}

// Of the two-sided paired t test, for a true difference of `effect` standard deviations: the chance
// that the mean passes its critical value, averaged over the spreads that a sample can show.
static double t_test_power(double effect, double count, double level) {
    enum { QUANTILES = 200 };
    double critical = gsl_cdf_tdist_Qinv(level / 2, count - 1), sum = 0;
    for (int i = 0; i < QUANTILES; i++) {
        double spread = sqrt(gsl_cdf_chisq_Pinv((i + 0.5) / QUANTILES, count - 1) / (count - 1));
        sum += gsl_cdf_ugaussian_P(effect * sqrt(count) - critical * spread);
    }
    return sum / QUANTILES;
}

double listeners_needed(double difference, double standard_deviation, size_t family_size) {
    const double most_refined = 1000;
    if (!(standard_deviation > tie_tolerance && difference > 0))
        return NAN;
    // The sign-flip test has nearly the power of the paired t test. Guenther's approximation to
    // that can fall a listener short, which matters only in a small study.
    double level = alpha / (double)family_size, effect = difference / standard_deviation;
    double critical = gsl_cdf_ugaussian_Qinv(level / 2);
    double reach = (critical + gsl_cdf_ugaussian_Pinv(power)) / effect;
    double count =
        fmax(ceil(reach * reach + critical * critical / 2), (double)fewest_listeners(family_size));
    while (count < most_refined && t_test_power(effect, count, level) < power)
        count++;
    return count;
}
