/* The checks on TMEM. Each word remembers how it was loaded, so a wrong or inexact dxt
 * shows as a row that was loaded as odd and is read as even. */
#include "n64/format/machine.h"

enum {
    HALF_BYTES = PK_TMEM_BYTES / 2,
    PALETTE_BANK_COLORS = 16,
    /* 256 MB of loads, which would take a console seconds. */
    MAX_TMEM_WORK = 1 << 25,
};

static bool count_work(pk_n64_machine *machine, uint32_t work)
{
    machine->tmem_work += work;
    return machine->tmem_work <= MAX_TMEM_WORK ||
           pk_n64_refuse(machine, "the list loads textures for longer than a console could wait");
}

static void mark_word(void *context, uint32_t word, pk_tmem_content content)
{
    pk_n64_machine *machine = context;
    machine->tmem_contents[word] = content;
    machine->tmem_load_offsets[word] = machine->offset;
}

/* The texels of the image, if it has `end` of them. A load reads whole words, so it may take up
 * to 7 bytes more. */
static const uint8_t *find_texels(const pk_n64_machine *machine, uint32_t end)
{
    const pk_n64_texture_image *image = &machine->state.image;
    uint32_t size_bytes = end * pk_texel_bits(image->size) / 8, offset;
    if (!pk_n64_resolve(machine, "texels", image->address, size_bytes, &machine->block->texels,
                        &offset))
        return NULL;
    if (!pk_contains(machine->block->bytes, offset, size_bytes + PK_TMEM_WORD_BYTES - 1)) {
        pk_n64_refuse(machine, "the load reads past the end of the block");
        return NULL;
    }
    return machine->block->bytes.data + offset;
}

static bool check_room(pk_n64_machine *machine, const pk_tile *tile, uint32_t words)
{
    uint32_t limit = pk_tmem_limit_words(tile->size, false);
    if (tile->tmem_words + words > limit)
        return pk_n64_refuse(machine, "the load ends at word %u of TMEM, and its texels have %u",
                             tile->tmem_words + words, limit);
    return count_work(machine, words);
}

/* These three check a load, and give the number of texels from the image's start to its end. */
static bool check_block(pk_n64_machine *machine, const pk_tile *tile, pk_texel_area area,
                        uint32_t *end)
{
    *end = area.right + 1u;
    if (area.left != 0 || area.top != 0 || tile->line_words != 0)
        return pk_n64_refuse(machine,
                             "LoadBlock must start at texel 0, with a tile whose line is 0");
    if (*end > PK_LOAD_BLOCK_MAX_TEXELS)
        return pk_n64_refuse(machine, "LoadBlock is given %u texels, and moves at most %d", *end,
                             PK_LOAD_BLOCK_MAX_TEXELS);
    return check_room(machine, tile, pk_tile_line_words(tile->size, *end));
}

static bool check_area(pk_n64_machine *machine, const pk_tile *tile, pk_texel_area area,
                       uint32_t *end)
{
    uint32_t left = area.left / 4, top = area.top / 4, right = area.right / 4;
    uint32_t bottom = area.bottom / 4, image_width = machine->state.image.width;
    *end = bottom * image_width + right + 1;
    if (right < left || bottom < top || right >= image_width)
        return pk_n64_refuse(machine, "LoadTile's area is inside out, or wider than the image");
    uint32_t row_words = pk_tile_line_words(tile->size, right - left + 1);
    if (bottom > top && row_words > tile->line_words)
        return pk_n64_refuse(machine, "LoadTile's rows have %u words, and the tile's line has %u",
                             row_words, tile->line_words);
    return check_room(machine, tile, (bottom - top) * tile->line_words + row_words);
}

static bool check_colors(pk_n64_machine *machine, const pk_tile *tile, pk_texel_area area,
                         uint32_t *end)
{
    *end = area.right / 4 + 1u;
    if (machine->state.image.size != PK_G_IM_SIZ_16B)
        return pk_n64_refuse(machine, "a palette must be loaded from a 16-bit image");
    if (area.left != 0 || area.top != 0)
        return pk_n64_refuse(machine, "LoadTLUT must start at colour 0");
    if (tile->tmem_words < PK_TMEM_HALF_WORDS || tile->tmem_words + *end > PK_TMEM_WORDS)
        return pk_n64_refuse(machine, "%u colours at word %u are not in the upper half of TMEM",
                             *end, tile->tmem_words);
    return count_work(machine, *end);
}

