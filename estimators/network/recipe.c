#include "estimators/network/recipe.h"

#include "estimators/measurements/measurements.h"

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

// Eq. 1: a logistic function of the standard score, so that any head gives inputs in (0, 1).
static void normalise(const Person *person, const float *means, const float *deviations,
                      const MeasurementList *used, float *inputs) {
    for (size_t i = 0; i < used->count; i++) {
        double value = person->measurements[used->indices[i]];
        double score = deviations[i] > 0 ? (value - means[i]) / deviations[i] : 0;
        inputs[i] = (float)(1 / (1 + exp(-score)));
    }
}

static void draw(const EarImage *image, Picture *picture) {
    for (size_t y = 0; y < EAR_IMAGE_SIDE; y++)
        for (size_t x = 0; x < EAR_IMAGE_SIDE; x++)
            picture->pixels[y][x] = image->pixels[y][x];
}

Weights *recipe_train(const NetworkRecipe *recipe, const Training *training) {
    MeasurementList used = measurement_list(training->measurements);
    size_t count = used.count, subjects = training->subject_count;
    Weights *weights = weights_new();
    float *means = weights_add(weights, "input.means", count);
    float *deviations = weights_add(weights, "input.deviations", count);
    for (size_t i = 0; i < count; i++) {
        InputRange range = input_range(training->subjects, subjects, used.indices[i]);
        means[i] = (float)range.mean;
        deviations[i] = (float)range.deviation;
    }

    Random random = random_from_seed(training->seed);
    size_t batch = subjects * augmentation_copies(recipe->augmentation);
    g_autoptr(GPtrArray) buffers = buffers_new();
    Picture *pictures = buffer_new(buffers, batch, sizeof(Picture));
    for (size_t s = 0; s < subjects; s++)
        draw(&training->subjects[s]->person.ear_image, &pictures[s]);
    augment(recipe->augmentation, pictures, subjects, &random);

    NetworkShape shape = recipe->shape_for(count, training->subjects[0]->hrirs->taps);
    g_autoptr(Network) network = network_new(&shape, batch, kernels_available(0));
    for (size_t sample = 0; sample < batch; sample++) {
        const Subject *subject = training->subjects[sample % subjects];
        float inputs[MEASUREMENT_COUNT];
        normalise(&subject->person, means, deviations, &used, inputs);
        network_set_input(network, sample, inputs, &pictures[sample]);
        network_set_target(network, sample,
                           hrir_set_response(subject->hrirs, training->direction, training->ear));
    }
    network_initialise(network, &random);
    network_train(network, recipe->perturbation, recipe->learning_rate, training->epochs, &random);
    network_save(network, weights);
    return weights;
}

bool recipe_estimate(ShapeFor shape_for, const Weights *weights, const Person *person,
                     Estimate *out, GError **error) {
    MeasurementList used = measurement_list(out->measurements);
    size_t count = used.count;
    NetworkShape shape = shape_for(count, out->hrirs->taps);
    const float *means = weights_get(weights, "input.means", count, error);
    const float *deviations = means ? weights_get(weights, "input.deviations", count, error) : NULL;
    if (!out->network)
        out->network = network_new(&shape, 1, kernels_available(0));
    Network *network = out->network;
    if (!deviations || !network_load(network, weights, error))
        return false;

    float inputs[MEASUREMENT_COUNT];
    Picture picture;
    normalise(person, means, deviations, &used, inputs);
    draw(&person->ear_image, &picture);
    network_set_input(network, 0, inputs, &picture);
    network_forward(network, UNPERTURBED, &(Random){0});
    network_get_output(network, 0, out->response);
    return true;
}
