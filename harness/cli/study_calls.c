#include "harness/cli/study_calls.h"

#include "estimators/photo/ear_image.h"

bool print_study_table(const Call *call, Table *(*make)(Study *, GError **), GError **error) {
    g_autoptr(Study) study = study_open(call_argument(call, 0), STUDY_READ, error);
    g_autoptr(Table) table = study ? make(study, error) : NULL;
    return table && print_table(call, table, error);
}

void print_ear_image(const Participant *participant, FILE *stream) {
    if (!participant->person.has_ear_image)
        return;
    g_autofree char *preview =
        ear_image_preview(&participant->person.ear_image, g_get_charset(NULL));
    fprintf(stream, "\nThe edges that CNN-DNN sees. The ear should fill the height:\n%s", preview);
}

bool call_flip(const Call *call, Flip *flip, GError **error) {
    int index = FLIP_OFF; // FLIP_OPTION lists the flips in the order of their values
    bool known = call_choice(call, "flip", &index, error);
    *flip = (Flip)index;
    return known;
}

bool call_channels(const Call *call, Channels *channels, GError **error) {
    const char *typed = call_text(call, "channels");
    *channels = (Channels){0};
    return !typed || channels_parse(typed, channels, error);
}
