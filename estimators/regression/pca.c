#include "estimators/regression/pca.h"

#include <glib.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_vector, gsl_vector_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_eigen_symmv_workspace, gsl_eigen_symmv_free)

static const double least_variance = 1e-12;

void pca(const double *data, size_t rows, size_t columns, size_t count, double *axes,
         double *variances) {
    gsl_matrix_const_view view = gsl_matrix_const_view_array(data, rows, columns);
    g_autoptr(gsl_matrix) covariance = gsl_matrix_calloc(columns, columns);
    gsl_blas_dsyrk(CblasLower, CblasTrans, 1 / (double)rows, &view.matrix, 0, covariance);

    g_autoptr(gsl_vector) values = gsl_vector_alloc(columns);
    g_autoptr(gsl_matrix) vectors = gsl_matrix_alloc(columns, columns);
    g_autoptr(gsl_eigen_symmv_workspace) workspace = gsl_eigen_symmv_alloc(columns);
    gsl_eigen_symmv(covariance, values, vectors, workspace);
    gsl_eigen_symmv_sort(values, vectors, GSL_EIGEN_SORT_VAL_DESC);

    for (size_t axis = 0; axis < count; axis++) {
        gsl_vector_view vector = gsl_matrix_column(vectors, axis);
        double sign = gsl_vector_sum(&vector.vector) < 0 ? -1 : 1;
        for (size_t i = 0; i < columns; i++)
            axes[axis * columns + i] = sign * gsl_vector_get(&vector.vector, i);
        variances[axis] = MAX(gsl_vector_get(values, axis), least_variance);
    }
}

static void rotate(double *first, double *second, double angle_rad) {
    double turned = cos(angle_rad) * *first + sin(angle_rad) * *second;
    *second = cos(angle_rad) * *second - sin(angle_rad) * *first;
    *first = turned;
}

// FastICA's contrast: Hyvärinen's approximation of negentropy by log cosh.
static double contrast(const double *white, size_t rows, double angle_rad) {
    const double gaussian_log_cosh = 0.3745672075;
    double means[ICA_COMPONENTS] = {0};
    for (size_t row = 0; row < rows; row++) {
        double first = white[row * ICA_COMPONENTS], second = white[row * ICA_COMPONENTS + 1];
        rotate(&first, &second, angle_rad);
        means[0] += log(cosh(first)) / (double)rows;
        means[1] += log(cosh(second)) / (double)rows;
    }
    return hypot(means[0] - gaussian_log_cosh, means[1] - gaussian_log_cosh);
}

// In two dimensions a search finds the best rotation, with no random start and no local optimum.
static double best_rotation_rad(const double *white, size_t rows) {
    enum { STEPS_IN_QUARTER_TURN = 360 };
    double best_rad = 0, best_contrast = 0;
    for (int step = 0; step < STEPS_IN_QUARTER_TURN; step++) {
        double angle_rad = G_PI_2 * step / STEPS_IN_QUARTER_TURN;
        double value = contrast(white, rows, angle_rad);
        if (value > best_contrast) {
            best_contrast = value;
            best_rad = angle_rad;
        }
    }
    return best_rad;
}

void ica(const double *data, size_t rows, size_t columns, double *components, double *weightings) {
    double variances[ICA_COMPONENTS];
    pca(data, rows, columns, ICA_COMPONENTS, components, variances);
    for (size_t c = 0; c < ICA_COMPONENTS; c++) {
        double *axis = &components[c * columns], deviation = sqrt(variances[c]);
        for (size_t row = 0; row < rows; row++)
            weightings[row * ICA_COMPONENTS + c] =
                dot_product(&data[row * columns], axis, columns) / deviation;
        for (size_t i = 0; i < columns; i++)
            axis[i] *= deviation;
    }

    double angle_rad = best_rotation_rad(weightings, rows);
    for (size_t row = 0; row < rows; row++)
        rotate(&weightings[row * ICA_COMPONENTS], &weightings[row * ICA_COMPONENTS + 1], angle_rad);
    for (size_t i = 0; i < columns; i++)
        rotate(&components[i], &components[columns + i], angle_rad);
}
