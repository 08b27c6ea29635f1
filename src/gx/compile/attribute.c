#include "gx/compile/attribute.h"

/* A vertex of the mesh, as one of its triangles sees it. */
typedef struct point {
    uint32_t vertex, triangle;
} point;

typedef struct welder {
    const pk_gx_vertex_source *source;
    uint32_t material;
    pk_arena *scratch;
    point *points;
    uint32_t point_count;
    pk_gx_welded_vertex *vertices; /* for each point, the entries that have been found so far */
} welder;

/* Lists the points and writes the triangles over them, clockwise. A vertex is one point, unless its
 * faces may have moved apart in UV. */
static void gather_points(welder *state, const uint32_t *triangles, uint32_t triangle_count,
                          uint32_t *corners)
{
    const pk_gx_vertex_source *source = state->source;
    for (uint32_t i = 0; i < triangle_count; i++) {
        for (int corner = 2; corner >= 0; corner--) {
            uint32_t vertex = source->mesh.indices[3 * triangles[i] + corner];
            if (!source->marks[vertex] || source->shifts) {
                state->points[state->point_count++] = (point){vertex, triangles[i]};
                source->marks[vertex] = state->point_count;
            }
            *corners++ = source->marks[vertex] - 1;
        }
    }
    for (uint32_t i = 0; i < state->point_count; i++)
        source->marks[state->points[i].vertex] = 0;
}

static void pack_positions(const welder *state, pk_gx_entry *entries, pk_gx_shape *shape)
{
    pk_point16 *positions = PK_NEW(state->scratch, pk_point16, state->point_count);
    for (uint32_t i = 0; i < state->point_count; i++)
        positions[i] = state->source->quantised.positions[state->points[i].vertex];
    shape->arrays[PK_GX_POSITION] = pk_gx_pack_positions(positions, state->point_count, entries);
}

/* Whether what is stored for `other` is within one step of `normal`: as close as rounding would
 * bring a normal of unit length. */
static bool can_stand_for(pk_vec3 other, pk_vec3 normal)
{
    int8_t stored[3];
    pk_quantise_normal(other, stored);
    pk_vec3 error = pk_subtract((pk_vec3){stored[0], stored[1], stored[2]}, pk_scale(normal, 127));
    return fabsf(error.x) <= 1 && fabsf(error.y) <= 1 && fabsf(error.z) <= 1;
}

/* Rounding can part two normals that differ by next to nothing, and with them their faces. So an
 * earlier normal at the same position is used where it will do. */
static void join_close_normals(const welder *state, pk_vec3 *normals)
{
    enum { MOST_COMPARED = 16 };
    /* A list for each position, of points counted from 1. */
    uint32_t *latest = PK_NEW(state->scratch, uint32_t, state->point_count);
    uint32_t *before = PK_NEW(state->scratch, uint32_t, state->point_count);
    for (uint32_t i = 0; i < state->point_count; i++) {
        uint32_t *head = &latest[state->vertices[i].entries[PK_GX_POSITION]], other = *head;
        for (int tries = 1; other && !can_stand_for(normals[other - 1], normals[i]); tries++)
            other = tries < MOST_COMPARED ? before[other - 1] : 0;
        if (other) {
            normals[i] = normals[other - 1];
        } else {
            before[i] = *head;
            *head = i + 1;
        }
    }
}

static void pack_normals(const welder *state, pk_gx_entry *entries, pk_gx_shape *shape)
{
    pk_gx_normal_use use = state->source->needs[state->material].normals;
    if (use == PK_GX_NORMALS_UNUSED)
        return;
    pk_vec3 *normals = PK_NEW(state->scratch, pk_vec3, state->point_count);
    for (uint32_t i = 0; i < state->point_count; i++)
        normals[i] = state->source->mesh.normals[state->points[i].vertex];
    shape->has_lookup_matrices = use == PK_GX_NORMALS_FOR_LOOKUP;
    if (use == PK_GX_NORMALS_FOR_LIGHTING)
        join_close_normals(state, normals);
    shape->arrays[PK_GX_NORMAL] = pk_gx_pack_normals(normals, state->point_count, use, entries);
}

static bool all_equal(const void *items, uint32_t count, size_t item_bytes)
{
    return memcmp(items, (const uint8_t *)items + item_bytes, (count - 1) * item_bytes) == 0;
}

static void pack_colors(const welder *state, pk_gx_entry *entries, pk_gx_shape *shape)
{
    const pk_gx_vertex_needs *needs = &state->source->needs[state->material];
    const pk_color *given = state->source->mesh.colors;
    uint32_t count = given ? state->point_count : 1;
    pk_rgba *colors = PK_NEW(state->scratch, pk_rgba, count);
    for (uint32_t i = 0; i < count; i++) {
        pk_color color =
            pk_modulate(given ? given[state->points[i].vertex] : PK_WHITE, needs->color_factor);
        pk_color read = needs->color ? color : PK_WHITE;
        read.a = needs->alpha ? color.a : 1;
        colors[i] = pk_encode_color(&state->source->encoder, read);
    }
    if (all_equal(colors, count, sizeof *colors))
        shape->constant_color = colors[0];
    else
        shape->arrays[PK_GX_COLOR] = pk_gx_pack_colors(colors, count, entries);
}

