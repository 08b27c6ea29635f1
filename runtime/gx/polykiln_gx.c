#include "polykiln_gx.h"

#include <stdbool.h>
#include <stddef.h>

/* Opening */

/* libogc takes pointers to memory that it only reads without const. */
static void *at(const pk_gx_model *model, uint32_t offset)
{
    return (uint8_t *)model->block + offset;
}

static const void *table(const pk_gx_model *model, enum pk_gx_section section)
{
    return at(model, pk_read32(model->block->sections[section].offset));
}

static uint32_t table_bytes(const pk_gx_model *model, enum pk_gx_section section)
{
    return pk_read32(model->block->sections[section].size_bytes);
}

static pk_gx_status check_header(const pk_gx_header_record *header, uint32_t size_bytes)
{
    if ((uintptr_t)header % PK_GX_BLOCK_ALIGNMENT)
        return PK_GX_MISALIGNED;
    if (!header || size_bytes < offsetof(pk_gx_header_record, size_bytes) ||
        pk_read32(header->magic) != pk_read32((const uint8_t *)"PKLN") ||
        header->kind != PK_GX_BLOCK_KIND)
        return PK_GX_FOREIGN;
    if (pk_read16(header->version) != PK_GX_BLOCK_VERSION ||
        header->section_count != PK_GX_SECTION_COUNT)
        return PK_GX_OTHER_VERSION;
    if (size_bytes < sizeof *header || size_bytes < pk_read32(header->size_bytes))
        return PK_GX_CUT_OFF;
    for (int i = 0; i < PK_GX_SECTION_COUNT; i++) {
        uint32_t offset = pk_read32(header->sections[i].offset);
        if (offset > size_bytes || pk_read32(header->sections[i].size_bytes) > size_bytes - offset)
            return PK_GX_CUT_OFF;
    }
    return PK_GX_OK;
}

pk_gx_status pk_gx_open_model(pk_gx_model *model, const void *block, uint32_t size_bytes)
{
    const pk_gx_header_record *header = block;
    *model = (pk_gx_model){.features = PK_GX_ALL_FEATURES};
    pk_gx_status status = check_header(header, size_bytes);
    if (status != PK_GX_OK)
        return status;
    model->block = header;
    float units_per_metre = pk_read_float(header->units_per_metre);
    for (int axis = 0; axis < 3; axis++) {
        model->bounds_min[axis] = pk_read_float(header->bounds_min[axis]) / units_per_metre;
        model->bounds_max[axis] = pk_read_float(header->bounds_max[axis]) / units_per_metre;
    }
    pk_gx_flush_model(model);
    return PK_GX_OK;
}

void pk_gx_flush_model(const pk_gx_model *model)
{
    if (!model->block)
        return;
    DCFlushRange(at(model, 0), pk_read32(model->block->size_bytes));
    GX_InvVtxCache();
    GX_InvalidateTexAll();
}

/* Vectors */

static float dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Returns the length that the vector had. Zero stays zero. */
static float normalise(float vector[3])
{
    float length = pk_square_root(dot(vector, vector));
    for (int axis = 0; axis < 3 && length > 0; axis++)
        vector[axis] /= length;
    return length;
}

/* The root mean square of what a matrix makes of unit lengths. */
static float scale_of(Mtx matrix)
{
    return pk_square_root(
        (dot(matrix[0], matrix[0]) + dot(matrix[1], matrix[1]) + dot(matrix[2], matrix[2])) / 3);
}

/* The inverse transpose, scaled to about unit size. Returns whether the matrix mirrors. */
static bool make_normal_matrix(Mtx matrix, Mtx normal)
{
    float scale = scale_of(matrix), inverse = scale > 0 ? 1 / scale : 0;
    for (int row = 0; row < 3; row++) {
        const float *a = matrix[(row + 1) % 3], *b = matrix[(row + 2) % 3];
        for (int axis = 0; axis < 3; axis++) {
            int next = (axis + 1) % 3, last = (axis + 2) % 3;
            normal[row][axis] = (a[next] * b[last] - a[last] * b[next]) * inverse * inverse;
        }
        normal[row][3] = 0;
    }
    bool mirrors = dot(matrix[0], normal[0]) < 0;
    for (int row = 0; row < 3 && mirrors; row++)
        for (int axis = 0; axis < 3; axis++)
            normal[row][axis] = -normal[row][axis];
    return mirrors;
}

