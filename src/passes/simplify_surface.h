/* A mesh as the simplifier sees it. Positions are welded, so neither seams nor hard edges divide
 * the surface. What differs from face to face at a point is kept in wedges of two kinds, so that a
 * hard edge is no seam in the texture, nor the reverse. */
#pragma once

#include "scene/scene.h"

enum { PK_UV_CHANNELS = 2, PK_COLOR_CHANNELS = 4, PK_SKIN_CHANNELS = 3 };
enum { PK_MAX_CHANNELS = PK_UV_CHANNELS + PK_COLOR_CHANNELS + PK_SKIN_CHANNELS };

typedef struct pk_surface_corner {
    uint32_t point;
    uint32_t paint; /* a wedge of one material, with a value for each channel */
    uint32_t shade; /* a wedge with a normal, or PK_NONE on a facet */
} pk_surface_corner;

typedef struct pk_surface {
    const pk_scene *scene;
    bool has_parts;   /* each node is one, and shares no point with another */
    pk_bounds bounds; /* of the points: about the origin, with a diagonal of 1 */
    pk_vec3 centre_metres;
    float diagonal_metres;
    /* UVs come first, then colours as square roots, which is about how they are seen, and then a
     * signature of the bones' weights. Each may be absent, and then starts where the next does. */
    uint32_t first_color, first_skin, channel_count;

    uint32_t point_count, paint_count, shade_count, triangle_count;
    pk_vec3 *points;
    uint32_t *point_sources; /* the mesh's vertex whose bones each point follows */
    float *paints;
    pk_vec3 *shades;            /* of any length */
    pk_surface_corner *corners; /* three for each triangle, at three different points */
    uint32_t *sources;          /* the mesh's triangle whose material and node each one has */
} pk_surface;

pk_surface pk_make_surface(pk_arena *arena, const pk_scene *scene, bool has_parts);
pk_mesh pk_surface_to_mesh(pk_arena *arena, const pk_surface *surface);

/* The triangle's normal, as long as twice its area. */
static inline pk_vec3 pk_surface_normal(const pk_surface *surface, uint32_t triangle)
{
    const pk_surface_corner *corners = &surface->corners[3 * triangle];
    pk_vec3 first = surface->points[corners[0].point];
    return pk_cross(pk_subtract(surface->points[corners[1].point], first),
                    pk_subtract(surface->points[corners[2].point], first));
}

static inline const pk_material *pk_surface_material(const pk_surface *surface, uint32_t triangle)
{
    const pk_scene *scene = surface->scene;
    return &scene->materials.items[scene->meshes.items[0].materials[surface->sources[triangle]]];
}

static inline uint32_t pk_surface_part(const pk_surface *surface, uint32_t triangle)
{
    return surface->has_parts ? surface->scene->meshes.items[0].nodes[surface->sources[triangle]]
                              : 0;
}

static inline float *pk_paint_values(const pk_surface *surface, uint32_t paint)
{
    return &surface->paints[(size_t)paint * surface->channel_count];
}

static inline bool pk_has_three_points(const pk_surface_corner *corners)
{
    return corners[0].point != corners[1].point && corners[1].point != corners[2].point &&
           corners[2].point != corners[0].point;
}

static inline pk_vec3 pk_clamp_to_bounds(pk_vec3 point, pk_bounds bounds)
{
    return (pk_vec3){pk_clampf(point.x, bounds.min.x, bounds.max.x),
                     pk_clampf(point.y, bounds.min.y, bounds.max.y),
                     pk_clampf(point.z, bounds.min.z, bounds.max.z)};
}

/* The channels at a place in a triangle, which a share for each corner gives. */
void pk_mix_paints(const pk_surface *surface, uint32_t triangle, const float shares[3],
                   float *values);

/* The unlit colour that such values give in a triangle's material, roughly in sRGB. */
pk_color pk_paint_color(const pk_surface *surface, uint32_t triangle, const float *values);

static inline pk_color pk_surface_color(const pk_surface *surface, uint32_t triangle,
                                        const float shares[3])
{
    float values[PK_MAX_CHANNELS];
    pk_mix_paints(surface, triangle, shares, values);
    return pk_paint_color(surface, triangle, values);
}

static inline float pk_squared_contrast(pk_color a, pk_color b)
{
    pk_vec3 gap = {a.r - b.r, a.g - b.g, a.b - b.b};
    return pk_dot(gap, gap) / 3 + (a.a - b.a) * (a.a - b.a);
}
