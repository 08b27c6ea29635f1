/* Writes the batches of a plan in any order. Small ones that follow each other fill the slots
 * together, so they share load commands where their vertices are stored side by side, and pair
 * their odd triangles. */
#pragma once

#include "base/bytes.h"
#include "n64/compile/plan.h"
#include "runtime/n64/gbi.h"

enum { PK_HOPPER_TRIANGLES = 4 * PK_N64_MOST_SLOTS };

/* Start with the first four set, and the rest zero. */
typedef struct pk_n64_hopper {
    pk_writer *out;
    const pk_n64_dialect *dialect;
    const pk_batch_plan *plan;
    uint32_t vertices_address;

    /* What is still to be written. */
    pk_vertex_load loads[PK_N64_MOST_SLOTS];
    pk_planned_triangle triangles[PK_HOPPER_TRIANGLES];
    uint32_t load_count, triangle_count;
    bool keeps_order; /* of the triangles and their corners */
} pk_n64_hopper;

/* A batch stands alone if it needs no earlier one's vertices, and no later one needs its own. Only
 * such a batch moves to other slots. */
void pk_n64_add_to_hopper(pk_n64_hopper *hopper, uint32_t number, bool is_smooth,
                          bool stands_alone);

/* Must come before any other command. */
void pk_n64_empty_hopper(pk_n64_hopper *hopper);
