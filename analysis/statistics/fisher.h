// A test between two counts from one listener.
#pragma once

// The two-sided p of Fisher's exact test that `a` of `a_trials` and `b` of `b_trials` have one
// rate.
double fisher_exact_p(unsigned a, unsigned a_trials, unsigned b, unsigned b_trials);
