#include "texture/swatches.h"

#include "base/plane.h"
#include "base/vector.h"
#include "texture/resize.h"

enum { MOST_TRIANGLES = 2048, MOST_PROBES_ALONG_AN_EDGE = 6, LEAST_VISIBLE_ALPHA = 128 };

/* In 8-bit steps: twice what rounding to five bits can do. */
static const float tolerance = 9;
/* More than a level that is still true moves a gradient. */
static const float sharp_detail = 32;
static const float most_false_share = 0.005f;

/* Red, green, blue and alpha, in 8-bit steps. */
typedef pk_floats channels;

typedef struct pk_swatch_probe {
    pk_vec2 uv;
    uint32_t island;
    float area;
    channels color; /* in the source */
} probe;

typedef struct pk_color_range {
    channels low, high;
} color_range;

static inline channels channels_of(const pk_rgba *texel)
{
    static const pk_ints masks = {0xFF, 0xFF00, 0xFF0000, 0x7F800000};
    static const channels scales = {1, 0x1p-8f, 0x1p-16f, 0x1p-23f};
    uint32_t word = texel->r | texel->g << 8 | texel->b << 16 | (uint32_t)texel->a << 24;
    return pk_to_floats((pk_ints)(pk_uints){word, word, word, word >> 1} & masks) * scales;
}

/* Filtered as a console filters. */
static inline channels sample(pk_pixels pixels, const pk_map *map, pk_vec2 uv)
{
    const float limit = 1 << 24, centre = map->nearest ? 0 : 0.5f;
    float x = pk_clampf(uv.x * pixels.width - centre, -limit, limit);
    float y = pk_clampf(uv.y * pixels.height - centre, -limit, limit);
    int left = pk_round_down(x), top = pk_round_down(y);
    float across = map->nearest ? 0 : x - left, down = map->nearest ? 0 : y - top;
    int columns[2] = {left, left + 1}, rows[2] = {top, top + 1};
    if (left < 0 || left + 1 >= pixels.width || top < 0 || top + 1 >= pixels.height) {
        for (int i = 0; i < 2; i++) {
            columns[i] = pk_wrap_index(left + i, pixels.width, map->wrap_u);
            rows[i] = pk_wrap_index(top + i, pixels.height, map->wrap_v);
        }
    }
    const pk_rgba *upper = pixels.rgba + (size_t)rows[0] * pixels.width;
    const pk_rgba *lower = pixels.rgba + (size_t)rows[1] * pixels.width;
    return (channels_of(upper + columns[0]) * (1 - across) +
            channels_of(upper + columns[1]) * across) *
               (1 - down) +
           (channels_of(lower + columns[0]) * (1 - across) +
            channels_of(lower + columns[1]) * across) *
               down;
}

/* For each corner, its island: triangles that share a UV are in one. */
static uint32_t *find_islands(pk_arena *arena, const pk_vec2 *uvs, uint32_t triangle_count,
                              uint32_t *island_count)
{
    uint32_t *corners = PK_NEW(arena, uint32_t, 3 * triangle_count);
    *island_count = pk_number_distinct(arena, uvs, 3 * triangle_count, sizeof *uvs, corners);
    const uint32_t *pieces = pk_find_pieces(arena, corners, triangle_count, *island_count);
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        corners[i] = pieces[corners[i]];
    return corners;
}

static void add_probe(pk_arena *arena, pk_swatches *swatches, pk_pixels source, bool ignores_alpha,
                      probe added)
{
    added.color = sample(source, &swatches->sampling, added.uv);
    if (!ignores_alpha && added.color[3] < LEAST_VISIBLE_ALPHA)
        return;
    color_range *range = &swatches->ranges[added.island];
    *range = (color_range){pk_min_floats(range->low, added.color),
                           pk_max_floats(range->high, added.color)};
    swatches->area += added.area;
    PK_PUSH(arena, &swatches->probes, added);
}

