/* What the host's program and the MIPS one both ask. */
#pragma once

#include "../../runtime/common/polykiln_collision.h"

enum { FLOORS, RAYS, SPHERES, KINDS, MIPS_QUERIES = 100 };

typedef struct query {
    float from[3], to[3], radius;
    float triangle; /* the host's answer, or -1 */
} query;

static inline pk_hit ask(const pk_collision *collision, int kind, const query *asked)
{
    pk_hit hit;
    hit.triangle = -1;
    if (kind == FLOORS)
        pk_find_floor(collision, asked->from, &hit);
    else
        pk_cast_sphere(collision, asked->from, asked->to, asked->radius, &hit);
    return hit;
}
