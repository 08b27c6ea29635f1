/* Crossings are found among the whole faces, and then the pieces of one face are cut by the other's
 * plane, the worst crossing first. */
#include "passes/cut_crossings.h"

#include "base/float_key.h"
#include "passes/split_edges.h"

enum { SIGHT_RAYS = 96 };

/* Where faces all cross each other, the work stops at this many crossings for each. */
enum { MOST_FOUND_PER_FACE = 16, MOST_TRIED_PER_FACE = 2, FEWEST_TRIED = 1024 };

/* A corner this near to a plane, for the model's size, counts as on it. */
static const float nearness = 0.002f;
/* What a crossing must spoil to pay for its cut, in mean faces. A coarse mesh counts as a finer
 * one. */
enum { FEWEST_FACES = 300 };
static const float least_harm = 0.02f;

typedef struct crossing {
    uint32_t cut, by;
} crossing;

typedef struct cutter {
    const pk_mesh *whole;
    const pk_ray_tree *tree;
    float margin, least_area;
    PK_LIST(crossing) crossings;
    PK_LIST(uint64_t) keys; /* of the crossings, by their harm */

    pk_mesh mesh;
    uint32_t most_triangles;
    uint32_t *next_pieces; /* of the same face, starting with the face's own number */
    uint32_t *places;      /* of the whole mesh's corners */
    pk_groups corners_by_place;
} cutter;

/* Where a face passes through a plane. */
typedef struct chord {
    pk_vec3 start;
    float low, high; /* along the line in which they meet; `start` is at the first */
    float depth;     /* of the smaller side */
} chord;

static pk_vec3 position_of(const pk_mesh *mesh, uint32_t corner)
{
    return mesh->positions[mesh->indices[corner]];
}

static float height_over(const pk_face *plane, pk_vec3 point)
{
    return pk_dot(pk_subtract(point, plane->corner), plane->normal);
}

static chord find_chord(const pk_mesh *mesh, uint32_t triangle, const pk_face *plane, pk_vec3 line)
{
    chord found = {.low = INFINITY, .high = -INFINITY};
    float highest = 0, lowest = 0;
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        pk_vec3 from = position_of(mesh, corner), to = position_of(mesh, pk_next_corner(corner));
        float first = height_over(plane, from), second = height_over(plane, to);
        highest = pk_maxf(highest, first);
        lowest = pk_minf(lowest, first);
        if ((first < 0) == (second < 0))
            continue;
        pk_vec3 point = pk_add(from, pk_scale(pk_subtract(to, from), first / (first - second)));
        float along = pk_dot(point, line);
        found.start = along < found.low ? point : found.start;
        found.low = pk_minf(found.low, along);
        found.high = pk_maxf(found.high, along);
    }
    found.depth = pk_minf(highest, -lowest);
    return found;
}

/* What two faces have in common, and which of them pokes through the other. */
typedef struct meeting {
    pk_face faces[2];
    pk_vec3 start, way;
    float harm; /* roughly the area that the better order spoils; 0 if they do not cross */
    bool is_first_shorter;
} meeting;

static meeting meet(const cutter *state, const pk_mesh *mesh, uint32_t a, uint32_t whole_b)
{
    meeting met = {.faces = {pk_face_at(mesh, 3 * a), pk_face_at(state->whole, 3 * whole_b)}};
    pk_vec3 line = pk_normalize(pk_cross(met.faces[0].normal, met.faces[1].normal));
    chord first = find_chord(mesh, a, &met.faces[1], line);
    chord second = find_chord(state->whole, whole_b, &met.faces[0], line);
    float length = pk_minf(first.high, second.high) - pk_maxf(first.low, second.low);
    float depth = pk_minf(first.depth, second.depth);
    if (depth <= state->margin || length <= 0)
        return met;
    met.start = first.low > second.low ? first.start : second.start;
    met.way = pk_scale(line, length);
    met.harm = length * depth / 2;
    met.is_first_shorter = first.high - first.low < second.high - second.low;
    return met;
}

