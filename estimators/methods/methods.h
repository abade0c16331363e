// Every estimator. The table in method.c makes them known to the commands.
#pragma once

#include "estimators/method.h"

// Lee & Kim (2018)
extern const Method average_method;
extern const Method dnn17_method;
extern const Method dnn37_method;
extern const Method cnn_dnn_method;
extern const Method cnn_dnn_zca_method;
extern const Method cnn_dnn_zca_shift_method;

// Wang & Chan (2013)
extern const Method svr_method;
extern const Method jsvr_method;
extern const Method njsvr_method;

extern const Method spectral_method;

// From a listener's answers, and before any: in fit/
extern const Method fitted_method;
extern const Method unfitted_method;

// Baselines that use no measurements
extern const Method mean_sdir_method;
extern const Method mean_spectrum_method;
extern const Method silence_method;
