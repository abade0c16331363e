#include "protocols/phases.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

// The grid that stands for a range of random targets is at least this fine.
static const double GRID_STEP_DEG = 20;

// Nobody answers quicker, whatever the protocol allows.
static const double QUICKEST_TRIAL_S = 0.05;

static size_t one_for_each_condition(const Phase *phase) {
    return phase->conditions->len;
}

// What a protocol has to know of each task that a phase may name.
static const struct {
    void (*read)(Outline *outline, Protocol *protocol,
                 Phase *phase);           // after the common keys; or NULL
    size_t (*trials)(const Phase *phase); // for each source, target and repetition
} task_rules[] = {
    [TASK_POINTING] = {NULL, one_for_each_condition},
    [TASK_RATING] = {rating_phase_read, rating_phase_trials},
};

Phase *phase_new(Pool *pool, const char *name) {
    Phase *phase = pool_alloc(pool, Phase, 1);
    *phase = (Phase){
        .name = pool_text(pool, name),
        .conditions = pool_array(pool, size_t),
        .directions = pool_array(pool, size_t),
        .sources = pool_list(pool),
        .scales = pool_list(pool),
        .candidates = pool_array(pool, size_t),
        .matched_on = pool_array(pool, size_t),
        .scale_names = pool_list(pool),
        .original = phase,
        .source_names = pool_list(pool),
        .methods = pool_list(pool),
        .azimuths = pool_array(pool, double),
        .elevations = pool_array(pool, double),
        .listed_directions = pool_array(pool, Direction),
        .in_sittings = pool_array(pool, int),
    };
    return phase;
}

// `init` writes the usual azimuths and elevations, so those may stay beside a list of directions.
static void refuse_beside_directions(Outline *outline, const Section *section, const Phase *phase,
                                     const char *key_name) {
    const Key *key = key_find(key_name);
    const IniEntry *entry = section_setting(section, key_name);
    g_autofree char *value = key->kind->write(key, phase);
    if (entry && (section->heading || strcmp(value, key->usual) != 0))
        outline_fault(outline, entry,
                      "'directions' takes the place of 'azimuths' and 'elevations'. Remove this "
                      "line, or set 'directions = none'");
}

// The targets are either a list or a grid. A phase that gives a grid does not inherit a list.
static void choose_list_or_grid(Outline *outline, const Section *section, Phase *phase) {
    if (phase->listed_directions->len == 0 && phase->random_targets == 0)
        return;
    if (section_setting(section, "directions")) {
        refuse_beside_directions(outline, section, phase, "azimuths");
        refuse_beside_directions(outline, section, phase, "elevations");
    } else if (section_setting(section, "azimuths")) {
        g_array_set_size(phase->listed_directions, 0);
        phase->random_targets = 0;
    } else if (section_setting(section, "elevations")) {
        outline_fault(outline, section_setting(section, "elevations"),
                      "elevations: give 'azimuths' here too, since [design] lists 'directions'");
    }
}

static Phase *read_phase(Outline *outline, const Section *section, const Vocabulary *vocabulary) {
    Phase *phase = phase_new(outline->pool, section->heading ? section->heading->value : NULL);
    phase->own_keys = outline_read_section(outline, section, IN_PHASE, vocabulary, phase);
    phase->task = (int)phase->task < 0 ? TASK_POINTING : phase->task; // after a fault
    choose_list_or_grid(outline, section, phase);
    return phase;
}

const IniEntry *phase_setting(const Outline *outline, const Phase *phase, const char *key_name) {
    const Section *own = phase->name ? sections_find(outline->phases, phase->name) : NULL;
    const IniEntry *entry = own ? section_setting(own, key_name) : NULL;
    return entry ? entry : section_setting(outline->general, key_name);
}

static bool has_index(const GArray *indices, size_t index) {
    for (size_t i = 0; i < indices->len; i++)
        if (g_array_index(indices, size_t, i) == index)
            return true;
    return false;
}

bool phase_plays(const Phase *phase, size_t condition) {
    return has_index(phase->conditions, condition);
}

size_t phase_match_on(Protocol *protocol, Phase *phase, Direction direction) {
    size_t index = directions_find(protocol->directions, direction);
    if (index == protocol->directions->len)
        g_array_append_val(protocol->directions, direction);
    if (!has_index(phase->matched_on, index))
        g_array_append_val(phase->matched_on, index);
    return index;
}

