// 95% confidence intervals. Both ends are NaN where the data allow none.
#pragma once

#include <stddef.h>

typedef struct {
    double low, high;
} Interval;

// Wilson's interval for a proportion of independent trials, within 0 to 1.
Interval interval_wilson(double successes, double trials);

// Student's interval for the mean of independent values.
Interval interval_of_mean(double mean, double standard_deviation, size_t count);

// One listener's share of the data.
typedef struct {
    double sum, trials;
} Cluster;

// For the mean over all trials, with the standard error taken from how the clusters differ. With
// clusters of one size, this is Student's interval for the mean of their means.
Interval interval_of_clustered_mean(const Cluster *clusters, size_t count);

// The same for a proportion, within 0 to 1: Wilson's interval, with Student's quantile and with the
// number of independent trials that would give the clusters' standard error.
Interval interval_of_clustered_rate(const Cluster *clusters, size_t count);
