#include "passes/simplify_views.h"

/* How many pixels within the outline one on it is worth, in a picture that the model fills. */
static const float outline_weight = 2;

/* The views lie on a Fibonacci spiral. */
pk_projection pk_aim_projection(const pk_surface *surface, int index, int count, int side_pixels)
{
    static const float golden_angle = 2.39996323f;
    float margin_pixels = (float)side_pixels / 32;
    float height = 1 - (2 * (float)index + 1) / (float)count;
    float radius = sqrtf(1 - height * height), angle = golden_angle * (float)index + 0.3f;
    pk_vec3 back = {radius * sinf(angle), height, radius * cosf(angle)};
    pk_vec3 right = pk_normalize(pk_cross((pk_vec3){0, 1, 0}, back));
    pk_projection view = {{right, pk_cross(back, right), back}};
    pk_bounds seen = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < surface->point_count; i++)
        pk_enclose(&seen, pk_project(&view, surface->points[i]));
    float room = (float)side_pixels - 2 * margin_pixels;
    float across = room / pk_maxf(seen.max.x - seen.min.x, 0.01f);
    float up = room / pk_maxf(seen.max.y - seen.min.y, 0.01f);
    view.axes[0] = pk_scale(view.axes[0], across);
    view.axes[1] = pk_scale(view.axes[1], up);
    view.offset = (pk_vec3){margin_pixels - seen.min.x * across, margin_pixels - seen.min.y * up};
    return view;
}

static float twice_area(pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int pixel_before(float coordinate)
{
    return (int)pk_clampf(coordinate, 0, PK_SURVEY_SIDE - 1);
}

/* Pixels are sampled at whole coordinates. */
static void fill_triangle(pk_vec3 a, pk_vec3 b, pk_vec3 c, uint32_t triangle,
                          pk_survey_pixel *picture)
{
    int left = pixel_before(pk_minf(pk_minf(a.x, b.x), c.x)) + 1;
    int right = pixel_before(pk_maxf(pk_maxf(a.x, b.x), c.x));
    int bottom = pixel_before(pk_minf(pk_minf(a.y, b.y), c.y)) + 1;
    int top = pixel_before(pk_maxf(pk_maxf(a.y, b.y), c.y));
    if (left > right)
        return;
    float inverse = 1 / twice_area(a, b, c);
    for (int y = bottom; y <= top; y++) {
        for (int x = left; x <= right; x++) {
            pk_vec3 at = {(float)x, (float)y};
            float second = twice_area(a, at, c) * inverse, third = twice_area(a, b, at) * inverse;
            if (pk_minf(pk_minf(second, third), 1 - second - third) < 0)
                continue;
            float depth = a.z + second * (b.z - a.z) + third * (c.z - a.z);
            pk_survey_pixel *pixel = &picture[y * PK_SURVEY_SIDE + x];
            if (depth > pixel->depth)
                *pixel = (pk_survey_pixel){triangle, depth, {second, third}};
        }
    }
}

/* The area that a triangle shows to the viewer, doubled; 0 if it is culled. */
static float facing_area(const pk_surface *surface, const pk_vec3 *projected, uint32_t triangle)
{
    const pk_surface_corner *at = &surface->corners[3 * triangle];
    float area = twice_area(projected[at[0].point], projected[at[1].point], projected[at[2].point]);
    return pk_surface_material(surface, triangle)->two_sided ? fabsf(area) : pk_maxf(area, 0);
}

void pk_draw_surface(const pk_surface *surface, const pk_projection *view, pk_vec3 *projected,
                     pk_survey_pixel *picture)
{
    for (uint32_t i = 0; i < PK_SURVEY_PIXELS; i++)
        picture[i] = (pk_survey_pixel){PK_NONE, -1};
    for (uint32_t i = 0; i < surface->point_count; i++)
        projected[i] = pk_project(view, surface->points[i]);
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        const pk_surface_corner *at = &surface->corners[3 * i];
        if (facing_area(surface, projected, i) > 1e-9f &&
            pk_surface_material(surface, i)->alpha_mode == PK_ALPHA_OPAQUE)
            fill_triangle(projected[at[0].point], projected[at[1].point], projected[at[2].point], i,
                          picture);
    }
}

/* Whether a place lies in front of one of the four pixels around it, or nearly. */
static bool is_exposed(const pk_survey_pixel *picture, pk_vec3 at)
{
    static const float allowance = 0.002f;
    const pk_survey_pixel *low =
        &picture[pk_min(pixel_before(at.y), PK_SURVEY_SIDE - 2) * PK_SURVEY_SIDE +
                 pk_min(pixel_before(at.x), PK_SURVEY_SIDE - 2)];
    const pk_survey_pixel *high = low + PK_SURVEY_SIDE;
    return at.z + allowance >
           pk_minf(pk_minf(low[0].depth, low[1].depth), pk_minf(high[0].depth, high[1].depth));
}

/* A triangle may fall between the pixels, so its centre counts as one more. */
static void tally_view(const pk_surface *surface, const pk_vec3 *projected,
                       const pk_survey_pixel *picture, float *shown, float *facing)
{
    /* The less of the model a view shows, the more each pixel of its outline matters. */
    uint32_t covered = 1;
    for (uint32_t i = 0; i < PK_SURVEY_PIXELS; i++)
        covered += picture[i].triangle != PK_NONE;
    float outline_worth = outline_weight * PK_SURVEY_PIXELS / (float)covered;
    for (uint32_t i = PK_SURVEY_SIDE; i < PK_SURVEY_PIXELS - PK_SURVEY_SIDE; i++) {
        if (picture[i].triangle == PK_NONE)
            continue;
        int open_sides = (picture[i - 1].triangle == PK_NONE) +
                         (picture[i + 1].triangle == PK_NONE) +
                         (picture[i - PK_SURVEY_SIDE].triangle == PK_NONE) +
                         (picture[i + PK_SURVEY_SIDE].triangle == PK_NONE);
        shown[picture[i].triangle] += 1 + outline_worth * (float)open_sides;
    }
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        float area = facing_area(surface, projected, i) / 2;
        if (area <= 0)
            continue;
        const pk_surface_corner *at = &surface->corners[3 * i];
        pk_vec3 sum =
            pk_add(pk_add(projected[at[0].point], projected[at[1].point]), projected[at[2].point]);
        facing[i] +=
            1 + (pk_surface_material(surface, i)->alpha_mode == PK_ALPHA_OPAQUE ? area : 0);
        shown[i] += is_exposed(picture, pk_scale(sum, 1 / 3.0f));
    }
}

pk_survey pk_survey_surface(pk_arena *arena, const pk_surface *surface)
{
    pk_survey survey = {.exposures = PK_NEW(arena, float, surface->triangle_count)};
    pk_arena scratch = pk_scratch(arena);
    pk_vec3 *projected = PK_NEW(&scratch, pk_vec3, surface->point_count);
    float *facing = PK_NEW(&scratch, float, surface->triangle_count);
    for (int i = 0; i < PK_SURVEY_VIEWS; i++) {
        survey.views[i] = pk_aim_projection(surface, i, PK_SURVEY_VIEWS, PK_SURVEY_SIDE);
        survey.pictures[i] = PK_NEW(arena, pk_survey_pixel, PK_SURVEY_PIXELS);
        pk_draw_surface(surface, &survey.views[i], projected, survey.pictures[i]);
        tally_view(surface, projected, survey.pictures[i], survey.exposures, facing);
    }
    for (uint32_t i = 0; i < surface->triangle_count; i++)
        survey.exposures[i] /= pk_maxf(facing[i], 1);
    pk_release(&scratch);
    return survey;
}