/* Lights */

static const GXColor black = {0, 0, 0, 0};

static GXColor read_color(const uint8_t bytes[4])
{
    return (GXColor){bytes[0], bytes[1], bytes[2], bytes[3]};
}

void pk_gx_use_lights(pk_gx_lighting *lighting, GXColor ambient, const pk_gx_light *lights,
                      int count, Mtx view)
{
    lighting->ambient = ambient;
    lighting->count = count < PK_GX_MAX_LIGHTS ? count : PK_GX_MAX_LIGHTS;
    for (int i = 0; i < lighting->count; i++) {
        pk_gx_light light = lights[i];
        for (int axis = 0; axis < 3; axis++) {
            light.position[axis] = dot(view[axis], lights[i].position) + view[axis][3];
            light.direction[axis] = dot(view[axis], lights[i].direction);
        }
        normalise(light.direction);
        light.reach *= scale_of(view);
        lighting->lights[i] = light;
    }
}

void pk_gx_use_model_lights(pk_gx_lighting *lighting, const pk_gx_model *model, Mtx model_view)
{
    Mtx identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    if (!model->block) {
        pk_gx_use_lights(lighting, black, NULL, 0, identity);
        return;
    }
    const pk_gx_model_record *whole = table(model, PK_GX_MODEL);
    const pk_gx_light_record *records = table(model, PK_GX_LIGHTS);
    int count = (int)(table_bytes(model, PK_GX_LIGHTS) / sizeof *records);
    for (int i = 0; i < count && i < PK_GX_MAX_LIGHTS; i++) {
        const pk_gx_light_record *record = &records[i];
        pk_gx_light *light = &lighting->lights[i];
        light->kind = (pk_gx_light_kind)record->kind;
        light->color = (GXColor){record->color[0], record->color[1], record->color[2], 255};
        light->reach = pk_read_float(record->reach);
        light->cone_cosine = pk_read_float(record->cone_cosine);
        for (int axis = 0; axis < 3; axis++) {
            light->position[axis] = pk_read_float(record->position[axis]);
            light->direction[axis] = pk_read_float(record->direction[axis]);
        }
    }
    pk_gx_use_lights(lighting, read_color(whole->ambient), lighting->lights, count,
                     whole->lights_follow_camera ? identity : model_view);
}

/* GX knows only lights that have a place, so a sun is one that is very far away. */
static void place_far_away(GXLightObj *object, const float direction[3])
{
    const float distance = 1e12f;
    GX_InitLightPos(object, -direction[0] * distance, -direction[1] * distance,
                    -direction[2] * distance);
}

/* GX scales a light by a quadratic in the cosine off its axis, over a quadratic in the distance. */
typedef struct falloff {
    float angle[2], distance[3];
} falloff;

static falloff falloff_of(const pk_gx_light *light)
{
    falloff terms = {{1, 0}, {1, 0, 0}};
    if (light->kind == PK_GX_SPOT) {
        terms.angle[1] = 1 / (1 - light->cone_cosine);
        terms.angle[0] = -light->cone_cosine * terms.angle[1];
    }
    if (light->kind != PK_GX_DIRECTIONAL && light->reach > 0) {
        terms.distance[0] = 0.5f;
        terms.distance[2] = 0.5f / (light->reach * light->reach);
    }
    return terms;
}

static void load_diffuse_light(const pk_gx_light *light, int number)
{
    GXLightObj object;
    falloff terms = falloff_of(light);
    GX_InitLightColor(&object, light->color);
    GX_InitLightAttn(&object, terms.angle[0], terms.angle[1], 0, terms.distance[0],
                     terms.distance[1], terms.distance[2]);
    GX_InitLightDir(&object, light->direction[0], light->direction[1], light->direction[2]);
    if (light->kind == PK_GX_DIRECTIONAL)
        place_far_away(&object, light->direction);
    else
        GX_InitLightPos(&object, light->position[0], light->position[1], light->position[2]);
    GX_LoadLightObj(&object, GX_LIGHT0 << number);
}

/* A highlight comes from a direction alone, so a lamp is taken as it shines on `centre`. With x
 * the cosine from the normal to the half vector, GX gives x^2 / (n/2 + (1 - n/2) x^2), which falls
 * off as x^n does. */
