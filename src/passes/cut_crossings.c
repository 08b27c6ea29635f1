#include "passes/cut_crossings.h"

#include "passes/rays.h"
#include "passes/split_edges.h"

/* Of the model's size: a crossing that is shorter, or shallower, spoils hardly a pixel. */
static const float least_length = 0.01f, least_depth = 0.002f;

typedef struct cutter {
    pk_mesh mesh;
    uint32_t most_triangles;
    float size;
    pk_bounds *boxes; /* for each triangle, those of the uncut one */
} cutter;

static pk_vec3 position_of(const pk_mesh *mesh, uint32_t corner)
{
    return mesh->positions[mesh->indices[corner]];
}

/* How far along the edge that starts at a corner it passes through a face's plane, or 0. */
static float piercing(const cutter *state, uint32_t corner, const pk_face *plane, float margin)
{
    float heights[2];
    for (int i = 0; i < 2; i++) {
        pk_vec3 end = position_of(&state->mesh, i ? pk_next_corner(corner) : corner);
        heights[i] = pk_dot(pk_subtract(end, plane->corner), plane->normal);
    }
    bool pierces =
        pk_minf(heights[0], heights[1]) < -margin && pk_maxf(heights[0], heights[1]) > margin;
    return pierces ? heights[0] / (heights[0] - heights[1]) : 0;
}

/* Where a triangle meets a plane, as a range along a line in it. False if it does not pass through.
 */
static bool find_chord(const cutter *state, uint32_t triangle, const pk_face *plane, pk_vec3 line,
                       float range[2])
{
    bool is_deep = false;
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        is_deep |= piercing(state, corner, plane, least_depth * state->size) > 0;
        float share = piercing(state, corner, plane, 0);
        pk_vec3 start = position_of(&state->mesh, corner);
        if (share <= 0 && pk_dot(pk_subtract(start, plane->corner), plane->normal) != 0)
            continue;
        float along = (1 - share) * pk_dot(start, line) +
                      share * pk_dot(position_of(&state->mesh, pk_next_corner(corner)), line);
        range[0] = pk_minf(range[0], along);
        range[1] = pk_maxf(range[1], along);
    }
    return is_deep;
}

static bool is_same(pk_vec3 a, pk_vec3 b)
{
    return pk_is_zero(pk_subtract(a, b));
}

/* Splits every triangle that has this edge. */
static void split_edge(cutter *state, pk_vec3 from, pk_vec3 to, float share)
{
    pk_mesh *mesh = &state->mesh;
    for (uint32_t corner = 0, end = 3 * mesh->triangle_count;
         corner < end && mesh->triangle_count < state->most_triangles; corner++) {
        uint32_t next = pk_next_corner(corner), a = mesh->indices[corner], b = mesh->indices[next];
        bool is_forward = is_same(mesh->positions[a], from) && is_same(mesh->positions[b], to);
        if (!is_forward && !(is_same(mesh->positions[a], to) && is_same(mesh->positions[b], from)))
            continue;
        uint32_t middle =
            pk_add_vertex_between(mesh, is_forward ? a : b, is_forward ? b : a, share);
        uint32_t triangle = corner / 3, added = mesh->triangle_count++;
        memcpy(&mesh->indices[3 * added], &mesh->indices[3 * triangle], 3 * sizeof *mesh->indices);
        mesh->indices[next] = mesh->indices[3 * added + corner % 3] = middle;
        mesh->materials[added] = mesh->materials[triangle];
        if (mesh->nodes)
            mesh->nodes[added] = mesh->nodes[triangle];
        state->boxes[added] = state->boxes[triangle];
    }
}

static void cut(cutter *state, uint32_t triangle, const pk_face *plane)
{
    pk_vec3 corners[3];
    float shares[3];
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = position_of(&state->mesh, 3 * triangle + i);
        shares[i] = piercing(state, 3 * triangle + i, plane, least_depth * state->size);
    }
    for (int i = 0; i < 3; i++)
        if (shares[i] > 0)
            split_edge(state, corners[i], corners[(i + 1) % 3], shares[i]);
}

/* The face with the shorter chord is the one that pokes through the other. */
static void cut_if_crossing(cutter *state, uint32_t a, uint32_t b)
{
    pk_face first = pk_face_at(&state->mesh, 3 * a), second = pk_face_at(&state->mesh, 3 * b);
    pk_vec3 line = pk_normalize(pk_cross(first.normal, second.normal));
    float of_a[2], of_b[2];
    if (!find_chord(state, a, &second, line, of_a) || !find_chord(state, b, &first, line, of_b) ||
        pk_minf(of_a[1], of_b[1]) - pk_maxf(of_a[0], of_b[0]) < least_length * state->size)
        return;
    bool cuts_a = of_a[1] - of_a[0] < of_b[1] - of_b[0];
    cut(state, cuts_a ? a : b, cuts_a ? &second : &first);
}

static bool boxes_meet(const pk_bounds *a, const pk_bounds *b)
{
    return a->min.x < b->max.x && b->min.x < a->max.x && a->min.y < b->max.y &&
           b->min.y < a->max.y && a->min.z < b->max.z && b->min.z < a->max.z;
}

pk_mesh pk_cut_crossings(pk_arena *arena, const pk_mesh *mesh, uint32_t most_added)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t most = mesh->triangle_count + most_added;
    cutter state = {pk_copy_with_room(arena, mesh, most_added), most,
                    pk_longest_side(pk_bounds_of(mesh->positions, mesh->vertex_count)),
                    PK_NEW(&scratch, pk_bounds, most)};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        state.boxes[i] = PK_EMPTY_BOUNDS;
        for (uint32_t corner = 3 * i; corner < 3 * i + 3; corner++)
            pk_enclose(&state.boxes[i], position_of(mesh, corner));
    }
    for (uint32_t a = 1; a < state.mesh.triangle_count && state.mesh.triangle_count < most; a++)
        for (uint32_t b = 0; b < a; b++)
            if (boxes_meet(&state.boxes[a], &state.boxes[b]))
                cut_if_crossing(&state, a, b);
    pk_release(&scratch);
    return state.mesh;
}
