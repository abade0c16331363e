#include "estimators/regression/joint_svr.h"

#include "common/text.h"

#include <math.h>
#include <string.h>
#include <svm.h>

static void print_nothing(G_GNUC_UNUSED const char *text) {}

static void silence_libsvm(void) {
    static gsize done;
    if (g_once_init_enter(&done)) {
        svm_set_print_string_function(print_nothing);
        g_once_init_leave(&done, 1);
    }
}

double support_vectors_fit(const double *kernel, const double *targets, size_t count,
                           SvrSettings settings, double *coefficients) {
    // A precomputed row is the sample's number from 1, its kernel values, and an end mark.
    size_t row_length = count + 2;
    g_autofree struct svm_node *nodes = g_new(struct svm_node, count * row_length);
    g_autofree struct svm_node **rows = g_new(struct svm_node *, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = &nodes[i * row_length];
        rows[i][0] = (struct svm_node){0, (double)i + 1};
        for (size_t j = 0; j < count; j++)
            rows[i][j + 1] = (struct svm_node){(int)j + 1, kernel[i * count + j]};
        rows[i][count + 1] = (struct svm_node){-1, 0};
    }
    struct svm_problem problem = {.l = (int)count, .y = (double *)targets, .x = rows};
    struct svm_parameter parameters = {
        .svm_type = EPSILON_SVR,
        .kernel_type = PRECOMPUTED,
        .C = settings.cost,
        .p = settings.tolerance,
        .eps = 1e-6,
        .cache_size = 1,
    };

    silence_libsvm();
    struct svm_model *model = svm_train(&problem, &parameters);
    memset(coefficients, 0, count * sizeof *coefficients);
    for (int i = 0; i < model->l; i++)
        coefficients[model->sv_indices[i] - 1] = model->sv_coef[0][i];
    double bias = -model->rho[0];
    svm_free_and_destroy_model(&model);
    return bias;
}

static const SvrSettings paper_settings = {.cost = 5, .tolerance = 0.3};

typedef struct {
    double values[JOINT_SVR_INPUTS];
} Inputs;

MeasurementSet joint_svr_inputs(MeasurementSet measurements, Ear ear) {
    MeasurementSet pinna = FIRST_MEASUREMENTS(PINNA_MEASUREMENTS) << pinna_measurement(ear, 0);
    return measurements & JOINT_SVR_MEASUREMENTS & (FIRST_MEASUREMENTS(BODY_MEASUREMENTS) | pinna);
}

WeightFields joint_svr_fields(JointSvr *svr) {
    size_t inputs = svr->scaling.inputs.count, form = JOINT_SVR_INPUTS * JOINT_SVR_INPUTS;
    WeightingRegression *first = &svr->regressions[0], *second = &svr->regressions[1];
    return (WeightFields){{{"means", svr->scaling.mean, inputs},
                           {"deviations", svr->scaling.deviation, inputs},
                           {"projection", (float *)svr->projection, inputs * JOINT_SVR_INPUTS},
                           {"first.form", (float *)first->form, form},
                           {"first.coupling", first->coupling, COUPLING_QUADRATIC},
                           {"first.bias", &first->bias, 1},
                           {"second.form", (float *)second->form, form},
                           {"second.coupling", second->coupling, COUPLING_QUADRATIC},
                           {"second.bias", &second->bias, 1}}};
}

// Scaled to a mean squared length of 1, which gives the kernel the size of the weightings.
static void learn_projection(const Training *training, JointSvr *svr) {
    double axes[JOINT_SVR_INPUTS][MEASUREMENT_COUNT], variances[JOINT_SVR_INPUTS], total = 0;
    g_autofree double *scores = scaling_apply_to_all(&svr->scaling, training);
    pca(scores, training->subject_count, MEASUREMENT_COUNT, JOINT_SVR_INPUTS, &axes[0][0],
        variances);
    for (size_t i = 0; i < JOINT_SVR_INPUTS; i++)
        total += variances[i];
    for (size_t i = 0; i < JOINT_SVR_INPUTS; i++)
        for (size_t m = 0; m < MEASUREMENT_COUNT; m++)
            svr->projection[m][i] = (float)(axes[i][m] / sqrt(total));
}

