// From [stimulus], `sources` and the [source] sections to the sounds that each phase plays.
#include "common/text.h"
#include "protocols/phases.h"

#include <string.h>

// Else a file that is inherited from [stimulus] would silently take the place of the bursts.
static void refuse_bursts(Outline *outline, const Section *section, const Source *source) {
    for (const char *const *key = (const char *const[]){"bursts", "burst_ms", "gap_ms", NULL}; *key;
         key++)
        if (section_setting(section, *key) && source_is_file(source))
            outline_fault(outline, section_setting(section, *key),
                          "%s: this source is the file %s. For noise, add 'source = " PINK_BURSTS
                          "'",
                          *key, source->source);
}

static Source *read_source(Outline *outline, const char *name) {
    const Section *section = sections_find(outline->sources, name);
    if (!section && g_ascii_strcasecmp(name, NOISE_SOURCE) != 0)
        return NULL;
    Source *source = pool_alloc(outline->pool, Source, 1);
    source->name = section ? section->heading->value : NOISE_SOURCE;
    outline_read_section(outline, section ? section : outline->general, IN_SOURCE, NULL, source);
    bool is_noise = g_ascii_strcasecmp(name, NOISE_SOURCE) == 0 &&
                    !(section && section_setting(section, "source"));
    if (is_noise || !source->source)
        source->source = PINK_BURSTS;
    if (section)
        refuse_bursts(outline, section, source);
    return source;
}

// `name` is NULL for the source of [stimulus].
static void add_source(Outline *outline, Protocol *protocol, Phase *phase, const char *name) {
    Source *source = find_named(protocol->sources, name);
    if (!source && (source = name ? read_source(outline, name) : &protocol->stimulus)) {
        source->index = protocol->sources->len;
        g_ptr_array_add(protocol->sources, source);
    }
    if (source)
        g_ptr_array_add(phase->sources, source);
    else
        outline_fault(outline, phase_setting(outline, phase, "sources"),
                      "sources: there is no [" SOURCE_SECTION
                      " %s]. Add that section, or write " NOISE_SOURCE,
                      name);
}

void sources_read(Outline *outline, Protocol *protocol) {
    outline_read_section(outline, outline->general, IN_SOURCE, NULL, &protocol->stimulus);
    for (size_t i = 0; i < protocol->phases->len; i++) {
        Phase *phase = protocol->phases->pdata[i];
        if (phase->source_names->len == 0)
            add_source(outline, protocol, phase, NULL);
        for (size_t j = 0; j < phase->source_names->len; j++)
            add_source(outline, protocol, phase, phase->source_names->pdata[j]);
    }
    for (size_t i = 0; i < outline->sources->len; i++) {
        const IniEntry *heading = ((const Section *)outline->sources->pdata[i])->heading;
        if (!find_named(protocol->sources, heading->value))
            outline_fault(outline, heading,
                          "no phase plays '%s'. Add it to 'sources', under [design] or a phase",
                          heading->value);
    }
}
