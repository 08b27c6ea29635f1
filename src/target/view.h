/* Looking at a compiled model. A renderer sees only the compiled bytes, never the scene. */
#pragma once

#include "base/color.h"
#include "base/job.h"
#include "base/maths.h"
#include "runtime/common/camera.h"

static inline pk_camera pk_camera_for(pk_bounds box, const pk_view *view)
{
    pk_camera camera;
    pk_aim_camera(&camera, (float[]){box.min.x, box.min.y, box.min.z},
                  (float[]){box.max.x, box.max.y, box.max.z}, view);
    return camera;
}

enum { PK_FRAME_STAGES = 2 };

/* An estimate for each of the console's units that work side by side: vertices, then pixels. */
typedef struct pk_frame_cost {
    double stage_ms[PK_FRAME_STAGES];
} pk_frame_cost;

typedef struct pk_clip_list {
    const char **names;
    float *durations_seconds;
    uint32_t count;
} pk_clip_list;

/* Sets the view's clip from a name or an index, or fails with a list of the clips. With no name, a
 * view that has a time gets the first. */
bool pk_choose_clip(pk_job *job, const pk_clip_list *clips, const char *name, pk_view *view);

typedef struct pk_renderer {
    int width, height; /* of the console's picture */
    const void *model; /* checked and prepared once, in the arena of the job that opened it */
    /* Sets every pixel, opaque. Several threads may draw one model at once. What it leaves in the
     * job's arena stays until the job ends, so working memory comes from a scratch arena. */
    bool (*draw)(pk_job *job, const void *model, const pk_view *view, pk_pixels picture);

    /* NULL if there is no estimate, and then the rest is unset. It sets `frame`, clears included,
     * and unless `materials` is NULL adds each one's share to it. It is as safe on threads as
     * `draw`. */
    bool (*estimate)(pk_job *job, const void *model, const pk_view *view, pk_frame_cost *frame,
                     pk_frame_cost *materials);
    const char *stage_names[PK_FRAME_STAGES]; /* in snake_case; the last may be NULL */
    /* Where a faster console reads the same bytes: its name, and how many times as fast it is. */
    const char *console, *faster_console;
    double faster_by;
    const char *const *material_names;
    uint32_t material_count;

    pk_clip_list clips; /* those that a view can name */
} pk_renderer;