static void pack_uvs(const welder *state, pk_gx_entry *entries, pk_gx_shape *shape)
{
    const pk_gx_vertex_source *source = state->source;
    const pk_gx_vertex_needs *needs = &source->needs[state->material];
    const pk_uv_range *range = &source->ranges[state->material];
    if (!range->is_textured)
        return;
    pk_gx_uv *uvs = PK_NEW(state->scratch, pk_gx_uv, state->point_count);
    for (uint32_t i = 0; source->mesh.uvs && i < state->point_count; i++) {
        point at = state->points[i];
        pk_vec2 uv = source->mesh.uvs[at.vertex];
        pk_uv_shift shift = source->shifts ? source->shifts[at.triangle] : (pk_uv_shift){{0, 0}};
        uvs[i] = (pk_gx_uv){{pk_shifted_uv(&range->axes[0], uv.x, shift.axes[0]),
                             pk_shifted_uv(&range->axes[1], uv.y, shift.axes[1])}};
    }
    pk_gx_attribute_array array = pk_gx_pack_uvs(uvs, state->point_count, needs, entries);
    if (needs->takes_constant_uv && all_equal(entries, state->point_count, sizeof *entries))
        shape->constant_uv = (pk_vec2){(float)uvs[0].axes[0], (float)uvs[0].axes[1]};
    else
        shape->arrays[PK_GX_UV] = array;
}

/* One position under two matrices is two places, which part when the model moves. */
static uint32_t *find_places(pk_arena *arena, const pk_gx_welded_mesh *mesh)
{
    uint32_t *places = PK_NEW(arena, uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        places[i] = mesh->vertices[i].entries[PK_GX_POSITION];
    if (!mesh->matrix_count)
        return places;
    uint64_t *pairs = PK_NEW(arena, uint64_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        pairs[i] = (uint64_t)mesh->vertices[i].matrix << 32 | places[i];
    pk_number_distinct(arena, pairs, mesh->vertex_count, sizeof *pairs, places);
    return places;
}

pk_gx_welded_mesh pk_gx_weld_material(pk_arena *arena, const pk_gx_vertex_source *source,
                                      uint32_t group, pk_gx_shape *shape)
{
    static void (*const packers[PK_GX_ATTRIBUTE_COUNT])(
        const welder *, pk_gx_entry *, pk_gx_shape *) = {pack_positions, pack_normals, pack_colors,
                                                         pack_uvs};
    const uint32_t *first = &source->by_material.first[group];
    uint32_t triangle_count = first[1] - first[0];
    pk_gx_welded_mesh welded = {.indices = PK_NEW(arena, uint32_t, 3 * (size_t)triangle_count),
                                .matrix_count = source->skinning.matrix_count};

    pk_arena scratch = pk_scratch(arena);
    welder state = {.source = source,
                    .material = group % source->material_count,
                    .scratch = &scratch,
                    .points = PK_NEW(&scratch, point, 3 * (size_t)triangle_count)};
    gather_points(&state, &source->by_material.members[first[0]], triangle_count, welded.indices);

    uint32_t count = state.point_count, *numbers = PK_NEW(&scratch, uint32_t, count);
    pk_gx_entry *entries = PK_NEW(&scratch, pk_gx_entry, count);
    pk_gx_welded_vertex *vertices = state.vertices = PK_NEW(&scratch, pk_gx_welded_vertex, count);
    for (int kind = 0; kind < PK_GX_ATTRIBUTE_COUNT; kind++) {
        packers[kind](&state, entries, shape);
        if (!shape->arrays[kind].stride_bytes)
            continue;
        welded.entry_counts[kind] = pk_weld(&scratch, entries, count, sizeof *entries, numbers);
        welded.entries[kind] = PK_COPY(arena, entries, welded.entry_counts[kind]);
        for (uint32_t i = 0; i < count; i++)
            vertices[i].entries[kind] = numbers[i];
    }
    for (uint32_t i = 0; welded.matrix_count && i < count; i++)
        vertices[i].matrix = source->skinning.matrices[state.points[i].vertex];
    welded.vertex_count = pk_weld(&scratch, vertices, count, sizeof *vertices, numbers);
    welded.vertices = PK_COPY(arena, vertices, welded.vertex_count);
    welded.positions = PK_NEW(arena, pk_vec3, welded.vertex_count);
    for (uint32_t i = 0; i < count; i++) {
        pk_point16 at = source->quantised.positions[state.points[i].vertex];
        welded.positions[numbers[i]] = (pk_vec3){at.x, at.y, at.z};
    }
    welded.places = find_places(arena, &welded);
    welded.triangle_count =
        pk_weld_triangles(&scratch, welded.indices, triangle_count, numbers, welded.indices);
    pk_release(&scratch);
    return welded;
}
