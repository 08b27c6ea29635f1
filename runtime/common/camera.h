/* The one camera, background and light with which previews, FIFO logs and demos show a model. */
#pragma once

#include <stdbool.h>

/* What a preview shows. The demos show only the picture. */
typedef enum pk_show {
    PK_SHOW_PICTURE,
    PK_SHOW_WIREFRAME,
    PK_SHOW_OVERDRAW,
    PK_SHOW_BATCHES,
    PK_SHOW_COLLISION,
    PK_SHOW_MARKERS,
} pk_show;

typedef struct pk_view {
    float yaw_degrees;   /* turns the model about the up axis, its front towards the right */
    float pitch_degrees; /* then tips its top towards the viewer */
    float zoom;          /* at 1 the whole model is in view from every side */
    pk_show show;
    bool video_filter;  /* N64 previews: as the picture leaves the video interface */
    int clip;           /* an index; the rest pose is shown if there is no such clip */
    float time_seconds; /* past the clip's end it loops */
    /* For previews, what a game would change: one for each of the model's, or NULL for nothing. */
    const struct pk_live_material *live_materials;
    const bool *hidden_parts;
} pk_view;

enum { PK_NO_CLIP = -1 };

#define PK_DEFAULT_VIEW \
    ((pk_view){.yaw_degrees = 30, .pitch_degrees = 20, .zoom = 1, .clip = PK_NO_CLIP})

/* Initialisers: red, green, blue and alpha in sRGB bytes. */
/* clang-format off */
#define PK_BACKGROUND {40, 48, 64, 255}
#define PK_SUN_COLOR {184, 180, 172, 255}
#define PK_AMBIENT_COLOR {96, 98, 106, 255}
/* The way that the sun shines, in view space: from above the viewer's right shoulder. */
#define PK_SUN_DIRECTION {-0.28f, -0.53f, -0.8f}
/* clang-format on */

/* Matrices are rows, and multiply a column on their right. The viewer looks along -Z. */
typedef struct pk_camera {
    float model_view[3][4]; /* a rotation and a translation, so it keeps the bounds' unit */
    float projection[4][4]; /* as OpenGL's: after the division, depth runs from -1 to 1 */
    float near, far;        /* the model lies wholly between them */
} pk_camera;

/* Frames a box in a picture of 4 by 3. The distance does not depend on the yaw, so a turning model
 * keeps its size, and the zoom narrows the view, so it never cuts into the model. */
void pk_aim_camera(pk_camera *camera, const float bounds_min[3], const float bounds_max[3],
                   const pk_view *view);

/* Looks at a point from a distance, as a game does. The caller has set `near` and `far`. At a zoom
 * of 1 the picture is 30 degrees high. */
void pk_place_camera(pk_camera *camera, const float target[3], float distance, const pk_view *view);
