#include "n64/compile/fit_patch.h"

#include "n64/compile/materials.h"
#include "texture/error.h"

enum {
    LONGEST_SMALL_SIDE = 256, /* such an image may fit whole, so its window never exceeds it */
    PIXELS_FOR_EACH_PROBE = 8,
    FEWEST_PROBES = 512,
};

static const float farthest_pixel = 1e9f;  /* so that every point fits an int */
static const float widest_clamped = 1.25f; /* in periods */
static const float on_edge_pixels = 1 / 64.0f;

static int image_side(const pk_n64_patch *patch, int axis)
{
    return axis == 0 ? patch->image.width : patch->image.height;
}

static pk_n64_box bounds_of(const pk_n64_patch *patch)
{
    pk_n64_box box = PK_N64_EMPTY_BOX;
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        box = pk_n64_join_boxes(box, pk_n64_triangle_box(patch, i));
    return box;
}

/* A filter reaches half a pixel out, but UVs that stop on a pixel's edge mean to show no more. */
static int first_pixel(float low, bool nearest)
{
    if (fabsf(low - rintf(low)) < on_edge_pixels)
        return pk_round(low);
    return (int)floorf(nearest ? low : low - 0.5f + on_edge_pixels);
}

static pk_n64_image_window find_window(const pk_n64_patch *patch, pk_n64_box bounds, int axis)
{
    int side = image_side(patch, axis);
    pk_wrap wrap = patch->look.wraps[axis];
    if (patch->look.scrolls)
        return (pk_n64_image_window){0, side, wrap, .must_wrap = wrap != PK_WRAP_CLAMP};
    float low = bounds.low.axes[axis], high = bounds.high.axes[axis];
    int start = first_pixel(low, patch->look.nearest);
    int end = -first_pixel(-high, patch->look.nearest);
    if (end <= start) {
        start -= !patch->look.nearest;
        end++;
    }
    if (wrap == PK_WRAP_CLAMP) {
        start = pk_clamp(start, 0, side - 1);
        return (pk_n64_image_window){start, pk_clamp(end - start, 1, side - start), PK_WRAP_CLAMP};
    }
    if (end - start < side)
        return (pk_n64_image_window){start, end - start, PK_WRAP_CLAMP};

    /* One whole period may be a tile that meets its copy on the next face. */
    float period_start = floorf((low + on_edge_pixels) / side) * side;
    bool can_tile = wrap == PK_WRAP_REPEAT && pk_is_power_of_two(side);
    if (high <= period_start + side + on_edge_pixels)
        return (pk_n64_image_window){(int)period_start, side, can_tile ? wrap : PK_WRAP_CLAMP};
    if (side > LONGEST_SMALL_SIDE && high - low <= widest_clamped * side)
        return (pk_n64_image_window){start, end - start, PK_WRAP_CLAMP};
    return (pk_n64_image_window){0, side, wrap, .must_wrap = true};
}

/* For each triangle, a number that it shares with those whose corners it shares. */
static uint32_t *find_islands(pk_arena *arena, const pk_mesh *mesh, const pk_n64_patch *patch)
{
    typedef struct corner {
        pk_vec3 position;
        pk_n64_image_point point;
    } corner;
    uint32_t count = 3 * patch->triangle_count;
    corner *corners = PK_NEW(arena, corner, count);
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (corner){mesh->positions[mesh->indices[3 * patch->triangles[i / 3] + i % 3]],
                              patch->corners[i]};
    uint32_t *numbers = PK_NEW(arena, uint32_t, count);
    uint32_t *sets =
        pk_make_sets(arena, pk_number_distinct(arena, corners, count, sizeof *corners, numbers));
    for (uint32_t i = 0; i < count; i++)
        pk_join_sets(sets, numbers[i], numbers[i - i % 3]);
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        numbers[i] = pk_find_set(sets, numbers[3 * i]);
    return numbers;
}

/* In periods. */
static float widest_face(const pk_n64_patch *patch, int axis)
{
    float widest = 0;
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        widest = pk_maxf(widest, pk_n64_box_side(pk_n64_triangle_box(patch, i), axis));
    return widest / image_side(patch, axis);
}

static bool stays_in_window(pk_n64_image_window window, pk_n64_box bounds, int axis)
{
    float slack = 0.02f * window.length;
    return !window.must_wrap && bounds.low.axes[axis] >= window.start - slack &&
           bounds.high.axes[axis] <= window.start + window.length + slack;
}

