// Each bound has beside it the worst of CIPIC's and HUTUBS's 141 sets.
#include "stimuli/hrtf/plausibility.h"

#include "common/text.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/interaural.h"

static const double LARGEST_ITD_BIAS_S = 120e-6; // 41e-6
static const double LARGEST_ILD_BIAS_DB = 4.5;   // 3.0
static const double SMALLEST_ITD_SCALE = 0.45;   // 1.04 times a spherical head's; a baby's are 0.7
static const double LARGEST_ITD_SCALE = 1.7;     // 1.23
static const double SMALLEST_ILD_SLOPE_DB = 1.5; // 15
static const double LARGEST_LEVEL_STEP_DB = 16;  // 7.2 over the median
static const double LEAST_PRESENCE_DB = -2;      // 3.1 more in front than behind
static const double LARGEST_TURN_S = 130e-6;     // as by 15 degrees

// What is measured at each direction, from its direct sound alone.
typedef enum {
    AHEAD,       // the direction's x
    RIGHTWARD,   // and y
    USUAL_ITD_S, // a spherical head's
    ITD_S,       //
    ONSET_LAG_S, // coarser than the ITD, but without its limit
    ILD_DB,      //
    LOW_ILD_DB,  // below 3 kHz, where the two pinnae hardly differ
    PRESENCE_DB, // from 2.5 to 5 kHz, which the pinna shades from behind, over the low band
    LEVEL_DB,    //
    INVERSION,   // 1 if the ears are most alike with one of them negated, else 0
    MEASURE_COUNT
} Measure;

typedef struct {
    const HrirSet *set;
    const char *path;
    double *of[MEASURE_COUNT]; // each [set->count]
} Survey;

static double band_power(const Fft *fft, double bin_hz, double low_hz, double high_hz) {
    double sum = 1e-30;
    for (size_t bin = (size_t)ceil(low_hz / bin_hz);
         bin < MIN(fft->bins, (size_t)(high_hz / bin_hz)); bin++)
        sum += squared_magnitude(fft->spectrum[bin]);
    return sum;
}

// Takes the spectra of the 5.5 ms that hold the direct sound, and so leaves out a room.
static void transform_direct_sound(const HrirSet *set, size_t index, Fft *const *ffts) {
    size_t onset = hrir_onset_frames(set, index), lead = (size_t)(1e-3 * set->rate_hz);
    size_t start = onset - MIN(onset, lead);
    size_t count = MIN(set->taps - start, (size_t)(5.5e-3 * set->rate_hz));
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        fft_forward_signal(ffts[ear], hrir_set_response(set, index, ear) + start, count);
}

static void measure(const Survey *survey, size_t i, Fft *const *ffts) {
    const HrirSet *set = survey->set;
    double *const *of = survey->of, bin_hz = set->rate_hz / (double)ffts[0]->size;
    double all[EAR_COUNT], low[EAR_COUNT], presence = 0, onsets[EAR_COUNT];
    transform_direct_sound(set, i, ffts);
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        all[ear] = band_power(ffts[ear], bin_hz, 100, 20000);
        low[ear] = band_power(ffts[ear], bin_hz, 200, 3000);
        presence += band_power(ffts[ear], bin_hz, 2500, 5000);
        onsets[ear] = (double)response_onset(hrir_set_response(set, i, ear), set->taps);
    }
    Fft *cross = ffts[EAR_LEFT];
    multiply_by_conjugate(cross->spectrum, ffts[EAR_RIGHT]->spectrum, cross->bins);
    Correlation correlation =
        cross_spectrum_correlate(&(CrossSpectrum){cross->spectrum, cross->bins, bin_hz});
    Vector vector = direction_vector(set->directions[i]);
    of[AHEAD][i] = vector.x;
    of[RIGHTWARD][i] = vector.y;
    of[USUAL_ITD_S][i] = spherical_head_itd_s(set->directions[i]);
    of[ITD_S][i] = correlation.itd_s;
    of[ONSET_LAG_S][i] = (onsets[EAR_LEFT] - onsets[EAR_RIGHT]) / set->rate_hz;
    of[ILD_DB][i] = power_to_db(all[EAR_RIGHT] / all[EAR_LEFT]);
    of[LOW_ILD_DB][i] = power_to_db(low[EAR_RIGHT] / low[EAR_LEFT]);
    of[PRESENCE_DB][i] = power_to_db(presence / (low[EAR_LEFT] + low[EAR_RIGHT]));
    of[LEVEL_DB][i] = power_to_db(all[EAR_LEFT] + all[EAR_RIGHT]);
    of[INVERSION][i] = correlation.is_inverted;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef enum { BEHIND = -1, ANYWHERE, IN_FRONT } Region;

