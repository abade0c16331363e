#include "harness/audio/timeline.h"

#include <glib.h>
#include <stdbool.h>

// A report is on time within this, or within half of a short block.
static const double SLACK_S = 0.004;

// Each report moves the origin by at most these steps, so it settles where one report in ten is
// later. That allows for jitter, for PipeWire running 1% slow while it locks on to a card that has
// woken, and for its running ahead of a virtual machine's card and then waiting a cycle for it.
static const double RISE_S = 0.0004, FALL_S = 0.00004;

// There has been a gap once the delays in a row add up to this, or to a long cycle and a half, or
// are so many.
static const double MOST_OVERDUE_S = 0.032, MOST_OVERDUE_BLOCKS = 1.5;
enum { MOST_LATE_REPORTS = 8 };

// The first reports are often slow.
enum { SETTLING_REPORTS = 6 };

// A young stream that has kept running ahead has yet to show how late it is after a wait.
enum { YOUNG_REPORTS = 150, RACING_REPORTS = 12 };

static bool is_first_wait(const Timeline *timeline, double origin_s, double block_s) {
    return timeline->reports < YOUNG_REPORTS && timeline->early_reports >= RACING_REPORTS &&
           origin_s > timeline->origin_s && origin_s - timeline->earliest_s < block_s + SLACK_S;
}

TimelineVerdict timeline_report(Timeline *timeline, double origin_s, double block_s) {
    if (timeline->reports == 0 ||
        (timeline->reports < SETTLING_REPORTS && origin_s < timeline->origin_s) ||
        is_first_wait(timeline, origin_s, block_s))
        timeline->origin_s = origin_s;
    timeline->earliest_s =
        timeline->reports == 0 ? origin_s : MIN(origin_s, timeline->earliest_s + RISE_S);
    timeline->reports = MIN(timeline->reports + 1, YOUNG_REPORTS);

    double late_s = origin_s - timeline->origin_s, slack_s = MIN(SLACK_S, block_s / 2);
    if (late_s <= slack_s) {
        timeline->origin_s += CLAMP(late_s, -FALL_S, RISE_S) + timeline->late_reports * RISE_S;
        timeline->late_reports = 0;
        timeline->early_reports =
            late_s < -slack_s ? MIN(timeline->early_reports + 1, RACING_REPORTS) : 0;
        timeline->overdue_s = 0;
        return TIMELINE_WHOLE;
    }
    timeline->overdue_s += late_s - slack_s;
    if (++timeline->late_reports < MOST_LATE_REPORTS &&
        timeline->overdue_s < MAX(MOST_OVERDUE_S, MOST_OVERDUE_BLOCKS * block_s))
        return TIMELINE_IN_DOUBT;
    *timeline = (Timeline){0};
    return TIMELINE_GAP;
}
