#include "n64/tiny3d/materials.h"

#include "n64/texture/formats.h"
#include "n64/texture/sprite.h"

enum {
    LONGEST_STEM = 32,
    /* libdragon's blender for plain translucency. */
    BLEND_BY_ALPHA = PK_BLEND_BY_ALPHA | PK_IM_RD,
    FAINTEST_RED = 1 << 24,
};

typedef struct sprite_file {
    const char *path; /* NULL until it is written */
    uint32_t hash;
} sprite_file;

typedef struct translator {
    const pk_t3d_outlet *outlet;
    const pk_n64_surfaces *fitted;
    sprite_file *sprites; /* for each texture */
    uint32_t sprite_count;
    uint64_t mode_mask;
} translator;

/* FNV-1a. */
static uint32_t hash_bytes(uint32_t hash, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 16777619u;
    return hash;
}

static uint32_t hash_command(uint32_t hash, pk_gfx command)
{
    uint8_t bytes[PK_GFX_BYTES];
    pk_store_gfx(bytes, command);
    return hash_bytes(hash, bytes, sizeof bytes);
}

/* With no dot in it, a sprite's name splits into its model's and its own in only one way. */
static const char *safe_stem(pk_arena *arena, const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    char *stem = pk_format(arena, "%.*s", pk_min((int)strcspn(name, "."), LONGEST_STEM), name);
    for (char *at = stem; *at; at++)
        if (!(*at >= '0' && *at <= '9') && !((*at | ' ') >= 'a' && (*at | ' ') <= 'z'))
            *at = '_';
    return stem;
}

static sprite_file write_sprite(translator *state, const pk_n64_texture *fitted,
                                const char *image_name)
{
    pk_job *job = state->outlet->job;
    const pk_texture_rules *rules = &pk_n64_texture_rules;
    pk_texture texture = {
        .name = image_name,
        .format =
            pk_texel_format_numbered(rules, fitted->format << PK_N64_SIZE_BITS | fitted->size),
        .width = fitted->width,
        .height = fitted->height,
        .level_count = 1,
        .palette_format = fitted->color_count
                              ? pk_palette_format_numbered(
                                    rules, fitted->palette_type == PK_G_TT_IA16 ? PK_G_IM_FMT_IA
                                                                                : PK_G_IM_FMT_RGBA)
                              : NULL,
        .palette = {fitted->palette, (size_t)fitted->color_count * PK_PALETTE_ENTRY_BYTES},
    };
    pk_writer rows = {.arena = &job->arena};
    for (int y = 0; y < fitted->height; y++)
        pk_put_bytes(&rows, fitted->texels + y * pk_n64_row_bytes(fitted),
                     pk_level_bytes(texture.format, texture.width, 1));
    texture.texels = pk_written(&rows);

    pk_bytes file = {0};
    pk_encode_sprite(job, &texture, state->outlet->request->options->sprite_version, &file);
    const char *suffix = pk_format(&job->arena, ".%s-%u.sprite", safe_stem(&job->arena, image_name),
                                   state->sprite_count++);
    return (sprite_file){pk_t3d_add_asset(state->outlet, suffix, file),
                         hash_bytes(2166136261u, file.data, file.size)};
}

static pk_t3d_axis translate_axis(pk_tile_axis axis, uint32_t low_quarters, uint32_t high_quarters)
{
    const int most_halvings = 10, shift_range = 16;
    return (pk_t3d_axis){.low = (float)low_quarters / 4,
                         .high = (float)high_quarters / 4,
                         .mask = (int8_t)axis.mask,
                         .shift =
                             (int8_t)(axis.shift - (axis.shift > most_halvings ? shift_range : 0)),
                         .mirrors = axis.mode & PK_G_TX_MIRROR,
                         .clamps = axis.mode & PK_G_TX_CLAMP};
}

/* Tiny3D sets up the tiles only when a hash changes, so the hash covers their settings. It covers
 * the texels and not the path, so models with equal textures share one in memory, as two tiles of
 * one texture do in TMEM. */
static pk_t3d_texture translate_texture(translator *state, const pk_n64_draw *draw, int index)
{
    const pk_n64_tiling *tiling = &draw->state.tiling;
    uint32_t number = index ? tiling->second_texture : draw->state.texture;
    const pk_n64_texture *fitted = &state->fitted->textures.items[number];
    sprite_file *sprite = &state->sprites[number];
    if (!sprite->path) {
        const pk_image *images = state->outlet->request->scene->images.items;
        const pk_image *image = tiling->images[index];
        if (!image)
            image = &images[state->fitted->surfaces.items[draw->surface].material.map.image];
        *sprite = write_sprite(state, fitted, image->name);
    }
    uint32_t hash = sprite->hash;
    for (int i = 0; i < tiling->count; i++) {
        hash = hash_command(hash, pk_dp_set_tile(0, tiling->tiles[i]));
        hash = hash_command(hash, pk_dp_set_tile_size(0, tiling->areas[i]));
    }
    pk_tile tile = tiling->tiles[index];
    pk_texel_area area = tiling->areas[index];
    return (pk_t3d_texture){.path = sprite->path,
                            .hash = hash ? hash : 1,
                            .width = fitted->width,
                            .height = fitted->height,
                            .axes = {translate_axis(tile.s, area.left, area.right),
                                     translate_axis(tile.t, area.top, area.bottom)}};
}

