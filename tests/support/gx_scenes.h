/* Seeded scenes of GX calls, over more states than any one model has. */
#pragma once

#include "gx/render/preview.h"

typedef struct random_scene {
    const pk_gx_memory *memory;
    uint64_t seed;
} random_scene;

/* No model, but mipmapped textures in every format that a model can use. */
pk_gx_preview make_texture_memory(pk_job *job);

/* A pk_gx_scene of a random_scene: waving sheets that cut each other and leave the view, each with
 * its own matrices, lights, coordinates, samplers, stages, alpha test and blending. */
void draw_random_scene(const pk_gx_model *model, const void *scene);

pk_pixels blank_gx_picture(pk_job *job);
