#include "estimators/regression/pca.h"

#include <glib.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>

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
