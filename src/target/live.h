/* Live materials (runtime/common/polykiln_live.h) in a scene, a block, a report and C source. */
#pragma once

#include "runtime/common/polykiln_live.h"
#include "target/block.h"
#include "target/c_source.h"

typedef struct pk_live_list {
    uint32_t count;
    pk_live_record *records;
    const char **names;
    uint8_t segment, end_opcode; /* on the N64 */
} pk_live_list;

/* Gives a copy of a lowered scene in which the live materials that are drawn have their numbers,
 * and their colours are set apart. Fails if one cannot be live. */
bool pk_number_live_materials(pk_job *job, const pk_scene *given, pk_scene *scene);

/* For such a scene. What only the N64 has is left at 0. */
pk_live_list pk_list_live_materials(pk_arena *arena, const pk_scene *scene);

static inline uint8_t pk_scroll_period(pk_wrap wrap)
{
    return wrap == PK_WRAP_CLAMP ? 0 : wrap == PK_WRAP_MIRROR ? 2 : 1;
}

/* The name at `offset` in a section, made printable, or NULL unless it starts at `*next` and ends
 * inside. Moves `*next` past it, so no byte serves two names. */
const char *pk_take_stored_name(pk_arena *arena, pk_bytes section, const pk_stored32 offset,
                                size_t *next);

/* Appends the section, unless the list is empty. */
void pk_put_live_materials(pk_writer *out, pk_block_header *header, const pk_live_list *list);

/* Checks the section. Without one the list is empty. */
bool pk_read_live_materials(pk_job *job, pk_bytes block, const pk_block_header *header,
                            pk_live_list *list);

void pk_describe_live_materials(const pk_live_list *list, pk_tree *report);

/* A constant for each, and for their count. */
void pk_declare_c_live_materials(pk_c_files *files, const pk_live_list *list);