static void load_highlight(const pk_gx_light *light, int number, const float centre[3],
                           float shininess)
{
    float way[3], strength = 1;
    for (int axis = 0; axis < 3; axis++)
        way[axis] = light->kind == PK_GX_DIRECTIONAL ? light->direction[axis]
                                                     : centre[axis] - light->position[axis];
    float distance = normalise(way);
    if (light->kind != PK_GX_DIRECTIONAL) {
        falloff terms = falloff_of(light);
        strength = pk_greater(terms.angle[0] + terms.angle[1] * dot(way, light->direction), 0) /
                   (terms.distance[0] + terms.distance[2] * distance * distance);
    }
    float from_half[3] = {way[0], way[1], way[2] - 1};
    normalise(from_half);

    GXLightObj object;
    GX_InitLightColor(&object, light->color);
    GX_InitLightAttn(&object, 0, 0, strength, shininess / 2, 0, 1 - shininess / 2);
    GX_InitLightDir(&object, from_half[0], from_half[1], from_half[2]);
    place_far_away(&object, way);
    GX_LoadLightObj(&object, GX_LIGHT0 << number);
}

/* Materials */

/* What the shapes of one draw share. */
typedef struct drawing {
    const pk_gx_model *model;
    const pk_gx_lighting *lighting;
    Mtx normal_matrix;
    float centre[3]; /* in view space */
    bool mirrors;
} drawing;

static void set_diffuse_channel(const drawing *draw, const pk_gx_material_record *material,
                                bool has_vertex_colors)
{
    bool is_lit = material->flags & PK_GX_LIT && draw->model->features & PK_GX_LIGHTING;
    u8 source = has_vertex_colors ? GX_SRC_VTX : GX_SRC_REG;
    GX_SetChanAmbColor(GX_COLOR0A0, draw->lighting->ambient);
    GX_SetChanMatColor(GX_COLOR0A0, read_color(material->color));
    GX_SetChanCtrl(GX_COLOR0, is_lit, GX_SRC_REG, source, (1 << draw->lighting->count) - 1,
                   GX_DF_CLAMP, GX_AF_SPOT);
    GX_SetChanCtrl(GX_ALPHA0, GX_DISABLE, GX_SRC_REG, source, GX_LIGHTNULL, GX_DF_NONE, GX_AF_NONE);
}

/* Call it after set_diffuse_channel: there, libogc changes this channel's alpha too. */
static void set_specular_channel(const drawing *draw, const pk_gx_material_record *material)
{
    const unsigned needed = PK_GX_LIGHTING | PK_GX_SPECULAR;
    bool shines = (draw->model->features & needed) == needed;
    int count = draw->lighting->count, lights = GX_LIGHTNULL;
    for (int i = 0; shines && i < count && count + i < PK_GX_MAX_LIGHTS; i++) {
        load_highlight(&draw->lighting->lights[i], count + i, draw->centre,
                       pk_read_float(material->shininess));
        lights |= GX_LIGHT0 << (count + i);
    }
    GX_SetChanAmbColor(GX_COLOR1A1, black);
    GX_SetChanMatColor(GX_COLOR1A1, read_color(material->specular));
    GX_SetChanCtrl(GX_COLOR1, GX_ENABLE, GX_SRC_REG, GX_SRC_REG, lights, GX_DF_NONE, GX_AF_SPEC);
    GX_SetChanCtrl(GX_ALPHA1, GX_DISABLE, GX_SRC_REG, GX_SRC_REG, GX_LIGHTNULL, GX_DF_NONE,
                   GX_AF_NONE);
}

