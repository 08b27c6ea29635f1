#include "passes/split_edges.h"

#include <string.h>

uint32_t pk_number_places(const pk_arena *parent, const pk_mesh *mesh, uint32_t *places)
{
    pk_arena scratch = pk_scratch(parent);
    pk_vec3 *points = PK_NEW(&scratch, pk_vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        points[i] = pk_add(mesh->positions[i], (pk_vec3){0, 0, 0}); /* -0 becomes 0 */
    uint32_t count =
        pk_number_distinct(&scratch, points, mesh->vertex_count, sizeof *points, places);
    pk_release(&scratch);
    return count;
}

uint32_t *pk_number_edges(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                          const uint32_t *places)
{
    uint32_t corner_count = 3 * triangle_count;
    uint64_t *ends = PK_NEW(arena, uint64_t, corner_count);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint64_t a = indices[corner], b = indices[pk_next_corner(corner)];
        if (places) {
            a = places[a];
            b = places[b];
        }
        ends[corner] = a < b ? a << 32 | b : b << 32 | a;
    }
    uint32_t *edges = PK_NEW(arena, uint32_t, corner_count);
    pk_number_distinct(arena, ends, corner_count, sizeof *ends, edges);
    return edges;
}

static void *with_room(pk_arena *arena, const void *items, uint32_t count, uint32_t extra,
                       size_t item_bytes)
{
    if (!items)
        return NULL;
    return memcpy(pk_allocate(arena, (size_t)count + extra, item_bytes), items, count * item_bytes);
}

/* The mesh's vertices and none of its triangles, with room for what `halved` edges add. */
static pk_mesh begin_mesh(pk_arena *arena, const pk_mesh *mesh, uint32_t halved)
{
    pk_mesh out = *mesh;
    uint32_t count = mesh->vertex_count;
    out.positions = with_room(arena, mesh->positions, count, halved, sizeof(pk_vec3));
    out.normals = with_room(arena, mesh->normals, count, halved, sizeof(pk_vec3));
    out.uvs = with_room(arena, mesh->uvs, count, halved, sizeof(pk_vec2));
    out.colors = with_room(arena, mesh->colors, count, halved, sizeof(pk_color));
    out.influences = with_room(arena, mesh->influences, count, halved,
                               mesh->influences_per_vertex * sizeof(pk_influence));

    size_t triangle_count = (size_t)mesh->triangle_count + halved;
    out.triangle_count = 0;
    out.indices = PK_NEW(arena, uint32_t, 3 * triangle_count);
    out.materials = PK_NEW(arena, uint32_t, triangle_count);
    out.nodes = mesh->nodes ? PK_NEW(arena, uint32_t, triangle_count) : NULL;
    out.subsets = mesh->subsets ? PK_NEW(arena, uint32_t, triangle_count) : NULL;
    return out;
}

pk_mesh pk_copy_with_room(pk_arena *arena, const pk_mesh *mesh, uint32_t room)
{
    pk_mesh out = begin_mesh(arena, mesh, room);
    size_t column_bytes = mesh->triangle_count * sizeof(uint32_t);
    out.triangle_count = mesh->triangle_count;
    memcpy(out.indices, mesh->indices, 3 * column_bytes);
    memcpy(out.materials, mesh->materials, column_bytes);
    if (mesh->nodes)
        memcpy(out.nodes, mesh->nodes, column_bytes);
    if (mesh->subsets)
        memcpy(out.subsets, mesh->subsets, column_bytes);
    return out;
}

static float mix(float a, float b, float share)
{
    return (1 - share) * a + share * b;
}

static pk_vec3 mix_vectors(pk_vec3 a, pk_vec3 b, float share)
{
    return (pk_vec3){mix(a.x, b.x, share), mix(a.y, b.y, share), mix(a.z, b.z, share)};
}

