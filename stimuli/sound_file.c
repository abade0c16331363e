#include "stimuli/sound_file.h"

#include "common/files.h"

#include <math.h>
#include <sndfile.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SNDFILE, sf_close)

static bool check_format(const char *path, const SF_INFO *info, GError **error) {
    if (info->channels > 2)
        return fail(error, "%s has %d channels; save it as mono or stereo", path, info->channels);
    if (info->samplerate < LOWEST_RATE_HZ || info->samplerate > HIGHEST_RATE_HZ)
        return fail(error, "%s has a sample rate of %d Hz; save it at %d to %d Hz", path,
                    info->samplerate, LOWEST_RATE_HZ, HIGHEST_RATE_HZ);
    return true;
}

// libsndfile reads a truncated WAV or AIFF file as a shorter one, without an error.
static bool states_more_than_it_holds(SNDFILE *file, const char *path) {
    // A program that writes to a pipe cannot know the length, and states 2 GB or so.
    const unsigned unknown_length = 0x7F000000;
    SF_CHUNK_INFO chunks[] = {{.id = "data", .id_size = 4}, {.id = "SSND", .id_size = 4}};
    struct stat status;
    for (size_t i = 0; i < G_N_ELEMENTS(chunks); i++) {
        SF_CHUNK_ITERATOR *found = sf_get_chunk_iterator(file, &chunks[i]);
        if (found && sf_get_chunk_size(found, &chunks[i]) == SF_ERR_NO_ERROR &&
            stat(path, &status) == 0)
            return chunks[i].datalen > status.st_size && chunks[i].datalen < unknown_length;
    }
    return false;
}

Sound *sound_read(const char *path, double excerpt_s, double longest_s, GError **error) {
    if (!file_check(path, SIZE_MAX, error))
        return NULL;
    SF_INFO info = {0};
    g_autoptr(SNDFILE) file = sf_open(path, SFM_READ, &info);
    if (!file)
        return fail_null(error, "cannot read %s as sound: %s Save it as WAV or FLAC", path,
                         sf_strerror(NULL));
    if (!check_format(path, &info, error))
        return NULL;
    if (info.frames == SF_COUNT_MAX || states_more_than_it_holds(file, path))
        return fail_null(error, "%s is cut short, or does not state its length; save it again",
                         path);

    double frames = (double)info.frames;
    if (excerpt_s > 0)
        frames = fmin(frames, round(excerpt_s * info.samplerate));
    if (frames > longest_s * info.samplerate)
        return fail_null(error, "%s lasts %.6g s, where the limit is %g s; shorten it", path,
                         frames / info.samplerate, longest_s);
    if (frames < 1)
        return fail_null(error, "%s holds no sound", path);

    g_autoptr(Sound) sound = sound_new_unfilled((size_t)frames, info.channels, info.samplerate);
    sound->frames = sf_readf_float(file, sound->samples, (sf_count_t)frames);
    // Only an MP3 file's header may overstate its length.
    bool is_mp3 = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    if (sf_error(file) || sound->frames < (is_mp3 ? 1 : (size_t)frames))
        return fail_null(error, "%s is damaged or cut short; save it again", path);
    if (!samples_are_sane(sound->samples, sound->frames * sound->channels))
        return fail_null(error, "%s holds samples that are not finite; save it again", path);
    return g_steal_pointer(&sound);
}

bool sound_write(const char *path, const Sound *sound, GError **error) {
    g_autoptr(Draft) draft = draft_new(path, 0666, error);
    if (!draft)
        return false;
    SF_INFO info = {
        .samplerate = (int)round(sound->rate_hz),
        .channels = (int)sound->channels,
        .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT,
    };
    g_autoptr(SNDFILE) file = sf_open_fd(fileno(draft->stream), SFM_WRITE, &info, SF_FALSE);
    if (file)
        sf_command(file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE); // it holds the time of writing
    sf_count_t frames = (sf_count_t)sound->frames;
    if (!file || sf_writef_float(file, sound->samples, frames) != frames)
        return fail(error, "cannot write %s: %s", path, sf_strerror(file));
    int status = sf_close(g_steal_pointer(&file));
    if (status != SF_ERR_NO_ERROR)
        return fail(error, "cannot write %s: %s", path, sf_error_number(status));
    return draft_publish(draft, error);
}
