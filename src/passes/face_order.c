#include "passes/face_order.h"

#include <string.h>

/* In mean_lead. Less would not repay the commands that a new order adds. */
static const float least_gain = 0.02f;

void pk_add_face_moments(pk_moments *sum, const pk_faces *faces, uint32_t triangle)
{
    pk_vec3 a = pk_face_corner(faces, triangle, 0), b = pk_face_corner(faces, triangle, 1),
            c = pk_face_corner(faces, triangle, 2);
    pk_vec3 normal = pk_scale(pk_cross(pk_subtract(b, a), pk_subtract(c, a)),
                              faces->is_clockwise ? -0.5f : 0.5f);
    float area = pk_length(normal);
    pk_vec3 centre = pk_scale(pk_add(pk_add(a, b), c), area / 3);
    pk_moments face = {
        area, pk_dot(a, normal), {centre.x, centre.y, centre.z}, {normal.x, normal.y, normal.z}};
    *sum = pk_sum_moments(sum, &face);
}

pk_moments pk_sum_moments(const pk_moments *a, const pk_moments *b)
{
    pk_moments sum = {.area = a->area + b->area,
                      .plane_distance = a->plane_distance + b->plane_distance};
    for (int axis = 0; axis < 3; axis++) {
        sum.centre[axis] = a->centre[axis] + b->centre[axis];
        sum.normal[axis] = a->normal[axis] + b->normal[axis];
    }
    return sum;
}

float pk_distance_in_front(const pk_moments *some, const pk_moments *others)
{
    if (!(some->area > 0 && others->area > 0))
        return 0;
    double distance = -others->plane_distance;
    for (int axis = 0; axis < 3; axis++)
        distance += others->normal[axis] * some->centre[axis] / some->area;
    return (float)(distance / others->area);
}

float pk_outwardness(const pk_faces *faces, const pk_moments *moments)
{
    pk_vec3 centre = pk_centre(faces->bounds);
    return -pk_distance_in_front(&(pk_moments){.area = 1, .centre = {centre.x, centre.y, centre.z}},
                                 moments);
}

uint32_t pk_rank_faces(const pk_faces *faces, const pk_moments *moments)
{
    float span = pk_length(pk_subtract(faces->bounds.max, faces->bounds.min));
    return (uint32_t)pk_round(PK_OUTERMOST_RANK *
                              pk_clampf(pk_outwardness(faces, moments) / span + 0.5f, 0, 1));
}

/* Units are sets of faces that move together. */
typedef struct unit {
    float area;
    uint32_t rank;
} unit;

static unit *rank_units(pk_arena *arena, const pk_faces *faces, const uint32_t *triangles,
                        uint32_t count, const uint32_t *numbers, uint32_t unit_count)
{
    pk_moments *sums = PK_NEW(arena, pk_moments, unit_count);
    for (uint32_t i = 0; i < count; i++)
        pk_add_face_moments(&sums[numbers[i]], faces, triangles[i]);
    unit *units = PK_NEW(arena, unit, unit_count);
    for (uint32_t i = 0; i < unit_count; i++)
        units[i] = (unit){(float)sums[i].area, pk_rank_faces(faces, &sums[i])};
    return units;
}

/* Returns the unit of each triangle in the new order. */
static const uint32_t *follow_units(pk_arena *arena, const uint32_t *sorted_units,
                                    uint32_t unit_count, const uint32_t *numbers,
                                    uint32_t *triangles, uint32_t count)
{
    pk_groups members = pk_group_by(arena, numbers, count, unit_count);
    const uint32_t *before = PK_COPY(arena, triangles, count);
    uint32_t *followed = PK_NEW(arena, uint32_t, count), placed = 0;
    for (const uint32_t *next = sorted_units; next < sorted_units + unit_count; next++) {
        for (uint32_t i = members.first[*next]; i < members.first[*next + 1]; i++) {
            followed[placed] = *next;
            triangles[placed++] = before[members.members[i]];
        }
    }
    return followed;
}

