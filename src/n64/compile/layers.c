#include "n64/compile/layers.h"

#include <stdlib.h>

#include "n64/compile/regroup.h"
#include "passes/face_order.h"

typedef struct ranked_group {
    uint32_t group;
    float outwardness;
} ranked_group;

static int compare_ranks(const void *first, const void *second)
{
    const ranked_group *a = first, *b = second;
    if (a->outwardness != b->outwardness)
        return a->outwardness < b->outwardness ? -1 : 1;
    return a->group < b->group ? -1 : 1;
}

static bool is_layered(const pk_n64_draw *draw)
{
    return draw->state.is_translucent && pk_n64_may_reorder(&draw->state);
}

static bool may_swap(const pk_n64_draw *a, const pk_n64_draw *b)
{
    return is_layered(a) && is_layered(b) && a->subset == b->subset &&
           a->state.part == b->state.part && a->state.mode_low == b->state.mode_low;
}

static const ranked_group *rank_groups(pk_arena *arena, const pk_n64_geometry *geometry,
                                       const pk_faces *faces)
{
    uint32_t count = geometry->mesh.group_count;
    ranked_group *ranked = PK_NEW(arena, ranked_group, count);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        pk_triangle_group group = geometry->mesh.groups[i];
        pk_moments moments = {0};
        for (uint32_t j = 0; is_layered(&geometry->draws[i]) && j < group.triangle_count; j++)
            pk_add_face_moments(&moments, faces, group.first_triangle + j);
        ranked[i] = (ranked_group){i, pk_outwardness(faces, &moments)};
        if (i + 1 == count || !may_swap(&geometry->draws[i], &geometry->draws[i + 1])) {
            qsort(&ranked[first], i + 1 - first, sizeof *ranked, compare_ranks);
            first = i + 1;
        }
    }
    return ranked;
}

void pk_n64_layer_translucent_faces(pk_arena *arena, pk_n64_geometry *geometry)
{
    const pk_indexed_mesh *mesh = &geometry->mesh;
    bool has_any = false;
    for (uint32_t i = 0; i < mesh->group_count; i++)
        has_any |= is_layered(&geometry->draws[i]);
    if (!has_any)
        return;
    pk_arena scratch = pk_scratch(arena);
    pk_faces faces = pk_n64_faces_of(&scratch, geometry);
    const ranked_group *ranked = rank_groups(&scratch, geometry, &faces);
    uint32_t *triangles = pk_make_sets(&scratch, mesh->triangle_count);
    pk_n64_regrouper regrouper = pk_n64_begin_regrouping(arena, geometry);
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        pk_triangle_group group = mesh->groups[ranked[i].group];
        const pk_n64_draw *draw = &geometry->draws[ranked[i].group];
        uint32_t *own = &triangles[group.first_triangle];
        uint32_t starts[PK_MOST_LAYERS + 1] = {0, group.triangle_count}, layer_count = 1;
        if (is_layered(draw))
            layer_count =
                pk_order_translucent_faces(&scratch, &faces, own, group.triangle_count, starts + 1);
        for (uint32_t *start = starts; start < starts + layer_count; start++)
            pk_n64_add_group(&regrouper, draw, &own[start[0]], start[1] - start[0]);
    }
    *geometry = pk_n64_end_regrouping(&regrouper);
    pk_release(&scratch);
}
