/* The one reader of GameCube and Wii models. It trusts nothing in the bytes, and refuses what a
 * console would stumble over even where Dolphin draws it. docs/bin-format.md lists the checks. */
#pragma once

#include "animation/parts.h"
#include "animation/sections.h"
#include "runtime/gx/polykiln_gx.h"
#include "target/block.h"
#include "target/live.h"
#include "texture/texture.h"

extern const char *const pk_gx_section_tags[PK_GX_SECTION_COUNT];

/* What a shape's lists hold. */
typedef struct pk_gx_counts {
    uint64_t triangles; /* without those that repeat a position */
    uint64_t vertices, primitives, matrix_loads;
    uint64_t primitive_bytes, list_bytes; /* without and with the padding */
} pk_gx_counts;

/* A checked block. The records point into its bytes. */
typedef struct pk_gx_block {
    pk_bytes bytes;
    pk_block_header header;
    const pk_gx_model_record *model;
    const pk_gx_light_record *lights;
    const pk_gx_material_record *materials;
    const pk_gx_stage_record *stages;
    const pk_gx_texture_record *texture_records;
    const pk_gx_shape_record *shapes;
    const pk_gx_chunk_record *chunks;
    uint32_t light_count, material_count, stage_count, shape_count, chunk_count;

    pk_animation animation;
    const pk_gx_slots_record *slots; /* for each chunk; NULL in a static model */

    const pk_gx_orders_record *orders; /* NULL if the model uses the z-buffer */
    pk_live_list live;
    pk_part_list parts;
    pk_textures textures;
    const char **material_names;
    pk_gx_counts *counts; /* for each shape */
} pk_gx_block;

/* Checks every record and every list. An error gives the offset and the cause. */
bool pk_gx_validate(pk_job *job, pk_bytes bytes, pk_gx_block *block);

/* As the graphics processor reads it. Where the shape sends none, the normal is zero, the colour is
 * the material's and the UV is the shape's constant. */
typedef struct pk_gx_vertex {
    pk_vec3 position; /* in units, before its matrix */
    pk_vec3 normal;   /* of any length */
    pk_rgba color;
    pk_vec2 uv;
    uint32_t matrix; /* which of a pose's moves it; 0 in a static model */
} pk_gx_vertex;

typedef struct pk_gx_primitive {
    uint32_t shape, chunk, offset;
    int type; /* GX_QUADS, GX_TRIANGLES, GX_TRIANGLESTRIP or GX_TRIANGLEFAN */
    uint32_t vertex_count, vertex_bytes;
    uint32_t matrix_bytes; /* how many of a vertex's come before its position's */
    const uint8_t *indices;
} pk_gx_primitive;

/* Either function may be NULL. */
typedef struct pk_gx_visitor {
    void *context;
    void (*primitive)(void *context, const pk_gx_primitive *primitive);
    /* The front runs clockwise, unless the material is two-sided. A triangle that repeats a
     * position and its matrix is not given. */
    void (*triangle)(void *context, uint32_t shape, const pk_gx_vertex corners[3]);
} pk_gx_visitor;

/* Visits a validated block in the order in which it is drawn. */
bool pk_gx_walk(pk_job *job, const pk_gx_block *block, const pk_gx_visitor *visitor);

/* The rest is for the files of the decoder. */

/* Checks and visits a shape's lists, and adds to `counts`. */
bool pk_gx_walk_shape(pk_job *job, const pk_gx_block *block, uint32_t shape,
                      const pk_gx_visitor *visitor, pk_gx_counts *counts);

/* Each checks one table, given those before it. */
bool pk_gx_read_textures(pk_job *job, pk_gx_block *block);
bool pk_gx_read_orders(pk_job *job, pk_gx_block *block);
bool pk_gx_check_materials(pk_job *job, const pk_gx_block *block);

/* pk_fail, after the offset of `where` in the block. */
bool pk_gx_refuse(pk_job *job, const pk_gx_block *block, const void *where, const char *format, ...)
    PK_PRINTF(4, 5);

bool pk_gx_is_in_section(const pk_gx_block *block, enum pk_gx_section section, uint64_t offset,
                         uint64_t size_bytes);
