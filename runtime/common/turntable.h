/* What the demos do with a pad, on any console: the model turns by itself, and the pad orbits it,
 * zooms, and flips switches. */
#pragma once

#include "camera.h"
#include "polykiln_animation.h"

#include <stdint.h>

enum pk_turntable_switch {
    PK_TURNTABLE_PAUSED = 1 << 0,
    PK_TURNTABLE_NO_LIGHTING = 1 << 1,
    PK_TURNTABLE_NO_SPECULAR = 1 << 2,
    PK_TURNTABLE_NO_TEXTURES = 1 << 3,
    PK_TURNTABLE_NEXT_CLIP = 1 << 4, /* pk_animate_turntable turns it off again */
    PK_TURNTABLE_FRAME_TIME = 1 << 5,
};

typedef struct pk_turntable_input {
    /* From -1 to 1, and clamped to that. The model's near side follows right and up. */
    float right, up, closer;
    uint32_t held; /* the switches whose buttons are down */
} pk_turntable_input;

typedef struct pk_turntable {
    pk_view view;
    uint32_t switches; /* those that are on */
    uint32_t held;
    bool tours_clips;
    float toured_seconds; /* of the clip that is showing */
} pk_turntable;

static inline float pk_buttons_as_axis(uint32_t held, uint32_t less, uint32_t more)
{
    return (float)((held & more) != 0) - (float)((held & less) != 0);
}

/* The view of `polykiln render`, with every switch off. */
pk_turntable pk_start_turntable(void);

/* A switch flips when its button goes down. The model stops turning while it is being orbited. */
void pk_step_turntable(pk_turntable *turntable, pk_turntable_input input, float seconds);

/* Loops the view's clip, and fades to the next when the pad asks. A view with no clip tours them
 * all from the first, until the pad asks. */
void pk_animate_turntable(pk_turntable *turntable, pk_animator *animator, const void *block,
                          float seconds);
