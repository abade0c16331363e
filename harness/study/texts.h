// Lists of strings, such as faults and notes, that end up in one message.
#pragma once

#include "common/error.h"

GPtrArray *texts_new(void);
void texts_add(GPtrArray *texts, const char *format, ...) G_GNUC_PRINTF(2, 3);
void texts_add_all(GPtrArray *texts, const GPtrArray *others);

// NULL for an empty list.
char *texts_join(const GPtrArray *texts, const char *separator);

// Fails with the faults, one on each line, if there are any.
bool check_no_faults(const GPtrArray *faults, GError **error);
