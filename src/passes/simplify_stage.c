#include "passes/simplify_stage.h"

pk_stage pk_copy_stage(pk_arena *arena, const pk_stage *from)
{
    const pk_surface *surface = &from->surface;
    size_t fit_count = (size_t)surface->paint_count * surface->channel_count;
    pk_stage copy = {
        .surface = *surface,
        .costs = {.quadrics = PK_COPY(arena, from->costs.quadrics, surface->point_count),
                  .extents = PK_COPY(arena, from->costs.extents, surface->point_count),
                  .fits = PK_COPY(arena, from->costs.fits, fit_count),
                  .shades = PK_COPY(arena, from->costs.shades, surface->shade_count)}};
    copy.surface.points = PK_COPY(arena, surface->points, surface->point_count);
    copy.surface.point_sources = PK_COPY(arena, surface->point_sources, surface->point_count);
    copy.surface.corners = PK_COPY(arena, surface->corners, 3 * (size_t)surface->triangle_count);
    return copy;
}

/* `numbers` holds each new number plus one. */
static uint32_t renumber(uint32_t *numbers, uint32_t old, uint32_t *count)
{
    if (old == PK_NONE)
        return PK_NONE;
    if (!numbers[old])
        numbers[old] = ++*count;
    return numbers[old] - 1;
}

static void copy_corner(const pk_stage *from, pk_surface_corner old, pk_stage *to,
                        pk_surface_corner made)
{
    pk_vec3 place = to->surface.points[made.point] = from->surface.points[old.point];
    to->surface.point_sources[made.point] = from->surface.point_sources[old.point];
    to->costs.quadrics[made.point] = from->costs.quadrics[old.point];
    to->costs.extents[made.point] = from->costs.extents[old.point];
    size_t channel_count = from->surface.channel_count;
    for (size_t channel = 0; channel < channel_count; channel++) {
        pk_channel_fit fit = from->costs.fits[old.paint * channel_count + channel];
        to->costs.fits[made.paint * channel_count + channel] = fit;
        pk_paint_values(&to->surface, made.paint)[channel] =
            pk_clampf(pk_affine_at(fit.value, place), fit.low, fit.high);
    }
    if (old.shade != PK_NONE) {
        to->costs.shades[made.shade] = from->costs.shades[old.shade];
        to->surface.shades[made.shade] = pk_normalize(from->costs.shades[old.shade]);
    }
}

pk_stage pk_compact_stage(pk_arena *arena, const pk_stage *from, const bool *is_dead,
                          uint32_t count)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t *points = PK_NEW(&scratch, uint32_t, from->surface.point_count);
    uint32_t *paints = PK_NEW(&scratch, uint32_t, from->surface.paint_count);
    uint32_t *shades = PK_NEW(&scratch, uint32_t, from->surface.shade_count);
    pk_surface_corner *olds = PK_NEW(&scratch, pk_surface_corner, 3 * (size_t)count);
    pk_stage stage = {.surface = from->surface};
    pk_surface *to = &stage.surface;
    to->point_count = to->paint_count = to->shade_count = to->triangle_count = 0;
    to->corners = PK_NEW(arena, pk_surface_corner, 3 * (size_t)count);
    to->sources = PK_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; to->triangle_count < count; i++) {
        if (is_dead[i])
            continue;
        for (uint32_t k = 0, corner = 3 * to->triangle_count; k < 3; k++, corner++) {
            pk_surface_corner old = olds[corner] = from->surface.corners[3 * i + k];
            to->corners[corner].point = renumber(points, old.point, &to->point_count);
            to->corners[corner].paint = renumber(paints, old.paint, &to->paint_count);
            to->corners[corner].shade = renumber(shades, old.shade, &to->shade_count);
        }
        to->sources[to->triangle_count++] = from->surface.sources[i];
    }
    to->points = PK_NEW(arena, pk_vec3, to->point_count);
    to->point_sources = PK_NEW(arena, uint32_t, to->point_count);
    to->paints = pk_allocate(arena, to->paint_count, to->channel_count * sizeof(float));
    to->shades = PK_NEW(arena, pk_vec3, to->shade_count);
    stage.costs = pk_make_costs(arena, to);
    for (uint32_t i = 0; i < 3 * count; i++)
        copy_corner(from, olds[i], &stage, to->corners[i]);
    pk_release(&scratch);
    return stage;
}

float pk_mean_stage_error(const pk_stage *stage)
{
    double cost = 0, extent = 1e-20;
    for (uint32_t i = 0; i < stage->surface.point_count; i++) {
        cost += pk_quadric_at(&stage->costs.quadrics[i], stage->surface.points[i]);
        extent += stage->costs.extents[i];
    }
    return (float)sqrt(fmax(cost, 0) / extent);
}
