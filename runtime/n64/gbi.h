/* The commands that the RSP runs itself, and its vertex. Each function takes the same arguments for
 * every microcode, and gives the word of the dialect that it is handed. Freestanding C. */
#pragma once

#include "dialect.h"
#include "rdp.h"

enum {
    PK_SEGMENT_COUNT = 16,
    PK_SEGMENT_BYTES = 1 << 24,
    PK_DMA_ALIGNMENT = 8, /* of lists, vertices and texels */
    PK_VERTEX_BYTES = 16,
    PK_TEXEL_FRACTION_BITS = 5, /* of a vertex's s and t, after the texture's scale */
    PK_TEXTURE_SCALE_ONE = 0xFFFF,
};

/* The geometry mode, as F3DEX2 and F3DEX3 number it. Lighting, fog and generated coordinates act
 * when a vertex is loaded; the rest when a triangle is drawn. */
enum {
    PK_G_ZBUFFER = 1 << 0,
    PK_G_SHADE = 1 << 2,
    PK_G_CULL_FRONT = 1 << 9,
    PK_G_CULL_BACK = 1 << 10,
    PK_G_PACKED_NORMALS = 1 << 11, /* a lit vertex has its normal in `flag`, and keeps its colour */
    PK_G_FOG = 1 << 16,
    PK_G_LIGHTING = 1 << 17,
    PK_G_TEXTURE_GEN = 1 << 18,
    PK_G_TEXTURE_GEN_LINEAR = 1 << 19,
    PK_G_SHADING_SMOOTH = 1 << 21,
    PK_G_CLIPPING = 1 << 23,
    PK_GEOMETRY_MODE_MASK = 0xFFFFFF,
};

/* It has no padding, so equal vertices have equal bytes. */
typedef struct pk_n64_vertex {
    int16_t x, y, z;
    uint16_t flag;
    int16_t s, t;
    union {
        uint8_t color[3];
        int8_t normal[3]; /* with lighting on; 127 is 1 */
    };
    uint8_t alpha;
} pk_n64_vertex;

static inline uint32_t pk_segmented(uint32_t segment, uint32_t offset)
{
    return segment << 24 | offset;
}

/* A packed normal has 5, 6 and 5 bits. The RSP only shifts y to the top, so z's bits trail it. The
 * result is in 32768ths. */
static inline int16_t pk_packed_normal_part(uint16_t flag, int axis)
{
    return (int16_t)(axis == 0 ? flag & 0xF800 : flag << (axis == 1 ? 5 : 11));
}

pk_gfx pk_sp_vertex(const pk_n64_dialect *dialect, uint32_t address, uint32_t count,
                    uint32_t first_slot);

/* How a command holds its triangles. In a snake, each starts with a new slot and goes on with an
 * edge of the one before, reversed: either edge that meets that triangle's own new slot. */
typedef enum pk_triangle_form {
    PK_SEPARATE_TRIANGLES, /* one, or two with PK_SP_TRI2 */
    PK_SNAKE_HEAD,
    PK_SNAKE_BODY, /* a word with no opcode */
} pk_triangle_form;

enum { PK_SNAKE_HEAD_TRIANGLES = 5, PK_SNAKE_BODY_TRIANGLES = 8 };

/* A snake has a byte for each triangle: twice the new slot, and these. */
enum { PK_SNAKE_LEFT = 1, PK_SNAKE_LAST = 0x80 };

/* In the order in which they are drawn. Anticlockwise is the front. With smooth shading off, a
 * triangle's first slot gives the colour. */
typedef struct pk_n64_triangles {
    pk_triangle_form form;
    int count;
    uint8_t slots[PK_SNAKE_BODY_TRIANGLES][3];
    uint8_t left_turns; /* a bit for each triangle of a snake that keeps the second slot, not the
                           third */
    bool goes_on;       /* the next word is more of this snake */
} pk_n64_triangles;

pk_gfx pk_sp_triangles(const pk_n64_dialect *dialect, const pk_n64_triangles *triangles);

