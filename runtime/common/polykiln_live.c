#include "polykiln_live.h"

int pk_live_material_count(const void *block)
{
    const pk_live_table *table = pk_find_live_table(block);
    return table ? (int)pk_read16(table->count) : 0;
}

int pk_find_live_material(const void *block, const char *name)
{
    const pk_live_table *table = pk_find_live_table(block);
    for (int i = 0, count = pk_live_material_count(block); i < count; i++)
        if (pk_same_name((const char *)table + pk_read32(pk_live_records(table)[i].name), name))
            return i;
    return -1;
}

void pk_reset_live_materials(const void *block, pk_live_material *materials)
{
    const pk_live_table *table = pk_find_live_table(block);
    for (int i = 0, count = pk_live_material_count(block); i < count; i++) {
        materials[i].scroll[0] = materials[i].scroll[1] = 0;
        for (int channel = 0; channel < 4; channel++)
            materials[i].color[channel] = pk_live_records(table)[i].color[channel];
    }
}
