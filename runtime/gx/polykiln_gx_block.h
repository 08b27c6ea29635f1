/* The records of a GameCube or Wii model, for the runtime, the compiler and the decoder alike.
 * Every member is made of bytes, so a record is the same on any machine and at any address. Members
 * that name a GX_ constant hold libogc's value. Offsets count from the start of the block. */
#ifndef POLYKILN_GX_BLOCK_H
#define POLYKILN_GX_BLOCK_H

#include "../common/polykiln_bytes.h"
#include "../common/polykiln_view_cell.h"

enum {
    PK_GX_BLOCK_VERSION = 1,
    PK_GX_BLOCK_KIND = 2,
    PK_GX_BLOCK_ALIGNMENT = 32,
    PK_GX_VERTEX_FORMAT = 7, /* the last, so that a game's own stay as they are */
    PK_GX_MAX_LIGHTS = 8,
    PK_GX_MAX_STAGES = 16,
    PK_GX_MAX_CONSTANTS = 4,
    PK_GX_LIVE_CONSTANT = 3, /* holds the colour of a material that the game recolours */
    PK_GX_NO_TEXTURE = 0xFFFF,
    PK_GX_MATRIX_SLOTS = 10,
    PK_GX_MAX_MATRICES = 2048, /* bones and blends together */
    PK_GX_NO_MATRIX = 0xFFFF,
};

/* The sections, in the directory's order. Each of the first seven is a table of one record. */
enum pk_gx_section {
    PK_GX_MODEL,
    PK_GX_LIGHTS,
    PK_GX_MATERIALS,
    PK_GX_STAGES,
    PK_GX_TEXTURES,
    PK_GX_SHAPES,
    PK_GX_CHUNKS,
    PK_GX_ARRAYS,
    PK_GX_LISTS,
    PK_GX_TEXELS,
    PK_GX_NAMES,
    /* Only an animated model has the rest. */
    PK_GX_SLOTS,
    PK_GX_REST_POSE, /* its matrices; none if they all leave the vertices where they are */
    PK_GX_SKELETON,
    PK_GX_CLIPS,
    PK_GX_SECTION_COUNT,
    PK_GX_STATIC_SECTION_COUNT = PK_GX_SLOTS,
    PK_GX_MOST_OPTIONAL_SECTIONS = 3 /* which follow either kind's, and are found by their tags */
};

typedef struct pk_gx_header_record {
    pk_stored32 demo_clip; /* 0, or in a .dol the clip that was chosen, counting from 1 */
    uint8_t unused[4], magic[4];
    pk_stored16 version;
    uint8_t kind, section_count;
    pk_stored32 size_bytes;
    pk_stored_float units_per_metre, bounds_min[3], bounds_max[3];
    struct {
        uint8_t tag[4];
        pk_stored32 offset, size_bytes;
    } sections[PK_GX_SECTION_COUNT +
               PK_GX_MOST_OPTIONAL_SECTIONS]; /* of which `section_count` exist */
} pk_gx_header_record;

typedef struct pk_gx_model_record {
    pk_stored32 opaque_shape_count; /* these come first, and the translucent ones after */
    uint8_t ambient[4];
    uint8_t lights_follow_camera; /* they are in view space, and not the model's */
    uint8_t sorts_chunks;         /* those of each opaque shape are drawn from near to far */
    uint8_t unused[2];
} pk_gx_model_record;

typedef enum pk_gx_light_kind { PK_GX_DIRECTIONAL, PK_GX_POINT, PK_GX_SPOT } pk_gx_light_kind;

/* See pk_gx_light. */
typedef struct pk_gx_light_record {
    uint8_t kind, color[3];
    pk_stored_float position[3], direction[3], reach, cone_cosine;
} pk_gx_light_record;

enum pk_gx_alpha { PK_GX_OPAQUE, PK_GX_CUTOUT, PK_GX_BLEND, PK_GX_ADDITIVE };

enum pk_gx_material_flag {
    PK_GX_LIT = 1,
    PK_GX_HIGHLIGHTS = 2,    /* the second channel is in use */
    PK_GX_TWO_SIDED = 4,     /* and its faces have either winding */
    PK_GX_ANTICLOCKWISE = 8, /* its front faces are */
    PK_GX_LIT_BACKS = 16,    /* its backs are drawn first, by themselves, with reversed normals */
    PK_GX_ALL_MATERIAL_FLAGS = 31,
};

/* A material's textures, each loaded into the GX_TEXMAP of its number. */
enum pk_gx_map {
    PK_GX_COLOR_MAP,
    PK_GX_SPECULAR_MAP,
    PK_GX_EMISSION_MAP,
    PK_GX_ENVIRONMENT_MAP, /* looked up by the normal, and the others by the UVs */
    PK_GX_MAP_COUNT
};

typedef struct pk_gx_material_record {
    uint8_t flags, alpha;
    uint8_t least_alpha; /* that a cut-out shows */
    uint8_t stage_count;
    pk_stored32 first_stage;
    uint8_t color[4];    /* of the first channel, unless the vertices have colours */
    uint8_t specular[4]; /* of the second */
    pk_stored_float shininess;
    uint8_t constants[PK_GX_MAX_CONSTANTS][4];
    pk_stored16 textures[PK_GX_MAP_COUNT];
    uint8_t live_number; /* one more than its index among the live materials, or 0 */
    uint8_t unused[3];
} pk_gx_material_record;

