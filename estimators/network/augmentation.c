#include "estimators/network/augmentation.h"

#include <glib.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

enum { PIXELS = EAR_IMAGE_SIDE * EAR_IMAGE_SIDE, LARGEST_SHIFT = 2 };

// With the centred pictures as the columns of U S V', their ZCA whitening is sqrt(count) U V',
// less the components that have no variance.
static void whiten(const Picture *pictures, size_t count, Picture *whitened) {
    const double variance_floor = 1e-6;
    g_autofree double *memory = g_new0(double, (2 * PIXELS + count + 2) * count);
    gsl_matrix u = gsl_matrix_view_array(memory, PIXELS, count).matrix;
    gsl_matrix result = gsl_matrix_view_array(u.data + PIXELS * count, PIXELS, count).matrix;
    gsl_matrix v = gsl_matrix_view_array(result.data + PIXELS * count, count, count).matrix;
    gsl_vector singular = gsl_vector_view_array(v.data + count * count, count).vector;
    gsl_vector work = gsl_vector_view_array(singular.data + count, count).vector;

    for (size_t p = 0; p < PIXELS; p++) {
        gsl_vector pixel = gsl_matrix_row(&u, p).vector;
        for (size_t i = 0; i < count; i++)
            gsl_vector_set(&pixel, i, pictures[i].pixels[p / EAR_IMAGE_SIDE][p % EAR_IMAGE_SIDE]);
        gsl_vector_add_constant(&pixel, -gsl_vector_sum(&pixel) / (double)count);
    }
    gsl_linalg_SV_decomp(&u, &v, &singular, &work);
    for (size_t k = 0; k < count; k++) {
        double size = gsl_vector_get(&singular, k);
        gsl_vector component = gsl_matrix_column(&v, k).vector;
        gsl_vector_scale(&component, size / sqrt(size * size / (double)count + variance_floor));
    }
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &u, &v, 0, &result);
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; p < PIXELS; p++)
            whitened[i].pixels[p / EAR_IMAGE_SIDE][p % EAR_IMAGE_SIDE] =
                (float)gsl_matrix_get(&result, p, i);
}

static void shift(const Picture *picture, Random *random, Picture *shifted) {
    int down = 0, across = 0;
    while (down == 0 && across == 0) {
        down = (int)random_below(random, 2 * LARGEST_SHIFT + 1) - LARGEST_SHIFT;
        across = (int)random_below(random, 2 * LARGEST_SHIFT + 1) - LARGEST_SHIFT;
    }
    *shifted = (Picture){0};
    for (int y = MAX(down, 0); y < EAR_IMAGE_SIDE + MIN(down, 0); y++)
        for (int x = MAX(across, 0); x < EAR_IMAGE_SIDE + MIN(across, 0); x++)
            shifted->pixels[y][x] = picture->pixels[y - down][x - across];
}

void augment(Augmentation augmentation, Picture *pictures, size_t count, Random *random) {
    if (augmentation != AUGMENT_NOTHING)
        whiten(pictures, count, pictures + count);
    if (augmentation == AUGMENT_ZCA_AND_SHIFT)
        for (size_t i = 0; i < count; i++)
            shift(&pictures[i], random, &pictures[2 * count + i]);
}
