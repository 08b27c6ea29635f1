#include "gx/compile/encode.h"

#include <float.h>

#include "animation/sections.h"
#include "gx/compile/painting.h"
#include "gx/compile/parts.h"
#include "gx/format/decode.h"
#include "gx/texture/formats.h"
#include "passes/levels.h"

enum { PALETTE_LINE_BYTES = 32, TABLE_ALIGNMENT = 4 };

/* Sections are written apart, and then joined. While they are apart, offsets count from the start
 * of the section that they point into. */
typedef struct encoder {
    pk_writer sections[PK_GX_SKELETON];
    bool is_animated;
    pk_part_list part_list;
    PK_LIST(uint32_t) zones; /* of each chunk */
} encoder;

static uint32_t size_of(const encoder *out, enum pk_gx_section section)
{
    return (uint32_t)out->sections[section].size;
}

static void store_data(encoder *out, enum pk_gx_section section, pk_bytes bytes, size_t alignment,
                       pk_stored32 offset)
{
    pk_write32(offset, size_of(out, section));
    pk_put_bytes(&out->sections[section], bytes.data, bytes.size);
    pk_pad_to(&out->sections[section], alignment);
}

static void put_texture(encoder *out, const pk_texture *texture)
{
    pk_gx_texture_record record = {.format = texture->format->number,
                                   .level_count = texture->level_count,
                                   .wrap_s = pk_gx_wrap(texture->wrap_u),
                                   .wrap_t = pk_gx_wrap(texture->wrap_v),
                                   .min_filter = pk_gx_min_filter(texture),
                                   .mag_filter = pk_gx_mag_filter(texture)};
    pk_write16(record.width, texture->width);
    pk_write16(record.height, texture->height);
    if (texture->palette_format) {
        record.palette_format = texture->palette_format->number;
        pk_write16(record.palette_entries,
                   pk_round_up(texture->palette.size, PALETTE_LINE_BYTES) / PK_PALETTE_ENTRY_BYTES);
        store_data(out, PK_GX_TEXELS, texture->palette, PK_GX_BLOCK_ALIGNMENT, record.palette);
    }
    store_data(out, PK_GX_TEXELS, texture->texels, PK_GX_BLOCK_ALIGNMENT, record.texels);
    pk_put_bytes(&out->sections[PK_GX_TEXTURES], &record, sizeof record);
}

static void put_material(encoder *out, const char *name, const pk_gx_material *material,
                         const pk_gx_shape *shape)
{
    pk_gx_material_record record = material->record;
    record.flags |= shape->is_anticlockwise ? PK_GX_ANTICLOCKWISE : 0;
    pk_write32(record.first_stage, size_of(out, PK_GX_STAGES) / sizeof *material->stages);
    pk_write32(record.color, shape->arrays[PK_GX_COLOR].stride_bytes
                                 ? UINT32_MAX
                                 : pk_pack_rgba(shape->constant_color));
    pk_put_bytes(&out->sections[PK_GX_MATERIALS], &record, sizeof record);
    pk_put_bytes(&out->sections[PK_GX_STAGES], material->stages,
                 record.stage_count * sizeof *material->stages);
    pk_put_bytes(&out->sections[PK_GX_NAMES], name, strlen(name) + 1);
}

static pk_gx_array_record put_array(encoder *out, int attribute, const pk_gx_attribute_array *array)
{
    const uint8_t components[PK_GX_ATTRIBUTE_COUNT] = {
        GX_POS_XYZ, GX_NRM_XYZ, array->type >= GX_RGBA4 ? GX_CLR_RGBA : GX_CLR_RGB, GX_TEX_ST};
    pk_gx_array_record record = {.stride_bytes = array->stride_bytes,
                                 .components = components[attribute],
                                 .type = array->type,
                                 .fraction_bits = array->fraction_bits};
    pk_write32(record.entry_count, array->entries.size / array->stride_bytes);
    store_data(out, PK_GX_ARRAYS, array->entries, TABLE_ALIGNMENT, record.offset);
    return record;
}

static void put_slots(encoder *out, const pk_gx_slot_plan *plan)
{
    pk_gx_slots_record record = {.only_slot = plan->only_slot == PK_NONE ? PK_GX_MATRIX_SLOTS
                                                                         : plan->only_slot};
    for (int slot = 0; slot < PK_GX_MATRIX_SLOTS; slot++)
        pk_write16(record.loads[slot],
                   plan->loaded_slots >> slot & 1 ? plan->matrices[slot] : PK_GX_NO_MATRIX);
    pk_put_bytes(&out->sections[PK_GX_SLOTS], &record, sizeof record);
}

