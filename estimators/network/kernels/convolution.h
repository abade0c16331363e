// The two convolution layers, each with its forward and backward pass. Vectors run over channels.
#pragma once

#include "estimators/network/kernels/matrix.h"
#include "estimators/network/kernels/noise.h"

enum {
    CORNERS = 4,   // of a pooling window, row after row
    PATCH = 4 * 4, // the inputs that a pooling window depends on
    WINDOWS = FEATURE_SIDE * FEATURE_SIDE,
    SECOND_ROWS = FILTER_TAPS * CHANNELS,
};

typedef float HiddenMap[HIDDEN_SIDE + 2][HIDDEN_SIDE + 2][CHANNELS];

// Max pooling and ReLU. The winning corner rides in the result's two lowest bits, which costs
// three units in the last place and saves keeping it apart.
INLINE Vector pool(const Vector corners[CORNERS]) {
    Vector best = {0};
    UNROLLED for (uint32_t corner = 0; corner < CORNERS; corner++) {
        best = larger((Vector)(((Bits)corners[corner] & ~3U) | corner), best);
    }
    return best;
}

INLINE Mask won_at(Vector pooled, uint32_t corner) {
    return ((Bits)pooled & 3U) == corner;
}

INLINE size_t winning_corner(const float *pooled) {
    uint32_t bits;
    memcpy(&bits, pooled, sizeof bits);
    return bits & 3U;
}

static void add_noise(const Picture *picture, float noise, uint64_t key, size_t position,
                      Trace *trace) {
    for (size_t y = 0; y < EAR_IMAGE_SIDE; y += 2) {
        for (size_t x = 0; x < EAR_IMAGE_SIDE; x += LANES) {
            size_t at = position + y * EAR_IMAGE_SIDE + x;
            NormalPair pair =
                normal_pair(random_lanes(key, at), random_lanes(key, at + EAR_IMAGE_SIDE));
            store(&trace->input[y + 1][x + 1], load(&picture->pixels[y][x]) + noise * pair.first);
            store(&trace->input[y + 2][x + 1],
                  load(&picture->pixels[y + 1][x]) + noise * pair.second);
        }
    }
}

// The pixel under a tap, for one corner of the first layer's window (y, x).
INLINE float pixel_under(const Trace *trace, size_t y, size_t x, size_t corner, size_t tap) {
    return trace->input[2 * y + corner / 2 + tap / 3][2 * x + corner % 2 + tap % 3];
}

static void first_forward(const Filters *restrict filters, size_t channel, Trace *restrict trace) {
    for (size_t y = 0; y < HIDDEN_SIDE; y++) {
        for (size_t x = 0; x < HIDDEN_SIDE; x++) {
            Vector corners[CORNERS];
            UNROLLED for (size_t corner = 0; corner < CORNERS; corner++) {
                corners[corner] = load(&filters->first[FILTER_TAPS][channel]);
                UNROLLED for (size_t tap = 0; tap < FILTER_TAPS; tap++) {
                    corners[corner] +=
                        pixel_under(trace, y, x, corner, tap) * load(&filters->first[tap][channel]);
                }
            }
            store(&trace->hidden[y + 1][x + 1][channel], pool(corners));
        }
    }
}

static void first_backward(const Trace *trace, HiddenMap hidden_gradients, size_t channel,
                           Filters *gradients) {
    Vector sums[FILTER_TAPS + 1] = {{0}};
    for (size_t y = 0; y < HIDDEN_SIDE; y++) {
        for (size_t x = 0; x < HIDDEN_SIDE; x++) {
            Vector pooled = load(&trace->hidden[y + 1][x + 1][channel]);
            Vector gradient =
                only_where(pooled > 0, load(&hidden_gradients[y + 1][x + 1][channel]));
            sums[FILTER_TAPS] += gradient;
            UNROLLED for (uint32_t corner = 0; corner < CORNERS; corner++) {
                Vector share = only_where(won_at(pooled, corner), gradient);
                UNROLLED for (size_t tap = 0; tap < FILTER_TAPS; tap++) {
                    sums[tap] += pixel_under(trace, y, x, corner, tap) * share;
                }
            }
        }
    }
    UNROLLED for (size_t row = 0; row <= FILTER_TAPS; row++) {
        store(&gradients->first[row][channel], load(&gradients->first[row][channel]) + sums[row]);
    }
}

