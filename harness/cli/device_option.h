// The option with which `run`, `calibrate` and `demo` choose where the sound goes.
#pragma once

#define DEVICE_OPTION                                                                              \
    {                                                                                              \
        "device", "NAME", "A name from 'earshot devices', or part of one (default: as last time)", \
            false                                                                                  \
    }
