#include "harness/audio/device.h"

#include <math.h>
#include <string.h>

#define HOW_TO_CHOOSE "'earshot devices' lists the outputs, and --device chooses one."

typedef bool (*Matcher)(const Device *device, const DeviceChoice *choice);

const char *device_title(const Device *device) {
    return *device->sink.name ? device->sink.name : device->name;
}

static bool is_default(const Device *device, G_GNUC_UNUSED const DeviceChoice *choice) {
    return device->is_default && !*device->sink.name;
}

static bool was_used(const Device *device, const DeviceChoice *choice) {
    return g_strcmp0(device->host_api, choice->host_api) == 0 &&
           strcmp(device->name, choice->name) == 0 && !*device->sink.name;
}

static bool has_sink(const Device *device, const DeviceChoice *choice) {
    return strcmp(device->sink.name, choice->sink) == 0;
}

static bool has_title(const Device *device, const DeviceChoice *choice) {
    return strcmp(device_title(device), choice->typed) == 0;
}

static bool has_part(const Device *device, const DeviceChoice *choice) {
    g_autofree char *label = g_strdup_printf("%s: %s\n%s", device->host_api, device_title(device),
                                             device->sink.description);
    g_autofree char *whole = g_utf8_casefold(label, -1);
    g_autofree char *part = g_utf8_casefold(choice->typed, -1);
    return strstr(whole, part);
}

// Gives the number of matches, and one of them.
static size_t find(const DeviceList *list, Matcher matches, const DeviceChoice *choice,
                   Device *found) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (matches(&list->items[i], choice)) {
            *found = list->items[i];
            count++;
        }
    }
    return count;
}

static bool choose_typed(const DeviceList *list, const DeviceChoice *choice, Device *chosen,
                         GError **error) {
    size_t count = find(list, has_title, choice, chosen);
    if (count == 0 && g_utf8_validate(choice->typed, -1, NULL))
        count = find(list, has_part, choice, chosen);
    if (count == 0)
        return fail(error, "there is no sound output '%s'. " HOW_TO_CHOOSE, choice->typed);
    if (count > 1)
        return fail(error, "'%s' fits %zu sound outputs. Name one, such as '%s: %s'.",
                    choice->typed, count, chosen->host_api, device_title(chosen));
    return true;
}

// Several devices may lead to a sink, and a calibration holds for only one of them.
static bool choose_remembered(const DeviceList *list, const DeviceChoice *choice, Device *chosen,
                              GError **error) {
    Device with_sink;
    if (find(list, was_used, choice, chosen) != 1 ||
        (choice->sink && find(list, has_sink, choice, &with_sink) != 1))
        return fail(error,
                    "the sound output '%s' is not there, or is busy. Connect it again, or choose "
                    "another with --device.",
                    choice->sink ? choice->sink : choice->name);
    if (choice->sink) {
        chosen->sink = with_sink.sink;
        chosen->rate_hz = with_sink.rate_hz;
    }
    return true;
}

bool device_choose(const DeviceList *list, const DeviceChoice *choice, Device *chosen,
                   GError **error) {
    if (choice->typed)
        return choose_typed(list, choice, chosen, error);
    if (choice->name)
        return choose_remembered(list, choice, chosen, error);
    return find(list, is_default, choice, chosen) > 0 ||
           fail(error, "there is no default sound output. " HOW_TO_CHOOSE);
}

// "USB Audio: - (hw:1,0)" gives the length of "USB Audio: -".
static size_t length_before_card(const char *name) {
    const char *card = g_strrstr(name, " (hw:");
    return card ? (size_t)(card - name) : strlen(name);
}

void device_list_drop_card_numbers(DeviceList *list) {
    for (size_t i = 0; i < list->count; i++) {
        char *name = list->items[i].name;
        size_t length = length_before_card(name), alike = 0;
        for (size_t j = 0; j < list->count; j++) {
            const char *other = list->items[j].name;
            alike += length_before_card(other) == length && strncmp(name, other, length) == 0;
        }
        if (alike == 1)
            name[length] = '\0';
    }
}

bool sink_check(const Sink *sink, GError **error) {
    if (strcmp(sink->name, "auto_null") == 0)
        return fail(error, "the sound server has only a dummy output. Connect headphones.");
    if (!sink->stereo)
        return fail(error, "the sound output '%s' is mono. Choose a stereo one.", sink->name);
    if (isinf(sink->volume_db))
        return fail(error, "the sound output '%s' is muted. Turn it on.", sink->name);
    if (!sink->balanced)
        return fail(error, "the sound output '%s' is louder on one side. Centre its balance.",
                    sink->name);
    return true;
}

bool sink_check_unchanged(const Sink *before, const Sink *now, GError **error) {
    if (!*before->name && *now->name)
        return fail(error, "the sound now goes through a sound server, to '%s'.", now->name);
    if (strcmp(before->name, now->name) != 0)
        return fail(error, "the sound no longer goes to '%s'.", before->name);
    if (!*now->name)
        return true;
    if (!sink_check(now, error))
        return false;
    if (now->rate_hz != before->rate_hz)
        return fail(error, "the sample rate of '%s' changed from %g to %g Hz.", now->name,
                    before->rate_hz, now->rate_hz);
    if (now->volume_db != before->volume_db)
        return fail(error, "the volume of '%s' changed from %.1f to %.1f dB.", now->name,
                    before->volume_db, now->volume_db);
    return true;
}
