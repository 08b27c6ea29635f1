/* Looking at a compiled model. A renderer sees only the compiled bytes, never the scene. */
#pragma once

#include "base/color.h"
#include "base/job.h"
#include "runtime/common/camera.h"

typedef struct pk_renderer {
    int width, height; /* of the console's picture */
    const void *model; /* checked and prepared once, in the arena of the job that opened it */
    /* Sets every pixel, opaque. Several threads may draw one model at once. What it leaves in the
     * job's arena stays until the job ends, so working memory comes from a scratch arena. */
    bool (*draw)(pk_job *job, const void *model, const pk_view *view, pk_pixels picture);
} pk_renderer;
