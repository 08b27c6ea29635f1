/* The two parts of a welded vertex that flat shading tells apart. */
#pragma once

#include "base/bytes.h"
#include "n64/compile/share_flat.h"

enum { PK_FLAG_OFFSET = 6, PK_SHADE_OFFSET = 12, PK_ALPHA_OFFSET = 15 };

/* A vertex less what the first corner gives, with its bone in place of its flag: all that a
 * borrowed corner must match. */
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
    memset(site.bytes + PK_SHADE_OFFSET, 0, PK_ALPHA_OFFSET - PK_SHADE_OFFSET);
    if (welded->flattens_alpha)
        site.bytes[PK_ALPHA_OFFSET] = 0;
    pk_write16(site.bytes + PK_FLAG_OFFSET, welded->mesh.bones ? welded->mesh.bones[vertex] : 0);
    return site;
}

/* Whether flat shading would draw this triangle of this group just as smooth shading does. */
static inline bool pk_is_faceted(const pk_welded_mesh *welded, uint32_t group, uint32_t triangle)
{
    if (welded->needs_every_normal && welded->needs_every_normal[group])
        return false;
    uint64_t shades[3];
    for (int i = 0; i < 3; i++) {
        const uint8_t *bytes =
            pk_welded_vertex(welded, welded->mesh.indices[3 * (size_t)triangle + i]);
        shades[i] = (uint64_t)pk_read16(bytes + PK_FLAG_OFFSET) << 32 |
                    pk_read32(bytes + PK_SHADE_OFFSET) >> (welded->flattens_alpha ? 0 : 8);
    }
    return shades[0] == shades[1] && shades[0] == shades[2];
}