static void store_point(pk_stored16 stored[3], pk_vec3 point)
{
    pk_write16(stored[0], (uint16_t)(int)point.x);
    pk_write16(stored[1], (uint16_t)(int)point.y);
    pk_write16(stored[2], (uint16_t)(int)point.z);
}

/* It takes the last material. */
static void put_shape(encoder *out, const pk_gx_shape *shape, const float pixel_metres[2])
{
    uint32_t material = size_of(out, PK_GX_MATERIALS) / sizeof(pk_gx_material_record) - 1;
    pk_gx_shape_record record = {0};
    for (int i = 0; i < 2; i++)
        pk_store_float(record.pixel_metres[i], pixel_metres[i]);
    pk_write32(record.material, material);
    pk_write32(record.first_chunk, size_of(out, PK_GX_CHUNKS) / sizeof(pk_gx_chunk_record));
    pk_write32(record.chunk_count, shape->chunk_count);
    pk_store_float(record.constant_uv[0], shape->constant_uv.x);
    pk_store_float(record.constant_uv[1], shape->constant_uv.y);
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++)
        if (shape->arrays[i].stride_bytes)
            record.arrays[i] = put_array(out, i, &shape->arrays[i]);
    pk_put_bytes(&out->sections[PK_GX_SHAPES], &record, sizeof record);

    for (uint32_t number = 0; number < shape->chunk_count; number++) {
        const pk_gx_list_chunk *source = &shape->chunks[number];
        pk_gx_chunk_record chunk;
        store_data(out, PK_GX_LISTS, source->list, PK_GX_BLOCK_ALIGNMENT, chunk.list);
        store_point(chunk.bounds_min, source->bounds.min);
        store_point(chunk.bounds_max, source->bounds.max);
        pk_write32(chunk.list_bytes, source->list.size);
        for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++)
            pk_write32(chunk.first_entry[i], source->first_entry[i]);
        pk_put_bytes(&out->sections[PK_GX_CHUNKS], &chunk, sizeof chunk);
        PK_PUSH(out->sections->arena, &out->zones, source->zone);
        if (out->is_animated)
            put_slots(out, &source->slots);
    }
}

static pk_pass pass_of(const pk_gx_material *material)
{
    return material->record.alpha >= PK_GX_BLEND ? PK_TRANSLUCENT_PASS : PK_OPAQUE_PASS;
}

/* By pass, by part and by alpha. Opaque faces go first, so that the early depth test spares the
 * pixels behind them. */
static const uint32_t *order_materials(pk_arena *arena, const pk_gx_parts *parts, uint32_t count)
{
    enum { ALPHAS = PK_GX_ADDITIVE + 1 };
    uint32_t *keys = PK_NEW(arena, uint32_t, count),
             part_count = pk_max(parts->named.list.count, 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = parts->named.portions ? parts->named.portions[i].part : 0;
        keys[i] = (pass_of(&parts->materials[i]) * part_count + part) * ALPHAS +
                  parts->materials[i].record.alpha;
    }
    return pk_group_by(arena, keys, count, PK_BOTH_PASSES * part_count * ALPHAS).members;
}

static bool can_share_material(const pk_gx_shape *a, const pk_gx_shape *b)
{
    return a->is_anticlockwise == b->is_anticlockwise &&
           !a->arrays[PK_GX_COLOR].stride_bytes == !b->arrays[PK_GX_COLOR].stride_bytes &&
           pk_pack_rgba(a->constant_color) == pk_pack_rgba(b->constant_color);
}

static void put_levels(encoder *out, const pk_scene *scene, const pk_gx_parts *parts,
                       uint32_t material)
{
    const pk_gx_shape *previous = NULL;
    float pixel_metres[2] = {0, -1};
    for (uint32_t level = 0; level < pk_level_count(scene); level++) {
        pixel_metres[0] = pixel_metres[1];
        pixel_metres[1] =
            level + 1 < pk_level_count(scene)
                ? pk_level_error_metres(scene, level + 1) / parts->geometry.error_pixels
                : FLT_MAX;
        const pk_gx_shape *shape =
            &parts->geometry.shapes[level * scene->materials.count + material];
        if (!shape->chunk_count)
            continue;
        if (!previous || !can_share_material(previous, shape))
            put_material(out, scene->materials.items[material].name, &parts->materials[material],
                         shape);
        put_shape(out, shape, pixel_metres);
        previous = shape;
    }
}

