#include "passes/simplify_quadrics.h"

#include "passes/split_edges.h"

/* Lengths are shares of the model's diagonal. */

/* An edge holds its line as firmly as a strip of this width holds its plane. */
static const float border_width = 0.05f, crease_width = 0.02f, seam_width = 0.03f;
/* The distances that are as bad as black for white, and as one bone for another. */
static const float color_distance = 0.05f, skin_distance = 0.01f;
/* What a face that never shows is still worth: a clip or a nearer camera may reveal it. */
static const float hidden_weight = 0.02f;
/* The contrast of a seam between equal colours: beyond it may lie any part of the texture. */
static const float seam_floor = 0.02f;

pk_vec3 pk_quadric_minimum(const pk_quadric *q, pk_vec3 near)
{
    double pull = (q->xx + q->yy + q->zz) * 2e-4 + 1e-30;
    double xx = q->xx + pull, yy = q->yy + pull, zz = q->zz + pull;
    double x = pull * near.x - q->x, y = pull * near.y - q->y, z = pull * near.z - q->z;
    double cxx = yy * zz - q->yz * q->yz, cxy = q->xz * q->yz - q->xy * zz;
    double cxz = q->xy * q->yz - q->xz * yy, cyy = xx * zz - q->xz * q->xz;
    double cyz = q->xy * q->xz - xx * q->yz, czz = xx * yy - q->xy * q->xy;
    double inverse = 1 / (xx * cxx + q->xy * cxy + q->xz * cxz);
    return (pk_vec3){(float)((cxx * x + cxy * y + cxz * z) * inverse),
                     (float)((cxy * x + cyy * y + cyz * z) * inverse),
                     (float)((cxz * x + cyz * y + czz * z) * inverse)};
}

static pk_affine difference(pk_affine a, pk_affine b)
{
    return (pk_affine){pk_subtract(a.slope, b.slope), a.offset - b.offset};
}

void pk_add_disagreement(pk_quadric *sum, const pk_channel_fit *a, const pk_channel_fit *b)
{
    pk_add_square(sum, difference(a->value, b->value),
                  (double)a->weight * b->weight / (a->weight + b->weight));
}

void pk_merge_fits(pk_channel_fit *into, const pk_channel_fit *other)
{
    if (into->weight == 0) {
        *into = *other;
        return;
    }
    pk_affine gap = difference(other->value, into->value);
    into->weight += other->weight;
    float share = other->weight / into->weight;
    into->value.slope = pk_add(into->value.slope, pk_scale(gap.slope, share));
    into->value.offset += gap.offset * share;
    into->low = pk_minf(into->low, other->low);
    into->high = pk_maxf(into->high, other->high);
}

static float importance(float exposure)
{
    return hidden_weight + exposure;
}

