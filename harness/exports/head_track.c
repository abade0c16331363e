#include "harness/exports/head_track.h"

#include "common/table_reader.h"
#include "common/text.h"
#include "stimuli/source.h"

#include <math.h>
#include <string.h>

enum { TIME, YAW, PITCH, ROLL, FIELD_COUNT };
static const char *const FIELD_NAMES[] = {"time", "yaw", "pitch", "roll", NULL};

enum { LARGEST_FILE_BYTES = 64 << 20 };

// No filter rings for longer than this after the source.
static const double STEP_S = 0.002, LONGEST_S = LONGEST_SOURCE_S + 3;

static int field_of(const Heading *heading, G_GNUC_UNUSED const void *context) {
    return text_index(heading->name, FIELD_NAMES); // or NO_FIELD
}

// What turns the column into seconds or degrees; 0 if it is absent.
static bool read_scale(const TableReader *reader, int field, double *scale, GError **error) {
    const Heading *heading = table_reader_heading(reader, field);
    const char *usual = field == TIME ? "s" : "deg", *other = field == TIME ? "ms" : "rad";
    *scale = 0;
    if (!heading)
        return field > YAW ||
               table_reader_fail(reader, NO_FIELD, error, "the column %s_%s is missing",
                                 FIELD_NAMES[field], usual);
    if (!*heading->unit || strcmp(heading->unit, usual) == 0)
        *scale = 1;
    else if (strcmp(heading->unit, other) == 0)
        *scale = field == TIME ? 1e-3 : to_degrees(1);
    return *scale > 0 ||
           table_reader_fail(reader, field, error, "the unit must be %s or %s, not %s", usual,
                             other, heading->unit);
}

static bool add_row(TableReader *reader, const double scales[FIELD_COUNT], GArray *rows,
                    GError **error) {
    const double largest = 1e12;
    double values[FIELD_COUNT] = {0};
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (scales[field] == 0)
            continue;
        if (!table_reader_number(reader, field, &values[field], error))
            return false;
        values[field] *= scales[field];
        if (!(fabs(values[field]) < largest))
            return table_reader_fail(reader, field, error,
                                     "the value is %s; mend or delete the row",
                                     isnan(values[field]) ? "missing" : "too large");
    }
    TimedPose row = {values[TIME],
                     pose_of_angles((PoseAngles){values[YAW], values[PITCH], values[ROLL]})};
    double before_s = rows->len ? g_array_index(rows, TimedPose, rows->len - 1).time_s : -INFINITY;
    if (row.time_s < before_s)
        return table_reader_fail(reader, TIME, error,
                                 "the time goes back from %g to %g s; keep only one path, in order",
                                 before_s, row.time_s);
    g_array_append_val(rows, row);
    return true;
}

static GArray *filled_in(const TimedPose *rows, size_t count) {
    GArray *path = pose_path_new();
    double start_s = fmax(rows[0].time_s, 0);
    for (size_t step = 0, next = 0; next < count && (double)step * STEP_S < LONGEST_S; step++) {
        TimedPose now = {(double)step * STEP_S, rows[count - 1].pose};
        while (next < count && rows[next].time_s - start_s <= now.time_s)
            next++;
        if (next < count) {
            const TimedPose *from = &rows[next - 1], *to = &rows[next];
            now.pose =
                pose_between(from->pose, to->pose,
                             (now.time_s - (from->time_s - start_s)) / (to->time_s - from->time_s));
        }
        g_array_append_val(path, now);
    }
    return path;
}

GArray *head_track_read(const char *path, GError **error) {
    TableLayout layout = {FIELD_COUNT, field_of, NULL, "time_s, yaw_deg, pitch_deg and roll_deg",
                          LARGEST_FILE_BYTES};
    g_autoptr(TableReader) reader = table_reader_open(path, &layout, error);
    double scales[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!reader || !read_scale(reader, field, &scales[field], error))
            return NULL;
    g_autoptr(GArray) rows = pose_path_new();
    while (table_reader_next(reader))
        if (!add_row(reader, scales, rows, error))
            return NULL;
    if (!table_reader_finish(reader, error))
        return NULL;
    if (rows->len == 0)
        return fail_null(error, "%s has no rows below its header", path);
    return filled_in((const TimedPose *)rows->data, rows->len);
}
