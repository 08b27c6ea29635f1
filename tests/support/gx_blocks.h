/* GX blocks, compiled from a scene and damaged. */
#pragma once

#include "gx/render/preview.h"
#include "scene/scene.h"
#include "target/options.h"

/* For the Wii. Fails the test if the job fails. */
const pk_gx_preview *compile_gx_preview(pk_job *job, const pk_scene *scene, pk_options options);

/* With `value` in place of the byte at `at`, the block is refused with an offset and `cause`. */
void assert_gx_damage_refused(pk_job *job, pk_bytes block, const uint8_t *at, int value,
                              const char *cause);
