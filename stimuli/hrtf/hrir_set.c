#include "stimuli/hrtf/hrir_set.h"

#include "stimuli/sound.h"

#include <math.h>

HrirSet *hrir_set_new(const Direction *directions, size_t count, size_t taps, double rate_hz) {
    HrirSet *set = g_new(HrirSet, 1);
    *set = (HrirSet){
        .rate_hz = rate_hz,
        .taps = taps,
        .count = count,
        .directions = g_memdup2(directions, count * sizeof *directions),
        .distances_m = g_new(double, count),
        .interpolated = g_new0(bool, count),
        .samples = g_new0(float, count *EAR_COUNT *taps),
    };
    for (size_t i = 0; i < count; i++)
        set->distances_m[i] = 1;
    return set;
}

void hrir_set_free(HrirSet *set) {
    g_free(set->directions);
    g_free(set->distances_m);
    g_free(set->interpolated);
    g_free(set->samples);
    g_free(set);
}

gssize hrir_set_find(const HrirSet *set, Direction direction) {
    for (size_t i = 0; i < set->count; i++)
        if (direction_equal(set->directions[i], direction))
            return (gssize)i;
    return -1;
}

HrirSet *hrir_set_padded(const HrirSet *set, size_t before, size_t after) {
    HrirSet *padded = hrir_set_new_like(set, before + set->taps + after, set->rate_hz);
    for (size_t i = 0; i < set->count; i++)
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            memcpy(hrir_set_response(padded, i, ear) + before, hrir_set_response(set, i, ear),
                   set->taps * sizeof(float));
    return padded;
}

HrirSet *hrir_set_new_like(const HrirSet *set, size_t taps, double rate_hz) {
    HrirSet *like = hrir_set_new(set->directions, set->count, taps, rate_hz);
    memcpy(like->distances_m, set->distances_m, set->count * sizeof *set->distances_m);
    memcpy(like->interpolated, set->interpolated, set->count * sizeof *set->interpolated);
    return like;
}

void hrir_set_copy_pair(HrirSet *to, size_t to_index, const HrirSet *from, size_t from_index) {
    g_assert(to->taps == from->taps);
    to->directions[to_index] = from->directions[from_index];
    to->distances_m[to_index] = from->distances_m[from_index];
    to->interpolated[to_index] = from->interpolated[from_index];
    memcpy(hrir_set_response(to, to_index, EAR_LEFT), hrir_set_response(from, from_index, EAR_LEFT),
           EAR_COUNT * to->taps * sizeof(float));
}

size_t response_onset(const float *response, size_t taps) {
    float threshold = samples_peak(response, taps) / 4;
    size_t onset = 0;
    while (fabsf(response[onset]) < threshold && onset + 1 < taps)
        onset++;
    return onset;
}

size_t hrir_onset_frames(const HrirSet *set, size_t index) {
    size_t left = response_onset(hrir_set_response(set, index, EAR_LEFT), set->taps);
    size_t right = response_onset(hrir_set_response(set, index, EAR_RIGHT), set->taps);
    return MIN(left, right);
}

double response_energy(const float *response, size_t taps) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < taps; i++)
        sum += (double)response[i] * response[i];
    return sum;
}

bool hrir_is_reverberant(const HrirSet *set, size_t index) {
    size_t direct = (size_t)(0.02 * set->rate_hz);
    if (set->taps <= direct)
        return false;
    size_t start = MIN(hrir_onset_frames(set, index) + direct, set->taps);
    const float *left = hrir_set_response(set, index, EAR_LEFT), *right = left + set->taps;
    double late = response_energy(left + start, set->taps - start) +
                  response_energy(right + start, set->taps - start);
    return late > 1e-3 * response_energy(left, EAR_COUNT * set->taps);
}

void hrir_set_swap_ears(HrirSet *set) {
    for (size_t i = 0; i < set->count; i++) {
        float *left = hrir_set_response(set, i, EAR_LEFT), *right = left + set->taps;
        for (size_t tap = 0; tap < set->taps; tap++) {
            float held = left[tap];
            left[tap] = right[tap];
            right[tap] = held;
        }
    }
}
