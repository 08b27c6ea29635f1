#include "superfx/compile/mesh_grid.h"

#include <string.h>

/* The polygons' distinct corners, and the vertex that each becomes. */
typedef struct corner_set {
    PK_LIST(pk_vec3) points;
    uint32_t *numbers; /* of each polygon's corners in turn: the point */
    uint32_t *vertices;
    int32_t (*grid)[3];
    uint32_t vertex_count;
} corner_set;

typedef PK_LIST(uint16_t) outline;

static bool is_near(pk_vec3 a, pk_vec3 b)
{
    pk_vec3 gap = pk_subtract(a, b);
    return pk_dot(gap, gap) <= PK_FACET_TOLERANCE * PK_FACET_TOLERANCE;
}

static corner_set gather_corners(pk_arena *arena, pk_facets polygons)
{
    corner_set set = {0};
    PK_LIST(uint32_t) numbers = {0};
    for (uint32_t i = 0; i < polygons.count; i++) {
        for (uint32_t j = 0; j < polygons.items[i].count; j++) {
            pk_vec3 corner = polygons.items[i].corners[j];
            uint32_t found = 0;
            while (found < set.points.count && !is_near(set.points.items[found], corner))
                found++;
            if (found == set.points.count)
                PK_PUSH(arena, &set.points, corner);
            PK_PUSH(arena, &numbers, found);
        }
    }
    uint32_t count = set.points.count;
    set.numbers = numbers.items;
    set.vertices = PK_NEW(arena, uint32_t, count);
    set.grid = pk_allocate(arena, count, sizeof *set.grid);
    for (uint32_t i = 0; i < count; i++) {
        pk_vec3 point = set.points.items[i];
        int32_t rounded[3] = {pk_round(point.x), pk_round(point.y), pk_round(point.z)};
        memcpy(set.grid[i], rounded, sizeof rounded);
    }
    set.vertex_count = pk_weld(arena, set.grid, count, sizeof *set.grid, set.vertices);
    return set;
}

uint32_t pk_count_grid_points(const pk_arena *parent, pk_facets polygons)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t count = gather_corners(&scratch, polygons).vertex_count;
    pk_release(&scratch);
    return count;
}

static void add_corner(pk_arena *arena, outline *corners, uint32_t vertex)
{
    if (corners->count == 0 || corners->items[corners->count - 1] != vertex)
        PK_PUSH(arena, corners, (uint16_t)vertex);
}

/* Adds an edge's first point, and then those that lie along it. */
static void follow_edge(pk_arena *arena, const corner_set *set, uint32_t from, uint32_t to,
                        outline *corners)
{
    pk_vec3 start = set->points.items[from], edge = pk_subtract(set->points.items[to], start);
    PK_LIST(uint64_t) stops = {0};
    for (uint32_t i = 0; from != to && i < set->points.count; i++) {
        pk_vec3 offset = pk_subtract(set->points.items[i], start);
        float along = pk_dot(offset, edge) / pk_dot(edge, edge);
        if (i != to && along > 0 && along < 1 && is_near(offset, pk_scale(edge, along)))
            PK_PUSH(arena, &stops, (uint64_t)(along * 0x1p24f) << 32 | set->vertices[i]);
    }
    pk_sort_keys(arena, stops.items, stops.count);
    add_corner(arena, corners, set->vertices[from]);
    for (uint32_t i = 0; i < stops.count; i++)
        add_corner(arena, corners, (uint32_t)stops.items[i]);
}

/* More corners than a face may have make a fan of several. */
static void add_faces(pk_arena *arena, outline corners, pk_sfx_face face, pk_sfx_mesh *mesh)
{
    corners.count -= corners.items[0] == corners.items[corners.count - 1];
    for (uint32_t next = 1; next + 1 < corners.count;) {
        uint32_t taken = pk_min((int)(corners.count - next), PK_SFX_MAX_CORNERS - 1);
        face.corner_count = taken + 1;
        face.corners[0] = corners.items[0];
        memcpy(face.corners + 1, corners.items + next, taken * sizeof *face.corners);
        PK_PUSH(arena, &mesh->faces, face);
        next += taken - 1;
    }
}

void pk_round_to_grid(pk_arena *arena, const pk_bsp *tree, pk_sfx_mesh *mesh)
{
    corner_set set = gather_corners(arena, tree->polygons);
    for (uint32_t i = 0; i < set.vertex_count; i++)
        PK_PUSH(arena, &mesh->vertices,
                (pk_sfx_vertex){(int8_t)set.grid[i][0], (int8_t)set.grid[i][1],
                                (int8_t)set.grid[i][2]});
    const uint32_t *numbers = set.numbers; /* the nodes hold the polygons in order */
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        pk_sfx_node node = tree->nodes.items[i];
        uint32_t first_face = mesh->faces.count;
        for (uint32_t j = 0; j < node.face_count; j++) {
            const pk_facet *polygon = &tree->polygons.items[node.first_face + j];
            outline clockwise = {0};
            for (uint32_t k = polygon->count; k > 0; k--)
                follow_edge(arena, &set, numbers[k % polygon->count], numbers[k - 1], &clockwise);
            numbers += polygon->count;
            bool faces_back = pk_dot(polygon->plane.normal, node.normal) < 0;
            add_faces(arena, clockwise, (pk_sfx_face){(uint8_t)polygon->color, faces_back}, mesh);
        }
        node.first_face = first_face;
        node.face_count = mesh->faces.count - first_face;
        PK_PUSH(arena, &mesh->nodes, node);
    }
}
