/* What the mouse and the keys do. */
#pragma once

#include "driver/driver.h"

#include <SDL.h>

/* All that the user can change. */
typedef struct controls {
    pk_view view, first_view;
    const pk_target *target; /* NULL until a console is settled */
    const char *first_clip;  /* by name or index, or NULL */
    int clip_count;
    bool is_turning, is_paused, hides_panel, wants_to_quit;
} controls;

/* Whether the event changed anything. */
bool apply_event(controls *state, const SDL_Event *event);

/* For each new build: keeps the clip that is playing if there is still one of its index. */
void offer_clips(controls *state, const pk_clip_list *clips);

/* The viewer's clock. While `is_moving`, the window draws frame after frame and calls
 * `advance_clock` before each; otherwise it sleeps. */
bool is_moving(const controls *state);
void advance_clock(controls *state, float seconds);

/* The keys and their meanings, for the panel. */
const pk_tree *list_keys(pk_arena *arena);

const char *name_of_show(pk_show show);
