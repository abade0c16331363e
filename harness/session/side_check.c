#include "harness/session/side_check.h"

// Three sounds all on the wrong side need no more proof.
enum { REVERSED_PROOF = 3 };

SideCheck side_check_new(Random *random) {
    SideCheck check = {.sides = {SIDE_LEFT, SIDE_RIGHT}};
    for (int i = 2; i < SIDE_CHECK_SOUNDS; i++)
        check.sides[i] = random_below(random, 2) ? SIDE_LEFT : SIDE_RIGHT;
    random_shuffle(random, check.sides, SIDE_CHECK_SOUNDS, sizeof(Side));
    return check;
}

SideVerdict side_check_answer(SideCheck *check, Side heard) {
    Side played = check->sides[check->answered++];
    check->right += heard == played;
    check->reversed += heard != played && heard != SIDE_BOTH;
    if (check->right == check->answered)
        return check->answered == SIDE_CHECK_SOUNDS ? SIDES_PASSED : SIDES_UNDECIDED;
    if (check->reversed == check->answered)
        return check->answered == REVERSED_PROOF ? SIDES_REVERSED : SIDES_UNDECIDED;
    return SIDES_MIXED;
}
