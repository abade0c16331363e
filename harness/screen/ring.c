#include "harness/screen/ring.h"

#include "common/direction.h"
#include "harness/screen/terminal.h"

#include <math.h>

// Drawing is in square dots, as braille has them. Without braille each cell shows one character.
enum { CELL_WIDTH = 2, CELL_HEIGHT = 4, BRAILLE = 0x2800, HEAD_DOTS = 14, MARK_DOTS = 2 };

// In a cell, a later ink hides an earlier one.
typedef enum { INK_NONE, INK_RING, INK_HEAD, INK_NEEDLE, INK_TIP, INK_TARGET } Ink;

typedef struct {
    Ink ink;
    unsigned dots; // braille's bits
} Cell;

typedef struct {
    Area area;
    double radius;
    Cell *cells;
} Canvas;

typedef struct {
    double x, y; // from the middle, to the right and down
} Point;

static Point polar(double azimuth_deg, double radius) {
    return (Point){radius * sin(to_radians(azimuth_deg)), -radius * cos(to_radians(azimuth_deg))};
}

static double ring_radius(Area area) {
    return area.columns * CELL_WIDTH / 2.0 - MARK_DOTS - 0.5;
}

static void plot(Canvas *canvas, Point point, Ink ink) {
    static const unsigned bits[CELL_HEIGHT][CELL_WIDTH] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    int x = (int)(point.x + canvas->area.columns * CELL_WIDTH / 2.0);
    int y = (int)(point.y + canvas->area.rows * CELL_HEIGHT / 2.0);
    Cell *cell = &canvas->cells[y / CELL_HEIGHT * canvas->area.columns + x / CELL_WIDTH];
    cell->ink = MAX(cell->ink, ink);
    cell->dots |= bits[y % CELL_HEIGHT][x % CELL_WIDTH];
}

static void plot_mark(Canvas *canvas, double azimuth_deg, Ink ink) {
    Point middle = polar(azimuth_deg, canvas->radius);
    int reach = terminal_has_symbols() ? MARK_DOTS : 0;
    for (int x = -reach; x <= reach; x++)
        for (int y = -reach; y <= reach; y++)
            if (x * x + y * y <= reach * reach + 1)
                plot(canvas, (Point){middle.x + x, middle.y + y}, ink);
}

static void plot_pointer(Canvas *canvas, double azimuth_deg) {
    Point unit = polar(azimuth_deg, 1);
    double cell_step = 1 / MAX(fabs(unit.x) / CELL_WIDTH, fabs(unit.y) / CELL_HEIGHT);
    double step = terminal_has_symbols() ? 1 : cell_step;
    for (int i = 0; canvas->radius - i * step >= HEAD_DOTS; i++)
        plot(canvas, polar(azimuth_deg, canvas->radius - i * step), INK_NEEDLE);
    plot_mark(canvas, azimuth_deg, INK_TIP);
}

static gunichar plain_character(Cell cell) {
    static const char marks[] = {[INK_NEEDLE] = '*', [INK_TIP] = '@', [INK_TARGET] = 'X'};
    enum { UPPER_DOTS = 1 | 8 | 2 | 16 };
    if (cell.ink != INK_RING)
        return marks[cell.ink];
    if (!(cell.dots & UPPER_DOTS))
        return '.';
    return cell.dots & ~UPPER_DOTS ? ':' : '\'';
}

static void draw_canvas(const Canvas *canvas, Style pointer_style) {
    const Style styles[] = {[INK_RING] = STYLE_FAINT,
                            [INK_HEAD] = STYLE_PLAIN,
                            [INK_NEEDLE] = pointer_style,
                            [INK_TIP] = pointer_style,
                            [INK_TARGET] = STYLE_WARNING};
    bool braille = terminal_has_symbols();
    Area area = canvas->area;
    for (int i = 0; i < area.rows * area.columns; i++) {
        Cell cell = canvas->cells[i];
        if (cell.ink != INK_NONE)
            terminal_put(area.top + i / area.columns, area.left + i % area.columns,
                         styles[cell.ink], braille ? BRAILLE + cell.dots : plain_character(cell));
    }
}

// The outline of a skull with a nose and two ears, in dots from the middle.
static double head_radius(double azimuth_deg) {
    double from_front_deg = fabs(azimuth_wrap(azimuth_deg));
    double skull = 9.5 + cos(2 * to_radians(azimuth_deg));
    double nose = 4 * (1 - from_front_deg / 20);
    double ear = 2.5 * (1 - pow((from_front_deg - 93) / 20, 2));
    return skull + MAX(0, MAX(nose, ear));
}

static void draw_head(Canvas *canvas) {
    static const char *const plain[] = {"   _A_", "  /   \\", " (     )", "  \\___/"};
    int row = canvas->area.top + canvas->area.rows / 2;
    int column = canvas->area.left + canvas->area.columns / 2;
    if (terminal_has_symbols())
        for (int azimuth_deg = 1; azimuth_deg < 360; azimuth_deg += 2)
            plot(canvas, polar(azimuth_deg, head_radius(azimuth_deg)), INK_HEAD);
    else
        for (int i = 0; i < (int)G_N_ELEMENTS(plain); i++)
            terminal_print(row - 2 + i, column - 4, STYLE_PLAIN, "%s", plain[i]);
    terminal_print(row, column - 2, STYLE_PLAIN, "L   R");
}

void ring_draw(const View *view, Area area) {
    g_autofree Cell *cells = g_new0(Cell, area.rows * area.columns);
    Canvas canvas = {area, ring_radius(area), cells};
    for (int azimuth_deg = 0; azimuth_deg < 360; azimuth_deg++)
        plot(&canvas, polar(azimuth_deg + 0.5, canvas.radius), INK_RING);
    if (view->has_pointer)
        plot_pointer(&canvas, view->pointer.azimuth_deg);
    if (isfinite(view->target_deg))
        plot_mark(&canvas, view->target_deg, INK_TARGET);
    draw_head(&canvas);
    draw_canvas(&canvas, view->pointer.touched ? STYLE_ACCENT : STYLE_PLAIN);
}

bool ring_azimuth_at(Area area, int row, int column, int *azimuth_deg) {
    int middle_row = area.top + area.rows / 2, middle_column = area.left + area.columns / 2;
    Point point = {(column - middle_column) * CELL_WIDTH, (row - middle_row) * CELL_HEIGHT};
    double radius = hypot(point.x, point.y);
    *azimuth_deg = (int)lround(to_degrees(atan2(point.x, -point.y)));
    return radius >= HEAD_DOTS && radius <= ring_radius(area) + 2 * CELL_HEIGHT;
}