// The second layer runs forward by Winograd's F(2x2, 3x3), which gives a pooling window from 16
// products in place of 36. Filters and patches are transformed, multiplied point by point, and
// transformed back. Each transform works along a line of a square, on its columns and then its
// rows.
typedef struct {
    KERNEL_ALIGNED float points[PATCH][CHANNELS][CHANNELS];
} WinogradFilters;

INLINE void transform_filter_line(Vector *line, size_t step) {
    Vector ends = (line[0] + line[2 * step]) * 0.5F, middle = line[step] * 0.5F;
    line[3 * step] = line[2 * step];
    line[step] = ends + middle;
    line[2 * step] = ends - middle;
}

INLINE void transform_patch_line(Vector *line, size_t step) {
    Vector second = line[step], third = line[2 * step];
    line[0] -= third;
    line[step] = second + third;
    line[2 * step] = third - second;
    line[3 * step] = second - line[3 * step];
}

INLINE void restore_line(Vector *line, size_t step) {
    line[0] += line[step] + line[2 * step];
    line[step] -= line[2 * step] + line[3 * step];
}

INLINE void transform_square(Vector square[PATCH], void transform_line(Vector *, size_t)) {
    UNROLLED for (size_t column = 0; column < 4; column++) {
        transform_line(square + column, 4);
    }
    UNROLLED for (size_t row = 0; row < 4; row++) {
        transform_line(square + 4 * row, 1);
    }
}

static void transform_filters(const Filters *filters, WinogradFilters *transformed) {
    for (size_t input = 0; input < CHANNELS; input++) {
        for (size_t channel = 0; channel < CHANNELS; channel += LANES) {
            Vector square[PATCH] = {{0}};
            for (size_t tap = 0; tap < FILTER_TAPS; tap++)
                square[tap / 3 * 4 + tap % 3] =
                    load(&filters->second[tap * CHANNELS + input][channel]);
            transform_square(square, transform_filter_line);
            for (size_t point = 0; point < PATCH; point++)
                store(&transformed->points[point][input][channel], square[point]);
        }
    }
}

// One row of windows, small enough to stay in the first-level cache.
typedef struct {
    KERNEL_ALIGNED float points[PATCH][FEATURE_SIDE][CHANNELS];
} WinogradRow;

INLINE void transform_patch(const Trace *trace, size_t y, size_t x, size_t channel,
                            WinogradRow *row) {
    Vector square[PATCH];
    UNROLLED for (size_t point = 0; point < PATCH; point++) {
        square[point] = load(&trace->hidden[2 * y + point / 4][2 * x + point % 4][channel]);
    }
    transform_square(square, transform_patch_line);
    UNROLLED for (size_t point = 0; point < PATCH; point++) {
        store(&row->points[point][x][channel], square[point]);
    }
}

INLINE Vector pool_window(const WinogradRow *row, size_t x, size_t channel, Vector bias) {
    Vector square[PATCH];
    UNROLLED for (size_t point = 0; point < PATCH; point++) {
        square[point] = load(&row->points[point][x][channel]);
    }
    square[5] += bias; // the one point that reaches all four corners unchanged
    transform_square(square, restore_line);
    return pool((Vector[]){square[0], square[1], square[4], square[5]});
}

static void second_forward(const WinogradFilters *filters, const float *biases, const Trace *trace,
                           float *features) {
    WinogradRow patches, products;
    for (size_t y = 0; y < FEATURE_SIDE; y++) {
        for (size_t x = 0; x < FEATURE_SIDE; x++)
            for (size_t channel = 0; channel < CHANNELS; channel += LANES)
                transform_patch(trace, y, x, channel, &patches);
        for (size_t point = 0; point < PATCH; point++) {
            Strided left = {patches.points[point][0], FEATURE_SIDE, CHANNELS, CHANNELS, 1};
            for (size_t x = 0; x < FEATURE_SIDE; x += TILE_ROWS, left.at += TILE_ROWS * CHANNELS)
                multiply_rows(left, filters->points[point][0], CHANNELS, products.points[point][x],
                              TILE_ROWS);
        }
        for (size_t x = 0; x < FEATURE_SIDE; x++)
            for (size_t channel = 0; channel < CHANNELS; channel += LANES)
                store(features + (y * FEATURE_SIDE + x) * CHANNELS + channel,
                      pool_window(&products, x, channel, load(biases + channel)));
    }
}

