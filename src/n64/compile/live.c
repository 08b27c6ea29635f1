#include "n64/compile/live.h"

#include "runtime/n64/gbi.h"
#include "runtime/n64/polykiln_n64.h"

static void take_surface(const pk_n64_surfaces *fitted, const pk_n64_surface *surface,
                         pk_live_record *record)
{
    const pk_n64_material *material = &surface->material;
    pk_write32(record->factor, pk_pack_rgba(material->primitive));
    if (!material->scrolls || surface->texture == PK_NONE)
        return;
    const pk_n64_texture *texture = &fitted->textures.items[surface->texture];
    pk_write16(record->sides[0], texture->width);
    pk_write16(record->sides[1], texture->height);
    record->periods[0] = pk_scroll_period(material->map.wrap_u);
    record->periods[1] = pk_scroll_period(material->map.wrap_v);
}

pk_live_list pk_n64_list_live_materials(pk_arena *arena, const pk_scene *scene,
                                        const pk_n64_surfaces *fitted, pk_microcode microcode)
{
    pk_live_list list = pk_list_live_materials(arena, scene);
    list.end_opcode = pk_gfx_opcode(pk_sp_end_display_list(&pk_n64_dialects[microcode]));
    for (uint32_t i = 0; i < list.count; i++)
        list.records[i].periods[0] = list.records[i].periods[1] = 0;
    for (uint32_t i = 0; i < fitted->surfaces.count; i++) {
        const pk_n64_surface *surface = &fitted->surfaces.items[i];
        if (surface->material.live_number)
            take_surface(fitted, surface, &list.records[surface->material.live_number - 1]);
    }
    return list;
}

uint32_t pk_n64_first_primitive(const pk_n64_material *material)
{
    if (!material->recolors)
        return pk_pack_rgba(material->primitive);
    uint8_t factor[4], color[4];
    pk_write32(factor, pk_pack_rgba(material->primitive));
    pk_write32(color, pk_pack_rgba(material->live_color));
    return pk_n64_live_color(factor, color);
}
