#include "n64/tiny3d/preview_material.h"

#include "n64/format/tmem.h"
#include "n64/texture/formats.h"

enum { SPHERE_SCALE_PER_TEXEL = 64 };

/* Also gives the tile's first and last texel, in quarters. */
static pk_tile_axis tile_axis(const pk_t3d_axis *axis, int side, uint16_t *first, uint16_t *last)
{
    bool can_repeat = pk_is_power_of_two(side);
    float length = axis->clamps && can_repeat ? axis->high - axis->low + 1 : (float)side;
    bool repeats = can_repeat && (!axis->clamps || length > (float)side);
    *first = (uint16_t)pk_round(4 * axis->low);
    *last = (uint16_t)pk_round(4 * (axis->low + length - 1));
    return (pk_tile_axis){.mode = (axis->clamps ? PK_G_TX_CLAMP : 0) |
                                  (repeats && axis->mirrors ? PK_G_TX_MIRROR : 0),
                          .mask = repeats ? __builtin_ctz(side) : 0,
                          .shift = (uint8_t)axis->shift};
}

/* LoadTile moves nothing smaller than a byte. */
static void load_sprite(pk_n64_output *out, const pk_texture *sprite, pk_t3d_sprite_place place,
                        pk_tile tile)
{
    tile.size = pk_max(tile.size, PK_G_IM_SIZ_8B);
    uint32_t width =
        8 * (uint32_t)pk_level_bytes(sprite->format, sprite->width, 1) / pk_texel_bits(tile.size);
    pk_n64_send(out, pk_dp_set_texture_image(tile.format, tile.size, width, place.texels));
    pk_n64_send(out, pk_dp_set_tile(PK_G_TX_LOADTILE, tile));
    pk_n64_send(out, pk_dp_load_tile(PK_G_TX_LOADTILE, pk_whole_area(width, sprite->height)));
    if (!sprite->palette_format)
        return;
    pk_n64_send(out, pk_dp_set_texture_image(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_16B, 1, place.palette));
    pk_n64_send(out, pk_dp_set_tile(PK_G_TX_LOADTILE, (pk_tile){.tmem_words = PK_TMEM_HALF_WORDS}));
    pk_n64_send(out, pk_dp_load_tlut(PK_G_TX_LOADTILE, sprite->format->palette_entries));
}

/* Returns the palette mode, which the last sprite decides. */
static uint32_t set_textures(pk_n64_output *out, const pk_t3d_bundle *bundle,
                             const pk_t3d_sprite_place *places, uint32_t material)
{
    const uint32_t *sprites = bundle->sprites_of[material];
    uint32_t free_word = 0, palette_mode = PK_G_TT_NONE;
    for (int i = 0; i < PK_T3D_TEXTURES; i++) {
        if (sprites[i] == PK_NONE)
            continue;
        const pk_texture *sprite = &bundle->sprites.items[sprites[i]];
        const pk_t3d_axis *axes = bundle->model.materials.items[material].textures[i].axes;
        bool is_loaded = i > 0 && sprites[i] == sprites[0];
        pk_tile tile = {.format = pk_n64_image_format(sprite->format),
                        .size = pk_n64_image_size(sprite->format),
                        .tmem_words = is_loaded ? 0 : free_word};
        tile.line_words = pk_tile_line_words(tile.size, sprite->width);
        if (!is_loaded)
            load_sprite(out, sprite, places[sprites[i]], tile);
        free_word += tile.line_words * sprite->height;
        palette_mode = sprite->palette_format ? PK_G_TT_RGBA16 : PK_G_TT_NONE;

        pk_texel_area area;
        tile.s = tile_axis(&axes[0], sprite->width, &area.left, &area.right);
        tile.t = tile_axis(&axes[1], sprite->height, &area.top, &area.bottom);
        pk_n64_send(out, pk_dp_set_tile(i, tile));
        pk_n64_send(out, pk_dp_set_tile_size(i, area));
    }
    return palette_mode;
}

