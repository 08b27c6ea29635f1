/* The two parts of a welded vertex that flat shading tells apart. */
#pragma once

#include "base/bytes.h"
#include "n64/compile/share_flat.h"

enum { PK_SHADE_OFFSET = 12, PK_SHADE_BYTES = 3 };

/* A vertex less its shade, which is its normal or colour: all that a borrowed corner must match. */
typedef struct pk_site {
    uint8_t bytes[16];
} pk_site;

static inline const uint8_t *pk_welded_vertex(const pk_welded_mesh *welded, uint32_t vertex)
{
    return (const uint8_t *)welded->vertices + vertex * sizeof(pk_site);
}

static inline pk_site pk_site_of(const pk_welded_mesh *welded, uint32_t vertex)
{
    pk_site site;
    memcpy(&site, pk_welded_vertex(welded, vertex), sizeof site);
    memset(site.bytes + PK_SHADE_OFFSET, 0, PK_SHADE_BYTES);
    return site;
}

/* Whether flat shading would draw this triangle of this group just as smooth shading does. */
static inline bool pk_is_faceted(const pk_welded_mesh *welded, uint32_t group, uint32_t triangle)
{
    if (welded->needs_every_normal && welded->needs_every_normal[group])
        return false;
    uint32_t shades[3];
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = welded->mesh.indices[3 * (size_t)triangle + i];
        shades[i] = pk_load32(pk_welded_vertex(welded, vertex) + PK_SHADE_OFFSET) >> 8;
    }
    return shades[0] == shades[1] && shades[0] == shades[2];
}
