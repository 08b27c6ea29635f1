/* Display lists, read as the command processor reads them. */
#include "gx/format/decode.h"
#include "gx/format/vertices.h"
#include "runtime/gx/registers.h"

enum { DROPPED_POSITION = 0xFF };

typedef struct walker {
    pk_job *job;
    const pk_gx_block *block;
    const pk_gx_visitor *visitor;
    const pk_gx_shape_record *shape;
    const pk_gx_chunk_record *chunk;
    pk_gx_counts *counts;
    uint32_t matrices[PK_GX_MATRIX_SLOTS]; /* in the slots, or PK_GX_NO_MATRIX */
    uint32_t only_slot;
} walker;

static pk_vec3 read_vector(const uint8_t *entry, int count, int type, int fraction_bits)
{
    float values[3] = {0};
    for (int i = 0; i < count; i++)
        pk_gx_read_numbers(&entry, 1, i, type, fraction_bits, &values[i]);
    return (pk_vec3){values[0], values[1], values[2]};
}

static const pk_gx_material_record *material_of(const walker *walk)
{
    return &walk->block->materials[pk_read32(walk->shape->material)];
}

static uint32_t matrix_of(const walker *walk, const pk_gx_primitive *primitive,
                          const uint8_t *bytes)
{
    return walk
        ->matrices[primitive->matrix_bytes ? *bytes / pk_gx_position_row(1) : walk->only_slot];
}

static pk_gx_vertex read_vertex(const walker *walk, const pk_gx_primitive *primitive,
                                const uint8_t *bytes)
{
    const pk_gx_shape_record *shape = walk->shape;
    const uint8_t *indices = bytes + primitive->matrix_bytes;
    pk_gx_vertex vertex = {
        .color = pk_unpack_rgba(pk_read32(material_of(walk)->color)),
        .uv = {pk_read_float(shape->constant_uv[0]), pk_read_float(shape->constant_uv[1])},
        .matrix = matrix_of(walk, primitive, bytes)};
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
        const pk_gx_array_record *array = &shape->arrays[i];
        if (!array->stride_bytes)
            continue;
        size_t number = (size_t)pk_read32(walk->chunk->first_entry[i]) + *indices++;
        const uint8_t *entry =
            walk->block->bytes.data + pk_read32(array->offset) + number * array->stride_bytes;
        if (i == PK_GX_POSITION) {
            vertex.position = read_vector(entry, 3, array->type, array->fraction_bits);
        } else if (i == PK_GX_NORMAL) {
            vertex.normal =
                read_vector(entry, 3, array->type, pk_gx_normal_fraction_bits(array->type));
        } else if (i == PK_GX_COLOR) {
            vertex.color = pk_gx_decode_color(entry, array->type);
        } else {
            pk_vec3 uv = read_vector(entry, 2, array->type, array->fraction_bits);
            vertex.uv = (pk_vec2){uv.x, uv.y};
        }
    }
    return vertex;
}

static bool are_in_one_place(const pk_gx_primitive *primitive, const uint8_t *a, const uint8_t *b)
{
    return a[0] == b[0] && a[primitive->matrix_bytes] == b[primitive->matrix_bytes];
}

static inline void visit_triangle(const walker *walk, const pk_gx_primitive *primitive, uint32_t a,
                                  uint32_t b, uint32_t c)
{
    const uint8_t *first = primitive->indices + a * primitive->vertex_bytes;
    const uint8_t *second = primitive->indices + b * primitive->vertex_bytes;
    const uint8_t *third = primitive->indices + c * primitive->vertex_bytes;
    if (are_in_one_place(primitive, first, second) || are_in_one_place(primitive, second, third) ||
        are_in_one_place(primitive, third, first))
        return;
    walk->counts->triangles++;
    if (!walk->visitor->triangle)
        return;
    bool is_turned = material_of(walk)->flags & PK_GX_ANTICLOCKWISE;
    walk->visitor->triangle(
        walk->visitor->context, primitive->shape,
        (pk_gx_vertex[]){read_vertex(walk, primitive, is_turned ? third : first),
                         read_vertex(walk, primitive, second),
                         read_vertex(walk, primitive, is_turned ? first : third)});
}

