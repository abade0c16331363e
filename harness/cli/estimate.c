#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/exports/hrtf_file.h"

static bool write_estimate(const Call *call, Study *study, const Participant *participant,
                           GError **error) {
    EstimateRequest request = {call_text(call, "method"), call_text(call, "model"),
                               call_text(call, "out")};
    g_autoptr(GPtrArray) notes = texts_new();
    size_t count;
    if (!study_estimate(study, participant, &request, &count, notes, error))
        return false;
    say_each("Note: ", notes);
    say("Wrote %zu directions to %s.", count, request.destination);
    return true;
}

const Command estimate_command = {
    .name = "estimate",
    .arguments = "STUDY ID",
    .summary = "Write a participant's estimated HRTFs as a SOFA file",
    .example = "earshot estimate pilot P01 --method spectral --out P01.sofa",
    .options =
        (const Option[]){
            {"method", "NAME", "The estimator, whether or not the protocol lists it", true},
            {"out", "FILE", "The SOFA file, with every direction that the model covers", true},
            {"model", "FILE", "A model to use in place of the protocol's or the shipped one",
             false},
            {0},
        },
    .read = write_estimate,
};
