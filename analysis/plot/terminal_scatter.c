#include "analysis/plot/terminal_scatter.h"

#include "analysis/plot/panels.h"
#include "common/text.h"

#include <stdlib.h>

enum { REACH_X = 16, REACH_Y = 8, WIDTH = 2 * REACH_X + 1, PER_ROW = 2, LABELLED_ROWS = 4 };

typedef struct {
    Density density;
    unsigned some, many; // the least counts that are drawn as 'O' and '@'
} Marks;

static char mark_at(const Marks *marks, size_t panel, int x, int y) {
    unsigned count = *density_at(&marks->density, panel, x, y);
    if (count > 0)
        return count >= marks->many ? '@' : count >= marks->some ? 'O' : 'o';
    // A row is two columns high.
    return x == 2 * y ? '/' : abs(x + 2 * y) == REACH_X ? '\\' : ' ';
}

static void write_titles(const Panels *panels, size_t first, size_t end, FILE *stream) {
    fputs("\n    ", stream);
    for (size_t panel = first; panel < end; panel++) {
        g_autofree char *safe = text_one_line(panels->titles[panel]);
        long length = MIN(g_utf8_strlen(safe, -1), WIDTH - 2);
        g_autofree char *title = g_utf8_substring(safe, 0, length);
        fprintf(stream, " + %s ", title);
        for (long i = length + 2; i < WIDTH; i++)
            fputc('-', stream);
        fputc('+', stream);
    }
    fputc('\n', stream);
}

static void write_panels(const Marks *marks, size_t first, size_t end, FILE *stream) {
    for (int y = REACH_Y; y >= -REACH_Y; y--) {
        if (y % LABELLED_ROWS == 0)
            fprintf(stream, "%4d", 180 * y / REACH_Y);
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
        fputs(" -180    -90      0      90      180", stream);
    fputc('\n', stream);
}

bool terminal_scatter_write(const Results *results, FILE *stream, GError **error) {
    g_autoptr(Panels) panels = panels_new(results, error);
    if (!panels)
        return false;
    g_auto(Density) density = density_new(panels, 180.0 / REACH_X, 180.0 / REACH_Y, 191);
    Marks marks = {density, MAX(density.largest / 8, 2), MAX(density.largest / 2, 3)};
    fprintf(stream, "\nJudged azimuth (up) against target azimuth (across), in degrees%s\n",
            panels->simulated ? " (SIMULATED)" : "");
    for (size_t first = 0; first < panels->count; first += PER_ROW) {
        size_t end = MIN(first + PER_ROW, panels->count);
        write_titles(panels, first, end, stream);
        write_panels(&marks, first, end, stream);
    }
    fprintf(stream,
            "\n/ correct   \\ front/back mirror   Answers: o from 1, O from %u, @ from %u\n",
            marks.some, marks.many);
    return true;
}