// NaN if the region has no direction, so that no bound is passed.
static double median(const Survey *survey, const double *values, Region region) {
    g_autofree double *sorted = g_new(double, survey->set->count);
    size_t count = 0;
    for (size_t i = 0; i < survey->set->count; i++)
        if (region == ANYWHERE || (survey->of[AHEAD][i] * region > 0.7))
            sorted[count++] = values[i];
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : NAN;
}

// A cue as a straight line over what it should follow.
typedef struct {
    double slope; // NaN if all directions are close to the median plane
    double bias;  // what is left everywhere
    double turn;  // what is left in front, and its opposite behind
} Line;

static Line fit_line(const Survey *survey, Measure cue, Measure cause) {
    size_t count = survey->set->count;
    const double *y = survey->of[cue], *x = survey->of[cause];
    double lowest = 1, highest = -1, mean = 0, xy = 0, xx = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = fmin(lowest, survey->of[RIGHTWARD][i]);
        highest = fmax(highest, survey->of[RIGHTWARD][i]);
        mean += x[i] / (double)count;
    }
    double centre = highest - lowest > 0.5 ? mean : 0; // else a bias cannot be told from a slope
    for (size_t i = 0; i < count; i++) {
        xy += (x[i] - centre) * y[i];
        xx += (x[i] - centre) * (x[i] - centre);
    }
    bool has_sides = fmax(highest, -lowest) > 0.4;
    g_autofree double *rest = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        rest[i] = y[i] - (has_sides ? xy / xx : cause == USUAL_ITD_S ? 1 : 0) * x[i];
    return (Line){has_sides ? xy / xx : NAN, median(survey, rest, ANYWHERE),
                  (median(survey, rest, IN_FRONT) - median(survey, rest, BEHIND)) / 2};
}

G_GNUC_PRINTF(3, 4)
static bool refuse(const Survey *survey, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *fault = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, "%s %s. " TRUST_ADVICE, survey->path, fault);
}

static bool fail_late(const Survey *survey, double lag_s, GError **error) {
    return refuse(survey, error,
                  "has a late %s ear, by %.0f microseconds at all directions, where the limit is "
                  "%.0f; take that delay out of its responses or its Data.Delay",
                  ear_name(lag_s > 0 ? EAR_LEFT : EAR_RIGHT), 1e6 * fabs(lag_s),
                  1e6 * LARGEST_ITD_BIAS_S);
}

// Faults that would make nonsense of the ITDs.
static bool check_channels(const Survey *survey, GError **error) {
    const double longest_itd_s = 1e-3;
    double lag_s = median(survey, survey->of[ONSET_LAG_S], ANYWHERE);
    if (fabs(lag_s) > longest_itd_s)
        return fail_late(survey, lag_s, error);
    if (median(survey, survey->of[INVERSION], ANYWHERE) > 0.5)
        return refuse(survey, error,
                      "has one ear inverted in polarity, so that low sounds come from the "
                      "wrong place; multiply one channel by -1");
    return true;
}

static bool fail_mirrored(const Survey *survey, SofaFlip flip, GError **error) {
    if (flip != SOFA_FLIP_NONE)
        return fail(error,
                    "%s has left and right correct as it is, and would be mirrored by the "
                    "flip; take the flip away",
                    survey->path);
    return fail(error,
                "%s is mirrored: sounds labelled right are earlier and louder in the left "
                "ear. Write 'flip = azimuths' in its [hrtf] section if it counts azimuths to the "
                "right, as some copies of CIPIC do, or 'flip = ears' if its channels are swapped; "
                "with --sofa, give --flip",
                survey->path);
}

static bool fail_shuffled(const Survey *survey, GError **error) {
    return refuse(
        survey, error,
        "has cues that do not follow its directions; check that SourcePosition "
        "is in the order of Data.IR, and holds azimuth from the front, elevation and distance");
}

// `strays` holds indices.
static bool fail_at(const Survey *survey, const GArray *strays, const char *fault, GError **error) {
    const guint most_named = 3;
    g_autoptr(GPtrArray) names = texts_new();
    for (guint i = 0; i < MIN(strays->len, most_named); i++) {
        Direction direction = survey->set->directions[g_array_index(strays, size_t, i)];
        texts_add(names, "azimuth %g and elevation %g", direction.azimuth_deg,
                  direction.elevation_deg);
    }
    if (strays->len > most_named)
        texts_add(names, "%u more", strays->len - most_named);
    g_autofree char *list = texts_join(names, ", and at ");
    return refuse(survey, error, "%s at %s; mend or remove what it holds there", fault, list);
}

