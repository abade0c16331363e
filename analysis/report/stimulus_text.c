#include "analysis/report/stimulus_text.h"

#include "common/text.h"
#include "stimuli/voice.h"

#include <math.h>

#define put g_string_append_printf

enum { MOST_DIRECTIONS_LISTED = 100 };

static void put_signed(GString *text, const char *before, double number, const char *unit) {
    put(text, "%s%s%.5g%s", before, number < 0 ? "−" : "", fabs(number), unit);
}

static void put_range(GString *text, const char *name, AngleRange range) {
    bool is_one = range.low_deg == range.high_deg;
    put(text, "%s", name);
    put_signed(text, is_one ? " " : "s from ", range.low_deg, "°");
    if (!is_one)
        put_signed(text, range.high_deg < range.low_deg ? " round the back to " : " to ",
                   range.high_deg, "°");
}

char *stimulus_text_of_targets(const Protocol *protocol, const Phase *phase) {
    GString *text = g_string_new(NULL);
    size_t count = phase_target_count(phase);
    put(text, "%zu %s%s", count, phase->random_targets > 0 ? "random target" : "direction",
        plural(count));
    if (phase->random_targets > 0) {
        put(text, " (drawn afresh for each listener, phase and repetition, evenly over ");
        if (angle_range_span_deg(phase->azimuth_range) >= 360)
            put(text, "all azimuths");
        else
            put_range(text, "azimuth", phase->azimuth_range);
        put_range(text, " and elevation", phase->elevation_range);
        put(text, ")");
    } else if (phase->listed_directions->len > 0 || count < protocol->directions->len) {
        // The study's azimuths and elevations, which are told apart, do not give these.
        for (size_t i = 0; i < count && count <= MOST_DIRECTIONS_LISTED; i++) {
            Direction target = phase_target(protocol, phase, i);
            put_signed(text, i == 0 ? " (azimuth/elevation " : ", ", target.azimuth_deg, "°");
            put_signed(text, "/", target.elevation_deg, i + 1 == count ? "°)" : "°");
        }
    }
    return g_string_free(text, FALSE);
}

static void put_source(GString *text, const Source *source, double length_s) {
    put(text, source->name ? "The source “%s” was " : "The source%s was ",
        source->name ? source->name : "");
    if (source_is_file(source)) {
        g_autofree char *file = g_path_get_basename(source->source);
        put(text, "%sthe sound file %s", source->duration_s > 0 ? "the start of " : "", file);
    } else {
        put(text,
            "%d burst%s of pink noise (100 Hz to 18 kHz, with new phases in each trial) of %g ms",
            source->bursts, plural(source->bursts), source->burst_ms);
        if (source->bursts > 1)
            put(text, " each, %g ms apart", source->gap_ms);
    }
    if (source->ramp_ms > 0)
        put(text, ", with raised-cosine ramps of %g ms", source->ramp_ms);
    if (!isnan(length_s))
        put(text, ", %.3g s in all", length_s);
    put(text, ". ");
}

static void put_movement(GString *text, const Protocol *protocol) {
    bool any = false;
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        bool is_tracked = phase->head == HEAD_TRACKED;
        if (phase->motion == MOTION_NONE && !is_tracked)
            continue;
        any = true;
        if (phase->name)
            put(text, "In the phase “%s”, the sound ", phase->label ? phase->label : phase->name);
        else
            put(text, "The sound ");
        if (phase->motion != MOTION_NONE)
            put(text, "moved evenly from the target %s in the time of the source%s",
                phase->motion == MOTION_CIRCLE ? "once round to the right"
                                               : "over the head to its front/back mirror image",
                is_tracked ? ", and " : "");
        put(text, "%s. ", is_tracked ? "was rendered in the room's frame as the head turned" : "");
    }
    if (any)
        put(text,
            "For that, the three surrounding HRIRs were aligned in time to a fraction of a sample, "
            "blended linearly, and crossfaded every %d samples. Directions that a set lacked faded "
            "into the nearest. ",
            VOICE_HOP);
}

char *stimulus_text(const ProtocolVersion *version) {
    const Protocol *protocol = version->protocol;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < protocol->sources->len; i++)
        put_source(text, protocol_source(protocol, i), version->source_s[i]);
    put(text, "%s convolved with each target's HRIRs at %g kHz. ",
        protocol->sources->len > 1 ? "Each was" : "It was", version->rate_hz / 1000);
    put_movement(text, protocol);
    put(text, "The conditions%s were %smatched in mean loudness (ITU-R BS.1770)",
        protocol->sources->len > 1 ? " and sources" : "",
        protocol->diffuse_field ? "diffuse-field equalised, and " : "");
    put(text, "%s. ", protocol->itd == ITD_COMMON ? " and given a common ITD" : "");
    put_signed(text, "The protocol asked for ", protocol->level_lufs, " LUFS");
    put(text, ", or %g dB SPL on a calibrated output. ", protocol->level_db_spl);
    if (protocol->roving_db > 0)
        put(text, "The level was roved by up to ±%g dB, evenly and for each trial. ",
            protocol->roving_db);
    return g_string_free(text, FALSE);
}
