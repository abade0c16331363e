// Measured against estimated spectra.
#pragma once

#include "analysis/validation/evaluation.h"

// Fails early, before any training, if these methods and directions would not fit one figure.
bool evaluation_plot_check(const Cohort *cohort, GError **error);

// A panel for each direction and ear of one tested subject, or of the first if `subject_id` is
// NULL.
bool evaluation_plot(const GPtrArray *evaluations, const char *subject_id, const char *path,
                     GError **error);
