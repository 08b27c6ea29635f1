#include "passes/simplify_surface.h"

#include "base/random.h"
#include "passes/nearest_texel.h"

/* A piece is faceted if this share of its triangles has one normal at all three corners. */
static const float faceted_share = 0.85f;

/* Each bone stands for a place in a cube, so weights that differ have signatures that differ. */
static pk_vec3 skin_signature(const pk_mesh *mesh, uint32_t vertex)
{
    pk_vec3 sum = {0};
    for (uint32_t i = 0; i < mesh->influences_per_vertex; i++) {
        pk_influence influence = mesh->influences[(size_t)vertex * mesh->influences_per_vertex + i];
        uint64_t bits = pk_random_bits(&(pk_random){influence.joint});
        pk_vec3 place = {(float)(bits & 255), (float)(bits >> 8 & 255), (float)(bits >> 16 & 255)};
        sum = pk_add(sum, pk_scale(place, influence.weight / 255));
    }
    return sum;
}

static void read_channels(const pk_surface *surface, uint32_t vertex, float *values)
{
    const pk_mesh *mesh = &surface->scene->meshes.items[0];
    if (mesh->uvs)
        memcpy(values, &mesh->uvs[vertex], sizeof(pk_vec2));
    if (mesh->colors) {
        pk_color color = mesh->colors[vertex];
        pk_color roots = {sqrtf(pk_maxf(color.r, 0)), sqrtf(pk_maxf(color.g, 0)),
                          sqrtf(pk_maxf(color.b, 0)), color.a};
        memcpy(values + surface->first_color, &roots, sizeof roots);
    }
    if (surface->first_skin < surface->channel_count) {
        pk_vec3 signature = skin_signature(mesh, vertex);
        memcpy(values + surface->first_skin, &signature, sizeof signature);
    }
}

static uint32_t pack_direction(pk_vec3 v, float steps)
{
    return (uint32_t)(pk_round(v.x * steps) & 1023) |
           (uint32_t)(pk_round(v.y * steps) & 1023) << 10 |
           (uint32_t)(pk_round(v.z * steps) & 1023) << 20;
}

static pk_vec3 to_surface_space(const pk_surface *surface, pk_vec3 position)
{
    return pk_scale(pk_subtract(position, surface->centre_metres), 1 / surface->diagonal_metres);
}

/* Gives each vertex's point. Pieces that only touch, and follow different bones, stay apart. */
static uint32_t *weld_points(pk_arena *arena, pk_arena *scratch, pk_surface *surface)
{
    static const float steps = 0x1p19f; /* coarse enough to hide an exporter's rounding */
    const pk_mesh *mesh = &surface->scene->meshes.items[0];
    bool is_skinned = surface->first_skin < surface->channel_count;
    int32_t(*keys)[5] = pk_allocate(scratch, mesh->vertex_count, sizeof *keys);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        pk_vec3 at = pk_scale(to_surface_space(surface, mesh->positions[i]), steps);
        keys[i][0] = pk_round(at.x);
        keys[i][1] = pk_round(at.y);
        keys[i][2] = pk_round(at.z);
        keys[i][3] = is_skinned ? (int32_t)pack_direction(skin_signature(mesh, i), 16) : 0;
    }
    for (uint32_t i = 0; surface->has_parts && i < 3 * mesh->triangle_count; i++)
        keys[mesh->indices[i]][4] = (int32_t)mesh->nodes[i / 3];
    uint32_t *points = PK_NEW(scratch, uint32_t, mesh->vertex_count);
    surface->point_count =
        pk_number_distinct(scratch, keys, mesh->vertex_count, sizeof *keys, points);
    surface->points = PK_NEW(arena, pk_vec3, surface->point_count);
    surface->point_sources = PK_NEW(arena, uint32_t, surface->point_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        surface->points[points[i]] = to_surface_space(surface, mesh->positions[i]);
        surface->point_sources[points[i]] = i;
    }
    return points;
}

