// Pink noise, and sound files as people have them.
#include "stimuli/dsp/decibels.h"
#include "stimuli/level.h"
#include "stimuli/resample.h"
#include "stimuli/sound_file.h"
#include "stimuli/source.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

#include <sndfile.h>
#include <unistd.h>

static void save_as(const char *path, const Sound *sound, int format) {
    SF_INFO info = {
        .samplerate = (int)sound->rate_hz, .channels = (int)sound->channels, .format = format};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    g_assert_nonnull(file);
    sf_writef_float(file, sound->samples, (sf_count_t)sound->frames);
    sf_close(file);
}

static SourceFile *read_source(const char *path, double excerpt_s) {
    GError *error = NULL;
    SourceFile *source = source_file_read(path, excerpt_s, 44100, 0.01, &error);
    g_assert_no_error(error);
    return source;
}

static SourceFile *through_a_file(const Sound *sound) {
    g_assert_true(sound_write("источник 音.wav", sound, NULL));
    return read_source("источник 音.wav", 0);
}

static void assert_path_refused(const char *path, const char *reason) {
    GError *error = NULL;
    g_assert_null(source_file_read(path, 0, 44100, 0.01, &error));
    assert_contains(error->message, path);
    assert_fails_with(error, reason);
}

// Frees the sound.
static void assert_refused(Sound *sound, const char *reason) {
    g_assert_true(sound_write("bad.wav", sound, NULL));
    assert_path_refused("bad.wav", reason);
    sound_free(sound);
}

static void noise_is_pink_at_a_known_level(void) {
    g_autoptr(Sound) noise = pink_bursts(&(Bursts){1, 0.1, 0, 0}, 1, 48000);
    assert_near(sound_level_dbfs(noise), SOURCE_LEVEL_DBFS, 1e-3);
    double lowest = cabs(response_at(noise->samples, noise->frames, 120 / 48000.0));
    for (int octave = 1; octave <= 7; octave++) {
        double found = cabs(response_at(noise->samples, noise->frames, (120 << octave) / 48000.0));
        assert_near(gain_to_db(found / lowest), -3.0103 * octave, 0.01);
    }
}

static void bursts_have_gaps_and_ramps_and_follow_the_seed(void) {
    Bursts bursts = {3, 0.1, 0.05, 0.01};
    g_autoptr(Sound) first = pink_bursts(&bursts, 7, 44100);
    g_autoptr(Sound) again = pink_bursts(&bursts, 7, 44100);
    g_autoptr(Sound) other = pink_bursts(&bursts, 8, 44100);
    g_assert_cmpuint(first->frames, ==, 17640);
    assert_same_samples(first->samples, 17640, again->samples, 17640);
    g_assert_cmpfloat(first->samples[2000], !=, other->samples[2000]);
    g_assert_cmpfloat(first->samples[2000], !=, first->samples[6615 + 2000]);
    for (int i = 4410 - 10; i < 6615 + 10; i++)
        assert_near(first->samples[i], 0, i < 4410 || i >= 6615 ? 1e-3 : 0);
    // Studies store only the seed, so the noise that it gives must never change.
    assert_near(first->samples[2000], -0.0280312, 1e-6);
    assert_near(first->samples[0], 0, 0);
    assert_near(first->samples[17639], 0, 0);
}

static void any_rate_keeps_pitch_level_and_time(void) {
    const double rates_hz[] = {8000, 22050, 44100, 48000, 192000};
    g_autoptr(Sound) wanted = tone(1000, 0.2, 44100);
    for (size_t i = 0; i < G_N_ELEMENTS(rates_hz); i++) {
        g_autoptr(Sound) sound = tone(1000, 0.2, rates_hz[i]);
        g_autoptr(SourceFile) source = through_a_file(sound);
        g_assert_cmpuint(source->sound->frames, ==, wanted->frames);
        g_assert_true((source->changes == NULL) == (rates_hz[i] == 44100));
        for (size_t frame = 1000; frame < wanted->frames - 1000; frame++)
            assert_near(source->sound->samples[frame], wanted->samples[frame], 1e-4);
    }
}