static bool is_decal(const pk_n64_draw_state *state)
{
    return (state->mode_low & PK_ZMODE_MASK) == PK_ZMODE_DEC;
}

/* Shade is always drawn: libdragon's fog reads its alpha, whatever the material. */
static uint32_t flags_of(const pk_n64_draw_state *state, const pk_n64_material *lowered)
{
    bool is_lit = lowered->shade == PK_N64_SHADE_LIT || lowered->lights_colors;
    return PK_T3D_SHADED | (is_lit ? 0 : PK_T3D_UNLIT) |
           (state->texture != PK_NONE ? PK_T3D_TEXTURED : 0) |
           (state->geometry_mode & PK_G_ZBUFFER ? PK_T3D_DEPTH : 0) |
           (state->geometry_mode & PK_G_CULL_FRONT ? PK_T3D_CULL_FRONT : 0) |
           (state->geometry_mode & PK_G_CULL_BACK ? PK_T3D_CULL_BACK : 0);
}

/* Tiny3D starts out believing each colour to be 0, and so would never set one that is. */
static uint32_t settable(uint32_t color)
{
    return color ? color : FAINTEST_RED;
}

static pk_t3d_material translate(translator *state, const pk_n64_draw *draw)
{
    const pk_n64_material *lowered = &state->fitted->surfaces.items[draw->surface].material;
    if (state->outlet->request->options->ignores_materials)
        return (pk_t3d_material){.name = lowered->name};
    const pk_n64_draw_state *from = &draw->state;
    bool is_cut_out = lowered->alpha_mode == PK_ALPHA_CUTOUT || from->uses_blend;
    uint32_t mode_low = (is_cut_out ? PK_G_AC_THRESHOLD : 0) | (is_decal(from) ? PK_ZMODE_DEC : 0);
    pk_t3d_material material = {
        .name = lowered->name,
        .combiner =
            from->combiner << 8 >> 8 | (from->mode_high & PK_G_CYC_2CYCLE ? PK_T3D_TWO_CYCLES : 0),
        .other_modes = ((uint64_t)from->mode_high << 32 | mode_low) & state->mode_mask,
        .other_mode_mask = state->mode_mask,
        .blender = from->is_translucent ? BLEND_BY_ALPHA : 0,
        .flags = flags_of(from, lowered),
        .vertex_effect =
            from->geometry_mode & PK_G_TEXTURE_GEN ? PK_T3D_SPHERE_MAP : PK_T3D_NO_EFFECT,
        .fog = lowered->has_fog ? PK_T3D_FOG_ON : PK_T3D_FOG_OFF,
        .colors_set = from->uses_primitive << PK_T3D_PRIMITIVE |
                      from->uses_environment << PK_T3D_ENVIRONMENT | is_cut_out << PK_T3D_BLEND,
        .colors = {settable(from->primitive), settable(from->environment), settable(from->blend)},
    };
    for (int i = 0; i < from->tiling.count; i++)
        material.textures[i] = translate_texture(state, draw, i);
    if (from->texture == PK_NONE) /* the filter stays behind for what the game draws next */
        material.other_modes |= (uint64_t)PK_G_TF_BILERP << 32;
    return material;
}

bool pk_t3d_make_materials(const pk_t3d_outlet *outlet, const pk_n64_surfaces *fitted,
                           const pk_n64_draw *draws, pk_t3d_model *model)
{
    pk_arena *arena = &outlet->job->arena;
    /* Tiny3D compares the modes but not their masks, so all materials have one mask. */
    translator state = {outlet, fitted, PK_NEW(arena, sprite_file, fitted->textures.count),
                        .mode_mask = (uint64_t)PK_G_TF_MASK << 32 | PK_G_AC_THRESHOLD};
    for (uint32_t i = 0; i < model->objects.count; i++)
        if (is_decal(&draws[model->objects.items[i].material].state))
            state.mode_mask |= PK_ZMODE_MASK;
    for (uint32_t i = 0, draw = PK_NONE; i < model->objects.count; i++) {
        pk_t3d_object *object = &model->objects.items[i];
        if (object->material != draw) {
            draw = object->material;
            PK_PUSH(arena, &model->materials, translate(&state, &draws[draw]));
        }
        object->material = model->materials.count - 1;
    }
    return !outlet->job->error;
}
