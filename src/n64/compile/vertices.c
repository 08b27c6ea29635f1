#include "n64/compile/vertices.h"

typedef struct packer {
    const pk_n64_surfaces *fitted;
    const pk_n64_texel_coordinates *placed;
    const pk_point16 *positions;
    const uint32_t *bones;
    pk_srgb_encoder encoder;

    pk_arena *arena;
    PK_LIST(pk_n64_vertex) packed;
    PK_LIST(uint16_t) packed_bones; /* empty without bones */
    uint32_t *latest; /* for each vertex of the mesh, `packed.count` just after its last packing */
} packer;

/* The RSP reads z's bits as a fraction of y, so y is rounded to allow for them. */
static uint16_t pack_normal(pk_vec3 normal)
{
    uint32_t x = pk_clamp(pk_round(normal.x * 16), -16, 15) & 31,
             z = pk_clamp(pk_round(normal.z * 16), -16, 15) & 31;
    uint32_t y = pk_clamp(pk_round(normal.y * 31.99f - (float)z / 32), -32, 31) & 63;
    return (uint16_t)(x << 11 | y << 5 | z);
}

static pk_n64_vertex pack_vertex(const packer *from, uint32_t surface, uint32_t triangle,
                                 uint32_t vertex)
{
    const pk_mesh *mesh = &from->fitted->mesh;
    const pk_n64_material *material = &from->fitted->surfaces.items[surface].material;
    pk_point16 position = from->positions[vertex];
    pk_n64_vertex packed = {.x = position.x, .y = position.y, .z = position.z, .alpha = 255};

    if (from->placed->ranges[surface].is_textured) {
        pk_vec2 uv = mesh->uvs ? mesh->uvs[vertex] : (pk_vec2){0, 0};
        packed.s = pk_n64_texel_coordinate(from->placed, surface, triangle, 0, uv.x);
        packed.t = pk_n64_texel_coordinate(from->placed, surface, triangle, 1, uv.y);
    }
    if (material->shade == PK_N64_SHADE_LIT)
        pk_quantise_normal(mesh->normals[vertex], packed.normal);
    if (material->lights_colors)
        packed.flag = pack_normal(mesh->normals[vertex]);
    if (material->shade == PK_N64_SHADE_COLORS || material->has_vertex_alpha) {
        pk_rgba color = pk_n64_vertex_color(&from->encoder, material, mesh->colors, vertex);
        if (material->shade == PK_N64_SHADE_COLORS)
            memcpy(packed.color, &color, sizeof packed.color);
        if (material->has_vertex_alpha)
            packed.alpha = color.a;
    }
    return packed;
}

/* Packs the vertices that a surface's triangles use, and writes their corners. A vertex is packed
 * once for the surface, unless its faces may have moved apart in UV. */
static void pack_surface(packer *state, uint32_t surface, const uint32_t *triangles,
                         uint32_t triangle_count, uint32_t *corners)
{
    uint32_t first_packed = state->packed.count;
    const uint32_t *indices = state->fitted->mesh.indices;
    for (uint32_t i = 0; i < triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = indices[3 * triangles[i] + corner];
            if (state->latest[vertex] <= first_packed || state->placed->shifts) {
                pk_n64_vertex packed = pack_vertex(state, surface, triangles[i], vertex);
                PK_PUSH(state->arena, &state->packed, packed);
                if (state->bones)
                    PK_PUSH(state->arena, &state->packed_bones, (uint16_t)state->bones[vertex]);
                state->latest[vertex] = state->packed.count;
            }
            *corners++ = state->latest[vertex] - 1;
        }
    }
}

uint32_t pk_weld_groups(pk_arena *scratch, uint32_t *indices, const uint32_t *numbers,
                        pk_triangle_group *groups, uint32_t group_count)
{
    uint32_t kept = 0;
    for (pk_triangle_group *group = groups; group < groups + group_count; group++) {
        group->triangle_count =
            pk_weld_triangles(scratch, &indices[3 * group->first_triangle], group->triangle_count,
                              numbers, &indices[3 * kept]);
        group->first_triangle = kept;
        kept += group->triangle_count;
    }
    return kept;
}

/* Equal vertices stay apart if different bones move them. Returns how many are left. */
static uint32_t weld_packed(pk_arena *scratch, packer *state, uint32_t *numbers)
{
    uint32_t count = state->packed.count;
    if (!state->bones)
        return pk_weld(scratch, state->packed.items, count, sizeof(pk_n64_vertex), numbers);
    struct boned_vertex {
        pk_n64_vertex vertex;
        uint32_t bone;
    } *records = PK_NEW(scratch, struct boned_vertex, count);
    for (uint32_t i = 0; i < count; i++)
        records[i] = (struct boned_vertex){state->packed.items[i], state->packed_bones.items[i]};
    count = pk_weld(scratch, records, count, sizeof *records, numbers);
    for (uint32_t i = 0; i < count; i++) {
        state->packed.items[i] = records[i].vertex;
        state->packed_bones.items[i] = (uint16_t)records[i].bone;
    }
    return count;
}

pk_n64_geometry pk_n64_weld_vertices(pk_arena *arena, const pk_n64_surfaces *fitted,
                                     const pk_n64_draw *draws,
                                     const pk_n64_texel_coordinates *placed,
                                     const pk_quantised_mesh *quantised, const uint32_t *bones)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t room = fitted->mesh.vertex_count;
    packer state = {.fitted = fitted,
                    .placed = placed,
                    .positions = quantised->positions,
                    .bones = bones,
                    .arena = arena,
                    .packed = {PK_NEW(arena, pk_n64_vertex, room), 0, room},
                    .latest = PK_NEW(&scratch, uint32_t, room)};
    pk_make_srgb_encoder(&state.encoder);
    pk_groups by_surface =
        pk_group_by_material(&scratch, &fitted->mesh, quantised, fitted->surfaces.count);

    uint32_t *indices = PK_NEW(arena, uint32_t, 3 * (size_t)quantised->triangle_count);
    pk_triangle_group *groups = PK_NEW(arena, pk_triangle_group, fitted->surfaces.count);
    pk_n64_draw *drawn = PK_NEW(arena, pk_n64_draw, fitted->surfaces.count);
    uint32_t group_count = 0, triangle_count = 0;
    for (uint32_t i = 0; i < fitted->surfaces.count; i++) {
        const uint32_t *first = &by_surface.first[draws[i].surface];
        uint32_t count = first[1] - first[0];
        if (count == 0)
            continue;
        pack_surface(&state, draws[i].surface, &by_surface.members[first[0]], count,
                     &indices[3 * triangle_count]);
        drawn[group_count] = draws[i];
        groups[group_count++] =
            (pk_triangle_group){.first_triangle = triangle_count, .triangle_count = count};
        triangle_count += count;
    }
    pk_n64_link_groups(drawn, groups, group_count);

    uint32_t *numbers = PK_NEW(&scratch, uint32_t, state.packed.count);
    uint32_t vertex_count = weld_packed(&scratch, &state, numbers);
    triangle_count = pk_weld_groups(&scratch, indices, numbers, groups, group_count);
    pk_release(&scratch);
    pk_indexed_mesh mesh = {vertex_count, triangle_count, group_count,
                            indices,      groups,         state.packed_bones.items};
    return (pk_n64_geometry){state.packed.items, mesh, drawn};
}