static void resampling_neither_aliases_nor_mixes_channels(void) {
    g_autoptr(Sound) ultrasound = tone(30000, 0.1, 96000);
    sound_ramp(ultrasound, 0.01);
    g_autoptr(Sound) lowered = sound_resample(ultrasound, 44100);
    g_assert_cmpfloat(sound_peak_dbfs(lowered), <, -100);

    g_autoptr(Sound) click = sound_new(882, EAR_COUNT, 44100);
    click->samples[441 * EAR_COUNT + EAR_RIGHT] = 1;
    g_autoptr(Sound) raised = sound_resample(click, 48000);
    g_assert_cmpfloat(raised->samples[480 * EAR_COUNT + EAR_RIGHT], >, 0.9);
    g_assert_cmpfloat(raised->samples[480 * EAR_COUNT + EAR_LEFT], ==, 0);
}

static void stereo_is_mixed_on_record(void) {
    g_autoptr(Sound) sound = white_noise(9600, 2, 48000, 1);
    for (size_t frame = 0; frame < sound->frames; frame++)
        sound->samples[2 * frame] = 0.25F;
    g_autoptr(SourceFile) source = through_a_file(sound);
    g_assert_cmpstr(source->changes, ==,
                    "offset of 0.25 removed, mixed to mono, resampled from 48000 Hz");
    g_assert_cmpuint(source->sound->channels, ==, 1);
    assert_near(sound_level_dbfs(source->sound), power_to_db(1 / 48.0 * 21 / 24), 0.4);

    for (size_t frame = 0; frame < sound->frames; frame++)
        sound->samples[2 * frame] = -sound->samples[2 * frame + 1];
    assert_refused(g_steal_pointer(&sound), "cancel");
}

static void common_formats_are_read(void) {
    const int formats[] = {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_AIFF | SF_FORMAT_PCM_24,
                           SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    g_autoptr(Sound) sound = tone(500, 0.3, 44100);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        save_as("sound", sound, formats[i]);
        g_autoptr(SourceFile) source = read_source("sound", 0);
        assert_near(sound_level_dbfs(source->sound), -9.03, 0.2);
    }
}

// The loud start makes the first frames the largest, so a length guessed from them is too short.
static void files_that_state_no_length_are_read_to_their_end(void) {
    g_autoptr(Sound) sound = tone(500, 3, 44100);
    g_autoptr(Sound) noise = white_noise(4410, 1, 44100, 1);
    memcpy(sound->samples, noise->samples, noise->frames * sizeof(float));
    g_assert_true(sound_write("in.wav", sound, NULL));
    g_autoptr(Outcome) made =
        shell("ffmpeg -v error -i in.wav -q:a 4 -f mp3 - -q:a 4 -c:a libmp3lame mp3.wav -q:a 4 "
              "whole.mp3 in.ogg >piped.mp3 && "
              "ffmpeg -v error -i in.wav -f flac - >piped.flac && cp piped.mp3 unnamed && "
              "cat whole.mp3 whole.mp3 >twice.mp3 && cat in.ogg in.ogg >twice.ogg && head -c 5000 "
              "whole.mp3 >cut.mp3");
    g_assert_cmpstr(made->err, ==, "");
    const char *paths[] = {"piped.mp3",  "mp3.wav", "whole.mp3",
                           "piped.flac", "unnamed", "twice.mp3"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        bool is_disguised = g_str_equal(paths[i], "mp3.wav") || g_str_equal(paths[i], "unnamed");
        if (is_disguised && strstr(sf_version_string(), "-1.0.")) {
            assert_path_refused(paths[i], "Save it as WAV or FLAC"); // as on Ubuntu 22.04
            continue;
        }
        g_autoptr(SourceFile) source = read_source(paths[i], 0);
        assert_near(sound_duration_s(source->sound), i == 5 ? 6 : 3, 0.1);
    }
    assert_path_refused("twice.ogg", "joined");
    assert_path_refused("cut.mp3", "cut short");
    GError *error = NULL;
    g_assert_null(sound_read("piped.mp3", 0, 2, &error));
    assert_fails_with(error, "limit of 2 s");
}

static void narrow_bands_get_a_warning(void) {
    const struct {
        Sound *sound;
        bool narrow;
    } cases[] = {
        {tone(1000, 0.2, 44100), true},          {tone(8000, 0.2, 44100), true},
        {white_noise(4000, 1, 8000, 1), true},   {white_noise(4000, 1, 16000, 1), true},
        {white_noise(8000, 1, 32000, 1), false}, {white_noise(600, 1, 44100, 1), false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SourceFile) source = through_a_file(cases[i].sound);
        g_assert_cmpint(source->warning != NULL, ==, cases[i].narrow);
        sound_free(cases[i].sound);
    }
}

