// Any datagram is either passed over, or gives a pose of finite numbers.
#include "harness/tracker/tracker.h"

#include <math.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Tracker) tracker = tracker_new();
    tracker_take(tracker, data, size, 0, 1);
    tracker_settle(tracker, 1.1);
    Reading reading = tracker_state(tracker, 1.1).reading;
    Axes axes = {form_value_count(reading.form) == 4 ? UNIT_QUATERNION : UNIT_DEGREES,
                 {0, 1, 2},
                 .mounting = POSE_AHEAD,
                 .front = POSE_AHEAD};
    g_assert(isfinite(axes_pose(&axes, &reading).w));
    return 0;
}
