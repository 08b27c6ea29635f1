/* A model as text: its lights, each shape's material, arrays and primitives, and draw orders. */
#include "gx/format/decode.h"
#include "gx/format/model_format.h"
#include "gx/format/tev.h"

enum { VERTICES_PER_LINE = 8, NUMBERS_PER_LINE = 20 };

typedef struct lister {
    pk_writer *out;
    const pk_gx_block *block;
    uint32_t chunk; /* the last that was listed */
} lister;

static const char *name_in(const lister *list, const char *names, int index)
{
    return pk_gx_name_in(list->out->arena, names, index);
}

static void put_vector(pk_writer *out, const char *label, const pk_stored_float vector[3])
{
    pk_print(out, " %s (%g, %g, %g)", label, pk_read_float(vector[0]), pk_read_float(vector[1]),
             pk_read_float(vector[2]));
}

static void list_lights(const lister *list)
{
    const pk_gx_block *block = list->block;
    pk_print(list->out, "ambient #%06X; lights move with the %s\n",
             pk_read32(block->model->ambient) >> 8,
             block->model->lights_follow_camera ? "camera" : "model");
    for (uint32_t i = 0; i < block->light_count; i++) {
        const pk_gx_light_record *light = &block->lights[i];
        pk_print(list->out, "light %s #%02X%02X%02X",
                 name_in(list, "directional|point|spot", light->kind), light->color[0],
                 light->color[1], light->color[2]);
        if (light->kind != PK_GX_DIRECTIONAL) {
            put_vector(list->out, "at", light->position);
            pk_print(list->out, " reach %g", pk_read_float(light->reach));
        }
        if (light->kind != PK_GX_POINT)
            put_vector(list->out, "along", light->direction);
        if (light->kind == PK_GX_SPOT)
            pk_print(list->out, " cone cosine %g", pk_read_float(light->cone_cosine));
        pk_put_text(list->out, "\n");
    }
}

static void list_formula(const lister *list, const char *label, const char *names,
                         const pk_gx_formula_record *formula)
{
    const uint8_t *inputs = formula->inputs;
    pk_print(list->out, "    %s %s = %s %c mix(%s, %s, %s)%s%s%s\n", label,
             name_in(list, PK_GX_REGISTER_NAMES, formula->output), name_in(list, names, inputs[3]),
             formula->operation == GX_TEV_SUB ? '-' : '+', name_in(list, names, inputs[0]),
             name_in(list, names, inputs[1]), name_in(list, names, inputs[2]),
             name_in(list, "| + 0.5| - 0.5", formula->bias),
             name_in(list, "|, times 2|, times 4|, halved", formula->scale),
             formula->clamps ? "" : ", not clamped");
}

static void list_stage(const lister *list, const pk_gx_material_record *material, int number)
{
    const pk_gx_stage_record *stage =
        &list->block->stages[pk_read32(material->first_stage) + number];
    pk_print(list->out, "  stage %d", number + 1);
    if (stage->map != GX_TEXMAP_NULL)
        pk_print(list->out, ", %s map (texture %u)", name_in(list, PK_GX_MAP_NAMES, stage->map),
                 pk_read16(material->textures[stage->map]));
    if (stage->channel != GX_COLORNULL)
        pk_print(list->out, ", %s channel",
                 name_in(list, PK_GX_CHANNEL_NAMES, stage->channel - GX_COLOR0A0));
    if (stage->constant < PK_GX_MAX_CONSTANTS)
        pk_print(list->out, ", constant #%08X", pk_read32(material->constants[stage->constant]));
    pk_put_text(list->out, "\n");
    list_formula(list, "color", PK_GX_COLOR_INPUT_NAMES, &stage->color);
    list_formula(list, "alpha", PK_GX_ALPHA_INPUT_NAMES, &stage->alpha);
}

static void list_material(const lister *list, uint32_t index)
{
    const pk_gx_material_record *material = &list->block->materials[index];
    pk_print(list->out, "\nmaterial '%s': %s", list->block->material_names[index],
             name_in(list, PK_GX_ALPHA_NAMES, material->alpha));
    if (material->alpha == PK_GX_CUTOUT)
        pk_print(list->out, " below %d", material->least_alpha);
    pk_print(list->out, ", %s%s%s%s, color #%08X", material->flags & PK_GX_LIT ? "lit" : "unlit",
             material->flags & PK_GX_TWO_SIDED ? ", two-sided" : "",
             material->flags & PK_GX_LIT_BACKS ? ", backs drawn apart" : "",
             material->flags & PK_GX_ANTICLOCKWISE ? ", anticlockwise" : "",
             pk_read32(material->color));
    if (material->flags & PK_GX_HIGHLIGHTS)
        pk_print(list->out, ", specular #%06X, shininess %g", pk_read32(material->specular) >> 8,
                 pk_read_float(material->shininess));
    pk_put_text(list->out, "\n");
    for (int i = 0; i < material->stage_count; i++)
        list_stage(list, material, i);
}