static void real_speech_is_wide_enough(void) {
    const char *names[] = {"speech/german-44k.wav", "speech/vctk-48k.wav"};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && data_path(names[i]); i++) {
        g_autoptr(SourceFile) source = read_source(data_path(names[i]), 5);
        g_assert_cmpuint(source->sound->frames, ==, 5 * 44100);
        g_assert_null(source->warning);
    }
}

static void unusable_files_are_refused(void) {
    assert_refused(sound_new(4410, 1, 44100), "silent");
    assert_refused(sound_new(0, 1, 44100), "no sound");
    assert_refused(white_noise(100, 1, 44100, 1), "at least 10 ms");
    assert_refused(white_noise(4410, 6, 44100, 1), "6 channels");
    assert_refused(white_noise(4410, 1, 4000, 1), "4000 Hz");
    assert_refused(white_noise(4410, 1, 384000, 1), "384000 Hz");
    Sound *sound = white_noise(4410, 1, 44100, 1);
    sound->samples[99] = NAN;
    assert_refused(sound, "not finite");

    write_text("notes.txt", "not a sound");
    assert_path_refused("notes.txt", "WAV or FLAC");
    assert_path_refused("missing.wav", "No such file");

    g_autoptr(Sound) noise = white_noise(44100, 1, 44100, 1);
    const int formats[] = {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_WAV | SF_FORMAT_PCM_16,
                           SF_FORMAT_AIFF | SF_FORMAT_PCM_16, SF_FORMAT_AU | SF_FORMAT_PCM_16,
                           SF_FORMAT_W64 | SF_FORMAT_PCM_16,  SF_FORMAT_RF64 | SF_FORMAT_PCM_16};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        save_as("cut", noise, formats[i]);
        g_autoptr(SourceFile) whole = read_source("cut", 0);
        g_assert_cmpuint(whole->sound->frames, ==, noise->frames);
        g_assert_cmpint(truncate("cut", 10000), ==, 0);
        assert_path_refused("cut", "cut short");
    }

    // Some versions of libsndfile find where a cut Ogg file ends, and others give it no length.
    save_as("cut", noise, SF_FORMAT_OGG | SF_FORMAT_VORBIS);
    g_assert_cmpint(truncate("cut", 10000), ==, 0);
    GError *error = NULL;
    g_autoptr(Sound) rest = sound_read("cut", 0, 60, &error);
    if (rest)
        g_assert_cmpuint(rest->frames, <, noise->frames);
    else
        assert_fails_with(error, "cut short");
}

static void a_long_file_serves_only_as_an_excerpt(void) {
    assert_refused(white_noise(61 * 8000, 1, 8000, 1), "limit is 60 s");
    g_autoptr(SourceFile) source = read_source("bad.wav", 0.5);
    g_assert_cmpuint(source->sound->frames, ==, 22050);
}

static void written_files_hold_the_exact_samples(void) {
    g_autoptr(Sound) sound = white_noise(1000, 2, 48000, 1);
    g_assert_true(sound_write("out.wav", sound, NULL));
    g_autoptr(Sound) read = sound_read("out.wav", 0, 1, NULL);
    g_assert_cmpfloat(read->rate_hz, ==, 48000);
    assert_same_samples(read->samples, read->frames * read->channels, sound->samples, 2000);
    GError *error = NULL;
    g_assert_false(sound_write("nowhere/out.wav", sound, &error));
    assert_fails_with(error, "nowhere/out.wav");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/noise/spectrum", noise_is_pink_at_a_known_level);
    g_test_add_func("/noise/bursts", bursts_have_gaps_and_ramps_and_follow_the_seed);
    g_test_add_func("/file/rates", any_rate_keeps_pitch_level_and_time);
    g_test_add_func("/file/resampling", resampling_neither_aliases_nor_mixes_channels);
    g_test_add_func("/file/stereo", stereo_is_mixed_on_record);
    g_test_add_func("/file/formats", common_formats_are_read);
    g_test_add_func("/file/unstated", files_that_state_no_length_are_read_to_their_end);
    g_test_add_func("/file/narrow", narrow_bands_get_a_warning);
    g_test_add_func("/file/speech", real_speech_is_wide_enough);
    g_test_add_func("/file/unusable", unusable_files_are_refused);
    g_test_add_func("/file/long", a_long_file_serves_only_as_an_excerpt);
    g_test_add_func("/file/written", written_files_hold_the_exact_samples);
    return testing_run();
}