/* With antialiasing on, libdragon turns an alpha test into coverage times alpha. */
static uint32_t render_mode(const pk_t3d_material *material, uint32_t own_modes)
{
    uint32_t mode = own_modes & PK_G_AC_THRESHOLD ? PK_G_RM_AA_ZB_TEX_EDGE : PK_G_RM_AA_ZB_OPA_SURF;
    if (material->blender)
        mode = PK_AA_EN | PK_Z_CMP | PK_Z_UPD | PK_IM_RD | PK_CVG_DST_WRAP | PK_FORCE_BL |
               (own_modes & PK_G_AC_THRESHOLD) | (material->blender & 0xFFFF0000);
    if (material->combiner & PK_T3D_TWO_CYCLES)
        mode &= ~PK_BLENDER_FIRST_CYCLE;
    return mode | (own_modes & PK_ZMODE_MASK);
}

static void set_vertex_state(pk_n64_player *player, const pk_t3d_material *material)
{
    uint32_t flags = material->flags;
    player->geometry_mode = PK_G_SHADING_SMOOTH | (flags & PK_T3D_DEPTH ? PK_G_ZBUFFER : 0) |
                            (flags & PK_T3D_SHADED ? PK_G_SHADE : 0) |
                            (flags & PK_T3D_CULL_FRONT ? PK_G_CULL_FRONT : 0) |
                            (flags & PK_T3D_CULL_BACK ? PK_G_CULL_BACK : 0) |
                            (flags & PK_T3D_UNLIT ? 0 : PK_G_LIGHTING);
    player->texture = (pk_n64_texture_state){PK_TEXTURE_SCALE_ONE, PK_TEXTURE_SCALE_ONE,
                                             .on = flags & PK_T3D_TEXTURED};
    if (material->vertex_effect == PK_T3D_SPHERE_MAP) {
        player->geometry_mode |= PK_G_TEXTURE_GEN;
        player->texture.scale_s = material->textures[0].width * SPHERE_SCALE_PER_TEXEL;
        player->texture.scale_t = material->textures[0].height * SPHERE_SCALE_PER_TEXEL;
    }
}

void pk_t3d_apply_material(pk_n64_player *player, const pk_t3d_bundle *bundle,
                           const pk_t3d_sprite_place *places, uint32_t index)
{
    static const pk_combiner_cycle shade = {{PK_CC_0, PK_CC_0, PK_CC_0, PK_CC_SHADE},
                                            {PK_CC_0, PK_CC_0, PK_CC_0, PK_CC_1}};
    static const uint8_t color_opcodes[] = {PK_G_SETPRIMCOLOR, PK_G_SETENVCOLOR,
                                            PK_G_SETBLENDCOLOR};
    pk_t3d_material material = bundle->model.materials.items[index];
    if (!material.combiner || material.textures[0].reference || material.textures[1].reference)
        material = (pk_t3d_material){.combiner = pk_dp_set_combine(shade, shade) << 8 >> 8,
                                     .flags = PK_T3D_DEPTH | PK_T3D_SHADED | PK_T3D_CULL_BACK};
    set_vertex_state(player, &material);

    pk_n64_output *out = &player->output;
    pk_n64_send(out, pk_dp_pipe_sync());
    uint64_t modes = (material.other_modes & material.other_mode_mask) |
                     ((uint64_t)PK_G_TF_BILERP << 32 & ~material.other_mode_mask);
    player->other_mode_high = PK_G_TP_PERSP | PK_G_TC_FILT | (modes >> 32 & PK_G_TF_MASK) |
                              (material.combiner & PK_T3D_TWO_CYCLES ? PK_G_CYC_2CYCLE : 0) |
                              set_textures(out, bundle, places, index);
    player->other_mode_low = render_mode(&material, (uint32_t)modes);
    pk_n64_send(out, pk_dp_set_other_mode(player->other_mode_high, player->other_mode_low));
    pk_n64_send(out, pk_gfx_command(PK_G_SETCOMBINE, 0) | material.combiner << 8 >> 8);
    for (int i = 0; i < PK_T3D_COLORS; i++)
        if (material.colors_set >> i & 1 || (i == PK_T3D_BLEND && modes & PK_G_AC_THRESHOLD))
            pk_n64_send(out, pk_gfx_command(color_opcodes[i], material.colors[i]));
}
