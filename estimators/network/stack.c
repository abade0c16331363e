#include "estimators/network/stack.h"

static Level level_make(size_t nodes, size_t batch, GPtrArray *buffers) {
    Level level = {
        .values = buffer_new(buffers, (nodes + 1) * batch, sizeof(float)),
        .gradients = buffer_new(buffers, padded(nodes) * batch, sizeof(float)),
        .nodes = nodes,
    };
    for (size_t sample = 0; sample < batch; sample++)
        level.values[nodes * batch + sample] = 1;
    return level;
}

Stack stack_make(const Kernels *kernels, const size_t *sizes, size_t batch, GPtrArray *buffers,
                 size_t *parameter_count) {
    Stack stack = {.kernels = kernels, .batch = padded(batch)};
    stack.levels[0] = level_make(sizes[0], stack.batch, buffers);
    size_t widest = 0;
    for (size_t i = 0; sizes[i + 1]; i++, stack.layer_count++) {
        stack.levels[i + 1] = level_make(sizes[i + 1], stack.batch, buffers);
        stack.offsets[i] = *parameter_count;
        *parameter_count += (sizes[i] + 1) * padded(sizes[i + 1]);
        widest = MAX(widest, padded(sizes[i + 1]));
    }
    stack.transposed = buffer_new(buffers, widest * stack.batch, sizeof(float));
    return stack;
}

void stack_forward(const Stack *stack, const float *parameters, float keep, Random *random) {
    const Kernels *kernels = stack->kernels;
    for (size_t i = 0; i < stack->layer_count; i++) {
        Level in = stack->levels[i], out = stack->levels[i + 1];
        bool hidden = i + 1 < stack->layer_count;
        Strided by_output = {parameters + stack->offsets[i], out.nodes, in.nodes + 1, 1,
                             padded(out.nodes)};
        kernels->multiply(by_output, in.values, stack->batch, out.values);
        if (hidden || !stack->linear_output)
            kernels->activate(out.values, out.nodes * stack->batch, hidden ? keep : 1,
                              random_bits(random));
    }
}

void stack_backward(const Stack *stack, const float *parameters, float keep, float *gradients) {
    const Kernels *kernels = stack->kernels;
    for (size_t i = stack->layer_count; i-- > 0;) {
        Level in = stack->levels[i], out = stack->levels[i + 1];
        bool hidden = i + 1 < stack->layer_count;
        size_t width = padded(out.nodes);
        if (hidden || !stack->linear_output)
            kernels->activate_backward(out.values, out.nodes * stack->batch, hidden ? keep : 1,
                                       out.gradients);

        Strided inputs = {in.values, in.nodes + 1, stack->batch, stack->batch, 1};
        kernels->transpose(out.gradients, width, stack->batch, stack->transposed);
        kernels->multiply(inputs, stack->transposed, width, gradients + stack->offsets[i]);

        Strided by_input = {parameters + stack->offsets[i], in.nodes, out.nodes, width, 1};
        if (i > 0 || stack->needs_input_gradients)
            kernels->multiply(by_input, out.gradients, stack->batch, in.gradients);
    }
}
