#include "n64/compile/set_state.h"

#include "n64/format/layout.h"

/* Palettes load through a tile of their own, so no tile is changed while a load is using it. */
enum { PALETTE_TILE = PK_G_TX_LOADTILE - 1, BANK_COLORS = 16 };

/* A pipe sync waits for all that a load sync or a tile sync would. */
static void wait_for_rdp(pk_n64_list_writer *list)
{
    if (!list->known.is_idle)
        pk_put_gfx(list->out, pk_dp_pipe_sync());
    list->known.is_idle = true;
}

static void set(pk_n64_list_writer *list, pk_gfx *known, pk_gfx command)
{
    if (*known != command)
        pk_put_gfx(list->out, command);
    *known = command;
}

static void sync_and_set(pk_n64_list_writer *list, pk_gfx *known, pk_gfx command)
{
    if (*known != command)
        wait_for_rdp(list);
    set(list, known, command);
}

static void set_geometry_mode(pk_n64_list_writer *list, uint32_t mode)
{
    const pk_n64_dialect *dialect = list->dialect;
    uint32_t known = list->known.geometry_mode;
    uint32_t owned = PK_N64_OWNED_GEOMETRY_MODES & dialect->geometry_modes;
    list->known.geometry_mode = mode;
    if (mode != known && pk_n64_has(dialect, PK_SP_GEOMETRYMODE)) {
        pk_put_gfx(list->out, pk_sp_geometry_mode(dialect, owned & ~mode, mode));
        return;
    }
    uint32_t to_clear = (known ? known : owned) & ~mode, to_set = mode & ~known;
    if (to_clear)
        pk_put_gfx(list->out, pk_sp_geometry_mode(dialect, to_clear, 0));
    if (to_set)
        pk_put_gfx(list->out, pk_sp_geometry_mode(dialect, 0, to_set));
}

static void set_modes(pk_n64_list_writer *list, const pk_n64_draw_state *state)
{
    pk_n64_known_state *known = &list->known;
    bool is_textured = state->texture != PK_NONE;
    const uint16_t *scale = state->tiling.sphere_scale;
    set_geometry_mode(list, state->geometry_mode);
    set(list, &known->texture_switch,
        pk_sp_texture(list->dialect, scale[0] ? scale[0] : PK_TEXTURE_SCALE_ONE,
                      scale[1] ? scale[1] : PK_TEXTURE_SCALE_ONE, 0, PK_G_TX_RENDERTILE,
                      is_textured));

    /* With no texture, whichever filter is set may stay. */
    uint32_t high = state->mode_high | (is_textured ? 0 : known->mode_high & PK_G_TF_MASK);
    sync_and_set(
        list, &known->mode_high,
        pk_sp_set_other_mode(list->dialect, PK_SP_SETOTHERMODE_H, PK_N64_OWNED_HIGH_MODES, high));
    sync_and_set(list, &known->alpha_compare,
                 pk_sp_set_other_mode(list->dialect, PK_SP_SETOTHERMODE_L, ~PK_G_RM_MASK,
                                      state->mode_low & ~PK_G_RM_MASK));
    sync_and_set(list, &known->render_mode,
                 pk_sp_set_other_mode(list->dialect, PK_SP_SETOTHERMODE_L, PK_G_RM_MASK,
                                      state->mode_low & PK_G_RM_MASK));
}

static void set_primitive(pk_n64_list_writer *list, const pk_n64_draw_state *state)
{
    if (state->uses_primitive)
        set(list, &list->known.primitive,
            pk_dp_set_prim_color_and_fraction(state->primitive, state->lod_fraction));
}

static void set_colors(pk_n64_list_writer *list, const pk_n64_draw_state *state)
{
    sync_and_set(list, &list->known.combiner, state->combiner);
    if (state->uses_environment)
        sync_and_set(list, &list->known.environment, pk_dp_set_env_color(state->environment));
    if (state->uses_blend)
        sync_and_set(list, &list->known.blend, pk_dp_set_blend_color(state->blend));
    if (state->uses_fog_color)
        sync_and_set(list, &list->known.fog_color, pk_dp_set_fog_color(state->fog_color));
    set_primitive(list, state);
}

static void set_tile(pk_n64_list_writer *list, uint32_t index, pk_tile tile)
{
    sync_and_set(list, &list->known.tiles[index], pk_dp_set_tile(index, tile));
}

