#include "harness/participants/intake.h"

#include "estimators/measurements/measurements.h"
#include "estimators/photo/ear_image.h"
#include "harness/participants/details.h"
#include "harness/study/study_files.h"

static bool take_details(Intake *intake, GError **error) {
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *typed = intake->enrolment->details[detail];
        if (typed && !(intake->given->details[detail] = detail_parse(detail, typed, error)))
            return false;
    }
    return true;
}

static bool take_photo(Pool *pool, Intake *intake, Ear ear, GError **error) {
    const char *path = intake->enrolment->photos[ear], *crop_text = intake->enrolment->crops[ear];
    if (!path)
        return !crop_text ||
               fail(error, "a crop of the %s ear needs its photo as well", ear_name(ear));
    PhotoCrop crop;
    Photo photo;
    if ((crop_text && !photo_crop_parse(crop_text, &crop, error)) ||
        !photo_read(path, crop_text ? &crop : NULL, &photo, error))
        return false;
    intake->photos[ear] = pool_keep(pool, photo_encode(&photo), g_bytes_unref);
    intake->given->person.ear_image = ear_image_from_photo(&photo, ear);
    intake->given->person.has_ear_image = true;
    return true;
}

// Whether the file covers the targets is left to the check, since the protocol may yet change.
static bool take_sofa(Study *study, Intake *intake, GError **error) {
    const Enrolment *enrolment = intake->enrolment;
    if (!enrolment->sofa)
        return (enrolment->sofa_flip == FLIP_OFF && !enrolment->sofa_trust) ||
               fail(error, "%s needs its SOFA file as well",
                    enrolment->sofa_trust ? "--trust" : "a flip");
    const Protocol *protocol = study_protocol(study, NULL);
    SofaRequest request = {.distance_m = protocol ? protocol->distance_m : 0,
                           .flip = enrolment->sofa_flip,
                           .trust = enrolment->sofa_trust,
                           .itd_replaced = protocol && protocol->itd == ITD_COMMON,
                           .warnings = enrolment->warnings};
    g_autoptr(HrirSet) hrirs = sofa_read_all(enrolment->sofa, &request, error);
    intake->given->sofa_flip = enrolment->sofa_flip;
    intake->given->sofa_trust = enrolment->sofa_trust;
    intake->given->sofa_sha256 = hrirs ? file_sha256(enrolment->sofa, error) : NULL;
    return intake->given->sofa_sha256 != NULL;
}

Intake *intake_new(Pool *pool, Study *study, const Enrolment *enrolment, GError **error) {
    g_autofree char *id = participant_id_parse(enrolment->id, error);
    if (!id)
        return NULL;
    Intake *intake = pool_alloc(pool, Intake, 1);
    *intake = (Intake){.enrolment = enrolment,
                       .given = pool_keep(pool, participant_new(id), participant_free)};
    if (enrolment->person)
        intake->given->person = *enrolment->person;

    // The left ear comes last, so that its edge image is the one that stays.
    if (measurements_check(intake->given->person.measurements, error) &&
        take_details(intake, error) && take_photo(pool, intake, EAR_RIGHT, error) &&
        take_photo(pool, intake, EAR_LEFT, error) && take_sofa(study, intake, error))
        return intake;
    return fail_in_null(error, "%s: ", id);
}