static Inputs inputs_of(const JointSvr *svr, const Person *person, GPtrArray *notes) {
    double scores[MEASUREMENT_COUNT];
    scaling_apply(&svr->scaling, person, scores, notes);
    Inputs inputs = {0};
    for (size_t i = 0; i < JOINT_SVR_INPUTS; i++)
        for (size_t m = 0; m < MEASUREMENT_COUNT; m++)
            inputs.values[i] += svr->projection[m][i] * scores[m];
    return inputs;
}

// A training subject, as one regression sees it.
typedef struct {
    Inputs inputs;
    double other_weighting;
} Sample;

// The bracket of Eq. 12.
static double kernel_of(const Sample *a, const Sample *b, Coupling coupling) {
    double kernel = pow(dot_product(a->inputs.values, b->inputs.values, JOINT_SVR_INPUTS), 2);
    for (int power = 1; power <= (int)coupling; power++)
        kernel += pow(a->other_weighting * b->other_weighting, power);
    return kernel;
}

static WeightingRegression fit(const Sample *samples, const double *targets, size_t count,
                               Coupling coupling) {
    g_autofree double *kernel = g_new(double, count *count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            kernel[i * count + j] = kernel_of(&samples[i], &samples[j], coupling);
    g_autofree double *lambdas = g_new(double, count);
    double bias = support_vectors_fit(kernel, targets, count, paper_settings, lambdas);

    WeightingRegression regression = {.bias = (float)bias};
    for (size_t s = 0; s < count; s++) {
        const double *inputs = samples[s].inputs.values;
        for (size_t i = 0; i < JOINT_SVR_INPUTS; i++)
            for (size_t j = 0; j < JOINT_SVR_INPUTS; j++)
                regression.form[i][j] += (float)(lambdas[s] * inputs[i] * inputs[j]);
        for (int power = 1; power <= (int)coupling; power++)
            regression.coupling[power - 1] +=
                (float)(lambdas[s] * pow(samples[s].other_weighting, power));
    }
    return regression;
}

JointSvr joint_svr_learn(const Training *training, Ear ear, const double *weightings,
                         Coupling coupling) {
    JointSvr svr = {.scaling =
                        scaling_learn(training, joint_svr_inputs(training->measurements, ear))};
    learn_projection(training, &svr);

    size_t count = training->subject_count;
    g_autofree Sample *samples = g_new(Sample, count);
    g_autofree double *targets = g_new(double, count);
    for (size_t c = 0; c < ICA_COMPONENTS; c++) {
        for (size_t s = 0; s < count; s++) {
            const double *own = &weightings[s * ICA_COMPONENTS];
            samples[s] =
                (Sample){inputs_of(&svr, &training->subjects[s]->person, NULL), own[1 - c]};
            targets[s] = own[c];
        }
        svr.regressions[c] = fit(samples, targets, count, coupling);
    }
    return svr;
}

// Eq. 13, within the limit.
static double weighting_given(const WeightingRegression *regression, const Inputs *inputs,
                              double other) {
    double sum =
        regression->bias + other * (regression->coupling[0] + other * regression->coupling[1]);
    for (size_t i = 0; i < JOINT_SVR_INPUTS; i++)
        for (size_t j = 0; j < JOINT_SVR_INPUTS; j++)
            sum += regression->form[i][j] * inputs->values[i] * inputs->values[j];
    return CLAMP(sum, -MOST_STANDARD_SCORE, MOST_STANDARD_SCORE);
}

// Each weighting depends on the other. Within the limits the pair always has a solution, which
// bisection finds for either coupling, even where the linear system is close to singular.
void joint_svr_predict(const JointSvr *svr, const Person *person, Ear ear,
                       double weightings[ICA_COMPONENTS], GPtrArray *notes) {
    const double precision = 1e-9;
    Inputs inputs = inputs_of(svr, person, notes);
    double low = -MOST_STANDARD_SCORE, high = MOST_STANDARD_SCORE;
    do {
        double guess = (low + high) / 2;
        weightings[1] = weighting_given(&svr->regressions[1], &inputs, guess);
        weightings[0] = weighting_given(&svr->regressions[0], &inputs, weightings[1]);
        if (weightings[0] > guess)
            low = guess;
        else
            high = guess;
    } while (high - low > precision);

    if (notes && fmax(fabs(weightings[0]), fabs(weightings[1])) >= MOST_STANDARD_SCORE)
        texts_add(notes,
                  "the %s ear's filter was limited to %d standard "
                  "deviations from the training mean",
                  ear_name(ear), MOST_STANDARD_SCORE);
}
