/* From a lowered scene to what the GX's command processor reads: attribute arrays, and display
 * lists of primitives that index them.
 *
 * Every index is 8 bits wide. A material is cut into chunks, each of which uses a window of at most
 * 256 entries of each array, and so names the entries at which its arrays begin. */
#pragma once

#include "animation/weights.h"
#include "passes/paint.h"
#include "runtime/gx/polykiln_gx_block.h"
#include "target/options.h"

typedef enum pk_gx_normal_use {
    PK_GX_NORMALS_UNUSED,
    /* 8 bits, and twice unit length, which halves their error: lighting normalises them. */
    PK_GX_NORMALS_FOR_LIGHTING,
    /* 16 bits and unit length, as an environment map needs. */
    PK_GX_NORMALS_FOR_LOOKUP,
} pk_gx_normal_use;

/* What a material reads of its vertices. */
typedef struct pk_gx_vertex_needs {
    pk_gx_normal_use normals;
    bool is_two_sided;   /* so its faces may have either winding */
    bool is_see_through; /* it blends or has holes */

    bool color, alpha;     /* what is not read counts as 255 */
    pk_color color_factor; /* multiplies the vertex colours, before they become sRGB */

    /* Of the largest texture that the UVs sample, as it is stored; 0 if there is none. */
    int texture_width, texture_height;
    /* UVs may move by whole periods: say mirror if any texture mirrors, clamp if any clamps. */
    pk_wrap wrap_u, wrap_v;
    bool takes_constant_uv; /* UVs that all agree need not be sent */
    bool is_left_out;       /* its triangles count for the scale and the bounds, but get no shape */
} pk_gx_vertex_needs;

/* Positions and normals have three components and UVs two. Entries are big-endian. */
typedef struct pk_gx_attribute_array {
    uint8_t stride_bytes; /* 0 if the attribute is not sent */
    /* As GX_SetVtxAttrFmt takes them: GX_U8 to GX_F32, or GX_RGB565 to GX_RGBA8. Colours have an
     * alpha from GX_RGBA4 on. */
    uint8_t type, fraction_bits;
    pk_bytes entries;
} pk_gx_attribute_array;

typedef struct pk_gx_slot_plan {
    uint32_t matrices[PK_GX_MATRIX_SLOTS]; /* PK_NONE in a slot that is still empty */
    uint32_t loaded_slots;                 /* a bit for each that is loaded for this chunk */
    uint32_t only_slot; /* that all vertices use, or PK_NONE if each names its own */
} pk_gx_slot_plan;

typedef struct pk_gx_list_chunk {
    pk_gx_slot_plan slots;                       /* in an animated model */
    uint32_t first_entry[PK_GX_ATTRIBUTE_COUNT]; /* what index 0 stands for */
    pk_bytes list;    /* primitives, then zeros to a multiple of 32 bytes */
    pk_bounds bounds; /* in units */
    uint32_t zone;    /* with no z-buffer, its cluster */
} pk_gx_list_chunk;

/* The triangles of one material. */
typedef struct pk_gx_shape {
    pk_gx_attribute_array arrays[PK_GX_ATTRIBUTE_COUNT];
    pk_rgba constant_color; /* of every vertex, factor included, if no colours are sent */
    pk_vec2 constant_uv;    /* of every vertex, if no UVs are sent */
    bool is_anticlockwise;  /* its front faces are, where the GX's usually run clockwise */

    bool has_lookup_matrices; /* a vertex that names its matrix names a texture matrix too */

    pk_gx_list_chunk *chunks;
    uint32_t chunk_count; /* 0 if the material has no triangle, and then all else is 0 too */
} pk_gx_shape;

typedef struct pk_gx_geometry {
    float units_per_metre;       /* positions are whole units */
    pk_bounds bounds;            /* in units */
    pk_skinning skinning;        /* empty unless the scene has bones */
    pk_gx_shape *shapes;         /* one for each material of the scene, level after level */
    float error_pixels;          /* that a coarser level may show */
    const pk_painting *painting; /* with no z-buffer; else NULL */
    bool sorts_chunks;           /* the runtime draws them from near to far */
} pk_gx_geometry;

/* `needs` has an item for each material. Primitives name the vertex format `vertex_format`, 0 to 7.
 * Positions are rounded here, by pk_quantise_positions, because faces that span more texels than
 * the GX can address are split first. A triangle that a material has twice is drawn once. */
bool pk_gx_build_geometry(pk_job *job, const pk_scene *scene, const pk_options *options,
                          const pk_gx_vertex_needs *needs, int vertex_format,
                          pk_gx_geometry *geometry);
