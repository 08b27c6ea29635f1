#include "passes/ray_sources.h"

#include "runtime/common/polykiln_maths.h"

pk_face pk_face_at(const pk_mesh *mesh, uint32_t corner)
{
    const uint32_t *corners = &mesh->indices[corner - corner % 3];
    pk_face face = {.corner = mesh->positions[corners[corner % 3]]};
    for (uint32_t i = 0; i < 2; i++)
        face.edges[i] = pk_subtract(mesh->positions[corners[(corner + 1 + i) % 3]], face.corner);
    face.normal = pk_normalize(pk_cross(face.edges[0], face.edges[1]));
    return face;
}

pk_vec3 pk_random_point(pk_random *random, const pk_face *face, float share)
{
    float u = pk_random_between(random, 0, share), v = pk_random_between(random, 0, share);
    if (u + v > share) {
        u = share - u;
        v = share - v;
    }
    return pk_add(face->corner, pk_add(pk_scale(face->edges[0], u), pk_scale(face->edges[1], v)));
}

/* A point of the sphere (Marsaglia, 1972) that touches the surface lies in such a direction. */
pk_vec3 pk_random_direction(pk_random *random, pk_vec3 normal)
{
    for (;;) {
        float u = pk_random_between(random, -1, 1), v = pk_random_between(random, -1, 1);
        float square = u * u + v * v;
        if (square >= 1)
            continue;
        float factor = 2 * sqrtf(1 - square);
        return pk_normalize(pk_add(normal, (pk_vec3){u * factor, v * factor, 1 - 2 * square}));
    }
}

/* The tangents are those of Duff and others (2017). */
pk_hemisphere pk_make_hemisphere(pk_vec3 normal)
{
    float sign = copysignf(1, normal.z), a = -1 / (sign + normal.z), b = normal.x * normal.y * a;
    return (pk_hemisphere){{{1 + sign * normal.x * normal.x * a, sign * b, -sign * normal.x},
                            {b, sign + normal.y * normal.y * a, -normal.y},
                            normal}};
}

/* Vogel's sunflower (1979) lies evenly on a disc, and is lifted to the hemisphere. Its points are
 * sorted into rings that are about four of them wide, and then by their angles. */
const pk_vec3 *pk_spread_directions(pk_arena *arena, uint32_t count)
{
    static const uint32_t golden_angle = 1640531527u; /* of a turn of 2^32 */
    uint64_t *keys = PK_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] =
            (uint64_t)sqrt(i / (16 * PK_PI)) << 48 | (uint64_t)(i * golden_angle >> 16) << 32 | i;
    pk_sort_keys(arena, keys, count);
    pk_vec3 *directions = PK_NEW(arena, pk_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = (uint32_t)keys[i];
        float square = ((float)number + 0.5f) / (float)count, radius = sqrtf(square);
        float angle_degrees = (float)(number * golden_angle) * (360 * 0x1p-32f);
        directions[i] = (pk_vec3){radius * pk_cosine(angle_degrees),
                                  radius * pk_sine(angle_degrees), sqrtf(1 - square)};
    }
    return directions;
}
