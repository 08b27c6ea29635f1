#include "passes/simplify_cluster.h"

#include "passes/split_edges.h"

enum { CELL_BITS = 10, FEATURE_BIT = 1 << 3 * CELL_BITS };

/* The cosine between two faces at a point, below which it lies on a crease. */
static const float crease_cosine = 0.7f;

/* Around a point inside a chart every neighbour comes once before it and once after, so a sum of
 * their differences vanishes. Returns the surface's area. */
static float mark_features(pk_arena *scratch, const pk_surface *surface, uint32_t *cells)
{
    uint32_t *balances = PK_NEW(scratch, uint32_t, surface->paint_count);
    pk_vec3 *first_normals = PK_NEW(scratch, pk_vec3, surface->point_count);
    double area = 0;
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        const pk_surface_corner *corners = &surface->corners[3 * i];
        pk_vec3 normal = pk_surface_normal(surface, i);
        float length = pk_length(normal);
        area += length / 2;
        normal = pk_scale(normal, 1 / pk_maxf(length, 1e-30f));
        for (uint32_t k = 0; k < 3; k++) {
            balances[corners[k].paint] += corners[(k + 1) % 3].paint - corners[(k + 2) % 3].paint;
            pk_vec3 *first = &first_normals[corners[k].point];
            if (pk_is_zero(*first))
                *first = normal;
            else if (pk_dot(*first, normal) < crease_cosine)
                cells[corners[k].point] = FEATURE_BIT;
        }
    }
    for (uint32_t i = 0; i < 3 * surface->triangle_count; i++)
        if (balances[surface->corners[i].paint])
            cells[surface->corners[i].point] = FEATURE_BIT;
    return (float)area;
}

static void find_cells(const pk_surface *surface, float side, uint32_t *cells)
{
    float scale = pk_minf(1 / side, (1 << CELL_BITS) - 1);
    for (uint32_t i = 0; i < surface->point_count; i++) {
        pk_vec3 at = pk_scale(pk_subtract(surface->points[i], surface->bounds.min), scale);
        cells[i] = (cells[i] & FEATURE_BIT) | (uint32_t)at.x | (uint32_t)at.y << CELL_BITS |
                   (uint32_t)at.z << 2 * CELL_BITS;
    }
}

static uint32_t count_survivors(const pk_surface *surface, const uint32_t *cells)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        const pk_surface_corner *at = &surface->corners[3 * i];
        uint32_t a = cells[at[0].point], b = cells[at[1].point], c = cells[at[2].point];
        count += a != b && b != c && c != a;
    }
    return count;
}

/* Replaces sets by their numbers, and gives the mean of each one's records of `width` floats. */
static void *average_sets(pk_arena *arena, uint32_t *sets, uint32_t *count, const void *records,
                          size_t width)
{
    uint32_t set_count = 0;
    for (uint32_t i = 0; i < *count; i++)
        sets[i] = sets[i] == i ? set_count++ : sets[sets[i]];
    float *means = PK_NEW(arena, float, set_count *width);
    uint32_t *sizes = PK_NEW(arena, uint32_t, set_count);
    for (uint32_t i = 0; i < *count; i++) {
        float *mean = &means[sets[i] * width], share = 1 / (float)++sizes[sets[i]];
        const float *record = (const float *)records + i * width;
        for (size_t k = 0; k < width; k++)
            mean[k] += (record[k] - mean[k]) * share;
    }
    *count = set_count;
    return means;
}

static void merge_cells(pk_arena *arena, pk_arena *scratch, const uint32_t *cells,
                        pk_surface *surface)
{
    uint32_t *points = pk_make_sets(scratch, surface->point_count);
    uint32_t *paints = pk_make_sets(scratch, surface->paint_count);
    uint32_t *shades = pk_make_sets(scratch, surface->shade_count);
    for (uint32_t i = 0; i < 3 * surface->triangle_count; i++) {
        pk_surface_corner from = surface->corners[i], to = surface->corners[pk_next_corner(i)];
        /* Within a chart an edge comes again the other way round. */
        if (cells[from.point] != cells[to.point] ||
            (from.point > to.point && !(cells[from.point] & FEATURE_BIT)))
            continue;
        pk_join_sets(points, from.point, to.point);
        pk_join_sets(paints, from.paint, to.paint);
        if (from.shade != PK_NONE)
            pk_join_sets(shades, from.shade, to.shade);
    }
    uint32_t old_point_count = surface->point_count;
    surface->points = average_sets(arena, points, &surface->point_count, surface->points, 3);
    surface->shades = average_sets(arena, shades, &surface->shade_count, surface->shades, 3);
    surface->paints =
        average_sets(arena, paints, &surface->paint_count, surface->paints, surface->channel_count);
    for (uint32_t i = 0; i < old_point_count; i++)
        surface->point_sources[points[i]] = surface->point_sources[i];

    uint32_t kept = 0;
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        pk_surface_corner *corners = &surface->corners[3 * kept];
        for (uint32_t k = 0; k < 3; k++) {
            pk_surface_corner old = surface->corners[3 * i + k];
            corners[k] = (pk_surface_corner){points[old.point], paints[old.paint],
                                             old.shade == PK_NONE ? PK_NONE : shades[old.shade]};
        }
        if (pk_has_three_points(corners))
            surface->sources[kept++] = surface->sources[i];
    }
    surface->triangle_count = kept;
}

void pk_cluster_surface(pk_arena *arena, pk_surface *surface, uint32_t wanted, uint32_t fewest)
{
    /* A surface that lies askew to the grid leaves about three triangles in a side's square. */
    static const float triangles_per_square = 3;
    pk_arena scratch = pk_scratch(arena);
    uint32_t *cells = PK_NEW(&scratch, uint32_t, surface->point_count);
    float area = mark_features(&scratch, surface, cells);
    float side = sqrtf(triangles_per_square * area / (float)wanted);
    for (int attempt = 0; attempt < 3 && side > 0; attempt++) {
        find_cells(surface, side, cells);
        if (count_survivors(surface, cells) >= fewest) {
            merge_cells(arena, &scratch, cells, surface);
            break;
        }
        side /= 2;
    }
    pk_release(&scratch);
}
