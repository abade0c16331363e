// What `check` has to say of single participants, gathered so that each kind is said once.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The weightiest first.
typedef enum {
    REMARK_FAULT,
    REMARK_LEVEL,
    REMARK_FILE,
    REMARK_LIMITED,
    REMARK_LOPSIDED,
    REMARK_UNUSUAL,
} RemarkKind;

typedef struct {
    RemarkKind kind;
    const char *subject; // remarks are alike if both kind and subject are; may be NULL
    const char *id;      // must outlive the list
    double size;         // the largest speaks for those that are alike
} Remark;

GArray *remarks_new(void);

// The sentence names the participant, and has no full stop.
void remarks_add(GArray *remarks, Remark remark, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Empties `others` into `remarks`.
void remarks_take(GArray *remarks, GArray *others);

// Adds a string for each remark or, if `grouped`, one for all that are alike. True if that left
// any unsaid.
bool remarks_tell(GArray *remarks, bool grouped, GPtrArray *texts);
