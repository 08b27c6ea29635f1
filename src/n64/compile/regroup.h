/* What the stages that reorder welded triangles share. */
#pragma once

#include "n64/compile/vertices.h"
#include "passes/faces.h"

pk_faces pk_n64_faces_of(pk_arena *arena, const pk_n64_geometry *geometry);

typedef struct pk_n64_regrouper {
    pk_arena *arena;
    const pk_n64_geometry *source;
    uint32_t *indices, triangle_count;
    PK_LIST(pk_triangle_group) groups;
    PK_LIST(pk_n64_draw) draws;
} pk_n64_regrouper;

pk_n64_regrouper pk_n64_begin_regrouping(pk_arena *arena, const pk_n64_geometry *source);

/* Appends some of the source's triangles. Each may be added once. */
void pk_n64_add_group(pk_n64_regrouper *regrouper, const pk_n64_draw *draw,
                      const uint32_t *triangles, uint32_t count);

pk_n64_geometry pk_n64_end_regrouping(pk_n64_regrouper *regrouper);