// Backward, the second layer visits only the corners that won their window and passed the ReLU:
// under a quarter of them. It takes one output channel at a time, so its filters lie transposed.
typedef struct {
    KERNEL_ALIGNED float filters[CHANNELS][SECOND_ROWS];
    KERNEL_ALIGNED float filter_gradients[CHANNELS][SECOND_ROWS];
    KERNEL_ALIGNED HiddenMap hidden_gradients;
    float bias_gradients[CHANNELS];
} SecondBackward;

// For each channel, a bit for each window whose feature is positive.
static void find_active_windows(const float *features, uint64_t active[CHANNELS]) {
    for (size_t channel = 0; channel < CHANNELS; channel += LANES) {
        Bits low = {0}, high = {0};
        for (size_t window = 0; window < WINDOWS / 2; window++) {
            const float *feature = features + window * CHANNELS + channel;
            low |= (Bits)(load(feature) > 0) & (1U << window);
            high |= (Bits)(load(feature + FEATURE_COUNT / 2) > 0) & (1U << window);
        }
        for (size_t lane = 0; lane < LANES; lane++)
            active[channel + lane] = (uint64_t)high[lane] << 32 | low[lane];
    }
}

// One output channel, and the vector of input channels that starts at `input`.
static void second_backward(const Trace *trace, const float *features,
                            const float *feature_gradients, uint64_t active, size_t channel,
                            size_t input, SecondBackward *pass) {
    Vector filter[FILTER_TAPS], sums[FILTER_TAPS];
    UNROLLED for (size_t tap = 0; tap < FILTER_TAPS; tap++) {
        filter[tap] = load(&pass->filters[channel][tap * CHANNELS + input]);
        sums[tap] = load(&pass->filter_gradients[channel][tap * CHANNELS + input]);
    }
    float bias_sum = 0;
    for (; active; active &= active - 1) {
        size_t window = (size_t)__builtin_ctzll(active), feature = window * CHANNELS + channel;
        size_t corner = winning_corner(features + feature);
        size_t y = window / FEATURE_SIDE * 2 + corner / 2,
               x = window % FEATURE_SIDE * 2 + corner % 2;
        float gradient = feature_gradients[feature];
        bias_sum += gradient;
        UNROLLED for (size_t tap = 0; tap < FILTER_TAPS; tap++) {
            float *below = &pass->hidden_gradients[y + tap / 3][x + tap % 3][input];
            store(below, load(below) + gradient * filter[tap]);
            sums[tap] += gradient * load(&trace->hidden[y + tap / 3][x + tap % 3][input]);
        }
    }
    UNROLLED for (size_t tap = 0; tap < FILTER_TAPS; tap++) {
        store(&pass->filter_gradients[channel][tap * CHANNELS + input], sums[tap]);
    }
    if (input == 0)
        pass->bias_gradients[channel] += bias_sum;
}

static void convolve(const Filters *filters, float noise, uint64_t key, PictureBatch *batch) {
    WinogradFilters transformed;
    transform_filters(filters, &transformed);
    for (size_t i = 0; i < batch->count; i++) {
        Trace *trace = &batch->traces[i];
        add_noise(&batch->pictures[i], noise, key, i * EAR_IMAGE_SIDE * EAR_IMAGE_SIDE, trace);
        for (size_t channel = 0; channel < CHANNELS; channel += LANES)
            first_forward(filters, channel, trace);
        second_forward(&transformed, filters->second[SECOND_ROWS], trace,
                       batch->features + i * FEATURE_COUNT);
    }
}

static void convolve_backward(const Filters *filters, const PictureBatch *batch,
                              Filters *gradients) {
    SecondBackward pass = {0};
    transpose((const float *)filters->second, SECOND_ROWS, CHANNELS, (float *)pass.filters);
    memset(gradients->first, 0, sizeof gradients->first);
    for (size_t i = 0; i < batch->count; i++) {
        const float *features = batch->features + i * FEATURE_COUNT;
        uint64_t active[CHANNELS];
        find_active_windows(features, active);
        memset(pass.hidden_gradients, 0, sizeof pass.hidden_gradients);
        for (size_t input = 0; input < CHANNELS; input += LANES) {
            for (size_t channel = 0; channel < CHANNELS; channel++)
                second_backward(&batch->traces[i], features,
                                batch->feature_gradients + i * FEATURE_COUNT, active[channel],
                                channel, input, &pass);
            first_backward(&batch->traces[i], pass.hidden_gradients, input, gradients);
        }
    }
    transpose((float *)pass.filter_gradients, CHANNELS, SECOND_ROWS, (float *)gradients->second);
    memcpy(gradients->second[SECOND_ROWS], pass.bias_gradients, sizeof pass.bias_gradients);
}