static void add_target(Protocol *protocol, Phase *phase, Direction target) {
    size_t index = phase_match_on(protocol, phase, target);
    if (!has_index(phase->directions, index)) // every azimuth reaches a pole
        g_array_append_val(phase->directions, index);
}

// Rings that include the range's edges, so that a method which covers them covers the range.
static void add_grid_over_range(Protocol *protocol, Phase *phase) {
    AngleRange up = phase->elevation_range;
    double span_deg = angle_range_span_deg(phase->azimuth_range);
    int rings = (int)ceil(angle_range_span_deg(up) / GRID_STEP_DEG);
    for (int ring = 0; ring <= rings; ring++) {
        double elevation_deg = up.low_deg + angle_range_span_deg(up) * ring / MAX(rings, 1);
        // A multiple of four reaches the sides of a whole turn, where sets most often have holes.
        int steps = 4 * (int)ceil(span_deg * cos(to_radians(elevation_deg)) / GRID_STEP_DEG / 4);
        for (int step = 0; step <= steps; step++)
            add_target(protocol, phase,
                       target_at(phase->azimuth_range.low_deg + span_deg * step / MAX(steps, 1),
                                 elevation_deg));
    }
}

static void add_targets(Protocol *protocol, Phase *phase) {
    if (phase->random_targets > 0) {
        add_grid_over_range(protocol, phase);
        return;
    }
    const GArray *listed = phase->listed_directions, *azimuths = phase->azimuths;
    size_t count = listed->len > 0 ? listed->len : azimuths->len * phase->elevations->len;
    for (size_t i = 0; i < count && protocol->directions->len <= MOST_DIRECTIONS; i++)
        add_target(protocol, phase,
                   listed->len > 0
                       ? g_array_index(listed, Direction, i)
                       : target_at(g_array_index(azimuths, double, i % azimuths->len),
                                   g_array_index(phase->elevations, double, i / azimuths->len)));
}

void phases_read(Outline *outline, const Vocabulary *vocabulary, Protocol *protocol) {
    protocol->inherited = read_phase(outline, outline->general, vocabulary);
    for (size_t i = 0; i < MAX(outline->phases->len, 1); i++) {
        const Section *section =
            outline->phases->len ? outline->phases->pdata[i] : outline->general;
        Phase *phase = read_phase(outline, section, vocabulary);
        add_targets(protocol, phase);
        if (task_rules[phase->task].read)
            task_rules[phase->task].read(outline, protocol, phase);
        g_ptr_array_add(protocol->phases, phase);
    }
    if (protocol->directions->len > MOST_DIRECTIONS)
        outline_fault(outline, NULL, "there can be at most %d directions, over all phases",
                      MOST_DIRECTIONS);
}

static void gather_targets(Protocol *protocol, size_t index) {
    g_autofree bool *is_played = g_new0(bool, protocol->directions->len);
    Condition *condition = protocol_condition(protocol, index);
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (!phase_plays(phase, index))
            continue;
        condition->moves |= phase->motion != MOTION_NONE || phase_follows_head(phase);
        condition->has_random_targets |= phase->random_targets > 0;
        condition->needs_field = condition->has_random_targets || condition->moves;
        for (size_t j = 0; j < phase->matched_on->len; j++)
            is_played[g_array_index(phase->matched_on, size_t, j)] = true;
    }
    condition->targets = pool_array(protocol->pool, Direction);
    for (size_t i = 0; i < protocol->directions->len; i++)
        if (is_played[i])
            g_array_append_vals(condition->targets, &protocol_directions(protocol)[i], 1);
}

static char *words_of(Pool *pool, const Section *section) {
    char *text = pool_keep(pool, texts_join(section->lines, "\n"), g_free);
    return text && *g_strstrip(text) ? text : NULL;
}

static void add_instructions(Outline *outline, Protocol *protocol) {
    protocol->instructions = words_of(protocol->pool, outline->general);
    for (size_t i = 0; i < outline->instructions->len; i++) {
        const Section *section = outline->instructions->pdata[i];
        const char *name = section->heading->value;
        Phase *phase = (Phase *)protocol_find_phase(protocol, name);
        if (phase)
            phase->instructions = words_of(protocol->pool, section);
        else
            outline_fault(outline, section->heading,
                          "there is no phase '%s'. Everyone's instructions go under [%s] alone",
                          name, TEXT_SECTION);
    }
}