/* A run's turn is midway between the latest that any run which must precede it wants, and the
 * earliest that any which must follow it wants. Both rise along every contact, so their sum does.
 */
static const uint32_t *choose_turns(pk_arena *arena, const pk_contacts *contacts,
                                    const uint32_t *runs, const unit *units, uint32_t run_count)
{
    uint32_t *late = PK_NEW(arena, uint32_t, run_count);
    for (uint32_t i = 0; i < run_count; i++)
        late[i] = PK_OUTERMOST_RANK - units[i].rank;
    uint32_t *early = PK_COPY(arena, late, run_count);
    const pk_contact *pairs = contacts->pairs.items;
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        uint32_t earlier = runs[pairs[i].earlier], later = runs[pairs[i].later];
        late[later] = pk_max(late[later], late[earlier]);
    }
    for (uint32_t i = contacts->pairs.count; i-- > 0;) {
        uint32_t earlier = runs[pairs[i].earlier], later = runs[pairs[i].later];
        early[earlier] = pk_min(early[earlier], early[later]);
    }
    for (uint32_t i = 0; i < run_count; i++)
        late[i] += early[i];
    return late;
}

/* Of two points of the surface, by what share of all ranks the first drawn outranks the other. */
static float mean_lead(const unit *units, const uint32_t *order, uint32_t count)
{
    double area = 0, ranks = 0, lead = 0;
    for (uint32_t i = 0; i < count; i++) {
        unit next = units[order[i]];
        lead += next.area * (ranks - area * next.rank);
        area += next.area;
        ranks += (double)next.area * next.rank;
    }
    return area > 0 ? (float)(2 * lead / (area * area * PK_OUTERMOST_RANK)) : 0;
}

bool pk_order_opaque_faces(const pk_arena *parent, const pk_faces *faces,
                           const pk_contacts *contacts, const uint32_t *runs, uint32_t *triangles,
                           uint32_t count)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t run_count = runs[count - 1] + 1;
    const unit *units = rank_units(&scratch, faces, triangles, count, runs, run_count);
    const uint32_t *turns = choose_turns(&scratch, contacts, runs, units, run_count);
    const uint32_t *sorted =
        pk_group_by(&scratch, turns, run_count, 2 * PK_OUTERMOST_RANK + 1).members;
    float gain = mean_lead(units, sorted, run_count) -
                 mean_lead(units, pk_make_sets(&scratch, run_count), run_count);
    bool pays = gain > least_gain;
    if (pays)
        follow_units(&scratch, sorted, run_count, runs, triangles, count);
    pk_release(&scratch);
    return pays;
}

uint32_t pk_order_translucent_faces(const pk_arena *parent, const pk_faces *faces,
                                    uint32_t *triangles, uint32_t count,
                                    uint32_t ends[PK_MOST_LAYERS])
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t *numbers = PK_NEW(&scratch, uint32_t, count), layer_count = 0;
    uint32_t island_count = pk_number_islands(&scratch, faces, triangles, count, numbers);
    const unit *units = rank_units(&scratch, faces, triangles, count, numbers, island_count);
    uint32_t *ranks = PK_NEW(&scratch, uint32_t, island_count);
    for (uint32_t i = 0; i < island_count; i++)
        ranks[i] = units[i].rank;
    const uint32_t *sorted =
        pk_group_by(&scratch, ranks, island_count, PK_OUTERMOST_RANK + 1).members;
    const uint32_t *islands =
        follow_units(&scratch, sorted, island_count, numbers, triangles, count);
    for (uint32_t end = 0; end < count; ends[layer_count++] = end) {
        end = pk_min(end + count / PK_MOST_LAYERS + 1, count);
        while (end < count && islands[end] == islands[end - 1])
            end++;
    }
    pk_release(&scratch);
    return layer_count;
}
