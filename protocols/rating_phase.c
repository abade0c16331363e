// A phase with `task = rating`: its scales, its pages and the keys that do not suit it.
#include "protocols/phases.h"

#include "common/answer.h"
#include "common/lines.h"
#include "common/text.h"

#define USUAL_SCALE "preference"

enum { PATH_POINTS = 12 };

// harness/language has their words.
static const char *const built_in[] = {"outside", "path", "colour", USUAL_SCALE, NULL};

static void check_room(Outline *outline, const IniEntry *entry, const char *text, int columns,
                       unsigned rows) {
    g_auto(GStrv) lines = lines_wrap(text, columns);
    if (g_strv_length(lines) > rows)
        outline_fault(outline, entry, "%s: '%s' does not fit in %u lines of %d columns. Shorten it",
                      entry->name, text, rows, columns);
}

static void check_words(Outline *outline, const Section *section, const RatingScale *scale) {
    size_t count = scale->labels->len;
    if (!scale->question || count < 2 || count > MOST_SCALE_LABELS) {
        outline_fault(outline, section->heading,
                      "[" SCALE_SECTION " %s] needs a 'question' and 2 to %d 'labels', from the "
                      "lowest to the highest, such as 'labels = not at all, somewhat, very'",
                      scale->name, MOST_SCALE_LABELS);
        return;
    }
    check_room(outline, section_setting(section, "question"), scale->question,
               SCALE_QUESTION_COLUMNS, SCALE_QUESTION_ROWS);
    for (size_t i = 0; i < count; i++)
        check_room(outline, section_setting(section, "labels"), scale->labels->pdata[i],
                   scale_label_columns(count), SCALE_LABEL_ROWS);
}

// A section takes the place of a built-in scale of its name. NULL if there is neither.
static const RatingScale *find_or_read_scale(Outline *outline, Protocol *protocol,
                                             const char *name) {
    const RatingScale *known = find_named(protocol->scales, name);
    const Section *section = sections_find(outline->scales, name);
    int index = text_index(name, built_in);
    if (known || (!section && index < 0))
        return known;
    RatingScale *scale = pool_alloc(protocol->pool, RatingScale, 1);
    *scale = (RatingScale){section ? section->heading->value : (char *)built_in[index], NULL,
                           pool_list(protocol->pool)};
    g_ptr_array_add(protocol->scales, scale);
    if (section) {
        outline_read_section(outline, section, IN_SCALE, NULL, scale);
        check_words(outline, section, scale);
    }
    return scale;
}

static void read_scales(Outline *outline, Protocol *protocol, Phase *phase) {
    for (size_t i = 0; i < MAX(phase->scale_names->len, 1); i++) {
        const char *name = phase->scale_names->len > 0 ? phase->scale_names->pdata[i] : USUAL_SCALE;
        const RatingScale *scale = find_or_read_scale(outline, protocol, name);
        g_autofree char *suggestion = text_suggestion(name, built_in);
        if (scale)
            g_ptr_array_add(phase->scales, (RatingScale *)scale);
        else
            outline_fault(outline, phase_setting(outline, phase, "scales"),
                          "scales: '%s' is not outside, path, colour or preference, and there is "
                          "no [" SCALE_SECTION " %s].%s",
                          name, name, suggestion);
    }
}

// A sound that is judged as it moves must be as loud as the others over its whole path.
static void match_on_paths(Protocol *protocol, Phase *phase) {
    for (size_t i = 0; i < phase->directions->len && protocol->directions->len <= MOST_DIRECTIONS;
         i++) {
        Direction start = phase_target(protocol, phase, i);
        for (int point = 1; point < PATH_POINTS && phase->motion > MOTION_NONE; point++) {
            Direction on_path = motion_direction(phase->motion, start, (double)point / PATH_POINTS);
            phase_match_on(protocol, phase, target_at(on_path.azimuth_deg, on_path.elevation_deg));
        }
    }
}

// What [procedure] says of pointing is not inherited. A page of practice takes a minute.
void rating_phase_read(Outline *outline, Protocol *protocol, Phase *phase) {
    static const char *const unsuited[] = {"minutes", "feedback", "feedback_ms", "replays",
                                           "rating",  "order",    "answer_with"};
    for (size_t i = 0; i < G_N_ELEMENTS(unsuited); i++)
        if (phase_sets(phase, unsuited[i]))
            outline_fault(outline, phase_setting(outline, phase, unsuited[i]),
                          "'%s' does not go with 'task = rating'. Remove this line", unsuited[i]);
    if (phase->random_targets > 0)
        outline_fault(outline, phase_setting(outline, phase, "directions"),
                      "repetitions of ratings must be of the same sounds, so give [" PHASE_SECTION
                      " %s] fixed targets, such as 'azimuths = 30'",
                      phase->name);
    if (phase->head == HEAD_STILL)
        outline_fault(outline, phase_setting(outline, phase, "head"),
                      "nobody keeps their head still for a page of ratings. Give [" PHASE_SECTION
                      " %s] 'head = untracked' or 'head = tracked'",
                      phase->name);
    phase->practice = phase_sets(phase, "practice") ? phase->practice : 0;
    phase->feedback = FEEDBACK_OFF;
    phase->rating = false;
    phase->order = ORDER_INTERLEAVED;
    phase->answer_with = ANSWER_WITH_KEYS;
    read_scales(outline, protocol, phase);
    match_on_paths(protocol, phase);
}

size_t rating_phase_pages(const Phase *phase) {
    return (phase->conditions->len + MOST_TRIAL_SOUNDS - 1) / MOST_TRIAL_SOUNDS;
}

size_t rating_phase_trials(const Phase *phase) {
    return phase->scales->len * rating_phase_pages(phase);
}

void scales_check(Outline *outline, const Protocol *protocol, const Vocabulary *vocabulary) {
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (phase->scale_names->len > 0 && phase->task != TASK_RATING)
            outline_fault(outline, phase_setting(outline, phase, "scales"),
                          "scales: this phase also needs 'task = rating'");
    }
    bool has_faults = outline->faults->len > 0;
    for (size_t i = 0; i < outline->scales->len; i++) {
        const IniEntry *heading = ((const Section *)outline->scales->pdata[i])->heading;
        if (text_index(heading->value, vocabulary->scores) >= 0)
            outline_fault(outline, heading, "the name '%s' is taken", heading->value);
        else if (!has_faults && !find_named(protocol->scales, heading->value))
            outline_fault(outline, heading,
                          "no phase asks for '%s'. Add it to the 'scales' of one with 'task = "
                          "rating'",
                          heading->value);
    }
}
