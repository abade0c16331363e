#include "estimators/network/network.h"

#include <math.h>
#include <string.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

// One layer's place among the parameters. Its last row holds the biases.
typedef struct {
    char name[24];
    size_t offset, rows, columns;
    size_t fan_out;
} Block;

struct Network {
    const Kernels *kernels;
    GPtrArray *buffers;
    GArray *blocks;
    Parameters parameters; // the Filters come first, if there is a picture
    bool has_picture;
    Stack body, image, head;
    PictureBatch pictures;
    float *targets;      // [outputs][padded batch]
    float *error_scales; // [padded batch]; zero for the padding, which so adds to no gradient
};

static void add_block(Network *network, const char *group, size_t index, Block block) {
    g_snprintf(block.name, sizeof block.name, "%s.%zu", group, index);
    g_array_append_val(network->blocks, block);
}

static Stack add_stack(Network *network, const char *name, const size_t *sizes, size_t batch) {
    Stack stack =
        stack_make(network->kernels, sizes, batch, network->buffers, &network->parameters.count);
    for (size_t i = 0; i < stack.layer_count; i++)
        add_block(network, name, i,
                  (Block){"", stack.offsets[i], sizes[i] + 1, sizes[i + 1], sizes[i + 1]});
    return stack;
}

static void add_convolutions(Network *network, size_t batch) {
    size_t second = offsetof(Filters, second) / sizeof(float), fan_out = FILTER_TAPS * CHANNELS;
    add_block(network, "convolution", 0, (Block){"", 0, FILTER_TAPS + 1, CHANNELS, fan_out});
    add_block(network, "convolution", 1,
              (Block){"", second, FILTER_TAPS * CHANNELS + 1, CHANNELS, fan_out});
    network->parameters.count = sizeof(Filters) / sizeof(float);
    network->pictures = (PictureBatch){
        .count = batch,
        .pictures = buffer_new(network->buffers, batch, sizeof(Picture)),
        .traces = buffer_new(network->buffers, batch, sizeof(Trace)),
        .features = buffer_new(network->buffers, padded(batch) * FEATURE_COUNT, sizeof(float)),
        .feature_gradients =
            buffer_new(network->buffers, padded(batch) * FEATURE_COUNT, sizeof(float)),
    };
}

Network *network_new(const NetworkShape *shape, size_t batch, const Kernels *kernels) {
    Network *network = g_new0(Network, 1);
    network->kernels = kernels;
    network->buffers = buffers_new();
    network->blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    network->has_picture = shape->image[0] > 0;
    if (network->has_picture) {
        add_convolutions(network, batch);
        network->image = add_stack(network, "image", shape->image, batch);
        network->image.needs_input_gradients = true;
        network->body = add_stack(network, "body", shape->body, batch);
    }
    network->head = add_stack(network, "head", shape->head, batch);
    network->head.needs_input_gradients = network->has_picture;
    network->head.linear_output = true;

    Parameters *parameters = &network->parameters;
    parameters->values = buffer_new(network->buffers, parameters->count, sizeof(float));
    parameters->gradients = buffer_new(network->buffers, parameters->count, sizeof(float));
    size_t outputs = stack_output(&network->head).nodes;
    network->targets = buffer_new(network->buffers, outputs * padded(batch), sizeof(float));
    network->error_scales = buffer_new(network->buffers, padded(batch), sizeof(float));
    for (size_t sample = 0; sample < batch; sample++)
        network->error_scales[sample] = 2 / (float)(batch * outputs);
    return network;
}

void network_free(Network *network) {
    g_ptr_array_unref(network->buffers);
    g_array_unref(network->blocks);
    g_free(network);
}

static float *block_row(const Network *network, const Block *block, size_t row) {
    return network->parameters.values + block->offset + row * padded(block->columns);
}

void network_initialise(Network *network, Random *random) {
    for (size_t i = 0; i < network->blocks->len; i++) {
        const Block *block = &g_array_index(network->blocks, Block, i);
        size_t fan_in = block->rows - 1;
        double limit = sqrt(6 / (double)(fan_in + block->fan_out));
        for (size_t row = 0; row < fan_in; row++)
            for (size_t column = 0; column < block->columns; column++)
                block_row(network, block, row)[column] =
                    (float)(limit * random_between(random, -1, 1));
    }
}

void network_save(const Network *network, Weights *weights) {
    for (size_t i = 0; i < network->blocks->len; i++) {
        const Block *block = &g_array_index(network->blocks, Block, i);
        float *saved = weights_add(weights, block->name, block->rows * block->columns);
        for (size_t row = 0; row < block->rows; row++)
            memcpy(saved + row * block->columns, block_row(network, block, row),
                   block->columns * sizeof *saved);
    }
}

