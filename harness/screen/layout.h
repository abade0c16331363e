// Where things go on a terminal of the present size.
#pragma once

#include <stdbool.h>

enum { FEWEST_COLUMNS = 72, FEWEST_ROWS = 20 };

typedef struct {
    int top, left, rows, columns;
} Area;

typedef struct {
    bool fits;
    Area header, body, footer; // one above the other; the first and last are one row
    Area ring, panel;          // side by side in the body
} Layout;

Layout layout_now(void);
