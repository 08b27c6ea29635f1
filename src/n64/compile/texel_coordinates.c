#include "n64/compile/texel_coordinates.h"

enum {
    STEPS_PER_TEXEL = 1 << PK_TEXEL_FRACTION_BITS,
    /* Short of the 1024 that can be stored, as the RDP also samples a little outside a face. */
    REACH_TEXELS = 1000,
};

static void map_axis(const pk_n64_surface *surface, const pk_n64_texture *texture, int axis,
                     pk_uv_range *range, pk_n64_texel_map *map)
{
    const pk_map *sampling = &surface->material.map;
    double start = axis == 0 ? surface->uv_origin.x : surface->uv_origin.y;
    double length = axis == 0 ? surface->uv_size.x : surface->uv_size.y;
    double texels = axis == 0 ? texture->width : texture->height;
    if (surface->tiling.count > 0)
        texels = surface->tiling.span_texels[axis];
    double reach = REACH_TEXELS * length / texels;
    range->axes[axis] = (pk_uv_axis){axis == 0 ? sampling->wrap_u : sampling->wrap_v, start, length,
                                     start - reach, start + reach};

    /* The RDP's filter has a texel's centre at a whole coordinate, and its point sampler a
     * texel's corner. */
    map->scale[axis] = STEPS_PER_TEXEL * texels / length;
    map->offset[axis] = -start * map->scale[axis] - (sampling->nearest ? 0 : STEPS_PER_TEXEL / 2.0);
}

bool pk_n64_place_texels(pk_job *job, pk_n64_surfaces *fitted, pk_n64_texel_coordinates *placed)
{
    uint32_t count = fitted->surfaces.count;
    pk_uv_range *ranges = PK_NEW(&job->arena, pk_uv_range, count);
    pk_n64_texel_map *maps = PK_NEW(&job->arena, pk_n64_texel_map, count);
    for (uint32_t i = 0; i < count; i++) {
        const pk_n64_surface *surface = &fitted->surfaces.items[i];
        ranges[i].material_name = surface->material.name;
        ranges[i].is_textured = surface->texture != PK_NONE && !surface->tiling.sphere_scale[0];
        for (int axis = 0; ranges[i].is_textured && axis < 2; axis++)
            map_axis(surface, &fitted->textures.items[surface->texture], axis, &ranges[i],
                     &maps[i]);
    }
    *placed = (pk_n64_texel_coordinates){ranges, maps, NULL};
    if (pk_uvs_are_in_range(&fitted->mesh, ranges))
        return true;

    if (!pk_split_wide_faces(job, &fitted->mesh, ranges))
        return false;
    placed->shifts = pk_choose_uv_shifts(&job->arena, &fitted->mesh, ranges, count);
    return true;
}