static void visit_triangles(const walker *walk, const pk_gx_primitive *primitive)
{
    for (uint32_t last = 2, corners[3]; last < primitive->vertex_count; last++)
        if (pk_gx_completes_triangle(primitive->type, last, corners))
            visit_triangle(walk, primitive, corners[0], corners[1], corners[2]);
}

static bool check_matrix_rows(const walker *walk, const pk_gx_primitive *primitive)
{
    for (uint32_t i = 0; primitive->matrix_bytes && i < primitive->vertex_count; i++) {
        const uint8_t *rows = primitive->indices + i * primitive->vertex_bytes;
        uint32_t slot = rows[0] / pk_gx_position_row(1);
        if (slot >= PK_GX_MATRIX_SLOTS || rows[0] != pk_gx_position_row(slot) ||
            walk->matrices[slot] == PK_GX_NO_MATRIX)
            return pk_gx_refuse(walk->job, walk->block, rows,
                                "a vertex names row %d, where no matrix has been loaded", rows[0]);
        if (primitive->matrix_bytes > 1 && rows[1] != pk_gx_lookup_row(slot))
            return pk_gx_refuse(walk->job, walk->block, rows,
                                "a vertex's texture matrix is not that of its slot");
    }
    return true;
}

static bool check_indices(const walker *walk, const pk_gx_primitive *primitive)
{
    const uint8_t *column = primitive->indices + primitive->matrix_bytes;
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
        const pk_gx_array_record *array = &walk->shape->arrays[i];
        if (!array->stride_bytes)
            continue;
        int highest = 0;
        for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++)
            highest = pk_max(highest, column[vertex * primitive->vertex_bytes]);
        if (i == PK_GX_POSITION && highest == DROPPED_POSITION)
            return pk_gx_refuse(walk->job, walk->block, primitive->indices,
                                "position index 255 is reserved, and drops its vertex");
        if ((uint64_t)pk_read32(walk->chunk->first_entry[i]) + highest >=
            pk_read32(array->entry_count))
            return pk_gx_refuse(walk->job, walk->block, primitive->indices,
                                "index %d is past the end of its array", highest);
        column++;
    }
    return true;
}

/* NULL if a whole primitive starts at `command`, which it then describes. */
static const char *read_primitive(const uint8_t *command, size_t available,
                                  pk_gx_primitive *primitive)
{
    int type = *command & ~PK_GX_FORMAT_MASK;
    if (*command == PK_GX_CALL_LIST)
        return "a list calls another, which draws nothing";
    if (!pk_gx_draws_triangles(type))
        return "a list holds a command that draws no triangles";
    if ((*command & PK_GX_FORMAT_MASK) != PK_GX_VERTEX_FORMAT)
        return "a primitive names another vertex format than 7";
    uint32_t count = available >= PK_GX_PRIMITIVE_HEADER_BYTES ? pk_read16(command + 1) : 0;
    if (PK_GX_PRIMITIVE_HEADER_BYTES + count * primitive->vertex_bytes > available)
        return "a primitive runs past the end of its list";
    if (count < 3 || count == UINT16_MAX || (type == GX_QUADS && count % 4) ||
        (type == GX_TRIANGLES && count % 3))
        return "a primitive's count of vertices does not fit its type";
    primitive->type = type;
    primitive->vertex_count = count;
    primitive->indices = command + PK_GX_PRIMITIVE_HEADER_BYTES;
    return NULL;
}

