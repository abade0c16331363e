// The booth in which a real session runs: a sitting and a sound output.
#pragma once

#include "harness/audio/output.h"
#include "harness/session/booth.h"
#include "harness/sitting/sitting.h"

typedef struct {
    Sitting *sitting;
    Output *output;    // NULL while the device is lost
    double duration_s; // of the latest sound
} Equipment;

// The equipment must outlive the booth.
Booth equipment_booth(Equipment *equipment);
