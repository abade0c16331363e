#include "estimators/model/input_range.h"

#include <math.h>

InputRange input_range(const Subject *const *subjects, size_t count, size_t measurement) {
    double lowest = NAN, highest = NAN, known = 0, mean = 0, squares = 0;
    for (size_t s = 0; s < count; s++) {
        double value = subjects[s]->person.measurements[measurement], before = value - mean;
        if (isnan(value))
            continue;
        lowest = fmin(lowest, value);
        highest = fmax(highest, value);
        mean += before / ++known;
        squares += before * (value - mean);
    }
    if (known == 0)
        return (InputRange){NAN, NAN, NAN, NAN};
    return (InputRange){lowest, highest, mean, sqrt(squares / known)};
}