static bool check_load(pk_n64_machine *machine, const pk_tile *tile, pk_gfx command, uint32_t *end)
{
    pk_texel_area area = pk_unpack_area(command);
    if (pk_gfx_opcode(command) == PK_G_LOADTLUT)
        return check_colors(machine, tile, area, end);
    if (machine->state.image.size == PK_G_IM_SIZ_4B)
        return pk_n64_refuse(machine, "a 4-bit image can hang the RDP; load it as 8 or 16 bits");
    if (machine->state.image.size != tile->size)
        return pk_n64_refuse(machine, "the image and the tile that loads it differ in texel size");
    return pk_gfx_opcode(command) == PK_G_LOADBLOCK ? check_block(machine, tile, area, end)
                                                    : check_area(machine, tile, area, end);
}

bool pk_n64_load_tmem(pk_n64_machine *machine, pk_gfx command)
{
    const pk_tile *tile = &machine->state.tiles[pk_gfx_tile(command)].tile;
    uint32_t end = 0;
    const uint8_t *texels =
        check_load(machine, tile, command, &end) ? find_texels(machine, end) : NULL;
    if (!texels)
        return false;
    pk_tmem_load load = pk_plan_tmem_load(command, tile, &machine->state.image);
    pk_run_tmem_load(&load, texels, machine->state.tmem, mark_word, machine);
    return true;
}

uint32_t pk_n64_read_texel(const pk_n64_state *state, const pk_tile *tile, uint32_t s, uint32_t t)
{
    bool is_split = tile->size == PK_G_IM_SIZ_32B;
    uint32_t at = (tile->tmem_words + t * tile->line_words) * PK_TMEM_WORD_BYTES +
                  s * (is_split ? 16 : pk_texel_bits(tile->size)) / 8;
    at = (at ^ t % 2 * PK_TMEM_ODD_ROW_SWAP) % (is_split ? HALF_BYTES : PK_TMEM_BYTES);
    const uint8_t *texel = state->tmem + at;
    switch (tile->size) {
    case PK_G_IM_SIZ_4B:
        return s % 2 ? *texel & 15 : *texel >> 4;
    case PK_G_IM_SIZ_8B:
        return *texel;
    case PK_G_IM_SIZ_16B:
        return pk_read16(texel);
    default:
        return pk_read16(texel) << 16 | pk_read16(texel + HALF_BYTES);
    }
}

static bool is_texel_format(const pk_tile *tile)
{
    switch (tile->format) {
    case PK_G_IM_FMT_RGBA:
        return tile->size >= PK_G_IM_SIZ_16B;
    case PK_G_IM_FMT_CI:
    case PK_G_IM_FMT_I:
        return tile->size <= PK_G_IM_SIZ_8B;
    case PK_G_IM_FMT_IA:
        return tile->size <= PK_G_IM_SIZ_16B;
    default:
        return false;
    }
}

/* How many texels a tile can reach along an axis: it clamps to its area, and then masks. */
static uint32_t reach(pk_tile_axis axis, uint32_t low, uint32_t high)
{
    int clamped = (int)(high / 4 - low / 4 + 1), period = pk_min(1 << axis.mask, PK_TILE_MAX_SIDE);
    if (axis.mask == 0)
        return clamped;
    return axis.mode & PK_G_TX_CLAMP ? pk_min(clamped, period) : period;
}

static bool check_row(const pk_n64_machine *machine, uint32_t index, uint32_t row,
                      uint32_t first_word, uint32_t words)
{
    for (uint32_t word = first_word; word < first_word + words; word++) {
        pk_tmem_content content = machine->tmem_contents[word];
        if (content == PK_TMEM_EVEN_ROW + row % 2 || content == PK_TMEM_ANY_ROW)
            continue;
        if (content == PK_TMEM_NOTHING || content == PK_TMEM_PALETTE)
            return pk_n64_refuse(machine, "tile %u reads word %u of TMEM, which holds no texels",
                                 index, word);
        return pk_n64_refuse(
            machine,
            "the load at offset 0x%X scrambles row %u of tile %u: its dxt or line "
            "is wrong, or LoadBlock is inexact at this width and LoadTile is needed",
            machine->tmem_load_offsets[word], row, index);
    }
    return true;
}

