/* What the game asks of a console. n64.c and gx.c each give it. */
#pragma once

#include "common/camera.h"
#include "common/polykiln_animation.h"
#include "common/polykiln_live.h"

/* Every model is built at one scale, and the game's lengths are in its units. */
#define METRE ((float)UNITS_PER_METRE)

typedef enum model { LAGOON, POTTER, POT, SHADOW, MODEL_COUNT } model;

/* What polykiln built, in that order; blocks.S holds them. */
typedef struct block {
    const uint8_t *bytes;
    uint32_t size_bytes;
} block;
extern const block blocks[MODEL_COUNT];

/* Room for the potter, who has more matrices on GX than on the N64. */
enum { MOST_BONES = 16, MOST_MATRICES = 32 };

typedef struct controls {
    float right, ahead; /* the stick, from -1 to 1 */
    float look_right;
    bool jump, quit;
} controls;

typedef enum pass { OPAQUE, TRANSLUCENT } pass;

typedef struct drawing {
    model which;
    pass faces;
    pk_matrix model_view;
    const pk_animator *animator;  /* or NULL */
    const pk_live_material *live; /* or NULL; no model here has more than one */
} drawing;

typedef struct platform platform;

platform *open_platform(const uint8_t sky_color[3]);
controls read_controls(void);

void begin_frame(platform *machine, const pk_camera *camera);
void draw_model(platform *machine, const drawing *what);

/* Shows the frame, and returns the seconds for which the one before was shown. */
float end_frame(platform *machine);