/* Rays leave the crossing from each of the four angles between the faces. */
static bool can_be_seen(const cutter *state, const meeting *met)
{
    pk_random random = {0};
    for (int i = 0; i < SIGHT_RAYS; i++) {
        pk_vec3 outward = pk_normalize(pk_add(pk_scale(met->faces[0].normal, i & 1 ? -1 : 1),
                                              pk_scale(met->faces[1].normal, i & 2 ? -1 : 1)));
        pk_vec3 point = pk_add(met->start, pk_scale(met->way, pk_random_between(&random, 0, 1)));
        pk_ray ray = {.origin = pk_add(point, pk_scale(outward, state->margin / 2)),
                      .direction = pk_random_direction(&random, outward),
                      .length = INFINITY};
        if (!pk_is_blocked(state->tree, &ray))
            return true;
    }
    return false;
}

static void consider_pair(pk_arena *arena, cutter *state, uint32_t a, uint32_t b)
{
    meeting met = meet(state, state->whole, a, b);
    if (met.harm <= state->least_area)
        return;
    PK_PUSH(arena, &state->keys, pk_float_key(met.harm, state->crossings.count));
    PK_PUSH(arena, &state->crossings, met.is_first_shorter ? (crossing){a, b} : (crossing){b, a});
}

static bool boxes_meet(const pk_bounds *a, const pk_bounds *b)
{
    return (a->min.y < b->max.y) & (b->min.y < a->max.y) & (a->min.z < b->max.z) &
           (b->min.z < a->max.z);
}

/* Sweeps along X. */
static void find_crossings(pk_arena *arena, cutter *state)
{
    uint32_t count = state->whole->triangle_count;
    pk_bounds *boxes = PK_NEW(arena, pk_bounds, count), *sorted = PK_NEW(arena, pk_bounds, count);
    uint64_t *keys = PK_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = PK_EMPTY_BOUNDS;
        for (uint32_t corner = 3 * i; corner < 3 * i + 3; corner++)
            pk_enclose(&boxes[i], position_of(state->whole, corner));
        keys[i] = pk_float_key(boxes[i].min.x, i);
    }
    pk_sort_keys(arena, keys, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = boxes[(uint32_t)keys[i]];
    for (uint32_t a = 0;
         a < count && state->keys.count < MOST_FOUND_PER_FACE * count + FEWEST_TRIED; a++)
        for (uint32_t b = a + 1; b < count && sorted[b].min.x < sorted[a].max.x; b++)
            if (boxes_meet(&sorted[a], &sorted[b]))
                consider_pair(arena, state, (uint32_t)keys[a], (uint32_t)keys[b]);
}

static bool is_same(pk_vec3 a, pk_vec3 b)
{
    return pk_is_zero(pk_subtract(a, b));
}

/* Splits a piece if it has this edge, in either direction. */
static void split_piece(cutter *state, uint32_t piece, pk_vec3 from, pk_vec3 to, float share)
{
    pk_mesh *mesh = &state->mesh;
    for (uint32_t corner = 3 * piece;
         corner < 3 * piece + 3 && mesh->triangle_count < state->most_triangles; corner++) {
        uint32_t next = pk_next_corner(corner), a = mesh->indices[corner], b = mesh->indices[next];
        bool is_forward = is_same(mesh->positions[a], from) && is_same(mesh->positions[b], to);
        if (!is_forward && !(is_same(mesh->positions[a], to) && is_same(mesh->positions[b], from)))
            continue;
        uint32_t middle =
            pk_add_vertex_between(mesh, is_forward ? a : b, is_forward ? b : a, share);
        uint32_t added = mesh->triangle_count++;
        memcpy(&mesh->indices[3 * added], &mesh->indices[3 * piece], 3 * sizeof *mesh->indices);
        mesh->indices[next] = mesh->indices[3 * added + corner % 3] = middle;
        mesh->materials[added] = mesh->materials[piece];
        if (mesh->nodes)
            mesh->nodes[added] = mesh->nodes[piece];
        state->next_pieces[added] = state->next_pieces[piece];
        state->next_pieces[piece] = added;
        return;
    }
}

