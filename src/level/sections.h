/* How markers and collision reach a game, alike on every console: as a block of their own, which
 * ends a model's block or is a `.level` file. docs/bin-format.md lays it out. */
#pragma once

#include "level/level.h"
#include "runtime/common/polykiln_collision.h"
#include "target/block.h"
#include "target/c_source.h"

/* At the scale of the drawn model, whose bounds are in units. */
bool pk_write_level(pk_job *job, const pk_level *level, float units_per_metre, pk_bounds bounds,
                    pk_bytes *block);

/* Ends a model's block with the scene's level, if it has one. */
bool pk_append_level(pk_job *job, const pk_scene *scene, pk_bytes *block);

/* With --collision, adds a `.level` file that is named after the request's path. */
bool pk_add_level_file(pk_job *job, const pk_request *request, float units_per_metre,
                       pk_bounds bounds, pk_artifact *artifact);

/* A level that has been checked, so that the runtime's functions can be given it. */
typedef struct pk_checked_level {
    pk_bytes block; /* its own, aligned to 4 bytes; empty if there is none */
    pk_block_header header;
    int marker_count;
    const pk_collision *collision; /* or NULL */
} pk_checked_level;

/* Takes a level's block or a model's, with or without one, and trusts nothing in the bytes. */
bool pk_read_level(pk_job *job, pk_bytes block, pk_checked_level *level);

/* Checks the same, and adds "markers" and "collision" to a report if it has them. */
bool pk_describe_level(pk_job *job, pk_bytes block, pk_tree *report);

/* The next three do nothing without a level. For a header: a constant for each marker and surface.
 */
void pk_declare_c_level(pk_c_files *files, const pk_checked_level *level);

/* For source that does not hold the whole block: PREFIX_level. One goes before pk_end_c_header and
 * the other after it. */
void pk_declare_c_level_block(pk_c_files *files, const pk_checked_level *level);
void pk_define_c_level_block(pk_c_files *files, const pk_checked_level *level);

/* Makes a block's renderer answer PK_SHOW_COLLISION and PK_SHOW_MARKERS too. One that has a size
 * and no `draw` shows the collision as its picture. */
bool pk_add_level_views(pk_job *job, pk_bytes block, pk_renderer *renderer);

extern const pk_file_format pk_level_file_format;
