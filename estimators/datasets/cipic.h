// The CIPIC database, read from its published layout.
#pragma once

#include "common/error.h"
#include "estimators/person.h"
#include "stimuli/hrtf/hrir_set.h"

enum { CIPIC_TAPS = 200, CIPIC_RATE_HZ = 44100 };

typedef struct {
    int id;
    Person person;
    HrirSet *hrirs; // for the directions given to cipic_read, in their order
} Subject;

typedef struct {
    Subject *subjects; // by rising id
    size_t count;
} Database;

// Arrays of Direction: all 1,250, and the 50 in the horizontal plane.
GArray *cipic_sphere(void);
GArray *cipic_horizontal_plane(void);

// Fails for a direction that CIPIC did not measure, listing those in the horizontal plane.
bool cipic_check_directions(const GArray *directions, GError **error);

// Reads every subject's measurements and HRIRs, and side-view photos if `with_photos`. Fails,
// naming the file, if one is missing or damaged, and for a direction that CIPIC did not measure.
Database *cipic_read(const char *folder, const GArray *directions, bool with_photos,
                     GError **error);
void database_free(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)
