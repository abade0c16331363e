// What a sitting hands to the device.
#include "harness/exports/sound_files.h"
#include "harness/runner/study_output.h"
#include "harness/store/head_paths.h"
#include "stimuli/level.h"
#include "stimuli/sound_file.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

#include <math.h>

typedef struct {
    double peak_dbfs, highest_dbfs, mean_dbfs;
} HeardLevels;

// Over many draws of the noise in each method and direction, with the same roving.
static HeardLevels measure_trials(Sitting *sitting, double roving_db) {
    enum { DRAWS = 40 };
    HeardLevels levels = {-INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < DRAWS; i++) {
        IssuedTrial trial = {.phase = protocol_phase(sitting_protocol(sitting), 0),
                             .roving_db = roving_db,
                             .noise_seed = i,
                             .sound_count = 1,
                             .sounds = {{i % 2 ? "bright" : "dull",
                                         &sitting_protocol(sitting)->stimulus,
                                         {i / 2 % 2 ? -90 : 90, 0}}}};
        g_autoptr(Sound) sound = NULL;
        assert_ok(sound = sitting_render(sitting, &trial, &error));
        levels.peak_dbfs = fmax(levels.peak_dbfs, sound_peak_dbfs(sound));
        levels.highest_dbfs = fmax(levels.highest_dbfs, sound_level_dbfs(sound));
        levels.mean_dbfs += sound_level_dbfs(sound) / DRAWS;
    }
    return levels;
}

static void write_sound(const char *path, size_t frames, float (*sample_at)(size_t)) {
    g_autoptr(Sound) sound = sound_new(frames, 1, 44100);
    for (size_t i = 0; i < frames; i++)
        sound->samples[i] = sample_at(i);
    assert_ok(sound_write(path, sound, &error));
}

static float bass_boost(size_t i) {
    return (i == 0 ? 1.0F : 0) + 0.2F * powf(0.98F, (float)i);
}

static float clicks(size_t i) {
    return i % 2000 == 1000 ? 0.9F : 0;
}

static const char *const hard_cases[] = {
    "[stimulus]\nbursts = 1\nlevel_lufs = -10\n",
    "[stimulus]\nbursts = 2\nburst_ms = 5\nramp_ms = 1\ngap_ms = 20\n",
    "[stimulus]\nbursts = 1\nequalisation = boost.wav\nitd = common\n",
    "[stimulus]\nsource = clicks.wav\n",
};

static void test_nothing_clips_or_passes_the_ceiling(void) {
    write_sound("boost.wav", 400, bass_boost);
    write_sound("clicks.wav", 8000, clicks);
    for (size_t i = 0; i < G_N_ELEMENTS(hard_cases); i++) {
        g_autofree char *folder = g_strdup_printf("hard%zu", i);
        g_autofree char *settings = g_strconcat(hard_cases[i], "level_db_spl = 80\n", NULL);
        g_autoptr(Study) study = small_study(folder, settings);
        g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
        DeviceFacts device = headphones;
        device.rate_hz = i % 2 == 1 ? 48000 : 44100;
        assert_ok(sitting_use_device(sitting, &device, &error));
        Levels range = sitting_levels(sitting);
        g_assert_cmpfloat(range.usual_db, ==, fmin(0, range.highest_db));
        g_assert_cmpfloat(sitting_set_level(sitting, 100), ==, range.highest_db);
        g_assert_cmpfloat_with_epsilon(measure_trials(sitting, 5).peak_dbfs, -7, 7);

        assert_ok(study_calibrate(study, &device, -20, 110, &error));
        assert_ok(sitting_use_device(sitting, &device, &error));
        sitting_set_level(sitting, 100);
        double loudest_db_spl = measure_trials(sitting, 5).highest_dbfs + 130;
        g_assert_true(loudest_db_spl <= CEILING_DB_SPL && loudest_db_spl > CEILING_DB_SPL - 12);
        g_autoptr(Renderer) renderer = sitting_check_renderer(sitting, SIDE_BOTH, NULL);
        g_autoptr(Sound) check = renderer_sound(renderer, NULL);
        g_assert_cmpfloat(sound_level_dbfs(check) + 130, <=, CEILING_DB_SPL);
    }
}