/* The squared change of colour for a unit of U or V, about a triangle. */
static float texture_steepness(const pk_surface *surface, uint32_t triangle)
{
    static const float step = 1 / 48.0f, least = 1;
    static const pk_vec2 ways[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    if (pk_surface_material(surface, triangle)->maps[PK_MAP_COLOR].image == PK_NONE)
        return 1e-3f;
    float values[PK_MAX_CHANNELS], sum = 0;
    pk_mix_paints(surface, triangle, (float[]){1 / 3.0f, 1 / 3.0f, 1 / 3.0f}, values);
    pk_color centre = pk_paint_color(surface, triangle, values);
    pk_vec2 uv = {values[0], values[1]};
    for (size_t i = 0; i < PK_COUNT(ways); i++) {
        values[0] = uv.x + ways[i].x * step;
        values[1] = uv.y + ways[i].y * step;
        sum += pk_squared_contrast(centre, pk_paint_color(surface, triangle, values));
    }
    return least + sum / (4 * step * step);
}

static void add_channels(const pk_surface *surface, uint32_t triangle, float weight,
                         pk_surface_costs *costs)
{
    const pk_surface_corner *at = &surface->corners[3 * triangle];
    pk_vec3 origin = surface->points[at[0].point], normal = pk_surface_normal(surface, triangle);
    pk_vec3 to_second = pk_subtract(surface->points[at[1].point], origin);
    pk_vec3 to_third = pk_subtract(surface->points[at[2].point], origin);
    float inverse = 1 / (pk_dot(normal, normal) + 1e-24f);
    pk_vec3 second_slope = pk_scale(pk_cross(to_third, normal), inverse);
    pk_vec3 third_slope = pk_scale(pk_cross(normal, to_second), inverse);
    float steepness = surface->first_color ? texture_steepness(surface, triangle) : 0;
    for (uint32_t i = 0; i < surface->channel_count; i++) {
        float a = pk_paint_values(surface, at[0].paint)[i];
        float b = pk_paint_values(surface, at[1].paint)[i];
        float c = pk_paint_values(surface, at[2].paint)[i];
        float worth = i < surface->first_color  ? color_distance * color_distance * steepness
                      : i < surface->first_skin ? color_distance * color_distance / 3
                                                : skin_distance * skin_distance;
        pk_channel_fit fit = {{pk_add(pk_scale(second_slope, b - a), pk_scale(third_slope, c - a))},
                              weight * worth + 1e-25f,
                              pk_minf(pk_minf(a, b), c),
                              pk_maxf(pk_maxf(a, b), c)};
        for (int k = 0; k < 3; k++) {
            fit.value.offset = pk_paint_values(surface, at[k].paint)[i] -
                               pk_dot(fit.value.slope, surface->points[at[k].point]);
            pk_channel_fit *known = &costs->fits[(size_t)at[k].paint * surface->channel_count + i];
            pk_add_disagreement(&costs->quadrics[at[k].point], known, &fit);
            pk_merge_fits(known, &fit);
        }
    }
}

static void add_plane(const pk_surface *surface, uint32_t point, pk_vec3 normal, float extent,
                      float exposure, pk_surface_costs *costs)
{
    pk_add_square(&costs->quadrics[point],
                  (pk_affine){normal, -pk_dot(normal, surface->points[point])},
                  extent * importance(exposure));
    costs->extents[point] += extent * importance(exposure);
}

/* The corner at which the edge that leaves `corner` starts back, or PK_NONE on a border. */
static uint32_t find_twin(const pk_surface *surface, pk_groups fans, uint32_t corner)
{
    uint32_t from = surface->corners[corner].point;
    uint32_t to = surface->corners[pk_next_corner(corner)].point;
    bool searches_start =
        fans.first[from + 1] - fans.first[from] < fans.first[to + 1] - fans.first[to];
    uint32_t hub = searches_start ? from : to;
    for (uint32_t i = fans.first[hub]; i < fans.first[hub + 1]; i++) {
        uint32_t twin = fans.members[i];
        if (searches_start)
            twin = pk_next_corner(pk_next_corner(twin));
        if (surface->corners[twin].point == to &&
            surface->corners[pk_next_corner(twin)].point == from)
            return twin;
    }
    return PK_NONE;
}

static pk_color color_beside_edge(const pk_surface *surface, uint32_t corner)
{
    float shares[3] = {0.4f, 0.4f, 0.4f};
    shares[(corner + 2) % 3] = 0.2f;
    return pk_surface_color(surface, corner / 3, shares);
}

/* How firmly an edge holds its line: as part of the outline, or as a line between colours. */
static float edge_width(const pk_surface *surface, const pk_vec3 *normals, uint32_t corner,
                        uint32_t twin)
{
    if (twin == PK_NONE)
        return border_width;
    float sharpness = (1 - pk_dot(normals[corner / 3], normals[twin / 3])) / 2;
    float width = crease_width * sharpness;
    const pk_surface_corner *corners = surface->corners;
    if (corners[corner].paint != corners[pk_next_corner(twin)].paint ||
        corners[twin].paint != corners[pk_next_corner(corner)].paint)
        width += seam_width *
                 (seam_floor + sqrtf(pk_squared_contrast(color_beside_edge(surface, corner),
                                                         color_beside_edge(surface, twin))));
    return width;
}

static void add_edges(pk_arena *scratch, const pk_surface *surface, const pk_vec3 *normals,
                      const float *exposures, pk_surface_costs *costs)
{
    uint32_t corner_count = 3 * surface->triangle_count;
    uint32_t *points = PK_NEW(scratch, uint32_t, corner_count);
    for (uint32_t i = 0; i < corner_count; i++)
        points[i] = surface->corners[i].point;
    pk_groups fans = pk_group_by(scratch, points, corner_count, surface->point_count);
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t from = points[i], to = points[pk_next_corner(i)];
        pk_vec3 along = pk_subtract(surface->points[to], surface->points[from]);
        pk_vec3 outward = pk_normalize(pk_cross(along, normals[i / 3]));
        float extent =
            pk_length(along) / 2 * edge_width(surface, normals, i, find_twin(surface, fans, i));
        add_plane(surface, from, outward, extent, exposures[i / 3], costs);
        add_plane(surface, to, outward, extent, exposures[i / 3], costs);
    }
}

pk_surface_costs pk_make_costs(pk_arena *arena, const pk_surface *surface)
{
    return (pk_surface_costs){
        PK_NEW(arena, pk_quadric, surface->point_count),
        PK_NEW(arena, float, surface->point_count),
        PK_NEW(arena, pk_channel_fit, (size_t)surface->paint_count * surface->channel_count),
        PK_NEW(arena, pk_vec3, surface->shade_count),
    };
}

pk_surface_costs pk_measure_costs(pk_arena *arena, const pk_surface *surface,
                                  const float *exposures)
{
    pk_surface_costs costs = pk_make_costs(arena, surface);
    pk_arena scratch = pk_scratch(arena);
    pk_vec3 *normals = PK_NEW(&scratch, pk_vec3, surface->triangle_count);
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        pk_vec3 normal = pk_surface_normal(surface, i);
        float corner_area = pk_length(normal) / 6, weight = corner_area * importance(exposures[i]);
        normals[i] = pk_normalize(normal);
        for (uint32_t k = 0; k < 3; k++) {
            pk_surface_corner corner = surface->corners[3 * i + k];
            add_plane(surface, corner.point, normals[i], corner_area, exposures[i], &costs);
            if (corner.shade != PK_NONE)
                costs.shades[corner.shade] = pk_add(
                    costs.shades[corner.shade], pk_scale(surface->shades[corner.shade], weight));
        }
        add_channels(surface, i, weight, &costs);
    }
    add_edges(&scratch, surface, normals, exposures, &costs);
    pk_release(&scratch);
    return costs;
}
