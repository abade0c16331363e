#include "harness/dialogue/page.h"

#include <math.h>

// What the screen shows is stored at once. This is the most listening time that a crash can lose.
static const double SAVE_EVERY_S = 2;
// A letter that was only passed on the way to another has not been heard.
static const double LEAST_LISTENING_S = 0.25;

static Slider *playing_slider(Dialogue *dialogue) {
    return &dialogue->attempt.answer.sliders[dialogue->view.page.playing];
}

static void show_sliders(Dialogue *dialogue) {
    PageView *page = &dialogue->view.page;
    double least_s = fmax(dialogue->phase->min_listening_ms / 1000, LEAST_LISTENING_S);
    for (size_t i = 0; i < page->count; i++) {
        const Slider *slider = &dialogue->attempt.answer.sliders[i];
        page->ratings[i] = slider->rating;
        page->heard[i] = slider->listened_s >= least_s;
    }
}

static Step save(Dialogue *dialogue, RecordKind kind) {
    const Answer *answer = &dialogue->attempt.answer;
    dialogue->page.saved_s = dialogue->now_s;
    return stage_save(dialogue, (Record){kind, answer->trial, .answer = *answer});
}

static void start_sound(Dialogue *dialogue, double wait_s) {
    dialogue->page.counted_s = 0;
    cue_after(dialogue, wait_s);
}

// After a detour the page goes on as it was, and in a new run as the record has it. Nothing counts
// its playings, so no interruption spoils it.
Step page_begin(Dialogue *dialogue, const Agenda *agenda) {
    enter_stage(dialogue, STAGE_TRIAL);
    const IssuedTrial *trial = agenda->trial;
    Attempt *attempt = &dialogue->attempt;
    if (attempt->trial != trial) {
        *attempt = (Attempt){.trial = trial,
                             .onset_s = NAN,
                             .answer = {.trial = trial->number,
                                        .pointer_start = {NAN, NAN},
                                        .first_key_ms = NAN,
                                        .response_ms = NAN,
                                        .slider_count = trial->sound_count}};
        for (size_t i = 0; i < trial->sound_count; i++)
            attempt->answer.sliders[i] = agenda->sliders[i];
        dialogue->view.page = (PageView){trial->scale, .count = trial->sound_count};
    }
    attempt->hearings = agenda->hearings;
    dialogue->page = (Page){.saved_s = dialogue->now_s};
    dialogue->view.begun = false;
    show_sliders(dialogue);
    start_sound(dialogue, trial->phase->pause_ms / 1000);
    return STEP_STAY;
}

static Step follow_sound(Dialogue *dialogue, const SoundReport *sound) {
    Page *page = &dialogue->page;
    dialogue->view.begun |= sound->heard_s >= 0;
    if (dialogue->cue.queued)
        return stage_save_playing(dialogue, sound->onset_s);
    if (sound->underrun) {
        log_note(dialogue, PAGE_GAP, NULL);
        cue_cancel(dialogue);
        start_sound(dialogue, 0);
        return STEP_STAY;
    }
    playing_slider(dialogue)->listened_s += fmax(sound->heard_s - page->counted_s, 0);
    page->counted_s = fmax(page->counted_s, sound->heard_s);
    const PageView *shown = &dialogue->view.page;
    bool was_heard = shown->heard[shown->playing];
    show_sliders(dialogue);
    bool is_due = shown->heard[shown->playing] != was_heard ||
                  dialogue->now_s - page->saved_s >= SAVE_EVERY_S;
    return is_due ? save(dialogue, RECORD_SLIDERS) : STEP_STAY;
}

// The sound changes before anything waits for the disk.
static Step switch_to(Dialogue *dialogue, size_t place) {
    PageView *page = &dialogue->view.page;
    if (place >= page->count || place == page->playing)
        return STEP_STAY;
    dialogue->booth->switch_sound(dialogue->booth->context, place);
    page->playing = place;
    playing_slider(dialogue)->switches++;
    return save(dialogue, RECORD_SLIDERS);
}

static Step rate(Dialogue *dialogue, int rating, AnswerWay way) {
    playing_slider(dialogue)->rating = CLAMP(rating, 0, SLIDER_TOP);
    dialogue->attempt.answer.way = way;
    return save(dialogue, RECORD_SLIDERS);
}

static Step slide(Dialogue *dialogue, int steps) {
    int rating = playing_slider(dialogue)->rating;
    return rate(dialogue, (rating == UNRATED ? SLIDER_TOP / 2 : rating) + steps, ANSWERED_BY_KEYS);
}

// A digit that would pass the top begins a new number.
static Step type_digit(Dialogue *dialogue, int typed, int digit) {
    dialogue->page.typed = 10 * typed + digit <= SLIDER_TOP ? 10 * typed + digit : digit;
    return rate(dialogue, dialogue->page.typed, ANSWERED_BY_TYPING);
}

static Step confirm(Dialogue *dialogue) {
    View *view = &dialogue->view;
    for (size_t i = 0; i < view->page.count; i++) {
        if (!view->page.heard[i])
            view->notice = NOTICE_HEAR_ALL;
        else if (view->page.ratings[i] == UNRATED && view->notice == NOTICE_NONE)
            view->notice = NOTICE_RATE_ALL;
    }
    if (view->notice != NOTICE_NONE)
        return STEP_STAY;
    dialogue->last = dialogue->attempt;
    cue_cancel(dialogue);
    return save(dialogue, RECORD_ANSWER);
}

static Step take_key(Dialogue *dialogue, const Event *event) {
    const PageView *page = &dialogue->view.page;
    int typed = dialogue->page.typed;
    dialogue->page.typed = 0;
    dialogue->view.notice = NOTICE_NONE;
    switch (event->kind) {
    case EVENT_CHOOSE:
        return switch_to(dialogue, event->value);
    case EVENT_STEP:
        return switch_to(dialogue, (page->playing + page->count + event->value) % page->count);
    case EVENT_SLIDE:
        return slide(dialogue, event->value);
    case EVENT_POINT:
        return rate(dialogue, event->value, ANSWERED_BY_MOUSE);
    case EVENT_TYPE:
        return type_digit(dialogue, typed, event->value - '0');
    case EVENT_CONFIRM:
        return confirm(dialogue);
    default:
        return STEP_STAY;
    }
}

Step page_handle(Dialogue *dialogue, const Event *event) {
    Step step = STEP_STAY;
    if (event->kind == EVENT_SOUND)
        step = follow_sound(dialogue, &event->sound);
    else if (event->kind >= EVENT_CONFIRM && dialogue->view.begun) // not if typed ahead
        step = take_key(dialogue, event);
    show_sliders(dialogue);
    return step;
}
