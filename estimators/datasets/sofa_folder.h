// A folder with a SOFA file for each person, and perhaps a table of their measurements.
#pragma once

#include "estimators/datasets/dataset.h"

// A file belongs to the row whose `sofa` column names it, or else whose ID is the first number in
// its name. The dataset has the commonest rate and grid among the files, and the greatest length.
extern const DatasetKind sofa_folder_kind;

// What a file's name and a row's ID have in common if they belong together: the first number,
// without leading zeros, or else all but the extension.
char *sofa_folder_key(const char *name);