// Real ears have single directions where one cue goes astray, so it takes both to convict one.
static bool check_sides(const Survey *survey, Line itd, Line ild, SofaFlip flip, GError **error) {
    const double clear_itd_s = 60e-6, clear_ild_db = 2;
    bool has_itds = fabs(itd.slope) > SMALLEST_ITD_SCALE,
         has_ilds = fabs(ild.slope) > SMALLEST_ILD_SLOPE_DB;
    g_autoptr(GArray) wrong = g_array_new(FALSE, FALSE, sizeof(size_t));
    double right = 0;
    for (size_t i = 0; i < survey->set->count; i++) {
        double rightward = survey->of[RIGHTWARD][i], side = copysign(1, rightward);
        if (fabs(rightward) < (has_itds ? 0.25 : 0.5))
            continue;
        double by_itd = side * survey->of[ITD_S][i] / clear_itd_s;
        double by_ild = side * (survey->of[ILD_DB][i] - ild.bias) / clear_ild_db;
        if (has_itds == has_ilds ? fmax(by_itd, by_ild) < -1 : (has_itds ? by_itd : by_ild) < -1)
            g_array_append_val(wrong, i);
        right += fmin(by_itd, by_ild) > 0;
    }
    if (wrong->len == 0)
        return true;
    if (wrong->len > 4 * right && !(itd.slope > SMALLEST_ITD_SCALE) &&
        !(ild.slope > SMALLEST_ILD_SLOPE_DB))
        return fail_mirrored(survey, flip, error);
    if (wrong->len > 2 && wrong->len > right / 4)
        return fail_shuffled(survey, error);
    return fail_at(survey, wrong, "has left and right swapped", error);
}

static bool check_strays(const Survey *survey, Line itd, Line ild, GError **error) {
    const double far_itd_s = 400e-6, far_ild_db = 8,
                 lowest_deg = -40; // the body is in the way below
    double *const *of = survey->of, usual_db = median(survey, of[LEVEL_DB], ANYWHERE);
    g_autoptr(GArray) misplaced = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) loud = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < survey->set->count; i++) {
        double by_itd = (of[ITD_S][i] - itd.bias - itd.slope * of[USUAL_ITD_S][i]) / far_itd_s;
        double by_ild = (of[ILD_DB][i] - ild.bias - ild.slope * of[RIGHTWARD][i]) / far_ild_db;
        if (survey->set->directions[i].elevation_deg >= lowest_deg &&
            (fmin(by_itd, by_ild) > 1 || fmax(by_itd, by_ild) < -1))
            g_array_append_val(misplaced, i);
        if (of[LEVEL_DB][i] > usual_db + LARGEST_LEVEL_STEP_DB)
            g_array_append_val(loud, i);
    }
    if (misplaced->len > MAX(2, survey->set->count / 10) || fabs(itd.turn) > LARGEST_TURN_S)
        return fail_shuffled(survey, error);
    if (misplaced->len > 0)
        return fail_at(survey, misplaced, "has the cues of another direction", error);
    return loud->len == 0 || fail_at(survey, loud, "is over 16 dB louder than elsewhere", error);
}

static bool check_balance(const Survey *survey, Line itd, GError **error) {
    if (fabs(itd.bias) > LARGEST_ITD_BIAS_S)
        return fail_late(survey, itd.bias, error);
    double bias_db = fit_line(survey, LOW_ILD_DB, RIGHTWARD).bias;
    if (fabs(bias_db) > LARGEST_ILD_BIAS_DB)
        return refuse(survey, error,
                      "has a weak %s ear, by %.1f dB at all directions, where the limit is %g; "
                      "raise that channel by as much",
                      ear_name(bias_db > 0 ? EAR_LEFT : EAR_RIGHT), fabs(bias_db),
                      LARGEST_ILD_BIAS_DB);
    return true;
}

