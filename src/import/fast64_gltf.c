#include "import/fast64_gltf.h"

#include "runtime/n64/rdp.h"

bool pk_fast64_flag(pk_gltf *gltf, const json_t *object, const char *key, bool fallback)
{
    const json_t *value = json_object_get(object, key);
    return json_is_boolean(value) ? json_is_true(value)
                                  : pk_gltf_whole(gltf, object, key, fallback) != 0;
}

static float read_within(pk_gltf *gltf, const json_t *object, const char *key, float fallback,
                         float least, float most)
{
    float value = pk_gltf_number(gltf, object, key, fallback);
    if (value == fallback || (value >= least && value <= most))
        return value;
    pk_gltf_fail(gltf, "a tile's \"%s\" must be from %g to %g", key, least, most);
    return fallback;
}

pk_wrap pk_fast64_read_axis(pk_gltf *gltf, const json_t *field, bool is_automatic,
                            pk_tile_setting *axis)
{
    const float last_texel = 1023.75f;
    bool clamps = pk_fast64_flag(gltf, field, "clamp", false);
    bool mirrors = pk_fast64_flag(gltf, field, "mirror", false);
    axis->reflects = clamps && mirrors;
    if (!is_automatic) {
        axis->shift = (int)read_within(gltf, field, "shift", 0, -5, 10);
        axis->low = read_within(gltf, field, "low", 0, 0, last_texel);
        axis->high = read_within(gltf, field, "high", -1, 0, last_texel);
        axis->mask = (int)read_within(gltf, field, "mask", -1, 0, 15);
    }
    return clamps ? PK_WRAP_CLAMP : mirrors ? PK_WRAP_MIRROR : PK_WRAP_REPEAT;
}

void pk_fast64_read_scale(pk_gltf *gltf, const json_t *object, const char *key, pk_fast64 *stated)
{
    pk_gltf_numbers(gltf, object, key, stated->scale, 2);
    for (int axis = 0; axis < 2; axis++) {
        if (stated->scale[axis] < 0 || stated->scale[axis] > 1)
            pk_gltf_fail(gltf, "\"%s\" must be from 0 to 1", key);
        if (json_object_get(object, key)) /* the RSP's least step */
            stated->scale[axis] = pk_maxf(stated->scale[axis], 0x1p-16f);
    }
}

static void note_losses(pk_gltf *gltf, const pk_fast64 *stated, pk_fast64_modes modes)
{
    if (modes.has_mipmaps || pk_combiner_reads(stated, PK_IN_LOD_FRACTION))
        pk_gltf_note(gltf, "its mipmaps are left out, and LOD_FRACTION is 0");
    if (modes.dithers_alpha)
        pk_gltf_note(gltf, "its alpha is compared with a cutoff, and not with noise");
    if (modes.has_own_lights && modes.lighting)
        pk_gltf_note(gltf, "its own lights are left out, and the game's shine on it");
    if (modes.has_effects)
        pk_gltf_note(gltf, "its F3DEX3 effects, such as cel shading, are left out");
}

void pk_fast64_finish(pk_gltf *gltf, pk_fast64 stated, pk_fast64_modes modes, pk_material *material)
{
    if (!pk_gltf_ok(gltf))
        return;
    note_losses(gltf, &stated, modes);
    if (stated.cycle_count == 2)
        pk_swap_texels(stated.cycles[1]);
    if (modes.compares_alpha || modes.dithers_alpha)
        stated.render_mode =
            (stated.render_mode ? stated.render_mode : PK_G_RM_AA_ZB_OPA_SURF & ~PK_ALPHA_CVG_SEL) |
            PK_G_AC_THRESHOLD;
    if (!modes.depth)
        stated.render_mode &= ~(uint32_t)(PK_Z_CMP | PK_Z_UPD);
    if (modes.texgen)
        stated.texgen = modes.texgen_linear ? PK_TEXGEN_LINEAR : PK_TEXGEN_SPHERE;
    stated.culls_front = modes.cull_front && !modes.cull_back;

    material->lit = modes.lighting;
    material->two_sided = !modes.cull_front && !modes.cull_back;
    material->alpha_cutoff = modes.compares_alpha && modes.sets_blend ? modes.blend.a : 0.5f;
    material->maps[PK_MAP_COLOR].nearest = material->maps[PK_MAP_SECOND].nearest = modes.nearest;
    pk_fast64_attach(&gltf->job->arena, stated, material);
}
