#include "analysis/statistics/intervals.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

static const double upper_tail = 0.025;

static double student_quantile(size_t count) {
    return gsl_cdf_tdist_Qinv(upper_tail, (double)count - 1);
}

static Interval wilson(double rate, double trials, double quantile) {
    double prior = quantile * quantile / trials;
    double centre = (rate + prior / 2) / (1 + prior);
    double reach = sqrt(prior * rate * (1 - rate) + prior * prior / 4) / (1 + prior);
    return (Interval){rate > 0 ? centre - reach : 0, rate < 1 ? centre + reach : 1};
}

Interval interval_wilson(double successes, double trials) {
    if (trials == 0)
        return (Interval){NAN, NAN};
    return wilson(successes / trials, trials, gsl_cdf_ugaussian_Qinv(upper_tail));
}

Interval interval_of_mean(double mean, double standard_deviation, size_t count) {
    if (count < 2)
        return (Interval){NAN, NAN};
    double reach = student_quantile(count) * standard_deviation / sqrt((double)count);
    return (Interval){mean - reach, mean + reach};
}

typedef struct {
    double mean, variance, trials;
} Pooled;

// The variance is that of a ratio of two sums over the clusters.
static Pooled pool(const Cluster *clusters, size_t count) {
    double sum = 0, trials = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += clusters[i].sum;
        trials += clusters[i].trials;
    }
    for (size_t i = 0; i < count; i++)
        squares += pow(clusters[i].sum - sum / trials * clusters[i].trials, 2);
    double correction = (double)count / ((double)count - 1);
    return (Pooled){sum / trials, correction * squares / (trials * trials), trials};
}

Interval interval_of_clustered_mean(const Cluster *clusters, size_t count) {
    Pooled pooled = pool(clusters, count);
    return interval_of_mean(pooled.mean, sqrt(pooled.variance * (double)count), count);
}

Interval interval_of_clustered_rate(const Cluster *clusters, size_t count) {
    if (count < 2)
        return (Interval){NAN, NAN};
    Pooled pooled = pool(clusters, count);
    // Listeners who happen to agree are not worth more than their trials.
    double worth =
        pooled.variance > 0 ? pooled.mean * (1 - pooled.mean) / pooled.variance : INFINITY;
    return wilson(pooled.mean, fmin(worth, pooled.trials), student_quantile(count));
}
