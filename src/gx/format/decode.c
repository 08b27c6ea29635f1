/* The directory, the lights and the shapes. */
#include "gx/format/decode.h"

#include "gx/format/vertices.h"

const char *const pk_gx_section_tags[PK_GX_SECTION_COUNT] = {
    "MODL", "LGHT", "MATL", "STAG", "TEXR", "SHAP",          "CHNK",      "ARRY",
    "LIST", "TEXL", "NAME", "SLOT", "REST", PK_SKELETON_TAG, PK_CLIPS_TAG};

_Static_assert(PK_GX_BLOCK_VERSION == (int)PK_BLOCK_VERSION &&
                   PK_GX_BLOCK_KIND == (int)PK_BLOCK_GX_MODEL &&
                   offsetof(pk_gx_header_record, sections) == PK_BLOCK_FIXED_BYTES,
               "the runtime reads the header that every block has");

bool pk_gx_refuse(pk_job *job, const pk_gx_block *block, const void *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = pk_format_list(&job->arena, format, arguments);
    va_end(arguments);
    return pk_fail(job, "at offset 0x%tX: %s", (const uint8_t *)where - block->bytes.data, cause);
}

bool pk_gx_is_in_section(const pk_gx_block *block, enum pk_gx_section section, uint64_t offset,
                         uint64_t size_bytes)
{
    const pk_section *place = &block->header.sections[section];
    return offset >= place->offset &&
           offset + size_bytes <= (uint64_t)place->offset + place->size_bytes;
}

static const void *find_table(pk_job *job, const pk_gx_block *block, enum pk_gx_section section,
                              size_t record_bytes, uint32_t *count)
{
    const pk_section *place = &block->header.sections[section];
    const uint8_t *first = block->bytes.data + place->offset;
    *count = place->size_bytes / record_bytes;
    if (place->size_bytes % record_bytes)
        pk_gx_refuse(job, block, first, "section %s does not hold whole records of %zu bytes",
                     place->tag, record_bytes);
    return first;
}

static bool find_tables(pk_job *job, pk_gx_block *block)
{
    uint32_t count = block->header.section_count >= PK_GX_SECTION_COUNT
                         ? PK_GX_SECTION_COUNT
                         : PK_GX_STATIC_SECTION_COUNT;
    for (uint32_t i = 0; i < count; i++)
        if (block->header.section_count - count > PK_GX_MOST_OPTIONAL_SECTIONS ||
            strcmp(block->header.sections[i].tag, pk_gx_section_tags[i]) != 0)
            return pk_fail(job, "at offset 0x%X: section %u of %u should be %s",
                           PK_BLOCK_FIXED_BYTES + i * PK_BLOCK_SECTION_BYTES, i, count,
                           pk_gx_section_tags[i]);
    uint32_t model_count;
#define FIND(member, section, count) \
    block->member = find_table(job, block, section, sizeof *block->member, count)
    FIND(model, PK_GX_MODEL, &model_count);
    FIND(lights, PK_GX_LIGHTS, &block->light_count);
    FIND(materials, PK_GX_MATERIALS, &block->material_count);
    FIND(stages, PK_GX_STAGES, &block->stage_count);
    FIND(texture_records, PK_GX_TEXTURES, &block->textures.count);
    FIND(shapes, PK_GX_SHAPES, &block->shape_count);
    FIND(chunks, PK_GX_CHUNKS, &block->chunk_count);
#undef FIND
    if (model_count != 1 || pk_read32(block->model->opaque_shape_count) > block->shape_count)
        return pk_gx_refuse(job, block, block->model, "section MODL does not fit the shapes");
    return !job->error;
}

static bool read_names(pk_job *job, pk_gx_block *block)
{
    const pk_section *place = &block->header.sections[PK_GX_NAMES];
    const char *name = (const char *)block->bytes.data + place->offset;
    const char *end = name + place->size_bytes;
    block->material_names = PK_NEW(&job->arena, const char *, block->material_count);
    for (uint32_t i = 0; i < block->material_count; i++) {
        const char *zero = memchr(name, 0, end - name);
        if (!zero)
            return pk_gx_refuse(job, block, name, "material %u has no name", i);
        block->material_names[i] = pk_printable(&job->arena, name, zero - name);
        name = zero + 1;
    }
    return true;
}

static bool are_finite(const uint8_t *floats, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(pk_read_float(floats + 4 * i)))
            return false;
    return true;
}

