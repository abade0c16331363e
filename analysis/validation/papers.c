#include "analysis/validation/papers.h"

#include <math.h>
#include <string.h>

static GArray *lee_kim_directions(G_GNUC_UNUSED const Dataset *dataset) {
    const Direction directions[] = {{-135, 0}, {-80, 0}, {-45, 0}};
    return g_array_append_vals(direction_list_new(), directions, G_N_ELEMENTS(directions));
}

// Tables 2, 3, 6 and 7.
static const Printed lee_kim_printed[] = {
    {"average", -135, EAR_LEFT, -20.98, 11.29, NAN},
    {"average", -80, EAR_LEFT, -19.39, 4.12, NAN},
    {"average", -45, EAR_LEFT, -17.32, 7.41, NAN},
    {"dnn37", -135, EAR_LEFT, -18.94, 4.12, NAN},
    {"dnn37", -80, EAR_LEFT, -16.78, 3.12, NAN},
    {"dnn37", -45, EAR_LEFT, -16.25, 3.82, NAN},
    {"dnn17", -135, EAR_LEFT, -20.31, 6.62, NAN},
    {"dnn17", -80, EAR_LEFT, -18.29, 4.05, NAN},
    {"dnn17", -45, EAR_LEFT, -16.53, 5.30, NAN},
    {"cnn-dnn", -135, EAR_LEFT, -20.26, 5.70, NAN},
    {"cnn-dnn", -80, EAR_LEFT, -18.60, 3.11, NAN},
    {"cnn-dnn", -45, EAR_LEFT, -16.35, 4.61, NAN},
    {"cnn-dnn-zca", -135, EAR_LEFT, -20.20, 5.43, NAN},
    {"cnn-dnn-zca", -80, EAR_LEFT, -18.60, 3.30, NAN},
    {"cnn-dnn-zca", -45, EAR_LEFT, -16.16, 4.27, NAN},
    {"cnn-dnn-zca-shift", -135, EAR_LEFT, -19.44, 5.27, NAN},
    {"cnn-dnn-zca-shift", -80, EAR_LEFT, -18.49, 3.26, NAN},
    {"cnn-dnn-zca-shift", -45, EAR_LEFT, -15.93, 4.01, NAN},
    {0},
};

// The paper leaves out low elevations and "the two sides". In CIPIC's interaural-polar coordinates,
// this reading keeps azimuths up to 45 degrees and elevations between 60 and 120.
static GArray *wang_chan_directions(const Dataset *dataset) {
    GArray *region = direction_list_new();
    for (size_t i = 0; i < dataset->grid->len; i++) {
        Direction direction = g_array_index(dataset->grid, Direction, i);
        double lateral_deg = direction_lateral_deg(direction),
               polar_deg = direction_polar_deg(direction);
        if (round(fabs(lateral_deg)) <= 45 && polar_deg > 60 && polar_deg < 120)
            g_array_append_val(region, direction);
    }
    return region;
}

// Table 1.
static const Printed wang_chan_printed[] = {
    {"svr", NAN, EAR_LEFT, NAN, 4.72, 84.7},
    {"svr", NAN, EAR_RIGHT, NAN, 5.12, 80.9},
    {"jsvr", NAN, EAR_LEFT, NAN, 4.57, 90.7},
    {"jsvr", NAN, EAR_RIGHT, NAN, 4.75, 87.5},
    {"njsvr", NAN, EAR_LEFT, NAN, 4.48, 91.3},
    {"njsvr", NAN, EAR_RIGHT, NAN, 4.75, 87.4},
    {0},
};

const Paper papers[] = {
    {
        .citation = "Lee & Kim (2018)",
        .methods = "average,dnn37,dnn17,cnn-dnn,silence,mean-spectrum",
        .subjects = "3,10,18,20,27,28,33,40,44,48,50,51,58,60,61,65,119,124,127,133,134,135,137,"
                    "147,148,152,154,155,156,162,163",
        .directions = lee_kim_directions,
        .left_ear_only = true,
        .average_sees_listener = true,
        .fft_size = 1024,
        .printed = lee_kim_printed,
    },
    {
        .citation = "Wang & Chan (2013)",
        .methods = "svr,jsvr,njsvr,mean-sdir",
        .subjects = "3,10,18,20,21,27,28,33,40,44,48,50,51,58,59,60,61,65,119,124,126,127,131,133,"
                    "134,135,137,147,148,152,153,154,155,156,162,163,165",
        .directions = wang_chan_directions,
        .reports_region_only = true,
        .training_count = 30,
        .fft_size = 512,
        .printed = wang_chan_printed,
    },
};

static bool is_selected(const Printed *printed, const Cohort *cohort, Selection selection) {
    if (cohort->request.skips_ear[printed->ear] ||
        (selection.ear != EVERY && selection.ear != (int)printed->ear))
        return false;
    if (isnan(printed->azimuth_deg))
        return true;
    for (size_t d = 0; d < cohort->directions->len; d++)
        if ((selection.direction == EVERY || selection.direction == (int)d) &&
            direction_equal(g_array_index(cohort->directions, Direction, d),
                            (Direction){printed->azimuth_deg, 0}))
            return true;
    return false;
}

Distance paper_figures(const Paper *paper, const Evaluation *evaluation, Selection selection) {
    const Cohort *cohort = evaluation->cohort;
    size_t ears = selection.ear == EVERY
                      ? !cohort->request.skips_ear[EAR_LEFT] + !cohort->request.skips_ear[EAR_RIGHT]
                      : 1;
    size_t directions =
        selection.direction == EVERY && !paper->reports_region_only ? cohort->directions->len : 1;
    Distance sum = {0};
    size_t found = 0;
    for (const Printed *printed = paper->printed; printed->method; printed++) {
        if (strcmp(printed->method, evaluation->method->name) == 0 &&
            is_selected(printed, cohort, selection)) {
            sum.rmse_db += printed->rmse_db;
            sum.lsd_db += printed->lsd_db;
            sum.fit_pct += printed->fit_pct;
            found++;
        }
    }
    double count = found == ears * directions && selection.subject == EVERY ? (double)found : NAN;
    return (Distance){sum.rmse_db / count, sum.lsd_db / count, sum.fit_pct / count, NAN};
}