/* Whatever has an edge of one of a face's pieces has that face's first or second corner. */
static void split_edge(cutter *state, uint32_t face, pk_vec3 from, pk_vec3 to, float share)
{
    for (uint32_t corner = 3 * face; corner < 3 * face + 2; corner++) {
        const uint32_t *first = &state->corners_by_place.first[state->places[corner]];
        for (uint32_t i = first[0]; i < first[1]; i++)
            for (uint32_t piece = state->corners_by_place.members[i] / 3; piece != PK_NONE;
                 piece = state->next_pieces[piece])
                split_piece(state, piece, from, to, share);
    }
}

static void cut_piece(cutter *state, uint32_t face, uint32_t piece, const pk_face *plane)
{
    pk_vec3 corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = position_of(&state->mesh, 3 * piece + i);
    for (int i = 0; i < 3; i++) {
        float first = height_over(plane, corners[i]),
              second = height_over(plane, corners[(i + 1) % 3]);
        if (pk_minf(first, second) < -state->margin && pk_maxf(first, second) > state->margin)
            split_edge(state, face, corners[i], corners[(i + 1) % 3], first / (first - second));
    }
}

static void cut_face(cutter *state, crossing found)
{
    meeting whole = meet(state, state->whole, found.cut, found.by);
    if (!can_be_seen(state, &whole))
        return;
    for (uint32_t piece = found.cut; piece != PK_NONE; piece = state->next_pieces[piece]) {
        meeting met = meet(state, &state->mesh, piece, found.by);
        if (met.harm > state->least_area)
            cut_piece(state, found.cut, piece, &met.faces[1]);
    }
}

static void index_places(pk_arena *arena, cutter *state)
{
    const pk_mesh *whole = state->whole;
    uint32_t corner_count = 3 * whole->triangle_count;
    uint32_t *numbers = PK_NEW(arena, uint32_t, whole->vertex_count);
    uint32_t count = pk_number_places(arena, whole, numbers);
    state->places = PK_NEW(arena, uint32_t, corner_count);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        state->places[corner] = numbers[whole->indices[corner]];
    state->corners_by_place = pk_group_by(arena, state->places, corner_count, count);
}

pk_mesh pk_cut_crossings(pk_arena *arena, const pk_mesh *mesh, const pk_sides *sides,
                         uint32_t most_added)
{
    pk_arena scratch = pk_scratch(arena);
    pk_bounds bounds = pk_bounds_of(mesh->positions, mesh->vertex_count);
    cutter state = {.whole = mesh,
                    .tree = pk_build_ray_tree(&scratch, mesh, sides),
                    .margin = nearness * pk_longest_side(bounds),
                    .mesh = pk_copy_with_room(arena, mesh, most_added),
                    .most_triangles = mesh->triangle_count + most_added};
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        state.least_area += pk_triangle_area(mesh, i);
    state.least_area *= least_harm / (float)pk_max((int)mesh->triangle_count, FEWEST_FACES);
    find_crossings(&scratch, &state);
    if (state.keys.count) {
        index_places(&scratch, &state);
        state.next_pieces = PK_NEW(&scratch, uint32_t, state.most_triangles);
        memset(state.next_pieces, 0xFF, mesh->triangle_count * sizeof *state.next_pieces);
        pk_sort_keys(&scratch, state.keys.items, state.keys.count);
    }
    uint32_t tried = (uint32_t)pk_min(
        (int)state.keys.count, MOST_TRIED_PER_FACE * (int)mesh->triangle_count + FEWEST_TRIED);
    for (uint32_t i = 1; i <= tried && state.mesh.triangle_count < state.most_triangles; i++)
        cut_face(&state, state.crossings.items[(uint32_t)state.keys.items[state.keys.count - i]]);
    pk_release(&scratch);
    return state.mesh;
}