static void load_palette(pk_n64_list_writer *list, const pk_n64_texture *texture, uint32_t address,
                         uint32_t bank)
{
    wait_for_rdp(list);
    pk_put_gfx(list->out, pk_dp_set_texture_image(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_16B, 1, address));
    set_tile(list, PALETTE_TILE, (pk_tile){.tmem_words = PK_TMEM_HALF_WORDS + bank * BANK_COLORS});
    pk_put_gfx(list->out, pk_dp_load_tlut(PALETTE_TILE, texture->color_count));
    list->known.palettes[1] = 0;
    list->known.palettes[bank] = address;
}

/* A load only moves bytes, so it takes small texels in wider units: 16 bits suit LoadBlock, and 8
 * are the fewest that LoadTile can move. */
static void load_texels(pk_n64_list_writer *list, const pk_n64_texture *texture, uint32_t address,
                        uint32_t first_word)
{
    uint32_t row_bytes = pk_n64_row_bytes(texture), row_words = row_bytes / PK_TMEM_WORD_BYTES;
    bool as_block = pk_load_block_is_exact(row_words, texture->height);
    uint32_t size = pk_max(texture->size, as_block ? PK_G_IM_SIZ_16B : PK_G_IM_SIZ_8B);
    uint32_t width = 8 * row_bytes / pk_texel_bits(size);
    pk_tile tile = {.format = texture->format,
                    .size = size,
                    .line_words = as_block ? 0 : pk_tile_line_words(size, width),
                    .tmem_words = first_word};

    wait_for_rdp(list);
    pk_put_gfx(list->out,
               pk_dp_set_texture_image(texture->format, size, as_block ? 1 : width, address));
    set_tile(list, PK_G_TX_LOADTILE, tile);
    pk_put_gfx(list->out,
               as_block ? pk_dp_load_block(PK_G_TX_LOADTILE, width * texture->height,
                                           pk_load_block_dxt(row_words))
                        : pk_dp_load_tile(PK_G_TX_LOADTILE, pk_whole_area(width, texture->height)));
    list->known.texels[1] = 0; /* these may lie over them */
    list->known.texels[first_word > 0] = address;
    if (texture->color_count == 0)
        list->known.palettes[0] = list->known.palettes[1] = 0; /* these texels may lie over it */
}

/* A second load goes through the tiles that the first has just used, so it must wait for it. */
static void set_texture(pk_n64_list_writer *list, const pk_n64_draw_state *state, int index)
{
    uint32_t number = index ? state->tiling.second_texture : state->texture;
    const pk_n64_texture *texture = &list->textures[number];
    pk_n64_texture_place place = list->places[number];
    pk_tile tile = state->tiling.tiles[index];
    bool needs_palette = texture->color_count > 0 && (index == 0 || tile.palette) &&
                         list->known.palettes[tile.palette] != place.palette;
    bool needs_texels = list->known.texels[tile.tmem_words > 0] != place.texels;
    if (index > 0 && (needs_palette || needs_texels))
        list->known.is_idle = false;
    if (needs_palette)
        load_palette(list, texture, place.palette, tile.palette);
    if (needs_texels)
        load_texels(list, texture, place.texels, tile.tmem_words);
    set_tile(list, PK_G_TX_RENDERTILE + index, tile);
    sync_and_set(list, &list->known.tile_sizes[index],
                 pk_dp_set_tile_size(PK_G_TX_RENDERTILE + index, state->tiling.areas[index]));
}

/* The game's list may move the tile and change the primitive colour. */
static void call_live_list(pk_n64_list_writer *list, uint32_t live_number)
{
    uint32_t address = pk_segmented(list->live_segment, (live_number - 1) * PK_N64_LIVE_BYTES);
    wait_for_rdp(list);
    pk_put_gfx(list->out, pk_sp_display_list(list->dialect, address));
    list->known.tile_sizes[0] = list->known.primitive = 0;
}

/* Loads come last and use no tile that is set after them, so one sync serves for everything. */
void pk_n64_set_state(pk_n64_list_writer *list, const pk_n64_draw_state *state)
{
    pk_n64_draw_state cheapest = pk_n64_in_fewest_cycles(*state);
    set_modes(list, &cheapest);
    set_colors(list, &cheapest);
    for (int tile = 0; tile < state->tiling.count; tile++)
        set_texture(list, state, tile);
    if (state->live_number && list->live_segment)
        call_live_list(list, state->live_number);
    list->known.is_idle = false;
}

void pk_n64_set_shading(pk_n64_list_writer *list, const pk_n64_draw_state *state)
{
    set_geometry_mode(list, state->geometry_mode);
    set_primitive(list, state);
}

void pk_n64_end_list(pk_n64_list_writer *list)
{
    pk_n64_draw_state resting = pk_n64_resting_state();
    set_modes(list, &resting);
    pk_put_gfx(list->out, pk_sp_end_display_list(list->dialect));
}
