// Products and transposes of small matrices.
#pragma once

#include "estimators/network/kernels/kernels.h"
#include "estimators/network/kernels/vector.h"

// As many sums as the registers hold: AVX-512 has 32 of them, the others 16.
enum { TILE_ROWS = LANES == 16 ? 8 : 4, TILE_VECTORS = 2, MOST_TILE_ROWS = 8 };

// The first `rows` rows and `vectors` vectors of the product. Both are constants once inlined.
INLINE void multiply_tile(Strided a, const float *b, size_t width, float *product, size_t rows,
                          size_t vectors) {
    Vector sums[MOST_TILE_ROWS][TILE_VECTORS] = {{{0}}};
    for (size_t k = 0; k < a.columns; k++) {
        UNROLLED for (size_t r = 0; r < rows; r++) {
            float factor = a.at[r * a.row_step + k * a.column_step];
            UNROLLED for (size_t v = 0; v < vectors; v++) {
                sums[r][v] += factor * load(b + k * width + v * LANES);
            }
        }
    }
    UNROLLED for (size_t r = 0; r < rows; r++) {
        UNROLLED for (size_t v = 0; v < vectors; v++) {
            store(product + r * width + v * LANES, sums[r][v]);
        }
    }
}

INLINE void multiply_rows(Strided a, const float *b, size_t width, float *product, size_t rows) {
    size_t column = 0;
    for (; column + TILE_VECTORS * LANES <= width; column += TILE_VECTORS * LANES)
        multiply_tile(a, b + column, width, product + column, rows, TILE_VECTORS);
    if (column < width)
        multiply_tile(a, b + column, width, product + column, rows, 1);
}

static void multiply(Strided a, const float *b, size_t width, float *product) {
    size_t row = 0;
    for (; row + TILE_ROWS <= a.rows; row += TILE_ROWS, a.at += TILE_ROWS * a.row_step)
        multiply_rows(a, b, width, product + row * width, TILE_ROWS);
    for (; row < a.rows; row++, a.at += a.row_step)
        multiply_rows(a, b, width, product + row * width, 1);
}

// Interleaving the upper half of the rows with the lower, log2(LANES) times, transposes them.
INLINE void transpose_block(const float *from, size_t from_width, float *to, size_t to_width) {
    Vector rows[LANES], zipped[LANES];
    UNROLLED for (size_t r = 0; r < LANES; r++) {
        rows[r] = load(from + r * from_width);
    }
    UNROLLED for (int round = 0; round < __builtin_ctz(LANES); round++) {
        UNROLLED for (size_t r = 0; r < LANES / 2; r++) {
            zipped[2 * r] = SHUFFLE(rows[r], rows[r + LANES / 2], ZIP_LOW);
            zipped[2 * r + 1] = SHUFFLE(rows[r], rows[r + LANES / 2], ZIP_HIGH);
        }
        UNROLLED for (size_t r = 0; r < LANES; r++) {
            rows[r] = zipped[r];
        }
    }
    UNROLLED for (size_t r = 0; r < LANES; r++) {
        store(to + r * to_width, rows[r]);
    }
}

static void transpose(const float *from, size_t rows, size_t columns, float *to) {
    for (size_t c = 0; c < columns; c += LANES)
        for (size_t r = 0; r < rows; r += LANES)
            transpose_block(from + r * columns + c, columns, to + c * rows + r, rows);
}
