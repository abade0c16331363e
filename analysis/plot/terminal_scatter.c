#include "analysis/plot/terminal_scatter.h"

#include "analysis/names.h"
#include "analysis/plot/panels.h"
#include "common/text.h"

#include <stdlib.h>

enum { REACH_X = 16, REACH_Y = 8, WIDTH = 2 * REACH_X + 1, PER_ROW = 2, LABELLED_ROWS = 4 };

typedef struct {
    Angle angle;
    Density density;
    unsigned some, many; // the least counts that are drawn as 'O' and '@'
} Marks;

static char mark_at(const Marks *marks, size_t panel, int x, int y) {
    unsigned count = *density_at(&marks->density, panel, x, y);
    if (count > 0)
        return count >= marks->many ? '@' : count >= marks->some ? 'O' : 'o';
    // A row is two columns high.
    bool is_mirror = marks->angle == ANGLE_AZIMUTH ? abs(x + 2 * y) == REACH_X
                                                   : marks->angle == ANGLE_POLAR && x == -2 * y;
    return x == 2 * y ? '/' : is_mirror ? '\\' : ' ';
}

static void write_titles(const Panels *panels, size_t first, size_t end, FILE *stream) {
    fputs("\n    ", stream);
    for (size_t panel = first; panel < end; panel++) {
        g_autofree char *safe = text_one_line(panels->titles[panel]);
        g_autofree char *title = name_shortened(safe, panels->titles, WIDTH - 2);
        long length = g_utf8_strlen(title, -1);
        fprintf(stream, " + %s ", title);
        for (long i = length + 2; i < WIDTH; i++)
            fputc('-', stream);
        fputc('+', stream);
    }
    fputc('\n', stream);
}

static double angle_at(const Marks *marks, double place) {
    return angle_scales[marks->angle].centre_deg + place * angle_scales[marks->angle].deg_per_place;
}

static void write_panels(const Marks *marks, size_t first, size_t end, FILE *stream) {
    for (int y = REACH_Y; y >= -REACH_Y; y--) {
        if (y % LABELLED_ROWS == 0)
            fprintf(stream, "%4g", angle_at(marks, 180.0 * y / REACH_Y));
        else
            fputs("    ", stream);
        for (size_t panel = first; panel < end; panel++) {
            fputs(" |", stream);
            for (int x = -REACH_X; x <= REACH_X; x++)
                fputc(mark_at(marks, panel, x, y), stream);
            fputc('|', stream);
        }
        fputc('\n', stream);
    }
    fputs("    ", stream);
    for (size_t panel = first; panel < end; panel++)
        fprintf(stream, "%5g%7g%7g%8g%9g", angle_at(marks, -180), angle_at(marks, -90),
                angle_at(marks, 0), angle_at(marks, 90), angle_at(marks, 180));
    fputc('\n', stream);
}

static void write_angle(const Panels *panels, Angle angle, FILE *stream) {
    Density density = density_new(panels, angle, 180.0 / REACH_X, 180.0 / REACH_Y, 191);
    Marks marks = {angle, density, MAX(density.largest / 8, 2), MAX(density.largest / 2, 3)};
    fprintf(stream, "\nJudged %s (up) against target (across), in degrees%s\n",
            angle_scales[angle].name, panels->simulated ? " (SIMULATED)" : "");
    for (size_t first = 0; first < panels->count; first += PER_ROW) {
        size_t end = MIN(first + PER_ROW, panels->count);
        write_titles(panels, first, end, stream);
        write_panels(&marks, first, end, stream);
    }
    fprintf(stream,
            "\n/ correct   \\ front/back mirror   Answers: o from 1, O from %u, @ from %u\n",
            marks.some, marks.many);
}

bool terminal_scatter_write(const Results *results, FILE *stream, GError **error) {
    g_autoptr(Pool) pool = pool_new();
    const Panels *panels = panels_new(pool, results, grouping_usual(results->trials), error);
    if (!panels)
        return false;
    Space space = panels->slices->space;
    if (space != SPACE_MEDIAN)
        write_angle(panels, space == SPACE_HORIZONTAL ? ANGLE_AZIMUTH : ANGLE_LATERAL, stream);
    if (space != SPACE_HORIZONTAL)
        write_angle(panels, ANGLE_POLAR, stream);
    return true;
}
