#include "passes/ties.h"

enum { MOST_FACES_COMPARED = 48, NORMAL_STEPS = 256 };

typedef struct plane {
    int32_t normal[3], distance;
} plane;

/* A triangle as it is seen along an axis that its plane is not near. */
typedef struct flat_triangle {
    pk_vec2 corners[3], min, max;
} flat_triangle;

static plane plane_of(const pk_faces *faces, uint32_t triangle, bool is_two_sided)
{
    pk_vec3 first = pk_face_corner(faces, triangle, 0);
    pk_vec3 normal = pk_normalize(pk_cross(pk_subtract(pk_face_corner(faces, triangle, 1), first),
                                           pk_subtract(pk_face_corner(faces, triangle, 2), first)));
    /* No usual plane is at right angles to this direction. */
    if (is_two_sided && pk_dot(normal, (pk_vec3){0.31f, 0.83f, 0.47f}) < 0)
        normal = pk_scale(normal, -1);
    pk_vec3 steps = pk_scale(normal, NORMAL_STEPS);
    return (plane){{pk_round(steps.x), pk_round(steps.y), pk_round(steps.z)},
                   pk_round(pk_dot(normal, first))};
}

static flat_triangle flatten(const pk_faces *faces, uint32_t triangle, const plane *within)
{
    const int32_t *normal = within->normal;
    bool faces_x = 4 * normal[0] * normal[0] > NORMAL_STEPS * NORMAL_STEPS;
    bool faces_y = !faces_x && normal[1] * normal[1] > normal[2] * normal[2];
    flat_triangle flat = {.min = {INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY}};
    for (int i = 0; i < 3; i++) {
        pk_vec3 corner = pk_face_corner(faces, triangle, i);
        pk_vec2 at = {faces_x ? corner.z : corner.x, faces_y ? corner.z : corner.y};
        flat.corners[i] = at;
        flat.min = (pk_vec2){pk_minf(flat.min.x, at.x), pk_minf(flat.min.y, at.y)};
        flat.max = (pk_vec2){pk_maxf(flat.max.x, at.x), pk_maxf(flat.max.y, at.y)};
    }
    return flat;
}

static double side_of(pk_vec2 from, pk_vec2 to, pk_vec2 point)
{
    return (double)(to.x - from.x) * (point.y - from.y) -
           (double)(to.y - from.y) * (point.x - from.x);
}

/* Whether an edge of `one` has all of `other` outside it or on it. */
static bool shuts_out(const flat_triangle *one, const flat_triangle *other)
{
    double inside = side_of(one->corners[0], one->corners[1], one->corners[2]);
    for (int edge = 0; edge < 3; edge++) {
        bool has_any_inside = false;
        for (int i = 0; i < 3; i++)
            has_any_inside |= inside * side_of(one->corners[edge], one->corners[(edge + 1) % 3],
                                               other->corners[i]) >
                              0;
        if (!has_any_inside)
            return true;
    }
    return false;
}

static bool overlap(const flat_triangle *a, const flat_triangle *b)
{
    return a->min.x < b->max.x && b->min.x < a->max.x && a->min.y < b->max.y &&
           b->min.y < a->max.y && !shuts_out(a, b) && !shuts_out(b, a);
}

static void compare_faces(const pk_faces *faces, const plane *within, const uint32_t *triangles,
                          uint32_t count, bool *is_tied)
{
    flat_triangle flats[MOST_FACES_COMPARED];
    for (uint32_t i = 0; i < count; i++) {
        flats[i] = flatten(faces, triangles[i], within);
        for (uint32_t j = 0; j < i; j++)
            if (overlap(&flats[i], &flats[j]))
                is_tied[triangles[i]] = is_tied[triangles[j]] = true;
    }
}

bool *pk_find_ties(pk_arena *arena, const pk_faces *faces, uint32_t count, bool is_two_sided)
{
    pk_arena scratch = pk_scratch(arena);
    plane *planes = PK_NEW(&scratch, plane, count);
    for (uint32_t i = 0; i < count; i++)
        planes[i] = plane_of(faces, i, is_two_sided);
    uint32_t *numbers = PK_NEW(&scratch, uint32_t, count);
    uint32_t plane_count = pk_weld(&scratch, planes, count, sizeof *planes, numbers);
    pk_groups by_plane = pk_group_by(&scratch, numbers, count, plane_count);

    bool *is_tied = PK_NEW(arena, bool, count);
    for (uint32_t number = 0; number < plane_count; number++) {
        const uint32_t *triangles = &by_plane.members[by_plane.first[number]];
        uint32_t size = by_plane.first[number + 1] - by_plane.first[number];
        for (uint32_t i = 0; size > MOST_FACES_COMPARED && i < size; i++)
            is_tied[triangles[i]] = true;
        if (size > 1 && size <= MOST_FACES_COMPARED)
            compare_faces(faces, &planes[number], triangles, size, is_tied);
    }
    pk_release(&scratch);
    return is_tied;
}
