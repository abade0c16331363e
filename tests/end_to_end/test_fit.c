// `earshot fit` in a terminal, and the training of its model.
#include "analysis/listener/listener.h"
#include "stimuli/hrtf/diffuse_field.h"
#include "stimuli/hrtf/equaliser.h"
#include "stimuli/source.h"
#include "tests/end_to_end/fit_pages.h"
#include "tests/support/study_query.h"

#include <math.h>
#include <string.h>

enum { RATE_HZ = 44100 };

// ---- A listener who goes by the recording alone

typedef struct {
    Hearing *hearing;
    Listener *listener;
    Random random;
} Dummy;

static Dummy dummy_new(void) {
    g_autoptr(Sound) noise = pink_bursts(&(Bursts){1, 0.5, 0, 0.01}, 1, RATE_HZ);
    g_autoptr(HrirSet) measured = read_sofa(KEMAR);
    g_autoptr(HrirSet) filter = diffuse_field_filter(measured);
    g_autoptr(HrirSet) ears = hrir_set_equalised(measured, filter);
    Hearing *hearing = hearing_new(LISTENER_SLOPES, noise);
    return (Dummy){hearing, listener_new(hearing, ears), random_from_seed(1)};
}

// Gives the azimuth of what was played since the last call, and starts a new recording.
static double dummy_listen(Dummy *dummy, const SoundServer *server, Recording **recording) {
    recording_stop(*recording);
    Sound heard = {.rate_hz = RATE_HZ,
                   .channels = EAR_COUNT,
                   .frames = recording_frames(*recording),
                   .samples = (float *)recording_samples(*recording)};
    Cues cues = hearing_of_sound(dummy->hearing, &heard);
    recording_free(*recording);
    *recording = recording_start(server, "headphones");
    ListenerTraits traits = {.spectral_noise_db = 2};
    return listener_answer(dummy->listener, &traits, &cues, RESPONSE_AZIMUTH, &dummy->random)
        .azimuth_deg;
}

static void fits_from_the_recorded_sound(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    Dummy dummy = dummy_new();
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(Console) console = console_start("fit --out me.sofa");
    console_wait_for(console, "three minutes");
    console_type(console, PRESS_ENTER);
    take_checks(console, recording);
    dummy_listen(&dummy, server, &recording);

    int fit_answers = 0;
    for (Page page; (page = await_page(console)) != PAGE_END; fit_answers++) {
        g_assert_cmpint(page, ==, PAGE_FIT);
        answer_page(console, page, fabs(dummy_listen(&dummy, server, &recording)) < 90 ? "f" : "b");
    }
    leave_fit(console);
    g_assert_cmpint(fit_answers, >=, 80);
    const char *said = console_messages(console);
    g_assert_null(strstr(said, "comparison"));
    assert_contains(said, "earshot surround 'me.sofa'");
    assert_contains(said, "not yet on people");
    assert_contains(said, "Wrote your fitted HRTFs to me.sofa");
    g_assert_false(g_file_test("me.sofa.unfinished", G_FILE_TEST_EXISTS));
    g_autoptr(HrirSet) set = read_sofa("me.sofa");
    g_assert_cmpuint(set->count, >=, 440);
    listener_free(dummy.listener);
    hearing_free(dummy.hearing);
}

static void refuses_before_the_test(void) {
    sound_isolate();
    earshot_refuses(2, ".sofa", "fit --out me.wav");
    earshot_refuses(1, "cannot write missing/me.sofa", "fit --out missing/me.sofa");
    write_text("there.sofa", "");
    earshot_refuses(1, "there.sofa already exists", "fit --out there.sofa");
    earshot_ok("init lab");
    earshot_refuses(1, "another kind", "fit --out lab.sofa --keep lab");
    g_assert_cmpfloat(query_number("lab", "SELECT count(*) FROM participants"), ==, 0);

    earshot_refuses(1, "terminal", "fit --out none.sofa");
    earshot_refuses(1, "terminal", "fit --out none.sofa --keep none");
    g_autoptr(Outcome) left = shell("ls -d none*");
    g_assert_cmpstr(left->out, ==, "");
}

// ---- Training

static void any_dataset_trains_a_model(void) {
    const char *hutubs = data_path("hutubs");
    if (!hutubs)
        return;
    g_autoptr(Outcome) linked = shell("mkdir few; ln -s '%s'/pp[2-5]_*.sofa few", hutubs);
    for (int jobs = 1; jobs <= 2; jobs++)
        earshot_ok("train --database few --methods fitted --jobs %d --out m%d", jobs, jobs);
    g_autoptr(Outcome) comparison = shell("cmp m1/fitted.model m2/fitted.model");
    g_assert_cmpint(comparison->status, ==, 0);

    write_text("own.ini", "[design]\nmethods = fitted, unfitted\n[stimulus]\ndiffuse_field = on\n"
                          "[models]\nfitted = m1/fitted.model\n");
    earshot_ok("init own --protocol own.ini --seed 3");
    earshot_ok("simulate own --sofa " KEMAR " --out own-done");
    g_auto(GStrv) verdicts = query_column("own-done", "SELECT verdict FROM fits");
    g_assert_cmpstr(verdicts[0], ==, "fitted");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/fit/refusals", refuses_before_the_test);
    g_test_add_func("/fit/recorded", fits_from_the_recorded_sound);
    g_test_add_func("/fit/training", any_dataset_trains_a_model);
    return testing_run();
}
