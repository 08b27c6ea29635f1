/* A material's record as the state of the channels, the textures, the TEV and the blender. */
#include "polykiln_gx_private.h"

static void set_diffuse_channel(const pk_gx_drawing *draw, const pk_gx_material_record *material,
                                bool has_vertex_colors)
{
    bool is_lit = material->flags & PK_GX_LIT && draw->model->features & PK_GX_LIGHTING;
    u8 source = has_vertex_colors ? GX_SRC_VTX : GX_SRC_REG;
    GX_SetChanAmbColor(GX_COLOR0A0, draw->lighting->ambient);
    GX_SetChanMatColor(GX_COLOR0A0, pk_gx_read_color(material->color));
    GX_SetChanCtrl(GX_COLOR0, is_lit, GX_SRC_REG, source, (1 << draw->lighting->count) - 1,
                   GX_DF_CLAMP, GX_AF_SPOT);
    GX_SetChanCtrl(GX_ALPHA0, GX_DISABLE, GX_SRC_REG, source, GX_LIGHTNULL, GX_DF_NONE, GX_AF_NONE);
}

/* Call it after set_diffuse_channel: there, libogc changes this channel's alpha too. */
static void set_specular_channel(const pk_gx_drawing *draw, const pk_gx_material_record *material)
{
    const unsigned needed = PK_GX_LIGHTING | PK_GX_SPECULAR;
    bool shines = (draw->model->features & needed) == needed;
    u8 lights = shines ? pk_gx_load_highlights(draw->lighting, draw->centre,
                                               pk_read_float(material->shininess))
                       : GX_LIGHTNULL;
    GX_SetChanAmbColor(GX_COLOR1A1, (GXColor){0, 0, 0, 0});
    GX_SetChanMatColor(GX_COLOR1A1, pk_gx_read_color(material->specular));
    GX_SetChanCtrl(GX_COLOR1, GX_ENABLE, GX_SRC_REG, GX_SRC_REG, lights, GX_DF_NONE, GX_AF_SPEC);
    GX_SetChanCtrl(GX_ALPHA1, GX_DISABLE, GX_SRC_REG, GX_SRC_REG, GX_LIGHTNULL, GX_DF_NONE,
                   GX_AF_NONE);
}

static void load_texture(const pk_gx_model *model, uint32_t index, int map)
{
    const pk_gx_texture_record *record = pk_gx_table(model, PK_GX_TEXTURES);
    record += index;
    void *texels = pk_gx_at(model, pk_read32(record->texels));
    u16 width = pk_read16(record->width), height = pk_read16(record->height);
    GXTexObj texture;
    if (pk_read16(record->palette_entries)) {
        GXTlutObj palette;
        GX_InitTlutObj(&palette, pk_gx_at(model, pk_read32(record->palette)),
                       record->palette_format, pk_read16(record->palette_entries));
        GX_LoadTlut(&palette, GX_TLUT0 + map);
        GX_InitTexObjCI(&texture, texels, width, height, record->format, record->wrap_s,
                        record->wrap_t, record->level_count > 1, GX_TLUT0 + map);
    } else {
        GX_InitTexObj(&texture, texels, width, height, record->format, record->wrap_s,
                      record->wrap_t, record->level_count > 1);
    }
    GX_InitTexObjLOD(&texture, record->min_filter, record->mag_filter, 0, record->level_count - 1,
                     0, GX_FALSE, GX_FALSE, GX_ANISO_1);
    GX_LoadTexObj(&texture, GX_TEXMAP0 + map);
}

static void generate_coordinate(pk_gx_drawing *draw, const pk_gx_shape_record *shape, int map,
                                int coordinate)
{
    if (map == PK_GX_ENVIRONMENT_MAP) {
        Mtx to_sphere_map = {{0.5f, 0, 0, 0.5f}, {0, -0.5f, 0, 0.5f}, {0, 0, 0, 1}};
        GX_LoadTexMtxImm(to_sphere_map, GX_DTTMTX19, GX_MTX3x4);
        draw->lookup_coordinate = coordinate;
        return;
    }
    bool has_uvs = shape->arrays[PK_GX_UV].stride_bytes;
    if (has_uvs && draw->scroll[0] == 0 && draw->scroll[1] == 0) {
        GX_SetTexCoordGen(coordinate, GX_TG_MTX2x4, GX_TG_TEX0, GX_IDENTITY);
        return;
    }
    Mtx moved = {{0}, {0}, {0, 0, 0, 1}};
    for (int axis = 0; axis < 2; axis++) {
        moved[axis][axis] = has_uvs ? 1 : 0;
        moved[axis][3] =
            draw->scroll[axis] + (has_uvs ? 0 : pk_read_float(shape->constant_uv[axis]));
    }
    GX_LoadTexMtxImm(moved, GX_DTTMTX18, GX_MTX3x4);
    GX_SetTexCoordGen2(coordinate, GX_TG_MTX2x4, has_uvs ? GX_TG_TEX0 : GX_TG_POS, GX_IDENTITY,
                       GX_FALSE, GX_DTTMTX18);
}

static void take_live_changes(pk_gx_drawing *draw, const pk_gx_material_record *material)
{
    draw->scroll[0] = draw->scroll[1] = 0;
    draw->live_color = NULL;
    if (!material->live_number || !draw->model->live_materials)
        return;
    int index = material->live_number - 1;
    const pk_live_record *record = &pk_live_records(pk_find_live_table(draw->model->block))[index];
    const pk_live_material *live = &draw->model->live_materials[index];
    for (int axis = 0; axis < 2; axis++)
        draw->scroll[axis] = pk_wrap_scroll(live->scroll[axis], record->periods[axis]);
    if (record->recolors)
        draw->live_color = live->color;
}

