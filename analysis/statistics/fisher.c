#include "analysis/statistics/fisher.h"

#include <gsl/gsl_randist.h>
#include <math.h>

double fisher_exact_p(unsigned a, unsigned a_trials, unsigned b, unsigned b_trials) {
    double seen = gsl_ran_hypergeometric_pdf(a, a_trials, b_trials, a + b), p = 0;
    for (unsigned count = 0; count <= a + b; count++) {
        double chance = gsl_ran_hypergeometric_pdf(count, a_trials, b_trials, a + b);
        if (chance <= seen * (1 + 1e-9))
            p += chance;
    }
    return fmin(p, 1);
}