static void test_calibration_sets_the_level_for_one_volume(void) {
    g_autoptr(Study) study = small_study("calibrated", "[stimulus]\nbursts = 1\n");
    assert_ok(study_check_calibration(study, &headphones, &error));
    assert_ok(study_calibrate(study, &headphones, -20, 84, &error));
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    g_assert_cmpfloat_with_epsilon(measure_trials(sitting, 0).mean_dbfs + 104, 65, 0.5);
    sitting_set_level(sitting, 100);
    g_assert_cmpfloat_with_epsilon(measure_trials(sitting, 0).mean_dbfs + 104, 65, 0.5);

    GError *error = NULL;
    DeviceFacts other = headphones;
    other.sink_volume_db = 0;
    g_assert_false(study_check_calibration(study, &other, &error));
    assert_fails_with(error, "calibrated at -6.0 dB");
    other.sink = "speakers";
    g_assert_false(study_check_calibration(study, &other, &error));
    assert_fails_with(error, "not for speakers");
}

static Levels levels_on(Study *study, const char *sink, double volume_db) {
    g_autoptr(Sitting) sitting = sitting_open(study, "P1", NULL, NULL);
    DeviceFacts device = headphones;
    device.sink = sink;
    device.sink_volume_db = volume_db;
    assert_ok(sitting_use_device(sitting, &device, &error));
    return sitting_levels(sitting);
}

static void test_the_ear_keeps_its_level_when_the_volume_changes(void) {
    g_autoptr(Study) study = small_study("volume", "");
    Sitting *sitting = sit(study, "P1", NULL);
    g_assert_true(isnan(sitting_levels(sitting).chosen_db));
    sitting_set_level(sitting, -9);
    assert_ok(sitting_record(sitting, &(Record){.kind = RECORD_LEVEL}, &error));
    sitting_free(sitting);

    // They chose -9 dB at a volume of -6 dB.
    const double volumes_db[] = {-6, -5.7, -6.3, 19, -10};
    for (size_t i = 0; i < G_N_ELEMENTS(volumes_db); i++) {
        Levels levels = levels_on(study, "usb", volumes_db[i]);
        g_assert_cmpfloat_with_epsilon(levels.chosen_db + volumes_db[i], -15, 1e-9);
        g_assert_cmpfloat(levels.usual_db, ==, levels.chosen_db);
    }
    g_assert_cmpfloat(levels_on(study, "usb", -40).usual_db, ==, 0);
    Levels elsewhere = levels_on(study, "other", 0);
    g_assert_true(isnan(elsewhere.chosen_db) && elsewhere.usual_db == -15);
    g_assert_cmpfloat(levels_on(study, "other", -40).usual_db, ==, -9);
}

// One answer at each volume in turn, at the level that Earshot then plays.
static const char *deviations_after(const char *name, double first_db, double second_db) {
    g_autoptr(Study) study = small_study(name, "");
    g_autoptr(Sitting) sitting = sitting_open(study, "P1", NULL, NULL);
    DeviceFacts device = {"USB", "ALSA", 44100, .has_mixer = true};
    for (int i = 0; i < 2; i++) {
        device.sink_volume_db = i ? second_db : first_db;
        assert_ok(sitting_use_device(sitting, &device, &error));
        answer_next(sitting);
    }
    g_autofree char *text = levels_deviations(study_store(study), "P1", sitting_protocol(sitting));
    return g_intern_string(text);
}

static void test_the_level_at_the_ear_is_reported(void) {
    g_assert_cmpstr(deviations_after("down", 0, -31), ==, "level up to 31 dB below the protocol's");
}

static void test_a_rise_that_was_made_up_for_is_no_deviation(void) {
    g_assert_null(deviations_after("up", -31, 0));
}

static void test_check_sounds_have_their_side(void) {
    g_autoptr(Study) study = small_study("sides", "");
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    for (Side side = SIDE_LEFT; side <= SIDE_BOTH; side++) {
        g_autoptr(Renderer) renderer = sitting_check_renderer(sitting, side, NULL);
        g_autoptr(Sound) sound = renderer_sound(renderer, NULL);
        bool heard[EAR_COUNT] = {false, false};
        for (size_t i = 0; i < sound->frames * EAR_COUNT; i++)
            heard[i % EAR_COUNT] |= fabsf(sound->samples[i]) > 1e-6;
        g_assert_true(heard[EAR_LEFT] == (side != SIDE_RIGHT));
        g_assert_true(heard[EAR_RIGHT] == (side != SIDE_LEFT));
    }
}

