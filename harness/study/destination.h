// GOING: include study_files.h.
#pragma once

#include "harness/study/study_files.h"
