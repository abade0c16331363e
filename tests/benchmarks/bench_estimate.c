// Prints, as CSV, the CPU time of an estimate at the eight azimuths: from a model that is opened
// for it, and for each further person.
#include "estimators/demo_person.h"
#include "estimators/model/model.h"

#include <stdio.h>
#include <time.h>

enum { PEOPLE = 200 };

static double estimates_ms(const char *path, const Person *person, int count) {
    static const Direction eight[] = {{0, 0},   {45, 0},   {80, 0},  {135, 0},
                                      {180, 0}, {-135, 0}, {-80, 0}, {-45, 0}};
    clock_t start = clock();
    g_autoptr(Model) model = model_open(path, NULL);
    for (int i = 0; i < count; i++)
        hrir_set_free(model_estimate(model, person, eight, G_N_ELEMENTS(eight), NULL, NULL));
    return 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

// The arguments are model files.
int main(int argc, char **argv) {
    Person person = demo_person(0);
    puts("model,first_ms,further_ms");
    for (int i = 1; i < argc; i++) {
        double first_ms = estimates_ms(argv[i], &person, 1);
        double further_ms = (estimates_ms(argv[i], &person, 1 + PEOPLE) - first_ms) / PEOPLE;
        printf("%s,%.2f,%.2f\n", argv[i], first_ms, further_ms);
    }
}
