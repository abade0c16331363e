#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/exports/sound_files.h"

static bool write_stimuli(const Call *call, Study *study, const Participant *participant,
                          GError **error) {
    RenderRequest request = {call_text(call, "out"), call_flag(call, "trials"),
                             call_text(call, "head")};
    size_t count, awaited;
    if (!study_render(study, participant, &request, &count, &awaited, error))
        return false;
    say("Wrote %zu sound files to %s.", count, request.folder);
    if (awaited > 0)
        say("%zu more follow from answers that %s has not yet given.", awaited, participant->id);
    return true;
}

const Command render_command = {
    .name = "render",
    .arguments = "STUDY ID",
    .summary = "Write a participant's stimuli as WAV files",
    .example = "earshot render pilot P01 --out sounds",
    .options =
        (const Option[]){
            {"out", "DIR", "The folder for METHOD_AZIMUTH.wav, or METHOD_AZIMUTH_ELEVATION.wav",
             true},
            {"trials", NULL, "Write each trial as played, as TRIAL_METHOD_AZIMUTH.wav", false},
            {"head", "FILE", "Follow a head's path: time_s, yaw_deg, pitch_deg, roll_deg", false},
            {0},
        },
    .read = write_stimuli,
};