/* The scales are fractions of 65536, and apply to vertices as they are loaded. */
pk_gfx pk_sp_texture(const pk_n64_dialect *dialect, uint32_t scale_s, uint32_t scale_t,
                     uint32_t last_level, uint32_t tile, bool on);

/* Clears, then sets. Without PK_SP_GEOMETRYMODE a command does only one, so the other must be 0. */
pk_gfx pk_sp_geometry_mode(const pk_n64_dialect *dialect, uint32_t clear, uint32_t set);

/* The modes as the dialect numbers them. */
uint32_t pk_sp_geometry_bits(const pk_n64_dialect *dialect, uint32_t modes);

/* Replaces the adjacent bits of `mask` in one word of the other modes, and keeps the rest.
 * `kind` is PK_SP_SETOTHERMODE_H or _L. */
pk_gfx pk_sp_set_other_mode(const pk_n64_dialect *dialect, pk_sp_kind kind, uint32_t mask,
                            uint32_t value);

pk_gfx pk_sp_display_list(const pk_n64_dialect *dialect, uint32_t address);

/* A jump that does not return. */
pk_gfx pk_sp_branch_list(const pk_n64_dialect *dialect, uint32_t address);

pk_gfx pk_sp_end_display_list(const pk_n64_dialect *dialect);

/* F3D names a vertex here by its place in the RSP's memory. */
enum { PK_F3D_POINT_BYTES = 40 };

/* Ends the list if the slots from `first` to `last` all lie beyond one plane of the view. */
pk_gfx pk_sp_cull_display_list(const pk_n64_dialect *dialect, uint32_t first, uint32_t last);

/* A pair: branches to the address if the slot's depth on the screen, in 16.16, is less. */
pk_gfx pk_sp_branch_target(const pk_n64_dialect *dialect, uint32_t address);
pk_gfx pk_sp_branch_less_z(const pk_n64_dialect *dialect, uint32_t slot, uint32_t depth);

/* What follows is a game's to set. A matrix multiplies a row on its left, and is stored as 16
 * integer halves and then 16 fractions. A viewport is a scale and an offset, each of four halves,
 * in quarter pixels. A light is its colour twice and then the direction towards it, each of four
 * bytes. */
enum {
    PK_MATRIX_BYTES = 64,
    PK_VIEWPORT_BYTES = 16,
    PK_LIGHT_BYTES = 16,
    PK_LIGHT_DIRECTION = 8, /* its offset in a light */
    PK_DIRECTION_BYTES = 4,
    PK_LOOK_AT_COUNT = 2,
};

/* Without them, a matrix multiplies the model-view matrix from the left. */
enum { PK_G_MTX_PUSH = 1, PK_G_MTX_LOAD = 2, PK_G_MTX_PROJECTION = 4 };

pk_gfx pk_sp_matrix(const pk_n64_dialect *dialect, uint32_t address, uint32_t flags);

/* Before F3DEX2 the count must be 1. */
pk_gfx pk_sp_pop_matrices(const pk_n64_dialect *dialect, uint32_t count);

pk_gfx pk_sp_viewport(const pk_n64_dialect *dialect, uint32_t address);

/* The direction in which a generated s (axis 0) or t (axis 1) grows, stored as a light. A dialect
 * that joins them reads both from the address, whichever axis is given. */
pk_gfx pk_sp_look_at(const pk_n64_dialect *dialect, uint32_t address, uint32_t axis);

/* Lights count from 0, and the one after the last is the ambient light. */
pk_gfx pk_sp_light(const pk_n64_dialect *dialect, uint32_t address, uint32_t index);

pk_gfx pk_sp_light_count(const pk_n64_dialect *dialect, uint32_t count);

pk_gfx pk_sp_segment(const pk_n64_dialect *dialect, uint32_t segment, uint32_t physical_address);

/* Fog hides this many 256ths: the depth, from -1 to 1, times the scale, plus the offset. */
pk_gfx pk_sp_fog_factor(const pk_n64_dialect *dialect, int16_t scale, int16_t offset);