static void load_texture(const pk_gx_model *model, uint32_t index, int map)
{
    const pk_gx_texture_record *record = table(model, PK_GX_TEXTURES);
    record += index;
    void *texels = at(model, pk_read32(record->texels));
    u16 width = pk_read16(record->width), height = pk_read16(record->height);
    GXTexObj texture;
    if (pk_read16(record->palette_entries)) {
        GXTlutObj palette;
        GX_InitTlutObj(&palette, at(model, pk_read32(record->palette)), record->palette_format,
                       pk_read16(record->palette_entries));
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

static void generate_coordinate(drawing *draw, const pk_gx_shape_record *shape, int map,
                                int coordinate)
{
    if (map == PK_GX_ENVIRONMENT_MAP) {
        Mtx to_sphere_map = {{0.5f, 0, 0, 0.5f}, {0, -0.5f, 0, 0.5f}, {0, 0, 0, 1}};
        GX_LoadTexMtxImm(draw->normal_matrix, GX_TEXMTX9, GX_MTX3x4);
        GX_LoadTexMtxImm(to_sphere_map, GX_DTTMTX19, GX_MTX3x4);
        GX_SetTexCoordGen2(coordinate, GX_TG_MTX3x4, GX_TG_NRM, GX_TEXMTX9, GX_TRUE, GX_DTTMTX19);
    } else if (shape->arrays[PK_GX_UV].stride_bytes) {
        GX_SetTexCoordGen(coordinate, GX_TG_MTX2x4, GX_TG_TEX0, GX_IDENTITY);
    } else {
        Mtx constant = {{0, 0, 0, pk_read_float(shape->constant_uv[0])},
                        {0, 0, 0, pk_read_float(shape->constant_uv[1])}};
        GX_LoadTexMtxImm(constant, GX_TEXMTX8, GX_MTX2x4);
        GX_SetTexCoordGen(coordinate, GX_TG_MTX2x4, GX_TG_POS, GX_TEXMTX8);
    }
}

static void set_stage(const drawing *draw, const pk_gx_stage_record *stage, int number,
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
static void set_stages(drawing *draw, const pk_gx_material_record *material,
                       const pk_gx_shape_record *shape)
{
    u8 coordinates[PK_GX_MAP_COUNT], count = 0;
    for (int map = 0; map < PK_GX_MAP_COUNT; map++) {
        coordinates[map] = count;
        if (pk_read16(material->textures[map]) != PK_GX_NO_TEXTURE) {
            load_texture(draw->model, pk_read16(material->textures[map]), map);
            generate_coordinate(draw, shape, map, count++);
        }
    }
    GX_SetNumTexGens(count);
    GX_SetNumTevStages(material->stage_count);
    const pk_gx_stage_record *stage = table(draw->model, PK_GX_STAGES);
    stage += pk_read32(material->first_stage);
    for (int i = 0; i < material->stage_count; i++, stage++) {
        set_stage(draw, stage, i, coordinates);
        if (stage->constant < PK_GX_MAX_CONSTANTS) {
            GX_SetTevKColor(stage->constant, read_color(material->constants[stage->constant]));
            GX_SetTevKColorSel(i, GX_TEV_KCSEL_K0 + stage->constant);
            GX_SetTevKAlphaSel(i, GX_TEV_KASEL_K0_A + stage->constant);
        }
    }
}

/* A cut-out tests depth after its alpha, or its holes would hide what is drawn behind them later.
 */
static void set_pixel_mode(int alpha, u8 least_alpha)
{
    bool blends = alpha == PK_GX_BLEND || alpha == PK_GX_ADDITIVE;
    GX_SetBlendMode(blends ? GX_BM_BLEND : GX_BM_NONE, GX_BL_SRCALPHA,
                    alpha == PK_GX_ADDITIVE ? GX_BL_ONE : GX_BL_INVSRCALPHA, GX_LO_CLEAR);
    GX_SetZMode(GX_TRUE, GX_LEQUAL, !blends);
    GX_SetZCompLoc(alpha != PK_GX_CUTOUT);
    GX_SetAlphaCompare(alpha == PK_GX_CUTOUT ? GX_GEQUAL : GX_ALWAYS, least_alpha, GX_AOP_AND,
                       GX_ALWAYS, 0);
}

static void set_material(drawing *draw, const pk_gx_shape_record *shape)
{
    const pk_gx_material_record *material = table(draw->model, PK_GX_MATERIALS);
    material += pk_read32(shape->material);
    GX_SetNumChans(material->flags & PK_GX_HIGHLIGHTS ? 2 : 1);
    set_diffuse_channel(draw, material, shape->arrays[PK_GX_COLOR].stride_bytes);
    if (material->flags & PK_GX_HIGHLIGHTS)
        set_specular_channel(draw, material);
    set_stages(draw, material, shape);
    set_pixel_mode(material->alpha, material->least_alpha);
    GX_SetCullMode(material->flags & PK_GX_TWO_SIDED ? GX_CULL_NONE
                   : draw->mirrors                   ? GX_CULL_FRONT
                                                     : GX_CULL_BACK);
}

/* Drawing */

static const u8 attributes[PK_GX_ATTRIBUTE_COUNT] = {GX_VA_POS, GX_VA_NRM, GX_VA_CLR0, GX_VA_TEX0};

static void set_vertex_format(const pk_gx_shape_record *shape)
{
    GX_ClearVtxDesc();
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
        const pk_gx_array_record *array = &shape->arrays[i];
        if (!array->stride_bytes)
            continue;
        GX_SetVtxDesc(attributes[i], GX_INDEX8);
        GX_SetVtxAttrFmt(PK_GX_VERTEX_FORMAT, attributes[i], array->components, array->type,
                         array->fraction_bits);
    }
}

static void draw_chunks(const pk_gx_model *model, const pk_gx_shape_record *shape)
{
    const pk_gx_chunk_record *chunk = table(model, PK_GX_CHUNKS);
    chunk += pk_read32(shape->first_chunk);
    for (uint32_t number = 0; number < pk_read32(shape->chunk_count); number++, chunk++) {
        for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
            const pk_gx_array_record *array = &shape->arrays[i];
            uint32_t first = pk_read32(chunk->first_entry[i]);
            if (array->stride_bytes && (!number || first != pk_read32(chunk[-1].first_entry[i])))
                GX_SetArray(attributes[i],
                            at(model, pk_read32(array->offset) + first * array->stride_bytes),
                            array->stride_bytes);
        }
        GX_CallDispList(at(model, pk_read32(chunk->list)), pk_read32(chunk->list_bytes));
    }
}

static void begin_drawing(drawing *draw, Mtx model_view)
{
    const pk_gx_model *model = draw->model;
    float units_per_metre = pk_read_float(model->block->units_per_metre), centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = (model->bounds_min[axis] + model->bounds_max[axis]) / 2;
    Mtx from_units;
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++)
            from_units[row][axis] = model_view[row][axis] / units_per_metre;
        from_units[row][3] = model_view[row][3];
        draw->centre[row] = dot(model_view[row], centre) + model_view[row][3];
    }
    draw->mirrors = make_normal_matrix(model_view, draw->normal_matrix);
    GX_LoadPosMtxImm(from_units, GX_PNMTX0);
    GX_LoadNrmMtxImm(draw->normal_matrix, GX_PNMTX0);
    GX_SetCurrentMtx(GX_PNMTX0);
    for (int i = 0; i < draw->lighting->count; i++)
        load_diffuse_light(&draw->lighting->lights[i], i);
}

