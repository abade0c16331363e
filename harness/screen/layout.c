#include "harness/screen/layout.h"

#include "harness/screen/terminal.h"

enum {
    MARGIN = 2,
    GUTTER = 3,
    PANEL_COLUMNS = 34,
    FRAME_ROWS = 3, // the header, a gap and the footer
    MOST_RING_ROWS = 31,
};

Layout layout_now(void) {
    // A cell is twice as high as wide. Odd sizes give the ring a middle cell.
    int widest_ring = COLS - 2 * MARGIN - GUTTER - PANEL_COLUMNS;
    int rows = MIN(LINES - FRAME_ROWS, MOST_RING_ROWS);
    int ring_rows = (MIN(rows, (widest_ring + 1) / 2) - 1) | 1;
    int ring_columns = 2 * ring_rows - 1;
    int columns = ring_columns + GUTTER + PANEL_COLUMNS;
    int top = (LINES - rows - FRAME_ROWS) / 2, left = (COLS - columns) / 2;
    return (Layout){
        .fits = COLS >= FEWEST_COLUMNS && LINES >= FEWEST_ROWS,
        .header = {top, left, 1, columns},
        .body = {top + 2, left, rows, columns},
        .footer = {top + 2 + rows, left, 1, columns},
        .ring = {top + 2, left, ring_rows, ring_columns},
        .panel = {top + 2, left + ring_columns + GUTTER, rows, PANEL_COLUMNS},
    };
}