static void list_arrays(const lister *list, const pk_gx_shape_record *shape)
{
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
        const pk_gx_array_record *array = &shape->arrays[i];
        if (!array->stride_bytes)
            continue;
        pk_print(
            list->out, "  array %s at %06X: %u of GX_%s",
            name_in(list, "position|normal|color|uv", i), pk_read32(array->offset),
            pk_read32(array->entry_count),
            name_in(list,
                    i == PK_GX_COLOR ? "RGB565|RGB8|RGBX8|RGBA4|RGBA6|RGBA8" : "U8|S8|U16|S16|F32",
                    array->type));
        if (array->fraction_bits)
            pk_print(list->out, " with %d fraction bits", array->fraction_bits);
        pk_put_text(list->out, "\n");
    }
}

static void list_slots(const lister *list, const pk_gx_slots_record *record)
{
    for (int slot = 0; slot < PK_GX_MATRIX_SLOTS; slot++)
        if (pk_read16(record->loads[slot]) != PK_GX_NO_MATRIX)
            pk_print(list->out, "  load matrix %u into row %02X\n", pk_read16(record->loads[slot]),
                     pk_gx_position_row(slot));
    if (record->only_slot < PK_GX_MATRIX_SLOTS)
        pk_print(list->out, "  all vertices take row %02X\n",
                 pk_gx_position_row(record->only_slot));
}

static void list_chunk(const lister *list, const pk_gx_shape_record *shape)
{
    const pk_gx_chunk_record *chunk = &list->block->chunks[list->chunk];
    if (list->block->slots)
        list_slots(list, &list->block->slots[list->chunk]);
    pk_print(list->out, "  list %u of %u bytes, indices from", list->chunk,
             pk_read32(chunk->list_bytes));
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++)
        if (shape->arrays[i].stride_bytes)
            pk_print(list->out, "%c%u", i ? '/' : ' ', pk_read32(chunk->first_entry[i]));
    pk_put_text(list->out, "\n");
}

static void list_primitive(void *context, const pk_gx_primitive *primitive)
{
    static const char digits[] = "0123456789ABCDEF";
    lister *list = context;
    if (primitive->chunk != list->chunk) {
        list->chunk = primitive->chunk;
        list_chunk(list, &list->block->shapes[primitive->shape]);
    }
    const char *type = primitive->type == GX_QUADS           ? "quads"
                       : primitive->type == GX_TRIANGLES     ? "triangles"
                       : primitive->type == GX_TRIANGLESTRIP ? "strip"
                                                             : "fan";
    pk_print(list->out, "    %06X %-9s %5u", primitive->offset, type, primitive->vertex_count);
    const uint8_t *index = primitive->indices;
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        if (vertex && vertex % VERTICES_PER_LINE == 0)
            pk_print(list->out, "\n%26s", "");
        for (uint32_t i = 0; i < primitive->vertex_bytes; i++, index++) {
            const char *gap = !i ? " " : i == primitive->matrix_bytes ? ":" : "/";
            pk_put_bytes(list->out, (char[]){*gap, digits[*index / 16], digits[*index % 16]}, 3);
        }
    }
    pk_put_text(list->out, "\n");
}

static void put_numbers(pk_writer *out, const char *label, const uint32_t *numbers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i % NUMBERS_PER_LINE == 0)
            pk_print(out, "\n  %-5s", i ? "" : label);
        pk_print(out, " %u", numbers[i]);
    }
}

static void list_order(const lister *list, uint32_t order)
{
    const pk_gx_orders_record *orders = list->block->orders;
    uint32_t cells[PK_VIEW_CELL_COUNT], cell_count = 0;
    for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        if (orders->order_of_cell[cell] == order)
            cells[cell_count++] = cell;
    uint32_t start = pk_read32(pk_gx_order_start(orders, order));
    uint32_t count = pk_read32(pk_gx_order_start(orders, order + 1)) - start;
    uint32_t *chunks = PK_NEW(list->out->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        chunks[i] = pk_read16(pk_gx_ordered_chunk(orders, start + i));
    pk_print(list->out, "\ndraw order %u%s:", order, order ? "" : ", for all sides");
    put_numbers(list->out, "cells", cells, cell_count);
    put_numbers(list->out, "lists", chunks, count);
    pk_put_text(list->out, "\n");
}

bool pk_gx_disassemble(pk_job *job, pk_bytes bytes, pk_writer *listing)
{
    pk_gx_block block;
    if (!pk_gx_validate(job, bytes, &block))
        return false;
    lister list = {listing, &block, PK_NONE};
    pk_gx_visitor visitor = {.context = &list, .primitive = list_primitive};
    list_lights(&list);
    for (uint32_t i = 0; i < block.shape_count; i++) {
        list_material(&list, pk_read32(block.shapes[i].material));
        list_arrays(&list, &block.shapes[i]);
        pk_gx_walk_shape(job, &block, i, &visitor, &(pk_gx_counts){0});
    }
    for (uint32_t i = 0; block.orders && i < pk_read32(block.orders->order_count); i++)
        list_order(&list, i);
    return true;
}