static bool read_animation(pk_job *job, pk_gx_block *block)
{
    if (block->header.section_count < PK_GX_SECTION_COUNT)
        return true;
    uint32_t slots_count, rest_count;
    block->slots = find_table(job, block, PK_GX_SLOTS, sizeof *block->slots, &slots_count);
    const uint8_t *rest =
        find_table(job, block, PK_GX_REST_POSE, sizeof(pk_gx_matrix_record), &rest_count);
    if (job->error || !pk_read_animation(job, block->bytes, &block->header, &block->animation))
        return false;
    if (slots_count != block->chunk_count)
        return pk_gx_refuse(job, block, block->slots, "section SLOT does not fit the chunks");
    if ((rest_count && rest_count != block->animation.matrix_count) ||
        !are_finite(rest, 12 * (size_t)rest_count))
        return pk_gx_refuse(job, block, rest, "section REST is no pose of the skeleton");
    return true;
}

static bool check_lights(pk_job *job, const pk_gx_block *block)
{
    if (block->light_count > PK_GX_MAX_LIGHTS)
        return pk_gx_refuse(job, block, block->lights, "there are %u lights, and GX has %d",
                            block->light_count, PK_GX_MAX_LIGHTS);
    for (uint32_t i = 0; i < block->light_count; i++) {
        const pk_gx_light_record *light = &block->lights[i];
        size_t first_float = offsetof(pk_gx_light_record, position);
        if (light->kind > PK_GX_SPOT ||
            !are_finite((const uint8_t *)light + first_float, (sizeof *light - first_float) / 4) ||
            (light->kind == PK_GX_SPOT && pk_read_float(light->cone_cosine) >= 1))
            return pk_gx_refuse(job, block, light,
                                "light %u has a kind or a number that is invalid", i);
    }
    return true;
}

/* 0 for a layout that GX lacks, or that it would read in another way than the record says. */
static int entry_bytes(int attribute, const pk_gx_array_record *array)
{
    static const uint8_t components[] = {GX_POS_XYZ, GX_NRM_XYZ, 0, GX_TEX_ST};
    if (attribute == PK_GX_COLOR)
        return array->type <= GX_RGBA8 && array->components == (array->type >= GX_RGBA4)
                   ? pk_gx_color_bytes(array->type)
                   : 0;
    if (array->type > GX_F32 || array->components != components[attribute] ||
        array->fraction_bits > 31 ||
        (attribute == PK_GX_NORMAL && (array->type == GX_U8 || array->type == GX_U16)))
        return 0;
    return pk_gx_number_bytes(array->type) * (attribute == PK_GX_UV ? 2 : 3);
}

static bool check_array(pk_job *job, const pk_gx_block *block, int attribute,
                        const pk_gx_array_record *array)
{
    if (!array->stride_bytes)
        return attribute != PK_GX_POSITION ||
               pk_gx_refuse(job, block, array, "a shape has no positions");
    if (entry_bytes(attribute, array) != array->stride_bytes)
        return pk_gx_refuse(job, block, array, "an array's type does not fit its stride of %d",
                            array->stride_bytes);
    uint64_t size_bytes = (uint64_t)pk_read32(array->entry_count) * array->stride_bytes;
    if (!pk_gx_is_in_section(block, PK_GX_ARRAYS, pk_read32(array->offset), size_bytes))
        return pk_gx_refuse(job, block, array, "an array leaves section ARRY");
    return true;
}

static bool check_shape(pk_job *job, const pk_gx_block *block, uint32_t index)
{
    const pk_gx_shape_record *shape = &block->shapes[index];
    if (pk_read32(shape->material) >= block->material_count)
        return pk_gx_refuse(job, block, shape, "shape %u names no material of the block", index);
    const pk_gx_material_record *material = &block->materials[pk_read32(shape->material)];
    if ((material->alpha >= PK_GX_BLEND) != (index >= pk_read32(block->model->opaque_shape_count)))
        return pk_gx_refuse(job, block, shape,
                            "shape %u is out of order: the translucent ones come last", index);
    if (pk_gx_reads_normals(material) && !shape->arrays[PK_GX_NORMAL].stride_bytes)
        return pk_gx_refuse(job, block, shape, "shape %u lacks the normals that its material reads",
                            index);
    if (!are_finite((const uint8_t *)shape->pixel_metres, 2))
        return pk_gx_refuse(job, block, shape, "shape %u has a range of detail that is no number",
                            index);
    if (!are_finite((const uint8_t *)shape->constant_uv, 2))
        return pk_gx_refuse(job, block, shape, "shape %u has a UV that is no number", index);
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++)
        if (!check_array(job, block, i, &shape->arrays[i]))
            return false;
    return true;
}