/* Cuts the triangle into equal small ones, and probes the middle of those that point as it does. */
static void probe_triangle(pk_arena *arena, pk_swatches *swatches, pk_pixels source,
                           bool ignores_alpha, const pk_vec2 corners[3], probe whole)
{
    pk_vec2 along = pk_subtract2(corners[1], corners[0]);
    pk_vec2 across = pk_subtract2(corners[2], corners[0]);
    float texels = (fabsf(along.x) + fabsf(across.x)) * source.width +
                   (fabsf(along.y) + fabsf(across.y)) * source.height;
    int steps = (int)pk_clampf(texels / 16, 2, MOST_PROBES_ALONG_AN_EDGE);
    whole.area *= 2.0f / (float)(steps * (steps + 1));
    for (int i = 0; i < steps; i++) {
        for (int k = 0; i + k < steps; k++) {
            whole.uv = pk_add2(corners[0], pk_add2(pk_scale2(along, (i + 1 / 3.0f) / steps),
                                                   pk_scale2(across, (k + 1 / 3.0f) / steps)));
            add_probe(arena, swatches, source, ignores_alpha, whole);
        }
    }
}

pk_swatches pk_find_swatches(pk_arena *arena, const pk_mesh *mesh, const uint32_t *triangles,
                             uint32_t count, pk_pixels source, const pk_texture_recipe *recipe)
{
    pk_swatches swatches = {.sampling = {.wrap_u = recipe->wrap_u,
                                         .wrap_v = recipe->wrap_v,
                                         .nearest = recipe->nearest},
                            .stay_inside = true};
    if (!mesh->uvs || !count)
        return swatches;
    pk_vec2 *uvs = PK_NEW(arena, pk_vec2, 3 * count);
    for (uint32_t i = 0; i < 3 * count; i++) {
        uvs[i] = mesh->uvs[mesh->indices[3 * triangles[i / 3] + i % 3]];
        swatches.stay_inside &= uvs[i].x >= 0 && uvs[i].x <= 1 && uvs[i].y >= 0 && uvs[i].y <= 1;
    }
    uint32_t island_count;
    const uint32_t *islands = find_islands(arena, uvs, count, &island_count);
    swatches.ranges = PK_NEW(arena, color_range, island_count);
    for (uint32_t i = 0; i < island_count; i++)
        swatches.ranges[i] = (color_range){.low = {255, 255, 255}};
    for (uint32_t i = 0; i < count; i += (count + MOST_TRIANGLES - 1) / MOST_TRIANGLES)
        probe_triangle(
            arena, &swatches, source, recipe->ignores_alpha, &uvs[3 * i],
            (probe){.island = islands[3 * i], .area = pk_triangle_area(mesh, triangles[i])});
    return swatches;
}

static bool any_color(pk_ints mask)
{
    return pk_mask_bits(mask) & 7;
}

static bool is_true(const pk_swatches *swatches, pk_pixels pixels, bool is_mipmap)
{
    float false_area = 0, smoothed_area = 0;
    for (uint32_t i = 0; i < swatches->probes.count; i++) {
        const probe *at = &swatches->probes.items[i];
        const color_range *range = &swatches->ranges[at->island];
        channels color = sample(pixels, &swatches->sampling, at->uv);
        if (any_color((range->low - color > tolerance) | (color - range->high > tolerance)))
            false_area += at->area;
        else if (is_mipmap &&
                 any_color(pk_max_floats(color - at->color, at->color - color) > sharp_detail))
            smoothed_area += at->area;
    }
    return false_area <= pk_maxf(most_false_share * swatches->area, smoothed_area);
}

bool pk_resizing_keeps_swatches(pk_job *job, pk_arena *arena, const pk_swatches *swatches,
                                pk_pixels source, int width, int height)
{
    const pk_map *map = &swatches->sampling;
    pk_resize_rules rules = {map->wrap_u, map->wrap_v, .nearest = map->nearest};
    return is_true(swatches, pk_resize(job, arena, source, width, height, &rules), false);
}

int pk_count_true_levels(pk_job *job, const pk_swatches *swatches, const pk_texture *texture)
{
    pk_arena scratch = pk_scratch(&job->arena);
    int level = swatches->probes.count ? 0 : texture->level_count;
    while (level < texture->level_count &&
           is_true(swatches, pk_decode_texture(job, &scratch, texture, level), level > 0))
        level++;
    pk_release(&scratch);
    return level;
}
