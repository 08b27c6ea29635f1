/* A GameCube or Wii model as the console shows it. The runtime draws the block through GX calls, as
 * it does in a game, and the rest of this folder plays the graphics processor on their commands. */
#pragma once

#include "gx/format/decode.h"
#include "gx/render/textures.h"
#include "target/view.h"

typedef struct pk_gx_preview {
    pk_gx_block block; /* aligned to 32 bytes */
    pk_gx_memory memory;
} pk_gx_preview;

/* The renderer's `model` is a pk_gx_preview. */
bool pk_gx_open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer);

/* Draws into a picture of 640 x 480, through any matrices. */
bool pk_gx_render(pk_job *job, const pk_gx_preview *preview, const pk_camera *camera, pk_show show,
                  pk_pixels picture);

/* Makes GX calls, from pk_gx_reset's state. They may point only into the model's block. */
typedef void pk_gx_scene(const pk_gx_model *model, const void *context);

bool pk_gx_render_scene(pk_job *job, const pk_gx_preview *preview, pk_gx_scene *scene,
                        const void *context, pk_show show, pk_pixels picture);
