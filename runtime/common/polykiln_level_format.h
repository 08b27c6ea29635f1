/* The bytes of markers and collision, for the runtime and for polykiln itself. docs/bin-format.md
 * describes them. */
#ifndef POLYKILN_LEVEL_FORMAT_H
#define POLYKILN_LEVEL_FORMAT_H

#include "polykiln_animation_format.h"
#include "polykiln_block.h"
#include "polykiln_collision.h"
#include "polykiln_markers.h"

#define PK_MARKERS_TAG "MARK"
#define PK_COLLISION_TAG "COLL"

/* A model's block may end with a level's, and then with that one's offset. */
static inline const uint8_t *pk_level_section(const void *block, const char *tag)
{
    const uint8_t *bytes = (const uint8_t *)block;
    if (pk_read16(bytes + PK_BLOCK_VERSION_OFFSET) & PK_BLOCK_HAS_LEVEL)
        bytes += pk_read32(bytes + pk_read32(bytes + PK_BLOCK_SIZE_OFFSET) - sizeof(pk_stored32));
    return pk_section_at(bytes, tag);
}

/* The section is a count, the markers, their properties, the numbers and the texts. Each offset
 * counts from the record that holds it. */
struct pk_marker {
    pk_aligned32 name, kind, properties, property_count;
    pk_stored_matrix matrix;
};

typedef enum pk_property_type {
    PK_PROPERTY_TEXT,
    PK_PROPERTY_INTEGERS,
    PK_PROPERTY_REALS,
} pk_property_type;

typedef struct pk_stored_property {
    pk_aligned32 key, type, value, count; /* text has a count of 0 */
} pk_stored_property;

static inline const void *pk_follow(const void *record, const pk_aligned32 *offset)
{
    return (const uint8_t *)record + pk_value32(offset);
}

/* The boxes follow, and then the cells. Offsets count from this record. */
struct pk_collision {
    pk_aligned32 box_count, vertex_count, triangle_count, surface_count;
    pk_aligned32 vertices, triangles, names;
    pk_aligned16 columns, rows;
    uint8_t corner_bytes, surface_bytes, cell_shift, zero;
};

typedef struct pk_stored_point {
    pk_aligned16 axes[3];
} pk_stored_point;

/* The boxes are a tree, each before its children, so a query needs no stack: it goes on to the next
 * box, or skips a branch that it misses. Higher children come first. */
typedef struct pk_stored_box {
    pk_stored_point least, most;
    pk_aligned32 link;
} pk_stored_box;

enum { PK_BOX_COUNT_BITS = 4, PK_BOX_INDEX_BITS = 24, PK_MAX_BOX_TRIANGLES = 15 };

typedef struct pk_box_link {
    uint32_t triangle_count; /* 0 for a branch */
    uint32_t floor_count;    /* these come first in a leaf; a branch has 1 if it holds any */
    uint32_t index;          /* a leaf's first triangle, or the box after a branch */
} pk_box_link;

static inline pk_box_link pk_link_of(const pk_stored_box *box)
{
    uint32_t word = pk_value32(&box->link), counts = word >> PK_BOX_INDEX_BITS;
    pk_box_link link = {counts >> PK_BOX_COUNT_BITS, counts & PK_MAX_BOX_TRIANGLES,
                        word & ((1u << PK_BOX_INDEX_BITS) - 1)};
    return link;
}

static inline uint32_t pk_box_after(uint32_t box, pk_box_link link, bool enters)
{
    return enters || link.triangle_count ? box + 1 : link.index;
}

static inline const pk_stored_box *pk_stored_boxes(const pk_collision *collision)
{
    return (const pk_stored_box *)(collision + 1);
}

/* A square of a grid over the first box, seen from above, with sides of 1 << cell_shift units. It
 * names the run of boxes that holds its floors, which spares a query most of the descent. */
typedef struct pk_stored_cell {
    pk_aligned32 first, end;
} pk_stored_cell;

static inline const pk_stored_cell *pk_stored_cells(const pk_collision *collision)
{
    return (const pk_stored_cell *)(pk_stored_boxes(collision) + pk_value32(&collision->box_count));
}

static inline int pk_coordinate(const pk_stored_point *point, int axis)
{
    return (int16_t)pk_read16((const uint8_t *)__builtin_assume_aligned(&point->axes[axis], 2));
}

static inline uint32_t pk_triangle_bytes(const pk_collision *collision)
{
    return 3u * collision->corner_bytes + collision->surface_bytes;
}

static inline const uint8_t *pk_stored_triangle(const pk_collision *collision, uint32_t triangle)
{
    return (const uint8_t *)pk_follow(collision, &collision->triangles) +
           triangle * pk_triangle_bytes(collision);
}

static inline uint32_t pk_vertex_of(const pk_collision *collision, uint32_t triangle, int corner)
{
    const uint8_t *at = pk_stored_triangle(collision, triangle) + corner * collision->corner_bytes;
    return collision->corner_bytes == 2 ? pk_read16(at) : pk_read16(at) << 8 | at[2];
}

static inline const pk_stored_point *pk_corner_of(const pk_collision *collision, uint32_t triangle,
                                                  int corner)
{
    return (const pk_stored_point *)pk_follow(collision, &collision->vertices) +
           pk_vertex_of(collision, triangle, corner);
}

static inline uint32_t pk_surface_of(const pk_collision *collision, uint32_t triangle)
{
    const uint8_t *at = pk_stored_triangle(collision, triangle) + 3 * collision->corner_bytes;
    return collision->surface_bytes == 1 ? at[0] : pk_read16(at);
}

#endif
