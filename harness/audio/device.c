#include "harness/audio/device.h"

#include <string.h>

#define HOW_TO_CHOOSE "'earshot devices' lists the outputs, and --device chooses one."

typedef bool (*Matcher)(const Device *device, const DeviceChoice *choice);

bool device_is_sink(const Device *device) {
    return *device->sink.name;
}

const char *device_title(const Device *device) {
    return device_is_sink(device) ? device->sink.name : device->name;
}

void device_copy_name(char *name, const char *text) {
    g_strlcpy(name, text, DEVICE_NAME_BYTES);
    for (const char *invalid; !g_utf8_validate(name, -1, &invalid);)
        name[invalid - name] = '?';
}

static bool is_default(const Device *device, G_GNUC_UNUSED const DeviceChoice *choice) {
    return device->is_default;
}

// Studies of format 1 name a virtual sink without its hardware.
static bool was_used(const Device *device, const DeviceChoice *choice) {
    if (choice->sink)
        return g_str_equal(device->sink.path, choice->sink) ||
               g_str_equal(device->sink.name, choice->sink);
    return g_strcmp0(device->host_api, choice->host_api) == 0 &&
           g_str_equal(device->name, choice->name);
}

static bool has_title(const Device *device, const DeviceChoice *choice) {
    return g_str_equal(device_title(device), choice->typed) ||
           (device_is_sink(device) && g_str_equal(device->sink.path, choice->typed));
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

bool device_choose(const DeviceList *list, const DeviceChoice *choice, Device *chosen,
                   GError **error) {
    if (choice->typed)
        return choose_typed(list, choice, chosen, error);
    if (choice->name)
        return find(list, was_used, choice, chosen) == 1 ||
               fail(error,
                    "the sound output '%s' is not there, or is busy. Connect it again, or choose "
                    "another with --device.",
                    choice->sink ? choice->sink : choice->name);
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

bool device_check(const Device *device, GError **error) {
    if (*device->sink.fault)
        return fail(error, "%s", device->sink.fault);
    double rate_hz =
        device_is_sink(device) ? MIN(device->rate_hz, device->sink.rate_hz) : device->rate_hz;
    return rate_hz >= LOWEST_OUTPUT_RATE_HZ ||
           fail(error,
                "the sound output '%s' runs at %g Hz, which cuts off the cues above %g kHz. Set it "
                "to %d Hz or more, or choose another with --device.",
                device_title(device), rate_hz, rate_hz / 2000, LOWEST_OUTPUT_RATE_HZ);
}

bool device_check_unchanged(const Device *before, const Device *now, GError **error) {
    const Sink *was = &before->sink, *is = &now->sink;
    if (!g_str_equal(was->path, is->path))
        return fail(error, "the sound no longer goes to '%s'.", was->path);
    if (!device_check(now, error))
        return false;
    bool same_mixing = now->rate_hz == before->rate_hz;
    if (!same_mixing || is->rate_hz != was->rate_hz)
        return fail(error, "the sample rate of '%s' changed from %g to %g Hz.", is->path,
                    same_mixing ? was->rate_hz : before->rate_hz,
                    same_mixing ? is->rate_hz : now->rate_hz);
    if (is->volume_db != was->volume_db)
        return fail(error, "the volume of '%s' changed from %.1f to %.1f dB.", is->path,
                    was->volume_db, is->volume_db);
    return true;
}
