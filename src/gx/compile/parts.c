#include "gx/compile/parts.h"

void pk_gx_divide_materials(pk_arena *arena, pk_parts *parts, pk_scene *scene,
                            pk_gx_material **materials, pk_gx_vertex_needs **needs)
{
    scene->meshes.items = PK_COPY(arena, scene->meshes.items, 1);
    pk_divide_into_portions(arena, parts, scene->meshes.items);
    uint32_t count = parts->portion_count;
    pk_material *sources = PK_NEW(arena, pk_material, count);
    pk_gx_material *lowered = PK_NEW(arena, pk_gx_material, count);
    pk_gx_vertex_needs *own_needs = PK_NEW(arena, pk_gx_vertex_needs, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t whole = parts->portions[i].material;
        sources[i] = scene->materials.items[whole];
        lowered[i] = (*materials)[whole];
        own_needs[i] = (*needs)[whole];
        own_needs[i].is_left_out = !pk_is_stored_portion(parts, i);
    }
    scene->materials.items = sources;
    scene->materials.count = scene->materials.capacity = count;
    *materials = lowered;
    *needs = own_needs;
}

void pk_gx_add_part_shape(pk_part_record *record, pk_pass pass, uint32_t index)
{
    pk_shape_run *run = &record->drawn.shapes[pass];
    if (!pk_read32(run->count))
        pk_write32(run->first, index);
    pk_write32(run->count, pk_read32(run->count) + 1);
}

void pk_gx_put_parts(pk_writer *out, pk_block_header *header, const pk_parts *parts,
                     const pk_part_list *list)
{
    pk_begin_section(out, header, PK_PLACEMENTS_TAG, sizeof(float));
    for (uint32_t i = 0; i < list->count; i++) {
        const pk_part *part = &parts->list.items[i];
        if (part->original == PK_NONE)
            continue;
        list->records[i].drawn = list->records[part->original].drawn;
        for (int term = 0; term < 12; term++)
            pk_put_float(out, part->placement.m[4 * (term % 4) + term / 4]);
    }
    pk_end_section(out, header);
    pk_put_parts(out, header, list);
}