/* The wedges at each point, as chains. */
typedef struct wedge {
    uint32_t vertex, material, next;
} wedge;

typedef struct wedge_table {
    pk_arena *arena;
    const pk_mesh *mesh;
    uint32_t *firsts; /* plus one, as is each `next` */
    PK_LIST(wedge) wedges;
} wedge_table;

typedef bool likeness(const pk_mesh *mesh, uint32_t a, uint32_t b);

static bool have_one_paint(const pk_mesh *mesh, uint32_t a, uint32_t b)
{
    return (!mesh->uvs ||
            fabsf(mesh->uvs[a].x - mesh->uvs[b].x) + fabsf(mesh->uvs[a].y - mesh->uvs[b].y) <
                1e-4f) &&
           (!mesh->colors || pk_squared_contrast(mesh->colors[a], mesh->colors[b]) < 1e-7f);
}

static bool have_one_normal(const pk_mesh *mesh, uint32_t a, uint32_t b)
{
    return pk_dot(mesh->normals[a], mesh->normals[b]) > 0.9999f;
}

static inline uint32_t find_wedge(wedge_table *table, likeness *are_alike, uint32_t point,
                                  uint32_t vertex, uint32_t material)
{
    enum { LONGEST_SEARCH = 32 };
    uint32_t link = table->firsts[point];
    for (int i = 0; link && i < LONGEST_SEARCH; i++) {
        const wedge *known = &table->wedges.items[link - 1];
        if (known->material == material &&
            (known->vertex == vertex || are_alike(table->mesh, known->vertex, vertex)))
            return link - 1;
        link = known->next;
    }
    PK_PUSH(table->arena, &table->wedges, (wedge){vertex, material, table->firsts[point]});
    table->firsts[point] = table->wedges.count;
    return table->wedges.count - 1;
}

static bool *find_facets(pk_arena *scratch, const pk_mesh *mesh, const uint32_t *points,
                         uint32_t point_count)
{
    bool *is_facet = PK_NEW(scratch, bool, mesh->triangle_count);
    uint32_t *pieces = pk_make_sets(scratch, point_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *at = &mesh->indices[3 * i];
        is_facet[i] = have_one_normal(mesh, at[0], at[1]) && have_one_normal(mesh, at[0], at[2]);
        pk_join_sets(pieces, points[at[0]], points[at[1]]);
        pk_join_sets(pieces, points[at[0]], points[at[2]]);
    }
    /* A fine smooth mesh has nearly equal normals too, but shares its vertices. */
    if (mesh->vertex_count == point_count)
        return memset(is_facet, 0, mesh->triangle_count);
    float *votes = PK_NEW(scratch, float, point_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *at = &mesh->indices[3 * i];
        pk_vec3 gap = pk_subtract(mesh->normals[at[0]], mesh->normals[at[1]]);
        bool is_exact = is_facet[i] && pk_dot(gap, gap) < 1e-8f;
        votes[pk_find_set(pieces, points[at[0]])] += (float)is_exact - faceted_share;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        is_facet[i] &= votes[pk_find_set(pieces, points[mesh->indices[3 * i]])] > 0;
    return is_facet;
}

static void make_wedges(pk_arena *arena, pk_arena *scratch, const uint32_t *points,
                        pk_surface *surface)
{
    const pk_mesh *mesh = &surface->scene->meshes.items[0];
    const bool *is_facet = find_facets(scratch, mesh, points, surface->point_count);
    wedge_table paints = {scratch, mesh, PK_NEW(scratch, uint32_t, surface->point_count)};
    wedge_table shades = {scratch, mesh, PK_NEW(scratch, uint32_t, surface->point_count)};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        pk_surface_corner *corners = &surface->corners[3 * surface->triangle_count];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = mesh->indices[3 * i + k], point = points[vertex];
            corners[k] = (pk_surface_corner){
                point, find_wedge(&paints, have_one_paint, point, vertex, mesh->materials[i]),
                is_facet[i] ? PK_NONE : find_wedge(&shades, have_one_normal, point, vertex, 0)};
        }
        if (pk_has_three_points(corners))
            surface->sources[surface->triangle_count++] = i;
    }
    surface->paint_count = paints.wedges.count;
    surface->paints = PK_NEW(arena, float, (size_t)surface->paint_count * surface->channel_count);
    for (uint32_t i = 0; i < surface->paint_count; i++)
        read_channels(surface, paints.wedges.items[i].vertex, pk_paint_values(surface, i));
    surface->shade_count = shades.wedges.count;
    surface->shades = PK_NEW(arena, pk_vec3, surface->shade_count);
    for (uint32_t i = 0; i < surface->shade_count; i++)
        surface->shades[i] = mesh->normals[shades.wedges.items[i].vertex];
}

