/* A patch is the triangles that show one image in one way, and the part of the image that they use.
 * Points are in the image's pixels, whose centres lie at halves. */
#pragma once

#include "base/job.h"
#include "base/vector.h"
#include "texture/resize.h"

/* All that decides a patch's texels. It has no padding, so equal looks have equal bytes. */
typedef struct pk_n64_look {
    uint32_t image;
    uint8_t wraps[2], nearest;
    uint8_t alpha_mode;   /* a pk_alpha_mode */
    pk_rgba tint;         /* multiplies the texels */
    uint8_t cutoff;       /* of a cut-out */
    uint8_t format;       /* 0 to choose, else one more than its place in pk_n64_texture_rules */
    uint8_t palette;      /* the same */
    uint8_t loads_wanted; /* 0 for the default */
    uint32_t scrolls;     /* so all of the image may come into view */
} pk_n64_look;

typedef struct pk_n64_image_window {
    int start, length; /* pixels past the image's edge follow its wrap */
    pk_wrap wrap;      /* of the texture that covers the window, if one load holds it */
    bool must_wrap;    /* otherwise it may clamp instead */
} pk_n64_image_window;

typedef struct pk_n64_image_point {
    float axes[2];
} pk_n64_image_point;

typedef struct pk_n64_box {
    pk_n64_image_point low, high;
} pk_n64_box;

#define PK_N64_EMPTY_BOX ((pk_n64_box){{{INFINITY, INFINITY}}, {{-INFINITY, -INFINITY}}})

enum { PK_N64_MOST_PROBES = 2048 };

/* A place on the surface. Each stands for the same area. */
typedef struct pk_n64_probe {
    uint32_t triangle;
    float along[2]; /* the edges from the first corner */
} pk_n64_probe;

typedef struct pk_n64_patch {
    pk_n64_look look;
    pk_pixels image;
    uint32_t triangle_count;
    const uint32_t *triangles;   /* in the mesh */
    pk_n64_image_point *corners; /* three for each triangle */
    bool has_moved;              /* so the corners are no longer the mesh's UVs */
    bool is_inside;              /* no corner lies beyond the window */
    pk_n64_image_window window[2];

    /* From pk_n64_probe_patch. */
    float *areas, area;
    uint32_t probe_count;
    pk_n64_probe *probes;
    pk_rgba *probe_colors; /* as pk_n64_wanted_color gives them */
} pk_n64_patch;

/* Finds the window. Islands that lie whole periods apart move together if it then can clamp. */
pk_n64_patch pk_n64_make_patch(pk_arena *arena, const pk_mesh *mesh, pk_pixels image,
                               pk_n64_look look, const uint32_t *triangles, uint32_t count);

/* The longest side of a face's box, in periods, along the axes that must wrap. Infinite if no
 * moving of faces would bring them all near the window. */
float pk_n64_widest_repeating_face(const pk_n64_patch *patch);

/* The patch with each face moved by itself into the first period, where it shows the same. */
pk_n64_patch pk_n64_fold_patch(pk_arena *arena, const pk_n64_patch *patch);

void pk_n64_probe_patch(pk_arena *arena, const pk_mesh *mesh, pk_n64_patch *patch);

/* Bilinear, or with `nearest` the pixel under the point. */
pk_rgba pk_n64_sample(pk_pixels pixels, pk_n64_image_point point, const uint8_t wraps[2],
                      bool nearest);

/* What a texel should hold to show a colour of the image. */
pk_rgba pk_n64_wanted_color(const pk_n64_look *look, pk_rgba color);

/* The same for many, in place. */
void pk_n64_want_colors(const pk_n64_look *look, pk_rgba *colors, size_t count);

static inline pk_rgba pk_n64_patch_color(const pk_n64_patch *patch, pk_n64_image_point point)
{
    const pk_n64_look *look = &patch->look;
    return pk_n64_wanted_color(look,
                               pk_n64_sample(patch->image, point, look->wraps, look->nearest));
}

/* Which of the image's pixels lies under a point. Reading it misses the cache, so callers find many
 * first, and then read them in a loop so short that the misses overlap. */
static inline uint32_t pk_n64_pixel_under(const pk_n64_patch *patch, pk_n64_image_point point)
{
    pk_pixels image = patch->image;
    int x = pk_wrap_index((int)((int64_t)(point.axes[0] * 256) >> 8), image.width,
                          patch->look.wraps[0]);
    int y = pk_wrap_index((int)((int64_t)(point.axes[1] * 256) >> 8), image.height,
                          patch->look.wraps[1]);
    return (uint32_t)(y * image.width + x);
}

/* The mean squared error between two runs of colours, as the look shows them. */
double pk_n64_color_error(const pk_n64_look *look, pk_rgba *a, pk_rgba *b, uint32_t count);

/* The next of a sequence that covers any triangle evenly (Roberts's R2, folded). */
static inline pk_n64_probe pk_n64_spread_probe(uint32_t triangle, uint32_t index)
{
    float a = (float)(index * 3242174889u >> 8) * 0x1p-24f;
    float b = (float)((index * 2447445414u + (1u << 30)) >> 8) * 0x1p-24f;
    return a + b > 1 ? (pk_n64_probe){triangle, {1 - a, 1 - b}} : (pk_n64_probe){triangle, {a, b}};
}

static inline pk_n64_image_point pk_n64_probe_point(const pk_n64_image_point *corners,
                                                    pk_n64_probe probe)
{
    const pk_n64_image_point *own = corners + 3 * (size_t)probe.triangle;
    pk_n64_image_point point;
    for (int axis = 0; axis < 2; axis++)
        point.axes[axis] = own[0].axes[axis] +
                           probe.along[0] * (own[1].axes[axis] - own[0].axes[axis]) +
                           probe.along[1] * (own[2].axes[axis] - own[0].axes[axis]);
    return point;
}

static inline pk_n64_box pk_n64_join_boxes(pk_n64_box a, pk_n64_box b)
{
    pk_floats first = pk_load_floats((const float *)&a), second = pk_load_floats((const float *)&b);
    pk_store_floats((float *)&a, __builtin_shufflevector(pk_min_floats(first, second),
                                                         pk_max_floats(first, second), 0, 1, 6, 7));
    return a;
}

static inline pk_n64_box pk_n64_triangle_box(const pk_n64_patch *patch, uint32_t triangle)
{
    const pk_n64_image_point *own = patch->corners + 3 * (size_t)triangle;
    pk_n64_box box = pk_n64_join_boxes((pk_n64_box){own[0], own[0]}, (pk_n64_box){own[1], own[1]});
    return pk_n64_join_boxes(box, (pk_n64_box){own[2], own[2]});
}

static inline float pk_n64_box_side(pk_n64_box box, int axis)
{
    return box.high.axes[axis] - box.low.axes[axis];
}
