/* What a model costs, counted from its bytes. */
#include "gx/format/decode.h"
#include "gx/format/model_format.h"
#include "gx/format/tev.h"

typedef struct costs {
    pk_gx_counts lists;
    uint64_t back_vertices; /* which are sent once more */
    uint64_t array_bytes, texture_bytes;
    int stages;
} costs;

static const pk_gx_material_record *material_of(const pk_gx_block *block, uint32_t shape)
{
    return &block->materials[pk_read32(block->shapes[shape].material)];
}

static void add_drawing(costs *sum, const pk_gx_block *block, uint32_t shape)
{
    const pk_gx_counts *counts = &block->counts[shape];
    bool has_backs = material_of(block, shape)->flags & PK_GX_LIT_BACKS;
    sum->lists.triangles += counts->triangles;
    sum->lists.vertices += counts->vertices;
    sum->lists.matrix_loads += (1 + has_backs) * counts->matrix_loads;
    sum->back_vertices += has_backs ? counts->vertices : 0;
}

static void add_shape(costs *sum, const pk_gx_block *block, uint32_t shape)
{
    const pk_gx_counts *counts = &block->counts[shape];
    if (!pk_gx_is_finest(&block->shapes[shape]))
        return;
    add_drawing(sum, block, shape);
    sum->lists.primitives += counts->primitives;
    sum->lists.primitive_bytes += counts->primitive_bytes;
    sum->lists.list_bytes += counts->list_bytes;
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
        const pk_gx_array_record *array = &block->shapes[shape].arrays[i];
        sum->array_bytes += (uint64_t)pk_read32(array->entry_count) * array->stride_bytes;
    }
    sum->stages = pk_max(sum->stages, material_of(block, shape)->stage_count);
}

static uint64_t texture_bytes(const pk_gx_block *block, uint32_t index)
{
    if (index == PK_GX_NO_TEXTURE)
        return 0;
    return block->textures.items[index].texels.size + block->textures.items[index].palette.size;
}

static double for_each_triangle(uint64_t amount, const costs *sum)
{
    return sum->lists.triangles ? round(1000.0 * amount / sum->lists.triangles) / 1000 : 0;
}

static void describe_costs(const costs *sum, pk_tree *row)
{
    pk_add_integer(row, "triangles", (int64_t)sum->lists.triangles);
    pk_add_integer(row, "vertices_sent", (int64_t)sum->lists.vertices);
    pk_add_real(row, "vertices_per_triangle", for_each_triangle(sum->lists.vertices, sum));
    if (sum->back_vertices)
        pk_add_integer(row, "sent_again_for_backs", (int64_t)sum->back_vertices);
    pk_add_integer(row, "primitive_bytes", (int64_t)sum->lists.primitive_bytes);
    pk_add_integer(row, "list_bytes", (int64_t)sum->lists.list_bytes);
    pk_add_integer(row, "array_bytes", (int64_t)sum->array_bytes);
    if (sum->lists.matrix_loads)
        pk_add_integer(row, "matrix_loads", (int64_t)sum->lists.matrix_loads);
    pk_add_integer(row, "tev_stages", sum->stages);
    pk_add_integer(row, "texture_bytes", (int64_t)sum->texture_bytes);
}

static void describe_materials(pk_job *job, const pk_gx_block *block, pk_tree *report)
{
    costs *sums = PK_NEW(&job->arena, costs, block->material_count);
    for (uint32_t i = 0; i < block->shape_count; i++)
        add_shape(&sums[pk_read32(block->shapes[i].material)], block, i);
    pk_tree *list = pk_add_list(report, "materials");
    for (uint32_t i = 0; i < block->material_count; i++) {
        const pk_gx_material_record *material = &block->materials[i];
        for (int map = 0; map < PK_GX_MAP_COUNT; map++)
            sums[i].texture_bytes += texture_bytes(block, pk_read16(material->textures[map]));
        pk_tree *row = pk_add_map(list, NULL);
        pk_add_text(row, "name", block->material_names[i]);
        pk_add_text(row, "alpha", pk_gx_name_in(&job->arena, PK_GX_ALPHA_NAMES, material->alpha));
        describe_costs(&sums[i], row);
    }
}

/* A copy draws its original's shapes again, and stores nothing. */
static void add_copies(costs *sum, const pk_gx_block *block)
{
    for (uint32_t i = 0; i < PK_BOTH_PASSES * block->parts.count; i++) {
        const pk_part_record *part = &block->parts.records[i / PK_BOTH_PASSES];
        const pk_shape_run *run = &part->drawn.shapes[i % PK_BOTH_PASSES];
        for (uint32_t k = 0; pk_read16(part->placement) && k < pk_read32(run->count); k++)
            add_drawing(sum, block, pk_read32(run->first) + k);
    }
}

static void describe_orders(const pk_gx_orders_record *orders, pk_tree *report)
{
    pk_add_integer(report, "draw_orders", pk_read32(orders->order_count));
    pk_add_real(report, "wrong_pixels_percent", 100 * pk_read_float(orders->wrong_share));
    pk_add_real(report, "wrong_pixels_close_by_percent",
                100 * pk_read_float(orders->fixed_wrong_share));
}

bool pk_gx_describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_gx_block block;
    if (!pk_gx_validate(job, bytes, &block))
        return false;
    costs sum = {0};
    for (uint32_t i = 0; i < block.shape_count; i++)
        add_shape(&sum, &block, i);
    add_copies(&sum, &block);
    for (uint32_t i = 0; i < block.textures.count; i++)
        sum.texture_bytes += texture_bytes(&block, i);
    /* With the padding between them. */
    sum.array_bytes = block.header.sections[PK_GX_ARRAYS].size_bytes;

    pk_add_text(report, "format", "GameCube and Wii model");
    describe_costs(&sum, report);
    pk_add_real(report, "geometry_bytes_per_triangle",
                for_each_triangle(sum.lists.list_bytes + sum.array_bytes, &sum));
    pk_add_integer(report, "primitives", (int64_t)sum.lists.primitives);
    pk_add_integer(report, "lists", block.chunk_count);
    pk_add_integer(report, "lights", block.light_count);
    if (block.orders)
        describe_orders(block.orders, report);
    pk_describe_block_header(&block.header, report);
    describe_materials(job, &block, report);
    pk_describe_textures(block.textures, report);
    pk_describe_animation(&block.animation, report);
    pk_describe_live_materials(&block.live, report);
    pk_describe_parts(&block.parts, report);
    return true;
}
