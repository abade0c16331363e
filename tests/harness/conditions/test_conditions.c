// Each kind of condition: its files, its models and what is done to its HRTFs.
#include "harness/participants/erasure.h"
#include "harness/participants/roster.h"
#include "harness/plan/playback.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/sound_file.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

#include <glib/gstdio.h>
#include <math.h>

static Study *study_of(const char *folder, const char *protocol) {
    write_text("given.ini", protocol);
    Study *study;
    assert_ok(study = study_create(folder, &(StudyRecipe){.protocol = "given.ini"}, &error));
    assert_ok(study_enrol_all(study, (Enrolment[]){{.id = "P1"}, {.id = "P2"}}, 2, &error));
    return study;
}

static void answer_one(const char *folder, const char *id) {
    g_autoptr(Study) study = study_open(folder, STUDY_WRITE, NULL);
    g_autoptr(Sitting) sitting = sit(study, id, NULL);
    answer_next(sitting);
}

static void assert_refused(const char *folder, const char *id, const char *reason) {
    g_autoptr(Study) study = study_open(folder, STUDY_WRITE, NULL);
    GError *error = NULL;
    g_assert_null(sitting_open(study, id, NULL, &error));
    assert_fails_with(error, reason);
}

// The record is made to say that the shipped model was one which no release has.
static void a_study_outlives_its_shipped_model(void) {
    outcome_free(shell("cp '%s' other.model",
                       source_path("estimators/pretrained/retired/spectral-1.model")));
    study_free(
        study_of("kept", "[design]\nmethods = spectral\n[models]\nspectral = other.model\n"));
    answer_one("kept", "P1");
    query("kept", "UPDATE files SET name = 'shipped'");
    outcome_free(shell("sed -i '/other.model/d' kept/protocol.ini; rm kept/other.model"));
    answer_one("kept", "P2");
    g_assert_cmpstr(query("kept", "SELECT count(DISTINCT origin_sha256) FROM conditions"), ==, "1");
    shell_ok("cmp other.model kept/models/*");
    earshot_ok("simulate kept --sofa " KEMAR " --out pilot");
    shell_ok("cmp other.model pilot/models/*");
}

static void any_file_with_the_hash_will_do(void) {
    if (!data_path("cipic"))
        return;
    earshot_ok("train --methods average --database %s --subjects 3,10,18,20,27,28 --out .",
               data_path("cipic"));
    outcome_free(shell("mv average.model few.model"));
    study_free(study_of("lost", "[design]\nmethods = average\n[models]\naverage = few.model\n"));
    answer_one("lost", "P1");
    query("lost", "UPDATE files SET name = 'shipped'");
    outcome_free(
        shell("sed -i '/few.model/d' lost/protocol.ini; rm -r lost/few.model lost/models"));
    assert_refused("lost", "P2", "any file in the study's folder with the SHA-256");
    outcome_free(shell("cp few.model lost/found.bin"));
    answer_one("lost", "P2");
    outcome_free(shell("rm -r lost/found.bin lost/models; printf '[models]\\naverage = "
                       "%%s/few.model\\n' \"$PWD\" >>lost/protocol.ini"));
    answer_one("lost", "P2");
    g_assert_cmpstr(query("lost", "SELECT count(*) FROM versions"), ==, "1");
}

static void write_filter(const char *path, float second_tap) {
    g_autoptr(Sound) filter = sound_new(64, 1, 44100);
    filter->samples[0] = 1;
    filter->samples[1] = second_tap;
    assert_ok(sound_write(path, filter, &error));
}

static void each_participant_has_files_of_their_own(void) {
    g_mkdir("scans", 0700);
    g_mkdir("eq", 0700);
    write_head("scans/P1.sofa", 0.5F);
    write_head("scans/P2.sofa", -0.5F);
    write_filter("eq/P1.wav", 0.25F);
    g_autoptr(Study) study =
        study_of("own", "[hrtf scanned]\nfile = scans/{id}.sofa\n[design]\nmethods = "
                        "scanned\nazimuths = 90\n[stimulus]\nequalisation = eq/{id}.wav\n");
    assert_refused("own", "P2", "equalisation needs the file own/eq/P2.wav");
    write_filter("own/eq/P2.wav", 0.5F);
    sitting_free(sit(study, "P2", NULL));
    write_filter("own/eq/P2.wav", 0.125F); // before the first answer, the latest file counts

    const float second_taps[] = {0.5F + 0.25F, -0.5F + 0.125F};
    for (size_t i = 0; i < 2; i++) {
        const char *id = i == 0 ? "P1" : "P2";
        answer_one("own", id);
        g_autoptr(Playback) playback = playback_load(study, id, NULL);
        const float *near = hrir_set_response(playback->plan->conditions[0].hrirs, 0, EAR_RIGHT);
        g_assert_cmpfloat_with_epsilon(near[1] / near[0], second_taps[i], 1e-4);
    }
    assert_ok(study_remove(study, "P1", &error));
    g_autoptr(Outcome) left = shell("ls own/scans/* own/eq/* scans/*");
    g_assert_cmpstr(left->out, ==,
                    "own/eq/P2.wav\nown/scans/P2.sofa\nscans/P1.sofa\nscans/P2.sofa\n");
}