static uint32_t shape_count(const encoder *out)
{
    return size_of(out, PK_GX_SHAPES) / sizeof(pk_gx_shape_record);
}

static void put_shapes(encoder *out, const pk_scene *scene, const pk_gx_parts *parts)
{
    pk_gx_model_record whole = {.lights_follow_camera = parts->lights.follow_camera,
                                .sorts_chunks = parts->geometry.sorts_chunks};
    pk_write32(whole.ambient, pk_pack_rgba(parts->lights.ambient));
    const uint32_t *order = order_materials(out->sections->arena, parts, scene->materials.count);
    for (uint32_t rank = 0; rank < scene->materials.count; rank++) {
        uint32_t i = order[rank];
        pk_pass pass = pass_of(&parts->materials[i]);
        uint32_t shape = shape_count(out);
        put_levels(out, scene, parts, i);
        for (; out->part_list.count && shape < shape_count(out); shape++)
            pk_gx_add_part_shape(&out->part_list.records[parts->named.portions[i].part], pass,
                                 shape);
        if (pass == PK_OPAQUE_PASS)
            pk_write32(whole.opaque_shape_count, shape_count(out));
    }
    pk_put_bytes(&out->sections[PK_GX_MODEL], &whole, sizeof whole);
}

/* What the runtime makes of the skeleton as a block holds it. */
static const pk_matrix *find_rest_matrices(pk_arena *arena, const pk_rig *rig,
                                           const pk_gx_geometry *geometry)
{
    pk_block_header header = {.kind = PK_BLOCK_ANIMATION,
                              .units_per_metre = geometry->units_per_metre};
    pk_writer out = {.arena = arena};
    pk_reserve_block_header(&out, PK_ANIMATION_SECTIONS);
    pk_put_animation(&out, &header, rig, &geometry->skinning);
    const pk_skeleton *skeleton =
        pk_find_skeleton(pk_finish_block(&out, &header, TABLE_ALIGNMENT).data);
    pk_bone_pose *pose = PK_NEW(arena, pk_bone_pose, rig->bones.count);
    pk_matrix *matrices = PK_NEW(arena, pk_matrix, geometry->skinning.matrix_count);
    pk_rest_pose(skeleton, pose);
    pk_skinning_matrices(skeleton, pose, matrices);
    return matrices;
}

/* Whether it could move a stored position by more than a small part of a unit. */
static bool moves_vertices(const pk_matrix *matrix, float reach_units)
{
    for (int row = 0; row < 3; row++) {
        float move_units = fabsf(matrix->rows[row][3]);
        for (int axis = 0; axis < 3; axis++)
            move_units += fabsf(matrix->rows[row][axis] - (float)(row == axis)) * reach_units;
        if (move_units > 0.25f)
            return true;
    }
    return false;
}

/* So that a game needs neither memory nor the sampler to draw a model that stands still. */
static void put_rest_pose(pk_writer *out, const pk_rig *rig, const pk_gx_geometry *geometry)
{
    const pk_matrix *matrices = find_rest_matrices(out->arena, rig, geometry);
    float reach_units = fmaxf(pk_length(geometry->bounds.min), pk_length(geometry->bounds.max));
    bool is_needed = false;
    for (uint32_t i = 0; i < geometry->skinning.matrix_count; i++)
        is_needed |= moves_vertices(&matrices[i], reach_units);
    for (uint32_t i = 0; is_needed && i < geometry->skinning.matrix_count; i++) {
        pk_gx_matrix_record record;
        for (int term = 0; term < 12; term++)
            pk_store_float(record.rows[term / 4][term % 4], matrices[i].rows[term / 4][term % 4]);
        pk_put_bytes(out, &record, sizeof record);
    }
}

static void rebase(pk_stored32 offset, const pk_section *section)
{
    pk_write32(offset, pk_read32(offset) + section->offset);
}

