#include "stimuli/hrtf/hrir_set.h"

HrirSet *hrir_set_new(const Direction *directions, size_t count, size_t taps, double rate_hz) {
    HrirSet *set = g_new(HrirSet, 1);
    *set = (HrirSet){
        .rate_hz = rate_hz,
        .taps = taps,
        .count = count,
        .directions = g_memdup2(directions, count * sizeof *directions),
        .distances_m = g_new(double, count),
        .samples = g_new0(float, count *EAR_COUNT *taps),
    };
    for (size_t i = 0; i < count; i++)
        set->distances_m[i] = 1;
    return set;
}

void hrir_set_free(HrirSet *set) {
    g_free(set->directions);
    g_free(set->distances_m);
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
    return like;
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
