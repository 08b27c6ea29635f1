/* The list that a model calls for a live material. A tile's corner is subtracted from every texture
 * coordinate, so moving it scrolls the texture and leaves the vertices and TMEM as they are. */
#include "polykiln_n64.h"
#include "rdp.h"

enum { STEPS_PER_TEXEL = 4 };

static uint16_t tile_corner(const pk_live_record *record, int axis, float scroll)
{
    int period = record->periods[axis];
    uint32_t steps = STEPS_PER_TEXEL * pk_read16(record->sides[axis]);
    uint32_t corner = (uint32_t)(pk_wrap_scroll(-scroll, period) * (float)steps + 0.5f);
    return (uint16_t)(corner < period * steps ? corner : 0);
}

static pk_gfx scroll_command(const pk_live_record *record, const float scroll[2])
{
    pk_texel_area area = pk_whole_area(pk_read16(record->sides[0]), pk_read16(record->sides[1]));
    area.left = tile_corner(record, 0, scroll[0]);
    area.top = tile_corner(record, 1, scroll[1]);
    area.right += area.left;
    area.bottom += area.top;
    return pk_dp_set_tile_size(PK_G_TX_RENDERTILE, area);
}

uint32_t pk_n64_live_color(const uint8_t factor[4], const uint8_t color[4])
{
    uint32_t product = 0;
    for (int channel = 0; channel < 4; channel++)
        product = product << 8 | (factor[channel] * color[channel] + 127u) / 255;
    return product;
}

static uint8_t *store_command(uint8_t *bytes, pk_gfx command)
{
    pk_store_gfx(bytes, command);
    return bytes + PK_GFX_BYTES;
}

void pk_n64_store_live_materials(void *lists, const void *block, const pk_live_material *materials)
{
    static const pk_live_material unscrolled;
    const pk_live_table *table = pk_find_live_table(block);
    for (int i = 0, count = pk_live_material_count(block); i < count; i++) {
        const pk_live_record *record = &pk_live_records(table)[i];
        uint8_t *next = (uint8_t *)lists + i * PK_N64_LIVE_BYTES, *end = next + PK_N64_LIVE_BYTES;
        const uint8_t *color = materials ? materials[i].color : record->color;
        if (record->periods[0] || record->periods[1])
            next = store_command(
                next, scroll_command(record, materials ? materials[i].scroll : unscrolled.scroll));
        if (record->recolors)
            next =
                store_command(next, pk_dp_set_prim_color(pk_n64_live_color(record->factor, color)));
        while (next < end)
            next = store_command(next, pk_gfx_command(table->end_opcode, 0));
    }
}
