// Wang & Chan's SVR, JSVR and NJSVR, and the baseline that gives everyone the mean SDIR.
#include "estimators/methods/methods.h"
#include "estimators/regression/common_factors.h"
#include "estimators/regression/joint_svr.h"
#include "estimators/regression/stored.h"

// A person's SDIR is the mean plus the weighted components.
typedef struct {
    float mean[SDIR_TAPS];
    float components[ICA_COMPONENTS][SDIR_TAPS];
    JointSvr svr;
} SdirModel;

static const char *const sdir_names[EAR_COUNT] = {"left.sdir", "right.sdir"};
static const char *const ddir_names[EAR_COUNT] = {"left.ddirs", "right.ddirs"};

static void store(const double *values, size_t count, float *stored) {
    for (size_t i = 0; i < count; i++)
        stored[i] = (float)values[i];
}

// Stores the DDIRs and the mean SDIR, and gives the subjects' SDIRs less that mean.
static double *decompose(const Training *training, Ear ear, Weights *weights, SdirModel *model) {
    size_t subjects = training->subject_count;
    size_t ddir_values = training->subjects[0]->hrirs->count * DDIR_TAPS;
    double *sdirs = g_new(double, subjects *SDIR_TAPS);
    g_autofree double *ddirs = g_new(double, ddir_values);
    common_factors_find(training, ear, sdirs, ddirs);
    store(ddirs, ddir_values, weights_add(weights, ddir_names[ear], ddir_values));

    for (size_t tap = 0; tap < SDIR_TAPS; tap++) {
        double mean = 0;
        for (size_t s = 0; s < subjects; s++)
            mean += sdirs[s * SDIR_TAPS + tap] / (double)subjects;
        for (size_t s = 0; s < subjects; s++)
            sdirs[s * SDIR_TAPS + tap] -= mean;
        model->mean[tap] = (float)mean;
    }
    return sdirs;
}

static Weights *train_coupled(const Training *training, Coupling coupling, GError **error) {
    size_t subjects = training->subject_count;
    if (subjects <= ICA_COMPONENTS)
        return fail_null(error,
                         "support vector regression needs at least %d subjects to learn "
                         "from, but has %zu",
                         ICA_COMPONENTS + 1, subjects);
    Weights *weights = weights_new();
    g_autofree double *weightings = g_new(double, subjects *ICA_COMPONENTS);
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        SdirModel *model = weights_add_struct(weights, sdir_names[ear], SdirModel);
        g_autofree double *sdirs = decompose(training, ear, weights, model);
        double components[ICA_COMPONENTS * SDIR_TAPS];
        ica(sdirs, subjects, SDIR_TAPS, components, weightings);
        for (size_t c = 0; c < ICA_COMPONENTS; c++)
            store(&components[c * SDIR_TAPS], SDIR_TAPS, model->components[c]);
        model->svr = joint_svr_learn(training, ear, weightings, coupling);
    }
    return weights;
}

static Weights *train_svr(const Training *training, GError **error) {
    return train_coupled(training, COUPLING_NONE, error);
}

static Weights *train_jsvr(const Training *training, GError **error) {
    return train_coupled(training, COUPLING_LINEAR, error);
}

static Weights *train_njsvr(const Training *training, GError **error) {
    return train_coupled(training, COUPLING_QUADRATIC, error);
}

// The components and the regression stay zero.
static Weights *train_mean(const Training *training, G_GNUC_UNUSED GError **error) {
    Weights *weights = weights_new();
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++)
        g_free(decompose(training, ear, weights,
                         weights_add_struct(weights, sdir_names[ear], SdirModel)));
    return weights;
}

static bool estimate(const Weights *weights, const Person *person, Estimate *out, GError **error) {
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        const SdirModel *model = weights_get_struct(weights, sdir_names[ear], SdirModel, error);
        const float *ddirs =
            model ? weights_get(weights, ddir_names[ear], out->direction_count * DDIR_TAPS, error)
                  : NULL;
        if (!ddirs)
            return false;

        double weightings[ICA_COMPONENTS], sdir[SDIR_TAPS];
        joint_svr_predict(&model->svr, person, ear, weightings, out->notes);
        for (size_t tap = 0; tap < SDIR_TAPS; tap++) {
            sdir[tap] = model->mean[tap];
            for (size_t c = 0; c < ICA_COMPONENTS; c++)
                sdir[tap] += weightings[c] * model->components[c][tap];
        }
        for (size_t d = 0; d < out->direction_count; d++)
            common_factors_join(sdir, &ddirs[d * DDIR_TAPS],
                                &out->samples[(d * EAR_COUNT + ear) * CIPIC_TAPS]);
    }
    return true;
}

#define RECIPE(regression)                                                                         \
    "Wang & Chan (2013), adapted: minimum phase, 2D-CFD, " regression "; ITD from head size"
#define SVR_STEPS "2 independent components, 10 principal inputs, order-2 kernel, C 5, epsilon 0.3"

const Method svr_method = {
    .name = "svr",
    .recipe = RECIPE(SVR_STEPS ", weightings apart"),
    .required = JOINT_SVR_MEASUREMENTS,
    .pooled = true,
    .minimum_phase = true,
    .train = train_svr,
    .estimate = estimate,
};

const Method jsvr_method = {
    .name = "jsvr",
    .recipe = RECIPE(SVR_STEPS ", weightings joined linearly"),
    .required = JOINT_SVR_MEASUREMENTS,
    .pooled = true,
    .minimum_phase = true,
    .train = train_jsvr,
    .estimate = estimate,
};

const Method njsvr_method = {
    .name = "njsvr",
    .recipe = RECIPE(SVR_STEPS ", weightings joined quadratically"),
    .required = JOINT_SVR_MEASUREMENTS,
    .pooled = true,
    .minimum_phase = true,
    .train = train_njsvr,
    .estimate = estimate,
};

const Method mean_sdir_method = {
    .name = "mean-sdir",
    .recipe = RECIPE("the mean SDIR"),
    .pooled = true,
    .minimum_phase = true,
    .evaluation_only = true,
    .train = train_mean,
    .estimate = estimate,
};