// The widest gap between two conditions' spectra from 500 Hz to 16 kHz, their gains included.
static double colouring_gap_db(const char *folder, const char *settings) {
    enum { SIZE = 256 };
    g_autoptr(Study) study = small_study(folder, settings);
    answer_one(folder, "P1");
    g_autoptr(Playback) playback = playback_load(study, "P1", NULL);
    const Stimuli *both = playback->plan->conditions;
    double spectra_db[2][SIZE / 2 + 1], gap_db = 0;
    for (size_t i = 0; i < 2; i++)
        log_magnitude_db(hrir_set_response(both[i].hrirs, 0, EAR_RIGHT), both[i].hrirs->taps, SIZE,
                         spectra_db[i]);
    for (size_t bin = 3; bin <= 93; bin++)
        gap_db = fmax(gap_db, fabs(spectra_db[0][bin] + both[0].gain_db - spectra_db[1][bin] -
                                   both[1].gain_db));
    return gap_db;
}

static void the_diffuse_field_hides_a_colouring(void) {
    write_head("dull.sofa", 0.5F);
    write_head("bright.sofa", -0.5F);
    g_assert_cmpfloat(colouring_gap_db("plain", ""), >, 6);
    g_assert_cmpfloat(colouring_gap_db("fair", "[stimulus]\ndiffuse_field = on\n"), <, 0.5);
    assert_contains(query("fair", "SELECT notes FROM conditions"),
                    "diffuse-field equalised over 4 azimuths");
}

static void interpolation_is_on_record(void) {
    g_autoptr(Study) study = study_of("between", "[design]\nmethods = spectral\ndirections = 0/0, "
                                                 "61/33, -61/33\n[procedure]\npractice = 0\n");
    answer_one("between", "P1");
    g_assert_cmpstr(
        query("between",
              "SELECT group_concat(interpolated) FROM (SELECT * FROM stimuli ORDER BY stimulus)"),
        ==, "0,1,1");
    assert_contains(query("between", "SELECT notes FROM conditions"),
                    "interpolated at 2 of 3 targets");
    g_autoptr(Playback) playback = playback_load(study, "P1", NULL);
    const HrirSet *hrirs = playback->plan->conditions[0].hrirs;
    for (size_t i = 1; i <= 2; i++) {
        g_assert_cmpfloat_with_epsilon(hrir_itd_s(hrirs, i),
                                       spherical_head_itd_s(hrirs->directions[i]), 100e-6);
        g_assert_cmpfloat(hrir_ild_db(hrirs, i) * hrirs->directions[i].azimuth_deg, >, 0);
    }
    earshot_ok("render between P1 --out sounds");
    g_autoptr(Outcome) names = shell("cd sounds; LC_ALL=C ls");
    g_assert_cmpstr(names->out, ==, "spectral_-61_33.wav\nspectral_0.wav\nspectral_61_33.wav\n");
}

static void a_condition_needs_only_its_own_targets(void) {
    study_free(study_of("phases", "[phase ring]\nmethods = average\n[phase above]\nmethods = "
                                  "spectral\ndirections = 10/40\n"));
    answer_one("phases", "P1");
    g_assert_cmpstr(query("phases", "SELECT count(*) FROM stimuli"), ==, "9");
    g_assert_null(query("phases", "SELECT 1 FROM trials LEFT JOIN stimuli USING (stimulus, method, "
                                  "target_deg, target_elevation_deg) WHERE gain_db IS NULL"));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/conditions/kept-model", a_study_outlives_its_shipped_model);
    g_test_add_func("/conditions/model-by-hash", any_file_with_the_hash_will_do);
    g_test_add_func("/conditions/own-files", each_participant_has_files_of_their_own);
    g_test_add_func("/conditions/diffuse-field", the_diffuse_field_hides_a_colouring);
    g_test_add_func("/conditions/interpolation", interpolation_is_on_record);
    g_test_add_func("/conditions/own-targets", a_condition_needs_only_its_own_targets);
    return testing_run();
}
