/* The lights that a block is shown in: the settings', else the file's, else the default sun. */
#pragma once

#include "runtime/gx/polykiln_gx.h"
#include "scene/scene.h"

typedef struct pk_gx_lights {
    pk_rgba ambient;
    bool follow_camera;
    uint32_t count;
    pk_gx_light_record records[PK_GX_MAX_LIGHTS];
} pk_gx_lights;

bool pk_gx_lower_lights(pk_job *job, const pk_scene *scene, pk_gx_lights *lights);