/* Moves each island to the first period, if the window need then no longer wrap. */
static void gather_islands(pk_arena *arena, const pk_mesh *mesh, pk_n64_patch *patch, int axis)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t count = 3 * patch->triangle_count, *islands = find_islands(&scratch, mesh, patch);
    pk_n64_box *boxes = PK_NEW(&scratch, pk_n64_box, count);
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        boxes[islands[i]] = PK_N64_EMPTY_BOX;
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        boxes[islands[i]] = pk_n64_join_boxes(boxes[islands[i]], pk_n64_triangle_box(patch, i));

    pk_n64_patch moved = *patch;
    moved.corners = PK_COPY(&scratch, patch->corners, count);
    float period = image_side(patch, axis) * (patch->look.wraps[axis] == PK_WRAP_MIRROR ? 2 : 1);
    for (uint32_t i = 0; i < count; i++) {
        pk_n64_box box = boxes[islands[i / 3]];
        float middle = (box.low.axes[axis] + box.high.axes[axis]) / 2;
        moved.corners[i].axes[axis] -= floorf(middle / period) * period;
    }
    if (!find_window(&moved, bounds_of(&moved), axis).must_wrap) {
        memcpy(patch->corners, moved.corners, count * sizeof *moved.corners);
        patch->has_moved = true;
    }
    pk_release(&scratch);
}

pk_n64_patch pk_n64_make_patch(pk_arena *arena, const pk_mesh *mesh, pk_pixels image,
                               pk_n64_look look, const uint32_t *triangles, uint32_t count)
{
    pk_n64_patch patch = {look, image, count, triangles, .is_inside = true};
    patch.corners = PK_NEW(arena, pk_n64_image_point, 3 * (size_t)count);
    for (uint32_t i = 0; mesh->uvs && i < count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            pk_vec2 uv = mesh->uvs[mesh->indices[3 * triangles[i] + corner]];
            patch.corners[3 * i + corner] = (pk_n64_image_point){
                {pk_clampf(uv.x * image.width, -farthest_pixel, farthest_pixel),
                 pk_clampf(uv.y * image.height, -farthest_pixel, farthest_pixel)}};
        }
    }
    pk_n64_box bounds = bounds_of(&patch);
    for (int axis = 0; axis < 2; axis++) {
        /* A small image loses nothing by repeating. */
        if (find_window(&patch, bounds, axis).must_wrap &&
            image_side(&patch, axis) > LONGEST_SMALL_SIDE / 4 &&
            widest_face(&patch, axis) <= widest_clamped) {
            gather_islands(arena, mesh, &patch, axis);
            bounds = bounds_of(&patch);
        }
        patch.window[axis] = find_window(&patch, bounds, axis);
        patch.is_inside &= stays_in_window(patch.window[axis], bounds, axis);
    }
    return patch;
}

float pk_n64_widest_repeating_face(const pk_n64_patch *patch)
{
    float widest = patch->look.scrolls ? INFINITY : 0;
    for (int axis = 0; axis < 2 && !patch->is_inside; axis++) {
        if (patch->window[axis].must_wrap)
            widest = pk_maxf(widest, widest_face(patch, axis));
        else if (!stays_in_window(patch->window[axis], bounds_of(patch), axis))
            return INFINITY;
    }
    return widest;
}

static void fold_axis(pk_n64_patch *patch, int axis)
{
    double side = image_side(patch, axis);
    for (uint32_t i = 0; i < patch->triangle_count; i++) {
        pk_n64_box box = pk_n64_triangle_box(patch, i);
        int period = (int)floor((box.low.axes[axis] + box.high.axes[axis]) / 2 / side);
        bool is_mirrored = patch->window[axis].wrap == PK_WRAP_MIRROR && period % 2;
        for (uint32_t corner = 3 * i; corner < 3 * i + 3; corner++) {
            double within = patch->corners[corner].axes[axis] - period * side;
            patch->corners[corner].axes[axis] = (float)(is_mirrored ? side - within : within);
        }
    }
    patch->has_moved = true;
}

pk_n64_patch pk_n64_fold_patch(pk_arena *arena, const pk_n64_patch *patch)
{
    pk_n64_patch folded = *patch;
    if (!patch->is_inside)
        folded.corners = PK_COPY(arena, patch->corners, 3 * (size_t)patch->triangle_count);
    for (int axis = 0; axis < 2; axis++)
        if (patch->window[axis].must_wrap)
            fold_axis(&folded, axis);
    return folded;
}

static void measure_areas(pk_arena *arena, const pk_mesh *mesh, pk_n64_patch *patch)
{
    patch->areas = PK_NEW(arena, float, patch->triangle_count);
    double total = 0;
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        total += patch->areas[i] = pk_triangle_area(mesh, patch->triangles[i]);
    patch->area = (float)total;
}

