/* How a block carries a skeleton and clips, alike on every console. docs/bin-format.md lays it out,
 * and runtime/common/polykiln_animation.h plays it. */
#pragma once

#include "animation/weights.h"
#include "runtime/common/polykiln_animation.h"
#include "target/block.h"
#include "target/c_source.h"

enum { PK_ANIMATION_SECTIONS = 2 };

/* Adds both sections, each aligned to 4 bytes. `header->units_per_metre` must be set. */
void pk_put_animation(pk_writer *out, pk_block_header *header, const pk_rig *rig,
                      const pk_skinning *skinning);

/* A block whose animation has been checked, so that the runtime's functions can be given it. */
typedef struct pk_animation {
    pk_bytes block;              /* aligned to 4 bytes */
    const pk_skeleton *skeleton; /* NULL if the block has none, and then there are no matrices */
    uint32_t matrix_count;
    pk_clip_list clips; /* for a pk_renderer */
    pk_bytes skeleton_section, clips_section;
} pk_animation;

/* Trusts nothing in the bytes. A block with neither section is fine. */
bool pk_read_animation(pk_job *job, pk_bytes block, const pk_block_header *header,
                       pk_animation *animation);

/* The matrices for the view's clip and time; NULL without a skeleton. Safe on threads. */
pk_matrix *pk_pose_for_view(pk_arena *arena, const pk_animation *animation, const pk_view *view);

/* Adds "skeleton" and "clips" to a report, if the block has them. */
void pk_describe_animation(const pk_animation *animation, pk_tree *report);

/* The next three do nothing without a skeleton. For a header: the counts of bones, matrices and
 * clips, and a constant for each bone and each clip. */
void pk_declare_c_animation(pk_c_files *files, const pk_animation *animation);

/* For source that does not hold the whole block: PREFIX_animation, a block of just the two
 * sections. One goes before pk_end_c_header and the other after it. */
void pk_declare_c_animation_block(pk_c_files *files, const pk_animation *animation);
void pk_define_c_animation_block(pk_c_files *files, const pk_block_header *header,
                                 const pk_animation *animation);

/* Adds a `.clip` file for each clip, named after `path`. */
void pk_add_clip_files(pk_arena *arena, const pk_rig *rig, const char *path, pk_artifact *artifact);

extern const pk_file_format pk_clip_file_format;