uint32_t pk_add_vertex_between(pk_mesh *out, uint32_t a, uint32_t b, float share)
{
    uint32_t added = out->vertex_count++;
    out->positions[added] = mix_vectors(out->positions[a], out->positions[b], share);
    if (out->normals) {
        pk_vec3 normal = pk_normalize(mix_vectors(out->normals[a], out->normals[b], share));
        out->normals[added] = pk_is_zero(normal) ? out->normals[a] : normal;
    }
    if (out->uvs)
        out->uvs[added] = (pk_vec2){mix(out->uvs[a].x, out->uvs[b].x, share),
                                    mix(out->uvs[a].y, out->uvs[b].y, share)};
    if (out->colors) {
        pk_color from = out->colors[a], to = out->colors[b];
        out->colors[added] = (pk_color){mix(from.r, to.r, share), mix(from.g, to.g, share),
                                        mix(from.b, to.b, share), mix(from.a, to.a, share)};
    }
    size_t per_vertex = out->influences ? out->influences_per_vertex : 0;
    for (size_t i = 0; i < 2 * per_vertex; i++) {
        pk_influence end = out->influences[(i % 2 ? b : a) * per_vertex + i / 2];
        end.weight *= i % 2 ? share : 1 - share;
        pk_add_influence(out->influences + added * per_vertex, out->influences_per_vertex, end);
    }
    return added;
}

/* `points` are a face's corners 0 to 2 and then the midpoints of the edges that start at them.
 * `halved` has a bit for each of those edges. */
static void add_parts(pk_mesh *out, const pk_mesh *mesh, uint32_t triangle,
                      const uint32_t points[6], int halved)
{
    static const uint8_t parts[8][4][3] = {
        {{0, 1, 2}},
        {{0, 3, 2}, {3, 1, 2}},
        {{1, 4, 0}, {4, 2, 0}},
        {{3, 1, 4}, {0, 3, 4}, {0, 4, 2}},
        {{2, 5, 1}, {5, 0, 1}},
        {{5, 0, 3}, {2, 5, 3}, {2, 3, 1}},
        {{4, 2, 5}, {1, 4, 5}, {1, 5, 0}},
        {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}},
    };
    for (int part = 0; part <= __builtin_popcount(halved); part++) {
        uint32_t added = out->triangle_count++;
        for (int i = 0; i < 3; i++)
            out->indices[3 * added + i] = points[parts[halved][part][i]];
        out->materials[added] = mesh->materials[triangle];
        if (mesh->nodes)
            out->nodes[added] = mesh->nodes[triangle];
        if (mesh->subsets)
            out->subsets[added] = mesh->subsets[triangle];
    }
}

pk_mesh pk_split_edges(pk_arena *arena, const pk_mesh *mesh, const bool *is_chosen)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t corner_count = 3 * mesh->triangle_count, halved_count = 0;
    uint32_t *places = PK_NEW(&scratch, uint32_t, mesh->vertex_count);
    pk_number_places(&scratch, mesh, places);
    const uint32_t *edges = pk_number_edges(&scratch, mesh->indices, mesh->triangle_count, places);
    bool *is_halved = PK_NEW(&scratch, bool, corner_count);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        is_halved[edges[corner]] |= is_chosen[corner];
    for (uint32_t corner = 0; corner < corner_count; corner++)
        halved_count += is_halved[edges[corner]];

    pk_mesh out = begin_mesh(arena, mesh, halved_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        uint32_t points[6] = {0};
        int halved = 0;
        for (int i = 0; i < 3; i++) {
            uint32_t corner = 3 * triangle + i;
            uint32_t a = mesh->indices[corner], b = mesh->indices[pk_next_corner(corner)];
            points[i] = a;
            if (!is_halved[edges[corner]])
                continue;
            halved |= 1 << i;
            points[3 + i] = places[a] < places[b] ? pk_add_vertex_between(&out, a, b, 0.5f)
                                                  : pk_add_vertex_between(&out, b, a, 0.5f);
        }
        add_parts(&out, mesh, triangle, points, halved);
    }
    pk_release(&scratch);
    return out;
}