static void end_drawing(void)
{
    set_pixel_mode(PK_GX_OPAQUE, 0);
    GX_SetCullMode(GX_CULL_BACK);
    GX_ClearVtxDesc();
    GX_SetNumChans(0);
    GX_SetNumTexGens(1);
    GX_SetTexCoordGen(GX_TEXCOORD0, GX_TG_MTX2x4, GX_TG_TEX0, GX_IDENTITY);
    GX_SetNumTevStages(1);
    GX_SetTevOrder(GX_TEVSTAGE0, GX_TEXCOORD0, GX_TEXMAP0, GX_COLOR0A0);
    GX_SetTevOp(GX_TEVSTAGE0, GX_REPLACE);
}

static void draw_shapes(const pk_gx_model *model, Mtx model_view, const pk_gx_lighting *lighting,
                        bool opaque, bool translucent)
{
    if (!model->block)
        return;
    const pk_gx_model_record *whole = table(model, PK_GX_MODEL);
    const pk_gx_shape_record *shapes = table(model, PK_GX_SHAPES);
    uint32_t divide = pk_read32(whole->opaque_shape_count);
    uint32_t end = translucent ? table_bytes(model, PK_GX_SHAPES) / sizeof *shapes : divide;
    drawing draw = {.model = model, .lighting = lighting};
    begin_drawing(&draw, model_view);
    for (uint32_t i = opaque ? 0 : divide; i < end; i++) {
        set_material(&draw, &shapes[i]);
        set_vertex_format(&shapes[i]);
        draw_chunks(model, &shapes[i]);
    }
    end_drawing();
}

void pk_gx_draw(const pk_gx_model *model, Mtx model_view, const pk_gx_lighting *lighting)
{
    draw_shapes(model, model_view, lighting, true, true);
}

void pk_gx_draw_opaque(const pk_gx_model *model, Mtx model_view, const pk_gx_lighting *lighting)
{
    draw_shapes(model, model_view, lighting, true, false);
}

void pk_gx_draw_translucent(const pk_gx_model *model, Mtx model_view,
                            const pk_gx_lighting *lighting)
{
    draw_shapes(model, model_view, lighting, false, true);
}