static void set_stage(const pk_gx_drawing *draw, const pk_gx_stage_record *stage, int number,
                      const u8 coordinates[PK_GX_MAP_COUNT])
{
    const pk_gx_formula_record *color = &stage->color, *alpha = &stage->alpha;
    u8 inputs[4];
    for (int i = 0; i < 4; i++) {
        bool is_off = color->inputs[i] == GX_CC_TEXC && !(draw->model->features & PK_GX_TEXTURING);
        inputs[i] = is_off ? stage->untextured : color->inputs[i];
    }
    GX_SetTevOrder(number, stage->map < PK_GX_MAP_COUNT ? coordinates[stage->map] : GX_TEXCOORDNULL,
                   stage->map, stage->channel);
    GX_SetTevColorIn(number, inputs[0], inputs[1], inputs[2], inputs[3]);
    GX_SetTevAlphaIn(number, alpha->inputs[0], alpha->inputs[1], alpha->inputs[2],
                     alpha->inputs[3]);
    GX_SetTevColorOp(number, color->operation, color->bias, color->scale, color->clamps,
                     color->output);
    GX_SetTevAlphaOp(number, alpha->operation, alpha->bias, alpha->scale, alpha->clamps,
                     alpha->output);
}

/* Each map has a coordinate of its own, since the rasteriser scales it to one map's size. */
static void set_stages(pk_gx_drawing *draw, const pk_gx_material_record *material,
                       const pk_gx_shape_record *shape)
{
    u8 coordinates[PK_GX_MAP_COUNT], count = 0;
    draw->lookup_coordinate = GX_TEXCOORDNULL;
    for (int map = 0; map < PK_GX_MAP_COUNT; map++) {
        coordinates[map] = count;
        if (pk_read16(material->textures[map]) != PK_GX_NO_TEXTURE) {
            load_texture(draw->model, pk_read16(material->textures[map]), map);
            generate_coordinate(draw, shape, map, count++);
        }
    }
    GX_SetNumTexGens(count);
    GX_SetNumTevStages(material->stage_count);
    const pk_gx_stage_record *stage = pk_gx_table(draw->model, PK_GX_STAGES);
    stage += pk_read32(material->first_stage);
    for (int i = 0; i < material->stage_count; i++, stage++) {
        set_stage(draw, stage, i, coordinates);
        if (stage->constant < PK_GX_MAX_CONSTANTS) {
            bool is_live = draw->live_color && stage->constant == PK_GX_LIVE_CONSTANT;
            GX_SetTevKColor(stage->constant,
                            pk_gx_read_color(is_live ? draw->live_color
                                                     : material->constants[stage->constant]));
            GX_SetTevKColorSel(i, GX_TEV_KCSEL_K0 + stage->constant);
            GX_SetTevKAlphaSel(i, GX_TEV_KASEL_K0_A + stage->constant);
        }
    }
}

/* A cut-out tests depth after its alpha, or its holes would hide what is later drawn behind. */
static void set_pixel_mode(int alpha, u8 least_alpha, bool uses_depth)
{
    bool blends = alpha == PK_GX_BLEND || alpha == PK_GX_ADDITIVE;
    GX_SetBlendMode(blends ? GX_BM_BLEND : GX_BM_NONE, GX_BL_SRCALPHA,
                    alpha == PK_GX_ADDITIVE ? GX_BL_ONE : GX_BL_INVSRCALPHA, GX_LO_CLEAR);
    GX_SetZMode(uses_depth, GX_LEQUAL, uses_depth && !blends);
    GX_SetZCompLoc(alpha != PK_GX_CUTOUT);
    GX_SetAlphaCompare(alpha == PK_GX_CUTOUT ? GX_GEQUAL : GX_ALWAYS, least_alpha, GX_AOP_AND,
                       GX_ALWAYS, 0);
}

void pk_gx_set_material(pk_gx_drawing *draw, const pk_gx_shape_record *shape)
{
    const pk_gx_material_record *material = pk_gx_material_of(draw->model, shape);
    GX_SetNumChans(material->flags & PK_GX_HIGHLIGHTS ? 2 : 1);
    set_diffuse_channel(draw, material, shape->arrays[PK_GX_COLOR].stride_bytes);
    if (material->flags & PK_GX_HIGHLIGHTS)
        set_specular_channel(draw, material);
    take_live_changes(draw, material);
    set_stages(draw, material, shape);
    set_pixel_mode(material->alpha, material->least_alpha, !draw->orders);
}

void pk_gx_reset_material(void)
{
    set_pixel_mode(PK_GX_OPAQUE, 0, true);
    GX_SetCullMode(GX_CULL_BACK);
    GX_SetNumChans(0);
    GX_SetNumTexGens(1);
    GX_SetTexCoordGen(GX_TEXCOORD0, GX_TG_MTX2x4, GX_TG_TEX0, GX_IDENTITY);
    GX_SetNumTevStages(1);
    GX_SetTevOrder(GX_TEVSTAGE0, GX_TEXCOORD0, GX_TEXMAP0, GX_COLOR0A0);
    GX_SetTevOp(GX_TEVSTAGE0, GX_REPLACE);
}
