/* The N64 model block: the shared header, entry points at fixed offsets, and its sections.
 * docs/bin-format.md lays it out. To write one:
 *
 *     pk_n64_begin_block(&out, &table);
 *     each section but the table, between pk_begin_section and pk_end_section, aligned to
 *         PK_DMA_ALIGNMENT; an address is pk_segmented(segment, offset in `out`)
 *     pk_n64_finish_block(&out, &header, &table);
 */
#pragma once

#include "animation/parts.h"
#include "animation/sections.h"
#include "runtime/n64/gbi.h"
#include "runtime/n64/polykiln_n64.h"
#include "runtime/n64/polykiln_n64_headings.h"
#include "runtime/n64/polykiln_n64_orders.h"
#include "target/block.h"
#include "target/live.h"

#define PK_N64_VERTICES "VRTX"
#define PK_N64_TEXELS "TEXL" /* palettes too; it may be empty or absent */
#define PK_N64_COMMANDS "CMDS"
#define PK_N64_TABLE "MODL"

/* The offsets that a game calls, which are the same in every block. */
typedef enum pk_n64_entry {
    PK_N64_DRAW_ALL = 0x00,
    PK_N64_DRAW_OPAQUE = 0x80,
    PK_N64_DRAW_TRANSLUCENT = 0x88,
    /* Only a block with bones or live materials has these, which read the game's segments. Those
     * above draw it as it was built, and need none. */
    PK_N64_DRAW_POSED = PK_N64_POSED_OFFSET,
    PK_N64_DRAW_POSED_OPAQUE = PK_N64_POSED_OPAQUE_OFFSET,
    PK_N64_DRAW_POSED_TRANSLUCENT = PK_N64_POSED_TRANSLUCENT_OFFSET,
} pk_n64_entry;

enum {
    PK_N64_CALL_BOTH = 0x90,    /* two commands: the list that PK_N64_DRAW_ALL may branch to */
    PK_N64_HEADER_BYTES = 0xA0, /* the first section starts here */
    PK_N64_POSED_HEADER_BYTES = 0xC0, /* or here, in a block with posed lists */
    PK_N64_LATE_DIRECTORY_BYTES = 40, /* after that, if the block may have many sections */
};

/* The commands from `offset` up to the next run serve one material. A run starts at the first
 * command that sets the material up, and a material may have any number of runs. */
typedef struct pk_n64_run {
    uint32_t offset, material;
} pk_n64_run;

/* The game's camera for which the depth branches were made. Lengths are units. */
typedef struct pk_n64_detail_view {
    float near, far;
    float focal_lines;  /* the lines that a unit covers at a distance of one */
    float first_change; /* the distance of the first coarser level; 0 if there is none */
} pk_n64_detail_view;

typedef struct pk_n64_table {
    pk_microcode microcode;
    uint32_t segment;
    /* Offsets in the block, or 0 for no list. Each list ends with its own end command, and relies
     * on nothing that the other leaves in the slots or in TMEM. */
    uint32_t opaque_list, translucent_list;
    /* The posed lists are the same two, with their matrix commands and their calls to the lists of
     * live materials. Each is 0 where it does not apply. */
    uint32_t bone_count, bone_segment, posed_opaque_list, posed_translucent_list;
    const uint32_t *view_lists;    /* with no z-buffer, a list for each view cell; else NULL */
    const uint32_t *heading_lists; /* in a level, PK_N64_HEADING_LISTS opaque ones; else NULL */
    pk_n64_detail_view detail_view;
    pk_live_list live;
    pk_part_list parts;
    PK_LIST(const char *) material_names;
    PK_LIST(pk_n64_run) runs; /* by rising offset */
} pk_n64_table;

static inline const pk_n64_dialect *pk_n64_dialect_of(const pk_n64_table *table)
{
    return &pk_n64_dialects[table->microcode];
}

/* The offsets from `start` up to `end` serve one material, or PK_NONE before the first run. */
typedef struct pk_n64_span {
    uint32_t start, end, material;
} pk_n64_span;

pk_n64_span pk_n64_find_span(const pk_n64_table *table, uint32_t offset);

/* A block whose header and table have been checked. Its lists have not: see decode.h. */
typedef struct pk_n64_block {
    pk_bytes bytes;
    pk_block_header header;
    pk_n64_table table;
    pk_section commands, vertices, texels;
    pk_animation animation;
} pk_n64_block;

static inline bool pk_n64_has_posed_lists(const pk_n64_table *table)
{
    return table->bone_count || table->live.count;
}

static inline uint32_t pk_n64_header_bytes(const pk_n64_table *table)
{
    return pk_n64_has_posed_lists(table) ? PK_N64_POSED_HEADER_BYTES : PK_N64_HEADER_BYTES;
}

/* The entry point by which a game draws all of a model: posed, if it can be. */
static inline pk_n64_entry pk_n64_main_entry(const pk_n64_table *table)
{
    return pk_n64_has_posed_lists(table) ? PK_N64_DRAW_POSED : PK_N64_DRAW_ALL;
}

/* The table needs only its bone count, its live materials and its count of parts so far. */
void pk_n64_begin_block(pk_writer *out, const pk_n64_table *table);

/* Appends the table, and fills in the entry points and the header, of which the caller has set
 * the scale and the bounds. */
pk_bytes pk_n64_finish_block(pk_writer *out, pk_block_header *header, const pk_n64_table *table);

bool pk_n64_read_block(pk_job *job, pk_bytes bytes, pk_n64_block *block);

static inline void pk_put_gfx(pk_writer *out, pk_gfx command)
{
    pk_store_gfx(pk_extend(out, PK_GFX_BYTES), command);
}

static inline void pk_put_n64_vertex(pk_writer *out, const pk_n64_vertex *vertex)
{
    uint8_t *at = pk_extend(out, PK_VERTEX_BYTES);
    pk_write16(at, (uint16_t)vertex->x);
    pk_write16(at + 2, (uint16_t)vertex->y);
    pk_write16(at + 4, (uint16_t)vertex->z);
    pk_write16(at + 6, vertex->flag);
    pk_write16(at + 8, (uint16_t)vertex->s);
    pk_write16(at + 10, (uint16_t)vertex->t);
    memcpy(at + 12, vertex->color, 3);
    at[15] = vertex->alpha;
}

static inline pk_n64_vertex pk_load_n64_vertex(const uint8_t *at)
{
    return (pk_n64_vertex){.x = (int16_t)pk_read16(at),
                           .y = (int16_t)pk_read16(at + 2),
                           .z = (int16_t)pk_read16(at + 4),
                           .flag = pk_read16(at + 6),
                           .s = (int16_t)pk_read16(at + 8),
                           .t = (int16_t)pk_read16(at + 10),
                           .color = {at[12], at[13], at[14]},
                           .alpha = at[15]};
}