static bool check_palette(pk_n64_machine *machine, uint32_t index, uint32_t width, uint32_t height)
{
    const pk_tile *tile = &machine->state.tiles[index].tile;
    uint32_t first_word = PK_TMEM_HALF_WORDS +
                          (tile->size == PK_G_IM_SIZ_4B ? tile->palette * PALETTE_BANK_COLORS : 0);
    uint32_t range = 1u << pk_texel_bits(tile->size), loaded = 0;
    for (uint32_t i = 0; i < range; i++)
        loaded += machine->tmem_contents[first_word + i] == PK_TMEM_PALETTE;
    machine->palette_bytes[index] = loaded * PK_TMEM_WORD_BYTES;
    if (loaded == range)
        return count_work(machine, range);
    for (uint32_t t = 0; t < height; t++)
        for (uint32_t s = 0; s < width; s++) {
            uint32_t color = pk_n64_read_texel(&machine->state, tile, s, t);
            if (machine->tmem_contents[first_word + color] != PK_TMEM_PALETTE)
                return pk_n64_refuse(machine, "tile %u uses colour %u, which no palette has loaded",
                                     index, color);
        }
    return count_work(machine, range + width * height);
}

static bool check_tile_settings(const pk_n64_machine *machine, uint32_t index)
{
    const pk_n64_tile_state *state = &machine->state.tiles[index];
    bool palette_is_on = machine->state.other_mode_high & PK_G_TT_RGBA16;
    if (!state->is_set || !state->has_area)
        return pk_n64_refuse(machine, "tile %u is drawn before gsDPSetTile and gsDPSetTileSize",
                             index);
    if (!is_texel_format(&state->tile))
        return pk_n64_refuse(machine, "tile %u has a format and a size that do not go together",
                             index);
    if (palette_is_on != (state->tile.format == PK_G_IM_FMT_CI))
        return pk_n64_refuse(machine,
                             "the palette mode is %s, which does not suit tile %u's format",
                             palette_is_on ? "on" : "off", index);
    if (state->area.right < state->area.left || state->area.bottom < state->area.top)
        return pk_n64_refuse(machine, "tile %u's area is inside out", index);
    return true;
}

bool pk_n64_check_tile(pk_n64_machine *machine, uint32_t index)
{
    if (!check_tile_settings(machine, index))
        return false;
    const pk_tile *tile = &machine->state.tiles[index].tile;
    pk_texel_area area = machine->state.tiles[index].area;
    bool has_palette = tile->format == PK_G_IM_FMT_CI;
    uint32_t width = reach(tile->s, area.left, area.right);
    uint32_t height = reach(tile->t, area.top, area.bottom);
    uint32_t row_words = pk_tile_line_words(tile->size, width);
    uint32_t end = tile->tmem_words + (height - 1) * tile->line_words + row_words;
    uint32_t limit = pk_tmem_limit_words(tile->size, has_palette);
    if (height > 1 && row_words > tile->line_words)
        return pk_n64_refuse(machine, "tile %u reads rows of %u words, and its line has %u", index,
                             row_words, tile->line_words);
    if (end > limit)
        return pk_n64_refuse(machine, "tile %u reads up to word %u of TMEM, and its texels have %u",
                             index, end, limit);

    uint32_t halves = tile->size == PK_G_IM_SIZ_32B ? 2 : 1;
    for (uint32_t half = 0; half < halves; half++)
        for (uint32_t row = 0; row < height; row++) {
            uint32_t word = half * PK_TMEM_HALF_WORDS + tile->tmem_words + row * tile->line_words;
            if (!check_row(machine, index, row, word, row_words))
                return false;
        }
    machine->tile_bytes[index] = (end - tile->tmem_words) * halves * PK_TMEM_WORD_BYTES;
    machine->palette_bytes[index] = 0;
    return count_work(machine, end) &&
           (!has_palette || check_palette(machine, index, width, height));
}