static void check_named_sittings(Outline *outline, const Protocol *protocol) {
    for (size_t i = 0; i < outline->phases->len; i++) {
        const GArray *named = protocol_phase(protocol, i)->in_sittings;
        int last = named->len > 0 ? g_array_index(named, int, named->len - 1) : 0;
        if (last > protocol->sittings)
            outline_fault(outline, section_setting(outline->phases->pdata[i], "in_sittings"),
                          "in_sittings: there is no sitting %d. Set 'sittings = %d' under [design]",
                          last, last);
    }
}

static void check_lengths(Outline *outline, const Protocol *protocol) {
    size_t total = 0;
    for (int sitting = 1; sitting <= protocol->sittings; sitting++) {
        size_t count = 0;
        for (size_t i = 0; i < protocol->phases->len; i++) {
            const Phase *phase = protocol_phase(protocol, i);
            if (phase_runs_in(phase, sitting))
                count += (phase->minutes > 0 ? 1 : phase->trial_count) + phase->practice;
        }
        if (count == 0)
            outline_fault(outline, NULL,
                          "no phase runs in sitting %d. Add it to an 'in_sittings', or lower "
                          "'sittings'",
                          sitting);
        total += count;
    }
    if (total > MOST_TRIALS)
        outline_fault(outline, NULL,
                      "each participant would have %zu trials, where the limit is %d. "
                      "Lower repetitions or sittings",
                      total, MOST_TRIALS);
}

void phase_count_trials(Phase *phase) {
    size_t in_repetition =
        task_rules[phase->task].trials(phase) * phase->sources->len * phase_target_count(phase);
    double quickest_s = fmax(phase->pause_ms / 1000, QUICKEST_TRIAL_S);
    phase->trial_count = phase->minutes > 0 ? (size_t)ceil(60 * phase->minutes / quickest_s)
                                            : in_repetition * phase->repetitions;
}

bool phase_sets(const Phase *phase, const char *key_name) {
    return phase->name && phase->own_keys >> key_index(key_find(key_name)) & 1;
}

static void check_keys_agree(Outline *outline, const Phase *phase) {
    if (phase->minutes > 0 && phase_sets(phase, "repetitions"))
        outline_fault(outline, phase_setting(outline, phase, "minutes"),
                      "'minutes' takes the place of 'repetitions'. Keep one of them");
    if (phase->minutes > 0 && phase->order == ORDER_BLOCKS && phase->conditions->len > 1)
        outline_fault(
            outline, phase_setting(outline, phase, "minutes"),
            "a timed phase might end before its last block. Give it 'order = interleaved'");
}

static void refuse_range(Outline *outline, const Phase *phase, const char *key_name) {
    outline_fault(outline, phase_setting(outline, phase, key_name),
                  "%s: this needs random targets, such as 'directions = random 40'", key_name);
}

// `init` writes the usual ranges under [design], so those may stay.
static void check_range_is_used(Outline *outline, const Protocol *protocol, const char *key_name) {
    bool is_used = false;
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        is_used |= phase->random_targets > 0;
        if (phase_sets(phase, key_name) && phase->random_targets == 0)
            refuse_range(outline, phase, key_name);
    }
    const Key *key = key_find(key_name);
    g_autofree char *value = key->kind->write(key, protocol->inherited);
    if (!is_used && outline->faults->len == 0 && strcmp(value, key->usual) != 0)
        refuse_range(outline, protocol->inherited, key_name);
}

void phases_complete(Outline *outline, Protocol *protocol) {
    for (size_t i = 0; i < protocol->conditions->len; i++)
        gather_targets(protocol, i);
    for (size_t i = 0; i < protocol->phases->len; i++) {
        phase_count_trials(protocol->phases->pdata[i]);
        check_keys_agree(outline, protocol_phase(protocol, i));
    }
    check_range_is_used(outline, protocol, "azimuth_range");
    check_range_is_used(outline, protocol, "elevation_range");
    if (outline->faults->len == 0)
        check_named_sittings(outline, protocol);
    fit_phase_add(protocol);
    add_instructions(outline, protocol);
    if (outline->faults->len == 0)
        check_lengths(outline, protocol);
}