static bool check_sizes(const Survey *survey, Line itd, Line ild, bool itd_replaced,
                        GError **error) {
    double side_us = 1e6 * itd.slope * spherical_head_itd_s((Direction){90, 0});
    bool lacks_itds = fabs(itd.slope) < SMALLEST_ITD_SCALE;
    if (fabs(ild.slope) < SMALLEST_ILD_SLOPE_DB)
        return lacks_itds
                   ? refuse(survey, error,
                            "sounds the same in both ears from every side; one channel "
                            "may have been saved twice, so export it again")
                   : refuse(survey, error,
                            "has no level differences between the ears; each response "
                            "may have been normalised by itself, so export it again without that");
    if (lacks_itds && !itd_replaced)
        return refuse(
            survey, error,
            "has had its ITDs removed: they reach %.0f microseconds, where a head's reach 700. "
            "Write 'itd = common' under [stimulus], or put them in its Data.Delay",
            fabs(side_us));
    if (ild.slope < 0 || itd.slope < -SMALLEST_ITD_SCALE)
        return refuse(survey, error,
                      "contradicts itself: the ear that hears a sound first is the quieter "
                      "one; check its Data.Delay");
    if (itd.slope > LARGEST_ITD_SCALE)
        return refuse(survey, error,
                      "has ITDs of %.0f microseconds, where a head's reach 700; check its sample "
                      "rate, and that Data.Delay does not repeat a delay that the responses hold",
                      side_us);
    return true;
}

static bool check_front(const Survey *survey, GError **error) {
    const double *presence_db = survey->of[PRESENCE_DB];
    double lead_db = median(survey, presence_db, IN_FRONT) - median(survey, presence_db, BEHIND);
    if (lead_db < LEAST_PRESENCE_DB)
        return refuse(
            survey, error,
            "has front and back reversed: from 2.5 to 5 kHz the front is %.1f dB the "
            "duller, where ears make it the brighter; check that azimuth 0 is ahead in its "
            "SourcePosition",
            -lead_db);
    return true;
}

bool plausibility_check_cues(const HrirSet *set, const SofaRequest *request, const char *path,
                             GError **error) {
    g_autofree double *values = g_malloc_n(set->count, MEASURE_COUNT * sizeof(double));
    Survey survey = {.set = set, .path = path};
    for (Measure each = 0; each < MEASURE_COUNT; each++)
        survey.of[each] = values + each * set->count;
    g_autoptr(Fft) left = fft_new(fft_size_for((size_t)(8e-3 * set->rate_hz)));
    g_autoptr(Fft) right = fft_new(left->size);
    for (size_t i = 0; i < set->count; i++)
        measure(&survey, i, (Fft *[]){left, right});

    Line itd = fit_line(&survey, ITD_S, USUAL_ITD_S), ild = fit_line(&survey, ILD_DB, RIGHTWARD);
    return check_channels(&survey, error) && check_sides(&survey, itd, ild, request->flip, error) &&
           check_strays(&survey, itd, ild, error) && check_balance(&survey, itd, error) &&
           check_sizes(&survey, itd, ild, request->itd_replaced, error) &&
           check_front(&survey, error);
}

// The far ear of a short response may rightly come late in it, but the near ear cannot.
bool plausibility_check_wrap(const HrirSet *stored, const char *path, GError **error) {
    const double largest_share = 0.15; // 0.01
    size_t taps = stored->taps, tail = taps / 8;
    double latest_frames = fmax((double)taps / 2, 1.5e-3 * stored->rate_hz);
    for (size_t i = 0; i < stored->count; i++) {
        Ear louder = hrir_ild_db(stored, i) > 0 ? EAR_RIGHT : EAR_LEFT;
        const float *near = hrir_set_response(stored, i, louder),
                    *far = hrir_set_response(stored, i, !louder);
        if (response_energy(near + taps - tail, tail) >
                largest_share * response_energy(near, taps) ||
            (double)response_onset(near, taps) > (double)response_onset(far, taps) + latest_frames)
            return fail(
                error,
                "%s has responses that wrap round from their end, as at azimuth %g and "
                "elevation %g; rotate them all by the same number of samples, until each starts "
                "after the first sample. " TRUST_ADVICE,
                path, stored->directions[i].azimuth_deg, stored->directions[i].elevation_deg);
    }
    return true;
}

bool plausibility_is_wideband(const HrirSet *set) {
    const size_t most_directions = 32;
    g_autoptr(Fft) left = fft_new(fft_size_for((size_t)(20e-3 * set->rate_hz)));
    g_autoptr(Fft) right = fft_new(left->size);
    g_autofree double *power = g_new0(double, left->bins);
    for (size_t i = 0; i < set->count; i += set->count / most_directions + 1) {
        transform_direct_sound(set, i, (Fft *[]){left, right});
        for (size_t bin = 1; bin < left->bins; bin++) // as pink noise would come through
            power[bin] +=
                (squared_magnitude(left->spectrum[bin]) + squared_magnitude(right->spectrum[bin])) /
                (double)bin;
    }
    return spectrum_carries_pinna_cues(power, left->bins, set->rate_hz / (double)left->size);
}