static void rebase_offsets(uint8_t *block, const pk_section *sections)
{
    pk_gx_texture_record *textures = (void *)(block + sections[PK_GX_TEXTURES].offset);
    for (size_t i = 0; i < sections[PK_GX_TEXTURES].size_bytes / sizeof *textures; i++) {
        rebase(textures[i].texels, &sections[PK_GX_TEXELS]);
        if (pk_read16(textures[i].palette_entries))
            rebase(textures[i].palette, &sections[PK_GX_TEXELS]);
    }
    pk_gx_shape_record *shapes = (void *)(block + sections[PK_GX_SHAPES].offset);
    for (size_t i = 0; i < sections[PK_GX_SHAPES].size_bytes / sizeof *shapes; i++)
        for (int attribute = 0; attribute < PK_GX_ATTRIBUTE_COUNT; attribute++)
            if (shapes[i].arrays[attribute].stride_bytes)
                rebase(shapes[i].arrays[attribute].offset, &sections[PK_GX_ARRAYS]);
    pk_gx_chunk_record *chunks = (void *)(block + sections[PK_GX_CHUNKS].offset);
    for (size_t i = 0; i < sections[PK_GX_CHUNKS].size_bytes / sizeof *chunks; i++)
        rebase(chunks[i].list, &sections[PK_GX_LISTS]);
}

static pk_bytes join_sections(pk_arena *arena, const encoder *parts, const pk_rig *rig,
                              const pk_gx_parts *model)
{
    const pk_gx_geometry *geometry = &model->geometry;
    int optional_count =
        (model->live.count > 0) + (parts->part_list.count ? 2 : 0) + (geometry->painting != NULL);
    pk_block_header header = {.kind = PK_BLOCK_GX_MODEL,
                              .units_per_metre = geometry->units_per_metre,
                              .bounds = geometry->bounds};
    pk_writer out = {.arena = arena};
    size_t most_bytes = sizeof(pk_gx_header_record) + PK_GX_BLOCK_ALIGNMENT;
    int part_count = parts->is_animated ? PK_GX_SKELETON : PK_GX_STATIC_SECTION_COUNT;
    for (int i = 0; i < part_count; i++)
        most_bytes += parts->sections[i].size + PK_GX_BLOCK_ALIGNMENT;
    pk_reserve(&out, most_bytes);
    pk_reserve_block_header(&out, (parts->is_animated ? PK_GX_SECTION_COUNT : part_count) +
                                      optional_count);
    for (int i = 0; i < part_count; i++) {
        bool is_fetched = i == PK_GX_ARRAYS || i == PK_GX_LISTS || i == PK_GX_TEXELS;
        pk_begin_section(&out, &header, pk_gx_section_tags[i],
                         is_fetched ? PK_GX_BLOCK_ALIGNMENT : TABLE_ALIGNMENT);
        pk_put_bytes(&out, parts->sections[i].data, parts->sections[i].size);
        pk_end_section(&out, &header);
    }
    if (parts->is_animated)
        pk_put_animation(&out, &header, rig, &geometry->skinning);
    pk_put_live_materials(&out, &header, &model->live);
    if (parts->part_list.count)
        pk_gx_put_parts(&out, &header, &model->named, &parts->part_list);
    if (geometry->painting)
        pk_gx_put_orders(&out, &header, geometry->painting, parts->zones.items, parts->zones.count);
    rebase_offsets(out.data, header.sections);
    return pk_finish_block(&out, &header, PK_GX_BLOCK_ALIGNMENT);
}

pk_bytes pk_gx_encode(pk_arena *arena, const pk_scene *scene, const pk_gx_parts *parts)
{
    pk_arena scratch = pk_scratch(arena);
    encoder out = {.is_animated = scene->rig.bones.count > 0,
                   .part_list = pk_list_parts(&scratch, &parts->named)};
    for (size_t i = 0; i < PK_COUNT(out.sections); i++)
        out.sections[i] = (pk_writer){.arena = &scratch};
    pk_put_bytes(&out.sections[PK_GX_LIGHTS], parts->lights.records,
                 parts->lights.count * sizeof *parts->lights.records);
    for (uint32_t i = 0; i < parts->textures.count; i++)
        put_texture(&out, &parts->textures.items[i]);
    put_shapes(&out, scene, parts);
    if (out.is_animated)
        put_rest_pose(&out.sections[PK_GX_REST_POSE], &scene->rig, &parts->geometry);
    pk_bytes block = join_sections(arena, &out, &scene->rig, parts);
    pk_release(&scratch);
    return block;
}