static void test_the_database_alone_gives_what_was_played(void) {
    write_sound("clicks.wav", 8000, clicks);
    g_autoptr(Study) study = small_study("played", "[stimulus]\nsource = clicks.wav\n");
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    DeviceFacts device = {"hw:1", "ALSA", .rate_hz = 48000};
    assert_ok(sitting_use_device(sitting, &device, &error));
    sitting_set_level(sitting, -27);
    g_autoptr(Sound) played = sitting_render(sitting, sitting_next(sitting), NULL);
    answer_next(sitting);
    assert_ok(sitting_use_device(sitting, &device, &error));
    g_assert_cmpfloat(sitting_levels(sitting).usual_db, ==, -27);

    outcome_free(shell("mkdir alone && cp played/study.db alone"));
    g_autoptr(Study) alone = study_open("alone", STUDY_READ, NULL);
    g_autoptr(Participant) participant = study_participant(alone, "P1", NULL);
    size_t count;
    assert_ok(study_render(alone, participant, &(RenderRequest){"trials", .as_trials = true},
                           &count, &(size_t){0}, &error));
    const char *path = query("alone", "SELECT printf('trials/0001_%s_%g.wav', method, target_deg) "
                                      "FROM responses");
    g_autoptr(Sound) rendered = sound_read(path, 0, 1, NULL);
    g_assert_true(count == 8 && rendered->rate_hz == 48000);
    g_assert_cmpuint(rendered->frames, ==, played->frames);
    g_assert_true(memcmp(rendered->samples, played->samples,
                         played->frames * EAR_COUNT * sizeof(float)) == 0);
}

// The target is behind, where a dummy head is quietest, and the level is as high as it can be.
static void test_a_tracked_trial_is_safe_and_made_again(void) {
    write_sound("clicks.wav", 8000, clicks);
    write_text("tracked.ini",
               "[hrtf dummy]\nfile = " KEMAR "\n[design]\nmethods = dummy\n"
               "azimuths = 178, -178\nrepetitions = 1\n[stimulus]\nsource = clicks.wav\n"
               "[procedure]\nhead = tracked\npractice = 0\n");
    g_autoptr(Study) study = NULL;
    assert_ok(study = study_create("tracked", &(StudyRecipe){.protocol = "tracked.ini"}, &error));
    assert_ok(study_enrol_all(study, &(Enrolment){.id = "P1"}, 1, &error));
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    assert_ok(
        sitting_use_device(sitting, &(DeviceFacts){"hw:1", "ALSA", .rate_hz = 48000}, &error));
    sitting_set_level(sitting, 100);
    g_autoptr(GArray) path = pose_path_new();
    g_autoptr(Sound) played = NULL;
    for (int turn = 0; turn < 24; turn++) {
        g_array_set_size(path, 0);
        for (int i = 0; i < 15; i++)
            g_array_append_vals(path,
                                &(TimedPose){0.01 * i, pose_of_angles((PoseAngles){
                                                           15 * turn + i, 40 * (turn % 5 - 2), i})},
                                1);
        g_autoptr(Renderer) renderer = sitting_renderer(sitting, sitting_next(sitting), NULL);
        g_clear_pointer(&played, sound_free);
        assert_ok(played = renderer_sound_along(renderer, path, &error));
    }
    answer_next(sitting);
    store_put_head_path(study_store(study), "P1", &(HeadPath){path, path, 0, 0});

    g_autoptr(Participant) participant = study_participant(study, "P1", NULL);
    assert_ok(study_render(study, participant, &(RenderRequest){"again", .as_trials = true},
                           &(size_t){0}, &(size_t){0}, &error));
    g_autoptr(Sound) again = sound_read(
        query("tracked", "SELECT printf('again/0001_dummy_%g.wav', target_deg) FROM sounds "
                         "WHERE trial = 1 AND tracked AND motion = 'none'"),
        0, 1, NULL);
    g_assert_cmpuint(again->frames, ==, played->frames);
    g_assert_true(
        memcmp(again->samples, played->samples, played->frames * EAR_COUNT * sizeof(float)) == 0);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/levels/reported-at-the-ear", test_the_level_at_the_ear_is_reported);
    g_test_add_func("/levels/made-up-for", test_a_rise_that_was_made_up_for_is_no_deviation);
    g_test_add_func("/levels/headroom-and-ceiling", test_nothing_clips_or_passes_the_ceiling);
    g_test_add_func("/levels/calibration", test_calibration_sets_the_level_for_one_volume);
    g_test_add_func("/levels/check-sounds", test_check_sounds_have_their_side);
    g_test_add_func("/levels/as-played", test_the_database_alone_gives_what_was_played);
    g_test_add_func("/levels/tracked", test_a_tracked_trial_is_safe_and_made_again);
    g_test_add_func("/levels/volume", test_the_ear_keeps_its_level_when_the_volume_changes);
    return testing_run();
}
