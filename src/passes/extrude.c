#include "passes/extrude.h"

#include "base/plane.h"
#include "passes/extrude_cap.h"
#include "passes/outline.h"
#include "passes/outline_pen.h"
#include "passes/outline_simplify.h"

/* The tolerances are about a pixel for a letter, or a drawing, that fills the screen. */
typedef struct fineness {
    float tolerance, grid;
} fineness;

static const fineness glyph_fineness = {1 / 200.0f, 0x1p-10f};
static const fineness drawing_fineness = {1 / 400.0f, 0x1p-12f};

/* A curve so tight that simplifying leaves a turn of over 70 degrees is shaded as a corner. */
static const float sharp_curve_cosine = 0.34f;

/* Twice the area over the perimeter, which is a stroke's width. */
static float mean_width(const pk_outline *outline)
{
    double double_area = 0, perimeter = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        const pk_outline_point *points = outline->items[i].points;
        for (uint32_t k = 0, before = outline->items[i].count - 1; k < outline->items[i].count;
             before = k++) {
            double_area += pk_double_area(points[0].at, points[before].at, points[k].at);
            perimeter += pk_distance2(points[before].at, points[k].at);
        }
    }
    return (float)(double_area / perimeter);
}

/* Simplifies prisms that lie side by side, and rounds them together so that they still neither
 * cross nor overlap. A layer's paint is its number. An outline may become empty. */
static bool coarsen(pk_job *job, pk_prism *prisms, uint32_t count, fineness wanted)
{
    float tolerance = wanted.tolerance;
    for (uint32_t i = 0; i < count; i++)
        tolerance = pk_minf(tolerance, mean_width(&prisms[i].outline) / 8);
    tolerance = pk_maxf(tolerance, wanted.tolerance / 4);

    pk_layer *layers = PK_NEW(&job->arena, pk_layer, count);
    for (uint32_t i = 0; i < count; i++) {
        layers[i].outline = pk_simplify_curves(&job->arena, &prisms[i].outline, tolerance);
        layers[i].paint = pk_unpack_rgba(i << 8 | 0xFF);
        prisms[i].outline = (pk_outline){0};
    }
    pk_regions regions;
    if (!pk_overlay(job, layers, count, wanted.grid, &regions))
        return false;
    for (uint32_t i = 0; i < regions.count; i++)
        prisms[regions.items[i].layer].outline = regions.items[i].outline;
    return true;
}

/* The outline at one depth. */
typedef struct ring {
    const pk_vec2 *points;
    float z;
} ring;

/* At both ends of the edge that leaves a point. */
typedef struct edge_normals {
    pk_vec3 start, end;
} edge_normals;

static pk_vec3 outward(pk_vec2 from, pk_vec2 to)
{
    return pk_normalize((pk_vec3){to.y - from.y, from.x - to.x, 0});
}

/* A smooth point takes the normal of the chord across it. That weights its edges by length, so a
 * long flat side stays flat beside a small rounded corner. */
static edge_normals *find_normals(pk_arena *arena, const pk_outline *outline, const pk_cap *cap)
{
    edge_normals *normals = PK_NEW(arena, edge_normals, cap->point_count);
    for (uint32_t i = 0, point = 0; i < outline->count; i++) {
        for (uint32_t k = 0; k < outline->items[i].count; k++, point++) {
            pk_vec2 before = cap->points[cap->previous[point]], at = cap->points[point],
                    after = cap->points[cap->next[point]];
            float limit =
                outline->items[i].points[k].is_corner ? PK_CORNER_COSINE : sharp_curve_cosine;
            bool is_sharp = pk_turn_cosine(before, at, after) < limit;
            normals[cap->previous[point]].end = outward(before, is_sharp ? at : after);
            normals[point].start = outward(is_sharp ? at : before, after);
        }
    }
    return normals;
}