static inline int pk_gx_reads_normals(const pk_gx_material_record *material)
{
    return material->flags & (PK_GX_LIT | PK_GX_HIGHLIGHTS) ||
           pk_read16(material->textures[PK_GX_ENVIRONMENT_MAP]) != PK_GX_NO_TEXTURE;
}

/* The arguments of GX_SetTevColorIn and GX_SetTevColorOp, or of their twins for alpha. */
typedef struct pk_gx_formula_record {
    uint8_t inputs[4], operation, bias, scale, clamps, output;
} pk_gx_formula_record;

typedef struct pk_gx_stage_record {
    uint8_t map;        /* or GX_TEXMAP_NULL */
    uint8_t channel;    /* GX_COLOR0A0, GX_COLOR1A1 or GX_COLORNULL */
    uint8_t constant;   /* which of the material's, or PK_GX_MAX_CONSTANTS for none */
    uint8_t untextured; /* stands for GX_CC_TEXC while textures are switched off */
    pk_gx_formula_record color, alpha;
    uint8_t unused[2];
} pk_gx_stage_record;

typedef struct pk_gx_texture_record {
    pk_stored32 texels, palette;
    pk_stored16 width, height, palette_entries;
    uint8_t format, palette_format, level_count, wrap_s, wrap_t, min_filter, mag_filter;
    uint8_t unused[3];
} pk_gx_texture_record;

/* A vertex sends one byte for each array that its shape has, in this order. */
enum pk_gx_attribute { PK_GX_POSITION, PK_GX_NORMAL, PK_GX_COLOR, PK_GX_UV, PK_GX_ATTRIBUTE_COUNT };

typedef struct pk_gx_array_record {
    pk_stored32 offset, entry_count;
    uint8_t stride_bytes;                    /* 0 if the attribute is not sent */
    uint8_t components, type, fraction_bits; /* as GX_SetVtxAttrFmt takes them */
} pk_gx_array_record;

/* Triangles of one material. */
typedef struct pk_gx_shape_record {
    pk_stored32 material, first_chunk, chunk_count;
    pk_gx_array_record arrays[PK_GX_ATTRIBUTE_COUNT];
    pk_stored_float constant_uv[2]; /* of every vertex, if no UVs are sent */
    /* It is drawn while a pixel covers more metres than the first, and at most the second. The
     * first is negative in the finest level of detail. */
    pk_stored_float pixel_metres[2];
} pk_gx_shape_record;

/* A display list of primitives, and the entry of each array that its index 0 stands for. */
typedef struct pk_gx_chunk_record {
    pk_stored32 list, list_bytes, first_entry[PK_GX_ATTRIBUTE_COUNT];
    pk_stored16 bounds_min[3], bounds_max[3]; /* signed, in units, before any pose */
} pk_gx_chunk_record;

/* One for each chunk. Every shape begins with empty slots. */
typedef struct pk_gx_slots_record {
    pk_stored16 loads[PK_GX_MATRIX_SLOTS]; /* the matrix that each slot takes, or PK_GX_NO_MATRIX */
    /* The slot of all vertices. With PK_GX_MATRIX_SLOTS, each begins with the position row of its
     * own, and under an environment map then with the lookup row. */
    uint8_t only_slot;
    uint8_t unused[3];
} pk_gx_slots_record;

typedef struct pk_gx_matrix_record {
    pk_stored_float rows[3][4];
} pk_gx_matrix_record;

#define PK_GX_ORDERS_TAG "ORDR"

/* Only a model with no z-buffer has it. Then comes where each order starts in a list and where the
 * last ends, in 32 bits, and that list, of chunks' numbers in 16. Order 0 is for all sides. */
typedef struct pk_gx_orders_record {
    pk_stored_float wrong_share, fixed_wrong_share; /* of pixels: by cell, and with order 0 */
    pk_stored32 order_count;
    uint8_t order_of_cell[PK_VIEW_CELL_COUNT];
} pk_gx_orders_record;

static inline const uint8_t *pk_gx_order_start(const pk_gx_orders_record *orders, uint32_t order)
{
    return (const uint8_t *)(orders + 1) + order * sizeof(pk_stored32);
}

static inline const uint8_t *pk_gx_ordered_chunk(const pk_gx_orders_record *orders, uint32_t turn)
{
    return pk_gx_order_start(orders, pk_read32(orders->order_count) + 1) +
           turn * sizeof(pk_stored16);
}

static inline int pk_gx_is_finest(const pk_gx_shape_record *shape)
{
    return pk_read_float(shape->pixel_metres[0]) < 0;
}

/* GX_PNMTX0 upwards. */
static inline uint8_t pk_gx_position_row(uint32_t slot)
{
    return (uint8_t)(3 * slot);
}

/* The texture matrix that turns normals for an environment map: GX_TEXMTX9 downwards. */
static inline uint8_t pk_gx_lookup_row(uint32_t slot)
{
    return (uint8_t)(57 - 3 * slot);
}

#endif