pk_surface pk_make_surface(pk_arena *arena, const pk_scene *scene, bool has_parts)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    pk_bounds bounds = pk_bounds_of(mesh->positions, mesh->vertex_count);
    pk_vec3 sides = pk_subtract(bounds.max, bounds.min);
    pk_surface surface = {
        .scene = scene,
        .has_parts = has_parts,
        .centre_metres = pk_centre(bounds),
        .diagonal_metres = pk_maxf(hypotf(hypotf(sides.x, sides.y), sides.z), 1e-30f),
        .first_color = mesh->uvs ? PK_UV_CHANNELS : 0,
        .corners = PK_NEW(arena, pk_surface_corner, 3 * (size_t)mesh->triangle_count),
        .sources = PK_NEW(arena, uint32_t, mesh->triangle_count),
    };
    surface.first_skin = surface.first_color + (mesh->colors ? PK_COLOR_CHANNELS : 0);
    surface.channel_count = surface.first_skin + (mesh->influences ? PK_SKIN_CHANNELS : 0);
    surface.bounds =
        (pk_bounds){to_surface_space(&surface, bounds.min), to_surface_space(&surface, bounds.max)};
    pk_arena scratch = pk_scratch(arena);
    make_wedges(arena, &scratch, weld_points(arena, &scratch, &surface), &surface);
    pk_release(&scratch);
    return surface;
}

typedef struct mesh_vertex {
    uint32_t point, paint;
    pk_vec3 normal;
} mesh_vertex;

static pk_vec3 corner_normal(const pk_surface *surface, uint32_t corner)
{
    pk_vec3 face = pk_normalize(pk_surface_normal(surface, corner / 3));
    uint32_t shade = surface->corners[corner].shade;
    pk_vec3 normal = shade == PK_NONE ? face : pk_normalize(surface->shades[shade]);
    if (pk_is_zero(normal))
        normal = pk_is_zero(face) ? (pk_vec3){0, 1, 0} : face;
    return pk_add(normal, (pk_vec3){0, 0, 0}); /* -0 becomes 0, for welding */
}

static void write_vertex(const pk_surface *surface, mesh_vertex vertex, uint32_t index,
                         pk_mesh *mesh)
{
    const pk_mesh *source = &surface->scene->meshes.items[0];
    const float *values = pk_paint_values(surface, vertex.paint);
    mesh->positions[index] = pk_add(
        pk_scale(surface->points[vertex.point], surface->diagonal_metres), surface->centre_metres);
    mesh->normals[index] = vertex.normal;
    if (mesh->uvs)
        mesh->uvs[index] = (pk_vec2){values[0], values[1]};
    if (mesh->colors) {
        const float *roots = values + surface->first_color;
        mesh->colors[index] =
            (pk_color){roots[0] * roots[0], roots[1] * roots[1], roots[2] * roots[2], roots[3]};
    }
    size_t count = mesh->influences_per_vertex;
    if (mesh->influences)
        memcpy(&mesh->influences[index * count],
               &source->influences[surface->point_sources[vertex.point] * count],
               count * sizeof(pk_influence));
}