static void add_vertex(pk_mesh *mesh, ring level, uint32_t point, pk_vec3 normal)
{
    mesh->positions[mesh->vertex_count] =
        (pk_vec3){level.points[point].x, level.points[point].y, level.z};
    mesh->normals[mesh->vertex_count++] = normal;
}

/* The back half is the mirror image of the front, so its triangles are turned over. */
static void add_triangle(pk_mesh *mesh, uint32_t first, const uint32_t corners[3], bool is_back)
{
    uint32_t *indices = mesh->indices + 3 * mesh->triangle_count++;
    for (int i = 0; i < 3; i++)
        indices[i] = first + corners[is_back ? 2 - i : i];
}

static void add_face(pk_mesh *mesh, const pk_cap *cap, float z)
{
    for (uint32_t i = 0; i < cap->triangle_count; i++)
        add_triangle(mesh, mesh->vertex_count, cap->corners + 3 * i, z < 0);
    for (uint32_t i = 0; i < cap->point_count; i++)
        add_vertex(mesh, (ring){cap->points, z}, i, (pk_vec3){0, 0, z < 0 ? -1 : 1});
}

/* One edge's part of a wall or a bevel. `tilt` is the tangent of its normals' elevation. */
static void add_quad(pk_mesh *mesh, const uint32_t ends[2], edge_normals normals, ring from,
                     ring to, float tilt)
{
    add_triangle(mesh, mesh->vertex_count, (uint32_t[]){0, 1, 2}, to.z < from.z);
    add_triangle(mesh, mesh->vertex_count, (uint32_t[]){0, 2, 3}, to.z < from.z);
    normals.start.z = normals.end.z = tilt;
    add_vertex(mesh, from, ends[0], normals.start);
    add_vertex(mesh, from, ends[1], normals.end);
    add_vertex(mesh, to, ends[1], normals.end);
    add_vertex(mesh, to, ends[0], normals.start);
}

static pk_mesh allocate_mesh(pk_arena *arena, const pk_prism *prism, const pk_cap *cap,
                             uint32_t bands)
{
    uint32_t vertex_count = (2 + 4 * bands) * cap->point_count;
    uint32_t triangle_count = 2 * (cap->triangle_count + bands * cap->point_count);
    pk_mesh mesh = {.name = prism->name,
                    .positions = PK_NEW(arena, pk_vec3, vertex_count),
                    .normals = PK_NEW(arena, pk_vec3, vertex_count),
                    .indices = PK_NEW(arena, uint32_t, 3 * triangle_count),
                    .materials = PK_NEW(arena, uint32_t, triangle_count)};
    for (uint32_t i = 0; i < triangle_count; i++)
        mesh.materials[i] = prism->material;
    return mesh;
}

/* `is_buried` is NULL, or says for each edge that its wall is to be left out. */
static pk_mesh extrude(pk_arena *arena, const pk_prism *prism, const bool *is_buried, float bevel,
                       float grid)
{
    pk_arena scratch = pk_scratch(arena);
    pk_cap cap = pk_make_cap(&scratch, &prism->outline);
    const edge_normals *normals = find_normals(&scratch, &prism->outline, &cap);
    const pk_vec2 *outer = PK_COPY(&scratch, cap.points, cap.point_count);
    if (bevel > 0)
        pk_inset_cap(&scratch, &cap, bevel, grid);

    pk_mesh mesh = allocate_mesh(arena, prism, &cap, bevel > 0 ? 3 : 1);
    float face_z = prism->depth / 2, rise = pk_minf(bevel, prism->depth / 3);
    ring front = {outer, face_z - rise}, back = {outer, rise - face_z};
    for (uint32_t i = 0; i < cap.point_count; i++) {
        const uint32_t ends[] = {i, cap.next[i]};
        if (!is_buried || !is_buried[i])
            add_quad(&mesh, ends, normals[i], back, front, 0);
        if (bevel > 0) {
            add_quad(&mesh, ends, normals[i], front, (ring){cap.points, face_z}, bevel / rise);
            add_quad(&mesh, ends, normals[i], back, (ring){cap.points, -face_z}, -bevel / rise);
        }
    }
    add_face(&mesh, &cap, face_z);
    add_face(&mesh, &cap, -face_z);
    pk_release(&scratch);
    return mesh;
}

