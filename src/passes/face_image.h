/* Small pictures that hold, in each pixel, the nearest face and no colour. They tell how much of a
 * face an eye sees, and what hides the rest. */
#pragma once

#include "base/simd.h"
#include "scene/scene.h"

/* A picture names a face by its owner, which is any number below this. */
enum { PK_MOST_OWNERS = 1 << 16 };

/* A face that is turned towards the eye, ready to draw. */
typedef struct pk_spot {
    int16_t left, right, bottom, top; /* its box, in pixels, with both ends */
    /* For the edge opposite each corner: a function of the pixel that is negative outside. */
    int32_t edges[3], across[3], upward[3];
    float nearness, slopes[2]; /* at the first corner, and by the other two corners' functions */
    uint32_t owner;
} pk_spot;

typedef struct pk_face_view {
    pk_spot *spots; /* in the order of the faces */
    uint32_t spot_count;
    int width, height;
    float pixel_area; /* in squares of the picture's longer side */
} pk_face_view;

typedef struct pk_face_camera {
    pk_vec3 eye, target; /* the whole mesh is in front of the eye */
    pk_vec2 jitter;      /* from 0 to 1 pixel */
    int pixel_count;     /* roughly, of the picture, which fits the mesh tightly */
} pk_face_camera;

/* Leaves out the faces whose owner is PK_NONE. */
pk_face_view pk_view_faces(pk_arena *arena, const pk_mesh *mesh, const uint32_t *owners,
                           const pk_face_camera *camera);

/* Pixels lie in upright strips that are PK_STRIP_WIDTH wide, so that a vector of any width holds a
 * compact block. Each has its nearness in the high half, and its owner in the low one. */
enum { PK_STRIP_WIDTH = 4, PK_EMPTY_PIXEL = INT32_MIN, PK_MOST_NEARNESS = INT16_MAX };

typedef struct pk_face_image {
    int32_t *pixels;
    int strip_pixels, pixel_count;
} pk_face_image;

pk_face_image pk_make_face_image(pk_arena *arena, const pk_face_view *view);

/* Pixels by owner. `counts` has an entry for each; `owners` lists those that are not zero, and
 * has room for one more. */
typedef struct pk_tally {
    uint32_t *counts, *owners, owner_count;
} pk_tally;

PK_DECLARE_KERNEL(void, pk_draw_spot, (const pk_face_image *image, const pk_spot *spot));

/* Adds every pixel that is not empty. */
PK_DECLARE_KERNEL(void, pk_tally_image, (const pk_face_image *image, pk_tally *tally));

/* Returns how many of the spot's pixels nothing in the image hides. `over` gets the owners of the
 * pixels that are nearer, and `under` of those that are farther. Either may be NULL. */
PK_DECLARE_KERNEL(uint32_t, pk_compare_spot,
                  (const pk_face_image *image, const pk_spot *spot, pk_tally *over,
                   pk_tally *under));
