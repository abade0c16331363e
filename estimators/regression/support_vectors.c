#include "estimators/regression/support_vectors.h"

#include <glib.h>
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
