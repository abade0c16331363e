#include "estimators/network/recipe.h"

#include "estimators/measurements/measurements.h"

#include <math.h>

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
