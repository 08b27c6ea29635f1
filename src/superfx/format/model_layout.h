/* What the writers and the reader of a Super FX block agree on. Its sections are little-endian. */
#pragma once

#include "superfx/format/model.h"
#include "target/block.h"

enum {
    PK_SFX_MAX_HALF_DEPTH = 64,
    PK_SFX_GLYPH_ROW_BYTES = 12,
    PK_SFX_PLACEMENT_BYTES = 6,
    PK_SFX_WALL_VERTEX_STRIDE = 4, /* a wall names a vertex by the offset of its two points */
    PK_SFX_MESH_POINT_STRIDE = 2,  /* and a face by that of its one point, in two bytes */
    PK_SFX_NORMAL_LENGTH = 127,
};

/* A glyph's table of cap lists has a front and a back for each of these. The first two are for
 * poses without perspective, by their slant (seams.h). */
enum {
    PK_SFX_FALLING_CAPS = 0,
    PK_SFX_RISING_CAPS = 2,
    PK_SFX_CONVEX_CAPS = 4,
    PK_SFX_CAP_LISTS = 6
};

/* What the routine takes a model to reach from its centre: perspective adds up to 3%. */
static inline int pk_sfx_reach(int squared_radius)
{
    return (int)ceil(1.03 * sqrt(squared_radius));
}

/* Reserves the header, and adds the palette as the first section. */
pk_writer pk_sfx_begin_block(pk_job *job, pk_block_header *header, uint32_t more_sections,
                             const pk_sfx_palette *palette);

/* The header's entry bytes: where each section starts, for a console that reads the block. */
void pk_sfx_list_sections(const pk_block_header *header, uint8_t entry[PK_BLOCK_ENTRY_BYTES]);

/* Ends the last section and the block. Fails, with `way_out`, if it passes a bank. */
bool pk_sfx_end_block(pk_job *job, pk_writer *out, pk_block_header *header, const char *way_out,
                      pk_bytes *block);

/* A run of a block's bytes that belong together. */
typedef struct pk_sfx_record {
    uint32_t offset, size_bytes;
    const char *label; /* an identifier for what starts here, or NULL */
    const char *meaning;
} pk_sfx_record;

typedef struct pk_sfx_decoding {
    pk_sfx_block block;
    pk_block_header header;
    int vertex_count, face_count, node_count;
    PK_LIST(pk_sfx_record) records; /* in order, and they cover the block */
} pk_sfx_decoding;

/* pk_sfx_read_block, with counts, and with records if they are wanted. */
bool pk_sfx_decode(pk_job *job, pk_bytes bytes, bool wants_records, pk_sfx_decoding *decoding);