pk_mesh pk_surface_to_mesh(pk_arena *arena, const pk_surface *surface)
{
    const pk_mesh *source = &surface->scene->meshes.items[0];
    pk_arena scratch = pk_scratch(arena);
    uint32_t corner_count = 3 * surface->triangle_count;
    mesh_vertex *vertices = PK_NEW(&scratch, mesh_vertex, corner_count);
    for (uint32_t i = 0; i < corner_count; i++)
        vertices[i] = (mesh_vertex){surface->corners[i].point, surface->corners[i].paint,
                                    corner_normal(surface, i)};
    pk_mesh mesh = *source;
    mesh.triangle_count = surface->triangle_count;
    mesh.indices = PK_NEW(arena, uint32_t, corner_count);
    size_t count = mesh.vertex_count =
        pk_weld(&scratch, vertices, corner_count, sizeof *vertices, mesh.indices);
    mesh.positions = PK_NEW(arena, pk_vec3, count);
    mesh.normals = PK_NEW(arena, pk_vec3, count);
    mesh.uvs = source->uvs ? PK_NEW(arena, pk_vec2, count) : NULL;
    mesh.colors = source->colors ? PK_NEW(arena, pk_color, count) : NULL;
    if (source->influences)
        mesh.influences = PK_NEW(arena, pk_influence, count * mesh.influences_per_vertex);
    pk_bounds bounds = pk_bounds_of(source->positions, source->vertex_count);
    for (uint32_t i = 0; i < count; i++) {
        write_vertex(surface, vertices[i], i, &mesh);
        mesh.positions[i] = pk_clamp_to_bounds(mesh.positions[i], bounds);
    }
    mesh.materials = PK_NEW(arena, uint32_t, mesh.triangle_count);
    mesh.nodes = PK_NEW(arena, uint32_t, mesh.triangle_count);
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        mesh.materials[i] = source->materials[surface->sources[i]];
        mesh.nodes[i] = source->nodes[surface->sources[i]];
    }
    pk_release(&scratch);
    return mesh;
}

void pk_mix_paints(const pk_surface *surface, uint32_t triangle, const float shares[3],
                   float *values)
{
    const pk_surface_corner *corners = &surface->corners[3 * triangle];
    const float *a = pk_paint_values(surface, corners[0].paint);
    const float *b = pk_paint_values(surface, corners[1].paint);
    const float *c = pk_paint_values(surface, corners[2].paint);
    for (uint32_t i = 0; i < surface->channel_count; i++)
        values[i] = a[i] * shares[0] + b[i] * shares[1] + c[i] * shares[2];
}

pk_color pk_paint_color(const pk_surface *surface, uint32_t triangle, const float *values)
{
    const pk_material *material = pk_surface_material(surface, triangle);
    pk_color color = {sqrtf(pk_maxf(material->color.r, 0)), sqrtf(pk_maxf(material->color.g, 0)),
                      sqrtf(pk_maxf(material->color.b, 0)), material->color.a};
    if (surface->first_color < surface->first_skin) {
        const float *roots = values + surface->first_color;
        color = pk_modulate(color, (pk_color){roots[0], roots[1], roots[2], roots[3]});
    }
    const pk_map *map = &material->maps[PK_MAP_COLOR];
    if (surface->first_color && map->image != PK_NONE) {
        pk_pixels image = surface->scene->images.items[map->image].pixels;
        pk_rgba texel = pk_nearest_texel(image, map, (pk_vec2){values[0], values[1]});
        const float unit = 1 / 255.0f;
        color = pk_modulate(
            color, (pk_color){texel.r * unit, texel.g * unit, texel.b * unit, texel.a * unit});
    }
    if (material->alpha_mode == PK_ALPHA_OPAQUE)
        color.a = 1;
    return color;
}
