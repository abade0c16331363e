// Tells gaps from a stream's reports of its position. A server that is itself held up leaves a gap
// and says nothing. But all that follows a gap plays later, while a report that is merely slow or
// rough is followed by one that is on time again.
#pragma once

// Zeroed at the start, and after a gap that is known in another way. Times are in seconds.
typedef struct {
    double origin_s;   // when the stream's first frame would have sounded, had there been no gap
    double earliest_s; // the same by the promptest reports, which are the truest
    int reports, late_reports, early_reports; // the last two in a row
    double overdue_s;
} Timeline;

typedef enum { TIMELINE_WHOLE, TIMELINE_IN_DOUBT, TIMELINE_GAP } TimelineVerdict;

// Takes the origin that a report implies. Reports come about once for each block of `block_s`.
TimelineVerdict timeline_report(Timeline *timeline, double origin_s, double block_s);
