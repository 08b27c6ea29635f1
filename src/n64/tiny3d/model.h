/* A Tiny3D model as its `.t3dm` file, version 4, holds it. The compiler fills one and the writer
 * stores it; the reader makes one from anyone's file. Lengths are in the model's units. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"
#include "base/maths.h"
#include "runtime/n64/rdp.h"

enum {
    PK_T3D_STRIP_BUFFERS = 4,
    PK_T3D_RESTART = 0x8000, /* in the index that begins each strip but a buffer's first */
    PK_T3D_NO_BONE = 0xFFFF,
    PK_T3D_TEXTURES = 2,
    PK_T3D_TICKS_PER_SECOND = 60,
};

/* It has no padding, so equal vertices have equal bytes. */
typedef struct pk_t3d_vertex {
    int16_t position[3]; /* in its bone's space */
    uint16_t normal;     /* signed X, Y and Z in 5, 6 and 5 bits */
    uint32_t color;      /* 0xRRGGBBAA, which the light multiplies */
    int16_t s, t;        /* in 32nds of a texel */
} pk_t3d_vertex;

typedef struct pk_t3d_box {
    int16_t min[3], max[3];
} pk_t3d_box;

#define PK_T3D_EMPTY_BOX \
    ((pk_t3d_box){{INT16_MAX, INT16_MAX, INT16_MAX}, {INT16_MIN, INT16_MIN, INT16_MIN}})

static inline void pk_t3d_enclose(pk_t3d_box *box, const int16_t min[3], const int16_t max[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = (int16_t)pk_min(box->min[axis], min[axis]);
        box->max[axis] = (int16_t)pk_max(box->max[axis], max[axis]);
    }
}

/* One load, and then triangles in three forms, which are drawn in this order. */
typedef struct pk_t3d_part {
    uint32_t first_vertex; /* even */
    uint16_t vertex_count, first_slot, bone;
    pk_bytes singles;                       /* three slots for each triangle */
    uint8_t sequence_slot, sequence_length; /* triangles that each take the next three slots */
    pk_bytes strips[PK_T3D_STRIP_BUFFERS];  /* 16-bit slots; the first empty buffer ends them */
} pk_t3d_part;

typedef struct pk_t3d_object {
    const char *name;
    uint32_t material, triangle_count;
    pk_t3d_box box;
    PK_LIST(pk_t3d_part) parts;
} pk_t3d_object;

typedef struct pk_t3d_axis {
    float low, high; /* the tile's first and last texel */
    int8_t mask, shift;
    bool mirrors, clamps;
} pk_t3d_axis;

typedef struct pk_t3d_texture {
    uint32_t reference; /* if not 0, the game supplies the texels */
    const char *path;   /* of a sprite, or NULL */
    uint32_t hash;      /* Tiny3D neither loads nor uploads a texture whose hash it holds */
    uint16_t width, height;
    pk_t3d_axis axes[2];
} pk_t3d_texture;

enum {
    PK_T3D_DEPTH = 1 << 0,
    PK_T3D_TEXTURED = 1 << 1,
    PK_T3D_SHADED = 1 << 2,
    PK_T3D_CULL_FRONT = 1 << 3,
    PK_T3D_CULL_BACK = 1 << 4,
    PK_T3D_UNLIT = 1 << 16,
};
enum { PK_T3D_FOG_AS_IT_IS, PK_T3D_FOG_OFF, PK_T3D_FOG_ON };
enum { PK_T3D_PRIMITIVE, PK_T3D_ENVIRONMENT, PK_T3D_BLEND, PK_T3D_COLORS };
enum { PK_T3D_NO_EFFECT, PK_T3D_SPHERE_MAP };

/* libdragon's mark on a combiner that takes two cycles. */
#define PK_T3D_TWO_CYCLES ((uint64_t)1 << 63)

typedef struct pk_t3d_material {
    const char *name;
    uint64_t combiner; /* the command without its opcode; with 0, the RDP is left as it is */
    uint64_t other_modes, other_mode_mask;
    uint32_t blender; /* 0 for none */
    uint32_t flags;
    uint8_t fog, vertex_effect;
    uint8_t colors_set; /* a bit for each */
    uint32_t colors[PK_T3D_COLORS];
    pk_t3d_texture textures[PK_T3D_TEXTURES];
} pk_t3d_material;

/* A bone's descendants follow it directly. */
typedef struct pk_t3d_bone {
    const char *name;
    uint16_t parent, depth;
    pk_transform rest;
} pk_t3d_bone;

typedef enum pk_t3d_property {
    PK_T3D_TRANSLATION = 0,
    PK_T3D_SCALE = 1,
    PK_T3D_ROTATION = 3
} pk_t3d_property;

typedef struct pk_t3d_key {
    uint32_t tick;
    uint32_t code; /* a scalar's 16 bits, or a rotation's 32 */
} pk_t3d_key;

/* A rotation, or one axis of a translation or a scale: `least + code * step`. */
typedef struct pk_t3d_channel {
    uint16_t bone;
    uint8_t property, axis;
    float step, least;
    PK_LIST(pk_t3d_key) keys; /* these are in the clip's own file */
} pk_t3d_channel;

typedef struct pk_t3d_clip {
    const char *name, *path;
    float duration_seconds;
    uint32_t key_count, rotation_count;
    PK_LIST(pk_t3d_channel) channels; /* the rotations come first */
} pk_t3d_clip;

/* A leaf has `object_count` entries of the tree's list from `index`. Any other node has none, and
 * its two children lie `index` nodes further on. */
typedef struct pk_t3d_node {
    pk_t3d_box box;
    int index, object_count;
} pk_t3d_node;

typedef struct pk_t3d_tree {
    PK_LIST(pk_t3d_node) nodes; /* none if the model has no tree */
    PK_LIST(uint32_t) objects;
} pk_t3d_tree;

typedef struct pk_t3d_model {
    pk_t3d_box box;
    PK_LIST(pk_t3d_vertex) vertices; /* an even number */
    PK_LIST(pk_t3d_object) objects;
    PK_LIST(pk_t3d_material) materials;
    PK_LIST(pk_t3d_bone) bones;
    PK_LIST(pk_t3d_clip) clips;
    pk_t3d_tree tree;
} pk_t3d_model;

/* Fails if a count or an offset does not fit its field. */
bool pk_t3d_write(pk_job *job, const pk_t3d_model *model, pk_bytes *file);

/* Trusts nothing in the file, and opens no other, so the channels have no keys yet. Every index of
 * the result is valid, and no triangle reads a lost slot. It points into `file`. */
bool pk_t3d_read(pk_job *job, pk_bytes file, pk_t3d_model *model);
