#include "passes/face_order.h"

/* Islands of about one rank keep the file's order, in which neighbours tend to lie together. */
enum { RANKS = 64 };

typedef struct moment {
    double distance_by_area, area;
} moment;

static void add_face(moment *sum, const pk_faces *faces, pk_vec3 centre, uint32_t triangle)
{
    pk_vec3 first = pk_face_corner(faces, triangle, 0);
    pk_vec3 normal = pk_cross(pk_subtract(pk_face_corner(faces, triangle, 1), first),
                              pk_subtract(pk_face_corner(faces, triangle, 2), first));
    sum->distance_by_area += pk_dot(pk_subtract(first, centre), normal);
    sum->area += pk_length(normal);
}

static float mean_distance(moment sum)
{
    double mean = sum.distance_by_area / sum.area;
    return isfinite(mean) ? (float)mean : 0;
}

float pk_outwardness(const pk_faces *faces, const uint32_t *triangles, uint32_t count)
{
    moment sum = {0};
    pk_vec3 centre = pk_centre(faces->bounds);
    for (uint32_t i = 0; i < count; i++)
        add_face(&sum, faces, centre, triangles[i]);
    return mean_distance(sum);
}

/* Each island's place in the order. */
static const uint32_t *place_islands(pk_arena *arena, const pk_faces *faces, pk_face_order order,
                                     const moment *sums, uint32_t count)
{
    float span = pk_length(pk_subtract(faces->bounds.max, faces->bounds.min));
    uint32_t *ranks = PK_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        float share = mean_distance(sums[i]) / span * (order == PK_OUTERMOST_FIRST ? -1.0f : 1.0f);
        ranks[i] = (uint32_t)fminf(fmaxf(RANKS * (share + 0.5f) + 0.5f, 0), RANKS);
    }
    const uint32_t *sorted = pk_group_by(arena, ranks, count, RANKS + 1).members;
    for (uint32_t i = 0; i < count; i++)
        ranks[sorted[i]] = i;
    return ranks;
}

void pk_order_faces(const pk_arena *parent, const pk_faces *faces, pk_face_order order,
                    uint32_t *triangles, uint32_t count, uint32_t *islands)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t *keys = PK_NEW(&scratch, uint32_t, count);
    uint32_t island_count = pk_number_islands(&scratch, faces, triangles, count, keys);
    moment *sums = PK_NEW(&scratch, moment, island_count);
    pk_vec3 centre = pk_centre(faces->bounds);
    for (uint32_t i = 0; island_count > 1 && i < count; i++)
        add_face(&sums[keys[i]], faces, centre, triangles[i]);

    const uint32_t *places = place_islands(&scratch, faces, order, sums, island_count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = places[keys[i]];
    const uint32_t *sorted = pk_group_by(&scratch, keys, count, island_count).members;
    const uint32_t *before = PK_COPY(&scratch, triangles, count);
    for (uint32_t i = 0; i < count; i++) {
        triangles[i] = before[sorted[i]];
        if (islands)
            islands[i] = keys[sorted[i]];
    }
    pk_release(&scratch);
}

uint32_t pk_end_of_layer(const uint32_t *islands, uint32_t start, uint32_t count)
{
    enum { MOST_LAYERS = 16 };
    uint32_t end = pk_min(start + count / MOST_LAYERS + 1, count);
    while (end < count && islands[end] == islands[end - 1])
        end++;
    return end;
}
