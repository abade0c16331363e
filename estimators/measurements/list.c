// What each measurement is. The landmarks are those of CIPIC's anthropometry notes.
#include "estimators/measurements/measurements.h"

// clang-format off
#define PINNA(side)                                                                                \
    {"d1_" side, "cavum_concha_height_" side, "cm",                                                \
     "The lower bowl of the ear: from the bottom of the notch above the lobe up to the ridge "     \
     "that crosses the bowl.", 0.7, 3.5, 1.9},                                                     \
    {"d2_" side, "cymba_concha_height_" side, "cm",                                                \
     "The upper bowl: from the ridge that crosses the bowl up to the fold that roofs it.",         \
     0.2, 1.9, 0.7},                                                                               \
    {"d3_" side, "cavum_concha_width_" side, "cm",                                                 \
     "The lower bowl from front to back: from the flap before the ear canal to the back wall.",    \
     0.6, 3.2, 1.55},                                                                              \
    {"d4_" side, "fossa_height_" side, "cm",                                                       \
     "From the fold that roofs the upper bowl up to the inner edge of the ear's top rim.",         \
     0.4, 3.5, 1.5},                                                                               \
    {"d5_" side, "pinna_height_" side, "cm",                                                       \
     "The whole ear along its long axis, from the top of the rim to the bottom of the lobe.",      \
     3.8, 9.5, 6.4},                                                                               \
    {"d6_" side, "pinna_width_" side, "cm",                                                        \
     "Across the upper ear, square to its long axis, from the front of the rim to its back.",      \
     1.7, 5, 2.9},                                                                                 \
    {"d7_" side, "intertragal_incisure_width_" side, "cm",                                         \
     "The width of the notch at the bottom of the bowl, just above the lobe.", 0.15, 1.45, 0.55},  \
    {"d8_" side, "cavum_concha_depth_" side, "cm",                                                 \
     "From the rim of the lower bowl to its floor. Use a blunt, clean stick, and keep out of the " \
     "ear canal.", 0.25, 2.4, 1},                                                                  \
    {"theta1_" side, "pinna_rotation_angle_" side, "degrees",                                      \
     "From the side, with the head level: how far the ear's long axis leans back from the "        \
     "vertical. Use a protractor on a photo.", -15, 65, 23},                                       \
    {"theta2_" side, "pinna_flare_angle_" side, "degrees",                                         \
     "From above: the angle at which the ear stands out from the side of the head.", 2, 80, 28}

static const Measurement measurements[MEASUREMENT_COUNT] = {
    {"x1", "head_width", "cm",
     "With calipers, straight across the head just in front of the ears, level with the ear "
     "canals.", 10, 21, 14.5},
    {"x2", "head_height", "cm",
     "The vertical distance from under the chin to the top of the head, with the hair pressed "
     "flat.", 14, 30, 21.5},
    {"x3", "head_depth", "cm",
     "With calipers, from the forehead between the brows straight to the back of the head.",
     13, 27, 20},
    {"x4", "pinna_offset_down", "cm",
     "On a side photo with a ruler: how far the ear canal lies below the centre of the head, "
     "which is halfway along x2 and x3.", -2, 7, 3},
    {"x5", "pinna_offset_back", "cm",
     "On the same side photo: how far the ear canal lies behind the centre of the head. "
     "Negative if in front.", -4, 6, 0.5},
    {"x6", "neck_width", "cm",
     "With calipers, from side to side across the middle of the neck.", 6.5, 20, 11.5},
    {"x7", "neck_height", "cm",
     "The vertical distance from under the chin down to where the neck meets the torso.",
     0.5, 16, 6.3},
    {"x8", "neck_depth", "cm",
     "With calipers, from front to back across the middle of the neck.", 6, 21, 10.5},
    {"x9", "torso_top_width", "cm",
     "From the front: straight across the chest, from armpit to armpit.", 18, 56, 31},
    {"x10", "torso_top_height", "cm",
     "The vertical distance from where the neck meets the torso down to the level of the armpits.",
     5, 27, 13.4},
    {"x11", "torso_top_depth", "cm",
     "From the side: straight through the chest from front to back, at the level of the armpits. "
     "Not around it.", 12, 45, 23.5},
    {"x12", "shoulder_width", "cm",
     "From the front: straight across the outsides of both shoulders, with the arms hanging.",
     26, 75, 45.5},
    {"x13", "head_offset_forward", "cm",
     "On a side photo, sitting upright: how far the centre of the head lies ahead of the centre "
     "of the chest. Negative if behind.", -7, 15, 3},
    {"x14", "height", "cm",
     "Standing against a wall without shoes: from the floor to the top of the head.",
     100, 235, 172},
    {"x15", "seated_height", "cm",
     "Sitting upright on a hard seat: from the seat to the top of the head.", 55, 125, 89},
    {"x16", "head_circumference", "cm",
     "With a tape, around the head just above the brows and ears, where it is largest.",
     44, 72, 57},
    {"x17", "shoulder_circumference", "cm",
     "With a tape, around both shoulders and the chest at their widest, with the arms hanging.",
     65, 180, 109},
    PINNA("left"),
    PINNA("right"),
};
// clang-format on

const Measurement *measurement_at(size_t index) {
    return &measurements[index];
}