/* Finds the walls between two opaque colours of a drawing, which nobody can see. Each prism gets
 * a flag for each edge, or NULL. */
static void find_buried_walls(pk_arena *arena, const pk_scene *scene, const bool **is_buried)
{
    PK_LIST(pk_segment) edges = {0};
    uint32_t *first_edge = PK_NEW(arena, uint32_t, scene->prisms.count + 1);
    for (uint32_t i = 0; i < scene->prisms.count; i++) {
        const pk_prism *prism = &scene->prisms.items[i];
        bool is_opaque = scene->materials.items[prism->material].alpha_mode == PK_ALPHA_OPAQUE;
        for (uint32_t k = 0; is_opaque && k < prism->outline.count; k++) {
            pk_contour contour = prism->outline.items[k];
            for (uint32_t n = 0; n < contour.count; n++) {
                pk_vec2 a = contour.points[n].at, b = contour.points[(n + 1) % contour.count].at;
                PK_PUSH(arena, &edges, pk_precedes(a, b) ? (pk_segment){a, b} : (pk_segment){b, a});
            }
        }
        first_edge[i + 1] = edges.count;
    }
    uint32_t *numbers = PK_NEW(arena, uint32_t, edges.count),
             *uses = PK_NEW(arena, uint32_t, edges.count);
    pk_number_distinct(arena, edges.items, edges.count, sizeof *edges.items, numbers);
    for (uint32_t i = 0; i < edges.count; i++)
        uses[numbers[i]]++;
    bool *is_shared = PK_NEW(arena, bool, edges.count);
    for (uint32_t i = 0; i < edges.count; i++)
        is_shared[i] = uses[numbers[i]] > 1;
    for (uint32_t i = 0; i < scene->prisms.count; i++)
        is_buried[i] = first_edge[i] < first_edge[i + 1] ? is_shared + first_edge[i] : NULL;
}

static void show_mesh(pk_node *node, uint32_t mesh, float grid)
{
    node->mesh = mesh;
    node->prism = PK_NONE;
    pk_vec3 *at = &node->transform.translation;
    *at = (pk_vec3){rintf(at->x / grid) * grid, rintf(at->y / grid) * grid, at->z};
    node->local = pk_compose(&node->transform);
}

bool pk_extrude_prisms(pk_job *job, float bevel_metres, pk_scene *scene)
{
    pk_prism *prisms = scene->prisms.items;
    bool is_text = prisms[0].glyph.character;
    fineness wanted = is_text ? glyph_fineness : drawing_fineness;
    uint32_t count = scene->prisms.count, together = is_text ? 1 : count;
    for (uint32_t i = 0; i < count; i += together)
        if (!coarsen(job, prisms + i, together, wanted))
            return false;

    const bool **is_buried = PK_NEW(&job->arena, const bool *, count);
    if (!is_text)
        find_buried_walls(&job->arena, scene, is_buried);

    uint32_t *mesh_of = PK_NEW(&job->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        mesh_of[i] = prisms[i].outline.count ? scene->meshes.count : PK_NONE;
        if (mesh_of[i] == PK_NONE)
            pk_note(job, "%s: its part in %s is too small to see, and is left out", prisms[i].name,
                    scene->materials.items[prisms[i].material].name);
        else
            PK_PUSH(&job->arena, &scene->meshes,
                    extrude(&job->arena, &prisms[i], is_buried[i], bevel_metres, wanted.grid));
    }
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        show_mesh(&scene->nodes.items[i], mesh_of[scene->nodes.items[i].prism], wanted.grid);
    scene->prisms.count = 0;
    return true;
}
