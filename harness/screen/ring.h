// A head from above, nose up, in a ring that marks no direction.
#pragma once

#include "harness/screen/layout.h"
#include "harness/session/view.h"

void ring_draw(const View *view, Area area);

// The azimuth of a cell. False for one on the head or well outside the ring.
bool ring_azimuth_at(Area area, int row, int column, int *azimuth_deg);