/* No chunk or list serves twice, so the walk takes time in proportion to the block. */
static bool check_chunks(pk_job *job, const pk_gx_block *block)
{
    uint64_t next = 0;
    for (uint32_t i = 0; i < block->shape_count; i++) {
        const pk_gx_shape_record *shape = &block->shapes[i];
        bool follows = pk_read32(shape->first_chunk) == next;
        next += pk_read32(shape->chunk_count);
        if (!follows || next > block->chunk_count)
            return pk_gx_refuse(job, block, shape, "shape %u does not take the next chunks", i);
    }
    next = 0;
    for (uint32_t i = 0; i < block->chunk_count; i++) {
        const pk_gx_chunk_record *chunk = &block->chunks[i];
        uint32_t offset = pk_read32(chunk->list), size_bytes = pk_read32(chunk->list_bytes);
        if (offset % PK_GX_BLOCK_ALIGNMENT)
            return pk_gx_refuse(job, block, chunk, "a list is not aligned to 32 bytes");
        if (size_bytes % PK_GX_BLOCK_ALIGNMENT || !size_bytes)
            return pk_gx_refuse(job, block, chunk, "a list is not padded to 32 bytes");
        if (offset < next || !pk_gx_is_in_section(block, PK_GX_LISTS, offset, size_bytes))
            return pk_gx_refuse(job, block, chunk,
                                "a list overlaps another or leaves section LIST");
        next = (uint64_t)offset + size_bytes;
    }
    return true;
}

static bool read_parts(pk_job *job, pk_gx_block *block)
{
    pk_part_list *parts = &block->parts;
    if (!pk_read_parts(job, block->bytes, &block->header, sizeof(pk_gx_matrix_record), parts))
        return false;
    const uint8_t *placements = block->bytes.data + parts->placements.offset;
    if (!are_finite(placements, parts->placements.size_bytes / sizeof(float)))
        return pk_gx_refuse(job, block, placements, "a copy's matrix holds what is no number");
    const uint32_t limits[] = {0, pk_read32(block->model->opaque_shape_count), block->shape_count};
    for (uint32_t i = 0; i < PK_BOTH_PASSES * parts->count; i++) {
        uint32_t part = i / PK_BOTH_PASSES, pass = i % PK_BOTH_PASSES;
        const pk_shape_run *run = &parts->records[part].drawn.shapes[pass];
        uint64_t first = pk_read32(run->first), count = pk_read32(run->count);
        if ((count && first < limits[pass]) || first + count > limits[pass + 1])
            return pk_gx_refuse(job, block, &pk_part_records(block->bytes.data)[part],
                                "part '%s' names shapes that are not of their pass",
                                parts->names[part]);
    }
    return true;
}

bool pk_gx_validate(pk_job *job, pk_bytes bytes, pk_gx_block *block)
{
    *block = (pk_gx_block){.bytes = bytes};
    if (!pk_read_block_header(job, bytes, &block->header))
        return false;
    block->bytes.size = block->header.size_bytes;
    if (block->header.kind != PK_BLOCK_GX_MODEL || block->header.units_per_metre <= 0)
        return pk_fail(job, "at offset 0xE: this is no GameCube or Wii model with a scale");
    if (!find_tables(job, block) || !read_names(job, block) || !check_lights(job, block) ||
        !pk_read_live_materials(job, block->bytes, &block->header, &block->live) ||
        !pk_gx_read_textures(job, block) || !pk_gx_check_materials(job, block) ||
        !check_chunks(job, block) || !read_animation(job, block) || !read_parts(job, block) ||
        !pk_gx_read_orders(job, block))
        return false;
    block->counts = PK_NEW(&job->arena, pk_gx_counts, block->shape_count);
    for (uint32_t i = 0; i < block->shape_count; i++)
        if (!check_shape(job, block, i) ||
            !pk_gx_walk_shape(job, block, i, &(pk_gx_visitor){0}, &block->counts[i]))
            return false;
    return true;
}
