#include "analysis/plot/figure.h"

#include "common/files.h"

bool figure_format_of_path(const char *path, FigureFormat *format, GError **error) {
    static const char *const extensions[] = {
        [FIGURE_SVG] = ".svg", [FIGURE_PDF] = ".pdf", [FIGURE_PNG] = ".png"};
    for (*format = FIGURE_SVG; *format <= FIGURE_PNG; (*format)++)
        if (has_extension(path, extensions[*format]))
            return true;
    return fail_call(error, "cannot tell the format of %s: end its name with .svg, .pdf or .png",
                     path);
}

bool figure_check_path(const char *path, GError **error) {
    FigureFormat format;
    return figure_format_of_path(path, &format, error);
}