static bool walk_list(const walker *walk, pk_gx_primitive *primitive)
{
    const uint8_t *command = walk->block->bytes.data + pk_read32(walk->chunk->list);
    const uint8_t *end = command + pk_read32(walk->chunk->list_bytes);
    walk->counts->list_bytes += end - command;
    while (command < end && *command != PK_GX_NOP) {
        const char *fault = read_primitive(command, end - command, primitive);
        if (fault)
            return pk_gx_refuse(walk->job, walk->block, command, "%s", fault);
        if (!check_matrix_rows(walk, primitive) || !check_indices(walk, primitive))
            return false;
        primitive->offset = (uint32_t)(command - walk->block->bytes.data);
        if (walk->visitor->primitive)
            walk->visitor->primitive(walk->visitor->context, primitive);
        visit_triangles(walk, primitive);
        size_t size =
            PK_GX_PRIMITIVE_HEADER_BYTES + primitive->vertex_count * primitive->vertex_bytes;
        walk->counts->primitives++;
        walk->counts->vertices += primitive->vertex_count;
        walk->counts->primitive_bytes += size;
        command += size;
    }
    for (; command < end; command++)
        if (*command != PK_GX_NOP)
            return pk_gx_refuse(walk->job, walk->block, command, "a list's padding is not zero");
    return true;
}

static bool load_slots(walker *walk, const pk_gx_slots_record *record)
{
    for (int slot = 0; slot < PK_GX_MATRIX_SLOTS; slot++) {
        uint32_t matrix = pk_read16(record->loads[slot]);
        if (matrix == PK_GX_NO_MATRIX)
            continue;
        if (matrix >= walk->block->animation.matrix_count)
            return pk_gx_refuse(walk->job, walk->block, record,
                                "a chunk loads matrix %u, which the skeleton lacks", matrix);
        walk->matrices[slot] = matrix;
        walk->counts->matrix_loads++;
    }
    walk->only_slot = record->only_slot;
    if (walk->only_slot > PK_GX_MATRIX_SLOTS ||
        (walk->only_slot < PK_GX_MATRIX_SLOTS &&
         walk->matrices[walk->only_slot] == PK_GX_NO_MATRIX))
        return pk_gx_refuse(walk->job, walk->block, record,
                            "a chunk names slot %u, where no matrix has been loaded",
                            walk->only_slot);
    return true;
}

static pk_gx_primitive lay_out_vertex(const walker *walk, uint32_t shape, uint32_t chunk)
{
    pk_gx_primitive primitive = {.shape = shape, .chunk = chunk};
    bool looks_up =
        pk_read16(material_of(walk)->textures[PK_GX_ENVIRONMENT_MAP]) != PK_GX_NO_TEXTURE;
    if (walk->only_slot == PK_GX_MATRIX_SLOTS)
        primitive.vertex_bytes = primitive.matrix_bytes = 1 + looks_up;
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++)
        primitive.vertex_bytes += walk->shape->arrays[i].stride_bytes != 0;
    return primitive;
}

bool pk_gx_walk_shape(pk_job *job, const pk_gx_block *block, uint32_t shape,
                      const pk_gx_visitor *visitor, pk_gx_counts *counts)
{
    walker walk = {job, block, visitor, &block->shapes[shape], NULL, counts, {0}, 0};
    for (int slot = 0; block->slots && slot < PK_GX_MATRIX_SLOTS; slot++)
        walk.matrices[slot] = PK_GX_NO_MATRIX;
    for (uint32_t i = 0; i < pk_read32(walk.shape->chunk_count); i++) {
        uint32_t chunk = pk_read32(walk.shape->first_chunk) + i;
        walk.chunk = &block->chunks[chunk];
        if (block->slots && !load_slots(&walk, &block->slots[chunk]))
            return false;
        pk_gx_primitive primitive = lay_out_vertex(&walk, shape, chunk);
        if (!walk_list(&walk, &primitive))
            return false;
    }
    return true;
}

bool pk_gx_walk(pk_job *job, const pk_gx_block *block, const pk_gx_visitor *visitor)
{
    for (uint32_t i = 0; i < block->shape_count; i++)
        if (!pk_gx_walk_shape(job, block, i, visitor, &(pk_gx_counts){0}))
            return false;
    return true;
}
