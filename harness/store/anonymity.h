// Changes to a store's copy in memory, after which all that is read from it can be published.
#pragma once

#include "harness/store/rows.h"
#include "harness/store/store.h"
#include "stimuli/hrtf/hrir_set.h"

// For a store in memory. The people `ids` get the `new_ids`, in every table, and are
// listed in that order; no new ID may be an old one. What describes one person, or who saw them, is
// dropped, but for age and sex, which only the report's summary uses.
void store_anonymise(Store *store, const char *const *ids, const char *const *new_ids);

// For such a store.
void store_rename_file(Store *store, const char *name, const char *new_name);
void store_replace_settings(Store *store, int version, const char *settings);

// Each origin_sha256 of the participants' HRTFs for this method, in order.
Rows *store_origin_hashes(Store *store, int version, const char *method);

// Each different pair of HRIRs of a method that was made from this model or file, at its target,
// without any that hold a personal headphone filter. NULL if there are none.
HrirSet *store_distinct_hrirs(Store *store, int version, const char *method, const char *sha256);

// The field of a method that was made from this model or file, with its filter applied. NULL if
// there is none, or only with a personal headphone filter.
HrirSet *store_equalised_field(Store *store, int version, const char *method, const char *sha256);
