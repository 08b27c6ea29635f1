/* The saving is estimated site by site. Sampling by a hash of the position takes all the vertices
 * of a site or none, without first finding out which belong together. */
#include "base/index.h"
#include "base/maths.h"
#include "base/random.h"
#include "n64/compile/share_flat_vertex.h"

enum { SAMPLE_VERTICES = 512 };

/* How a vertex of the sample is used. */
enum { SAMPLED = 1, BY_SMOOTH = 2 };

/* One corner in three carries a lone triangle's shade, and one in four a quad's. */
static const float carrier_share = 0.28f;

typedef struct sample {
    PK_LIST(uint32_t) vertices;
    uint8_t *uses; /* for every vertex of the mesh */
} sample;

static sample take_sample(pk_arena *arena, const pk_welded_mesh *welded)
{
    uint32_t vertex_count = welded->mesh.vertex_count;
    uint64_t limit = UINT64_MAX / (vertex_count / SAMPLE_VERTICES + 1);
    sample taken = {.uses = PK_NEW(arena, uint8_t, vertex_count)};
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        pk_random hash;
        memcpy(&hash.state, pk_site_of(welded, vertex).bytes, sizeof hash.state);
        if (pk_random_bits(&hash) <= limit) {
            taken.uses[vertex] = SAMPLED;
            PK_PUSH(arena, &taken.vertices, vertex);
        }
    }
    return taken;
}

static void mark_uses(const pk_welded_mesh *welded, uint8_t *uses)
{
    for (uint32_t g = 0; g < welded->mesh.group_count; g++) {
        pk_triangle_group group = welded->mesh.groups[g];
        for (uint32_t i = 0, t = group.first_triangle; i < group.triangle_count; i++, t++) {
            const uint32_t *corners = &welded->mesh.indices[3 * (size_t)t];
            if (!((uses[corners[0]] | uses[corners[1]] | uses[corners[2]]) & SAMPLED))
                continue;
            uint8_t use = pk_is_faceted(welded, g, t) ? 0 : BY_SMOOTH;
            for (int corner = 0; corner < 3; corner++)
                uses[corners[corner]] |= use;
        }
    }
}

float pk_estimate_flat_saving(pk_job *job, const pk_welded_mesh *welded)
{
    pk_arena scratch = pk_scratch(&job->arena);
    sample taken = take_sample(&scratch, welded);
    mark_uses(welded, taken.uses);

    uint32_t count = taken.vertices.count;
    pk_site *keys = PK_NEW(&scratch, pk_site, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = pk_site_of(welded, taken.vertices.items[i]);
    uint32_t *sites = PK_NEW(&scratch, uint32_t, count);
    uint32_t site_count = pk_number_distinct(&scratch, keys, count, sizeof *keys, sites);

    float *needed = PK_NEW(&scratch, float, site_count);
    for (uint32_t i = 0; i < count; i++)
        needed[sites[i]] += taken.uses[taken.vertices.items[i]] & BY_SMOOTH ? 1 : carrier_share;
    float kept = 0;
    for (uint32_t site = 0; site < site_count; site++)
        kept += pk_maxf(needed[site], 1);
    pk_release(&scratch);
    return count ? 1 - kept / (float)count : 0;
}