void pk_n64_probe_patch(pk_arena *arena, const pk_mesh *mesh, pk_n64_patch *patch)
{
    measure_areas(arena, mesh, patch);
    int pixels = patch->window[0].length * patch->window[1].length;
    uint32_t count = pk_clamp(pixels / PIXELS_FOR_EACH_PROBE, FEWEST_PROBES, PK_N64_MOST_PROBES);
    patch->probe_count = count;
    patch->probes = PK_NEW(arena, pk_n64_probe, count);
    patch->probe_colors = PK_NEW(arena, pk_rgba, count);
    double passed = patch->areas[0];
    for (uint32_t i = 0, triangle = 0; i < count; i++) {
        while (passed < (i + 0.5) / count * patch->area && triangle + 1 < patch->triangle_count)
            passed += patch->areas[++triangle];
        patch->probes[i] = pk_n64_spread_probe(triangle, i);
        pk_n64_image_point point = pk_n64_probe_point(patch->corners, patch->probes[i]);
        __builtin_prefetch(patch->image.rgba + pk_n64_pixel_under(patch, point));
    }
    for (uint32_t i = 0; i < count; i++)
        patch->probe_colors[i] =
            pk_n64_patch_color(patch, pk_n64_probe_point(patch->corners, patch->probes[i]));
}

/* A colour's channels, 16 bits apart, so that one multiplication scales them all. */
static uint64_t spread(pk_rgba color)
{
    return color.r | (uint64_t)color.g << 16 | (uint64_t)color.b << 32 | (uint64_t)color.a << 48;
}

static uint64_t mix(uint64_t a, uint64_t b, uint64_t share_of_256)
{
    const uint64_t ones = 0x0001000100010001;
    return (a * (256 - share_of_256) + b * share_of_256 + 128 * ones) >> 8 & 255 * ones;
}

pk_rgba pk_n64_sample(pk_pixels pixels, pk_n64_image_point point, const uint8_t wraps[2],
                      bool nearest)
{
    int64_t x = (int64_t)(point.axes[0] * 256) - (nearest ? 0 : 128);
    int64_t y = (int64_t)(point.axes[1] * 256) - (nearest ? 0 : 128);
    int left = pk_wrap_index((int)(x >> 8), pixels.width, wraps[0]);
    const pk_rgba *top =
        pixels.rgba + (size_t)pk_wrap_index((int)(y >> 8), pixels.height, wraps[1]) * pixels.width;
    if (nearest)
        return top[left];
    int right = pk_wrap_index((int)(x >> 8) + 1, pixels.width, wraps[0]);
    const pk_rgba *bottom =
        pixels.rgba +
        (size_t)pk_wrap_index((int)(y >> 8) + 1, pixels.height, wraps[1]) * pixels.width;
    uint64_t mixed = mix(mix(spread(top[left]), spread(top[right]), x & 255),
                         mix(spread(bottom[left]), spread(bottom[right]), x & 255), y & 255);
    return (pk_rgba){mixed & 255, mixed >> 16 & 255, mixed >> 32 & 255, mixed >> 48};
}

pk_rgba pk_n64_wanted_color(const pk_n64_look *look, pk_rgba color)
{
    if (look->alpha_mode == PK_ALPHA_OPAQUE)
        color.a = 255;
    else if (look->alpha_mode == PK_ALPHA_CUTOUT)
        color.a = color.a >= look->cutoff ? 255 : 0;
    else if (look->alpha_mode == PK_ALPHA_ADDITIVE)
        color = pk_n64_as_glow(color);
    if (pk_pack_rgba(look->tint) == UINT32_MAX)
        return color;
    return (pk_rgba){(color.r * look->tint.r + 127) / 255, (color.g * look->tint.g + 127) / 255,
                     (color.b * look->tint.b + 127) / 255, color.a};
}

void pk_n64_want_colors(const pk_n64_look *look, pk_rgba *colors, size_t count)
{
    if (look->alpha_mode == PK_ALPHA_OPAQUE && pk_pack_rgba(look->tint) == UINT32_MAX)
        for (size_t i = 0; i < count; i++)
            colors[i].a = 255;
    else
        for (size_t i = 0; i < count; i++)
            colors[i] = pk_n64_wanted_color(look, colors[i]);
}

double pk_n64_color_error(const pk_n64_look *look, pk_rgba *a, pk_rgba *b, uint32_t count)
{
    return pk_mean_squared_error((pk_pixels){(int)count, 1, a}, (pk_pixels){(int)count, 1, b},
                                 look->alpha_mode == PK_ALPHA_OPAQUE ? PK_ERROR_COLOR
                                                                     : PK_ERROR_PREMULTIPLIED);
}
