/* The parts of a model that was built with --parts, on any console. Nothing is allocated.
 *
 *     int door = pk_find_part(block, "door");
 *     pk_part_pivot(block, door, hinge);
 *
 * A part is drawn in its place in the model, so to move one, multiply the model's matrix by a move
 * about its pivot. A block is a model's `.bin` or an array of its `.c`, and is trusted. */
#ifndef POLYKILN_PARTS_H
#define POLYKILN_PARTS_H

#include "polykiln_block.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PK_PARTS_TAG "PART"

static inline int pk_part_count(const void *block)
{
    const uint8_t *section = pk_section_at(block, PK_PARTS_TAG);
    return section ? (int)pk_read32(section) : 0;
}

/* Its index, or -1. Of several with one name, the first is found. */
int pk_find_part(const void *block, const char *name);

/* The rest take an index below the count. */
const char *pk_part_name(const void *block, int part);

/* The nearest part above it in the node tree, which has a lower index; or -1. */
int pk_part_parent(const void *block, int part);

/* In the model's units and space. With bones, the bounds are those of the bind pose. */
void pk_part_pivot(const void *block, int part, float pivot[3]);
void pk_part_bounds(const void *block, int part, float min[3], float max[3]);

typedef enum pk_pass { PK_OPAQUE_PASS, PK_TRANSLUCENT_PASS, PK_BOTH_PASSES } pk_pass;

/* On the N64, the offset of a list that draws the part, as the model's own entry points do. */
uint32_t pk_n64_part_offset(const void *block, int part, pk_pass pass);
uint32_t pk_n64_posed_part_offset(const void *block, int part, pk_pass pass);

/* The rest is for the consoles' runtimes, and for the compiler. */

#define PK_PLACEMENTS_TAG "MTRX"

enum { PK_NO_PART = 0xFFFF, PK_PART_PASSES = 3 };

typedef struct pk_shape_run {
    pk_stored32 first, count;
} pk_shape_run;

typedef struct pk_part_record {
    pk_stored32 name; /* from the start of the section */
    pk_stored16 parent;
    /* 0, or for a copy of another part, one more than the index of the matrix that places it. */
    pk_stored16 placement;
    pk_stored_float pivot[3], bounds_min[3], bounds_max[3];
    union {
        pk_stored32 lists[2][PK_PART_PASSES]; /* N64: as built, and posed */
        pk_shape_run shapes[2];               /* GX: opaque, and translucent */
    } drawn;
} pk_part_record;

/* The section is a count, the records and their names. NULL if the block has none. */
static inline const pk_part_record *pk_part_records(const void *block)
{
    const uint8_t *section = pk_section_at(block, PK_PARTS_TAG);
    return section ? (const pk_part_record *)(section + sizeof(pk_stored32)) : NULL;
}

#ifdef __cplusplus
}
#endif

#endif
