#include "gx/compile/strip.h"

#include "gx/compile/strip_paths.h"
#include "gx/compile/strip_trace.h"

enum { LARGEST_PATCH = 1 << 16 };

static void link_greedily(const pk_gx_patch *patch)
{
    for (uint32_t side = 0; side < pk_gx_side(patch->triangle_count, 0); side++) {
        uint32_t twin = patch->twins[side];
        if (twin != PK_NONE && pk_gx_count_links(patch, pk_gx_triangle_of(side)) < 2 &&
            pk_gx_count_links(patch, pk_gx_triangle_of(twin)) < 2)
            patch->links[side] = patch->links[twin] = true;
    }
}

pk_gx_figures pk_gx_find_figures(pk_job *job, const uint32_t *indices, uint32_t triangle_count,
                                 pk_effort effort)
{
    (void)effort;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_gx_patches patches = pk_gx_find_patches(&scratch, indices, triangle_count, LARGEST_PATCH);
    bool *seen = PK_NEW(&scratch, bool, triangle_count);
    pk_gx_figures figures = {0};
    for (uint32_t i = 0; i < patches.count; i++) {
        link_greedily(&patches.items[i]);
        pk_gx_open_loops(&patches.items[i], seen);
        pk_gx_trace_paths(&job->arena, &patches.items[i], seen, &figures);
    }
    pk_release(&scratch);
    return figures;
}
