/* Parts on the N64: each has lists of its own, which the whole model's lists call. */
#pragma once

#include "n64/compile/encode.h"
#include "n64/format/layout.h"

/* Gives each part surfaces of its own. They still share their textures. */
void pk_n64_divide_surfaces(pk_arena *arena, pk_parts *parts, pk_n64_surfaces *fitted);

/* Scales the parts to the quantised mesh, and takes the triangles of copies out of it. */
void pk_n64_drop_copies(pk_parts *parts, const pk_n64_surfaces *fitted,
                        pk_quantised_mesh *quantised);

/* Appends the section of the copies' matrices, if there are any. Returns its offset. */
uint32_t pk_n64_put_placements(pk_writer *out, pk_block_header *header, const pk_parts *parts);

typedef struct pk_n64_part_writer {
    pk_writer *out;
    const pk_n64_model *model;
    pk_n64_table *table;
    uint32_t placements; /* the offset of their section */
    /* Writes a list that draws some batches, all of one pass, and returns its offset. */
    uint32_t (*put_batches)(void *context, uint32_t first, uint32_t end, bool is_posed);
    void *context;
} pk_n64_part_writer;

/* Writes the lists of every part and of the whole, and enters them in the table. */
void pk_n64_put_part_lists(const pk_n64_part_writer *writer);
