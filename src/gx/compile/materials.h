/* The one place where a material's intent becomes channels and TEV stages. */
#pragma once

#include "gx/compile/geometry.h"
#include "runtime/gx/polykiln_gx.h"
#include "texture/texture.h"

typedef struct pk_gx_material {
    /* Its colour and first stage are set when it is encoded. Until textures are made, each map in
     * use has texture 0. A material with no triangle has no stage and no map. */
    pk_gx_material_record record;
    pk_gx_stage_record stages[PK_GX_MAX_STAGES];
    pk_map maps[PK_GX_MAP_COUNT];

    unsigned maps_with_alpha;      /* a bit for each map whose alpha a stage reads */
    float texel_cutoff;            /* above 0, the cut-out is made in the colour map's texels */
    bool reads_color, reads_alpha; /* of the first channel */
    pk_color color_factor;
} pk_gx_material;

static inline bool pk_gx_uses_map(const pk_gx_material *material, int map)
{
    return pk_read16(material->record.textures[map]) != PK_GX_NO_TEXTURE;
}

/* Makes one for each of the scene's materials. */
bool pk_gx_lower_materials(pk_job *job, const pk_scene *scene, pk_gx_material **materials);

pk_gx_vertex_needs pk_gx_needs_of(const pk_gx_material *material, pk_textures textures);
