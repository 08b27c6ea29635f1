#include "passes/normals.h"

#include "passes/split_edges.h"

typedef struct split_vertex {
    uint32_t source;
    pk_vec3 normal;
} split_vertex;

static bool has_all_normals(const pk_mesh *mesh)
{
    for (uint32_t i = 0; mesh->normals && i < mesh->vertex_count; i++)
        if (pk_is_zero(mesh->normals[i]))
            return false;
    return mesh->normals != NULL;
}

/* Adding zero turns -0 into 0, so that equal vectors have equal bytes. */
static pk_vec3 canonical(pk_vec3 v)
{
    return pk_add(v, (pk_vec3){0, 0, 0});
}

static pk_vec3 edge_from(const pk_mesh *mesh, uint32_t corner, uint32_t steps)
{
    uint32_t other = corner - corner % 3 + (corner + steps) % 3;
    return pk_subtract(mesh->positions[mesh->indices[other]],
                       mesh->positions[mesh->indices[corner]]);
}

static float corner_angle(const pk_mesh *mesh, uint32_t corner)
{
    float cosine =
        pk_dot(pk_normalize(edge_from(mesh, corner, 1)), pk_normalize(edge_from(mesh, corner, 2)));
    return acosf(pk_clampf(cosine, -1, 1));
}

static pk_groups corners_by_position(pk_arena *scratch, const pk_mesh *mesh, uint32_t *count)
{
    uint32_t *places = PK_NEW(scratch, uint32_t, mesh->vertex_count);
    *count = pk_number_places(scratch, mesh, places);

    uint32_t corner_count = 3 * mesh->triangle_count;
    uint32_t *keys = PK_NEW(scratch, uint32_t, corner_count);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        keys[corner] = places[mesh->indices[corner]];
    return pk_group_by(scratch, keys, corner_count, *count);
}

/* Replaces the face normals of the corners at one position by their smoothed ones. Where very many
 * meet, as at the tip of a cone, an even sample stands for them, so that the work stays linear. */
static void smooth_fan(const pk_mesh *mesh, const uint32_t *corners, uint32_t count,
                       float least_cosine, split_vertex *splits)
{
    enum { SAMPLES = 256 };
    pk_vec3 faces[SAMPLES], weighted[SAMPLES];
    uint32_t sample_count = count < SAMPLES ? count : SAMPLES;
    for (uint32_t i = 0; i < sample_count; i++) {
        uint32_t corner = corners[(uint64_t)i * count / sample_count];
        faces[i] = splits[corner].normal;
        weighted[i] = pk_scale(faces[i], corner_angle(mesh, corner));
    }
    for (uint32_t i = 0; i < count; i++) {
        pk_vec3 *normal = &splits[corners[i]].normal, sum = {0, 0, 0};
        for (uint32_t k = 0; k < sample_count; k++)
            if (pk_dot(faces[k], *normal) >= least_cosine)
                sum = pk_add(sum, weighted[k]);
        /* The two sides of a sheet cancel out. */
        if (pk_dot(sum, sum) > 1e-8f)
            *normal = canonical(pk_normalize(sum));
    }
}

static void smooth(const pk_arena *parent, const pk_mesh *mesh, float crease_degrees,
                   split_vertex *splits)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t count;
    pk_groups fans = corners_by_position(&scratch, mesh, &count);
    float least_cosine = crease_degrees >= 180 ? -2 : cosf(pk_radians(crease_degrees));
    for (uint32_t i = 0; i < count; i++)
        smooth_fan(mesh, fans.members + fans.first[i], fans.first[i + 1] - fans.first[i],
                   least_cosine, splits);
    pk_release(&scratch);
}

static void *gather(pk_arena *arena, const void *items, size_t item_bytes,
                    const split_vertex *splits, uint32_t count)
{
    if (!items)
        return NULL;
    uint8_t *gathered = pk_allocate(arena, count, item_bytes);
    for (uint32_t i = 0; i < count; i++)
        memcpy(gathered + i * item_bytes, (const uint8_t *)items + splits[i].source * item_bytes,
               item_bytes);
    return gathered;
}

void pk_make_normals(pk_arena *arena, pk_mesh *mesh, float crease_degrees)
{
    if (has_all_normals(mesh))
        return;
    pk_arena scratch = pk_scratch(arena);
    uint32_t corner_count = 3 * mesh->triangle_count;
    split_vertex *splits = PK_NEW(&scratch, split_vertex, corner_count);
    for (uint32_t first = 0; first < corner_count; first += 3) {
        pk_vec3 face = pk_normalize(pk_cross(edge_from(mesh, first, 1), edge_from(mesh, first, 2)));
        for (uint32_t corner = first; corner < first + 3; corner++)
            splits[corner] = (split_vertex){mesh->indices[corner], canonical(face)};
    }
    if (crease_degrees > 0)
        smooth(arena, mesh, crease_degrees, splits);
    for (uint32_t corner = 0; mesh->normals && corner < corner_count; corner++)
        if (!pk_is_zero(mesh->normals[splits[corner].source]))
            splits[corner].normal = mesh->normals[splits[corner].source];

    mesh->indices = PK_NEW(arena, uint32_t, corner_count);
    uint32_t count = pk_weld(arena, splits, corner_count, sizeof *splits, mesh->indices);
    mesh->vertex_count = count;
    mesh->positions = gather(arena, mesh->positions, sizeof(pk_vec3), splits, count);
    mesh->uvs = gather(arena, mesh->uvs, sizeof(pk_vec2), splits, count);
    mesh->colors = gather(arena, mesh->colors, sizeof(pk_color), splits, count);
    mesh->influences = gather(arena, mesh->influences,
                              mesh->influences_per_vertex * sizeof(pk_influence), splits, count);
    mesh->normals = PK_NEW(arena, pk_vec3, count);
    for (uint32_t i = 0; i < count; i++)
        mesh->normals[i] = splits[i].normal;
    pk_release(&scratch);
}