bool network_load(Network *network, const Weights *weights, GError **error) {
    for (size_t i = 0; i < network->blocks->len; i++) {
        const Block *block = &g_array_index(network->blocks, Block, i);
        const float *saved = weights_get(weights, block->name, block->rows * block->columns, error);
        if (!saved)
            return false;
        for (size_t row = 0; row < block->rows; row++)
            memcpy(block_row(network, block, row), saved + row * block->columns,
                   block->columns * sizeof *saved);
    }
    return true;
}

void network_set_input(Network *network, size_t sample, const float *inputs,
                       const Picture *picture) {
    const Stack *first = network->has_picture ? &network->body : &network->head;
    for (size_t node = 0; node < first->levels[0].nodes; node++)
        first->levels[0].values[node * first->batch + sample] = inputs[node];
    if (network->has_picture)
        network->pictures.pictures[sample] = *picture;
}

void network_set_target(Network *network, size_t sample, const float *target) {
    for (size_t node = 0; node < stack_output(&network->head).nodes; node++)
        network->targets[node * network->head.batch + sample] = target[node];
}

void network_get_output(const Network *network, size_t sample, float *output) {
    Level last = stack_output(&network->head);
    for (size_t node = 0; node < last.nodes; node++)
        output[node] = last.values[node * network->head.batch + sample];
}

void network_forward(Network *network, Perturbation perturbation, Random *random) {
    const float *parameters = network->parameters.values;
    if (network->has_picture) {
        size_t batch = network->head.batch;
        network->kernels->convolve((const Filters *)parameters, perturbation.picture_noise,
                                   random_bits(random), &network->pictures);
        network->kernels->transpose(network->pictures.features, batch, FEATURE_COUNT,
                                    network->image.levels[0].values);
        stack_forward(&network->image, parameters, perturbation.keep, random);
        stack_forward(&network->body, parameters, perturbation.keep, random);

        Level body = stack_output(&network->body), image = stack_output(&network->image);
        float *joined = network->head.levels[0].values;
        memcpy(joined, body.values, body.nodes * batch * sizeof *joined);
        memcpy(joined + body.nodes * batch, image.values, image.nodes * batch * sizeof *joined);
    }
    stack_forward(&network->head, parameters, perturbation.keep, random);
}

void network_backward(Network *network, Perturbation perturbation) {
    const float *parameters = network->parameters.values;
    float *gradients = network->parameters.gradients;
    size_t batch = network->head.batch;
    Level last = stack_output(&network->head);
    network->kernels->difference(last.values, network->targets, network->error_scales, last.nodes,
                                 batch, last.gradients);
    stack_backward(&network->head, parameters, perturbation.keep, gradients);
    if (network->has_picture) {
        Level body = stack_output(&network->body), image = stack_output(&network->image);
        const float *joined = network->head.levels[0].gradients;
        memcpy(body.gradients, joined, body.nodes * batch * sizeof *joined);
        memcpy(image.gradients, joined + body.nodes * batch, image.nodes * batch * sizeof *joined);

        stack_backward(&network->body, parameters, perturbation.keep, gradients);
        stack_backward(&network->image, parameters, perturbation.keep, gradients);
        network->kernels->transpose(network->image.levels[0].gradients, FEATURE_COUNT, batch,
                                    network->pictures.feature_gradients);
        network->kernels->convolve_backward((const Filters *)parameters, &network->pictures,
                                            (Filters *)gradients);
    }
}

Parameters network_parameters(const Network *network) {
    return network->parameters;
}

static AdamStep adam_step(double learning_rate, unsigned number) {
    const double mean_decay = 0.9, square_decay = 0.999, epsilon = 1e-8;
    double square_correction = sqrt(1 - pow(square_decay, number));
    return (AdamStep){
        .step_size = (float)(learning_rate * square_correction / (1 - pow(mean_decay, number))),
        .epsilon = (float)(epsilon * square_correction),
        .mean_decay = (float)mean_decay,
        .square_decay = (float)square_decay,
    };
}

// The moments of a dead node decay into denormal numbers, which x86 handles many times slower.
static void flush_denormals(G_GNUC_UNUSED bool on) {
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(on ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
    _MM_SET_DENORMALS_ZERO_MODE(on ? _MM_DENORMALS_ZERO_ON : _MM_DENORMALS_ZERO_OFF);
#endif
}

void network_train(Network *network, Perturbation perturbation, double learning_rate,
                   unsigned epochs, Random *random) {
    Parameters parameters = network->parameters;
    g_autoptr(GPtrArray) buffers = buffers_new();
    float *means = buffer_new(buffers, parameters.count, sizeof(float));
    float *squares = buffer_new(buffers, parameters.count, sizeof(float));
    flush_denormals(true);
    for (unsigned epoch = 1; epoch <= epochs; epoch++) {
        network_forward(network, perturbation, random);
        network_backward(network, perturbation);
        network->kernels->adam(adam_step(learning_rate, epoch), parameters.gradients,
                               parameters.count, means, squares, parameters.values);
    }
    flush_denormals(false);
}
