/* Which faces touch or nearly touch.
 *
 * The RDP smooths an edge by blending the faces that share a pixel at about one depth, and what it
 * gives depends on their order. Between faces that lie apart, only the depth test decides. */
#pragma once

#include "passes/faces.h"

/* Two places in a list of triangles. */
typedef struct pk_contact {
    uint32_t earlier, later;
} pk_contact;

/* All zeros is the empty set. */
typedef struct pk_contacts {
    PK_LIST(pk_contact) pairs; /* by rising `later` */
    float length;              /* of the stretch along which each stands for a touch */
} pk_contacts;

enum { PK_MOST_CONTACT_CELLS = 200 };

/* The faces are sampled into a grid, with at most `most_cells` along the model, and fewer if a face
 * would need more than a few samples on average. The faces in a cell are paired as a chain, so an
 * order that keeps every pair keeps them all. A pair is listed once for each cell. */
pk_contacts pk_find_contacts(pk_arena *arena, const pk_faces *faces, const uint32_t *triangles,
                             uint32_t count, int most_cells);
