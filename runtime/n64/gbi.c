#include "gbi.h"

/* The tables in the RSP's memory. Before F3DEX2, each thing that is moved has a number of its own.
 */
enum { MW_NUMLIGHT = 2, MW_SEGMENT = 6, MW_FOG = 8 };
enum { MV_VIEWPORT = 8, MV_LIGHT = 10, JOINED_LOOK_AT_OFFSET = 8 };
enum { EARLY_MV_VIEWPORT = 0x80, EARLY_MV_LOOK_AT_X = 0x84, EARLY_LIGHT_BYTES = 32 };

enum { EARLY_SHADING_SMOOTH = 1 << 9, EARLY_CULL_FRONT = 1 << 12, EARLY_CULL_BACK = 1 << 13 };
enum { EARLY_MTX_PROJECTION = 1, EARLY_MTX_PUSH = 4 };

static bool is_early(const pk_n64_dialect *dialect)
{
    return dialect->layout != PK_LAYOUT_F3DEX2;
}

static pk_gfx begin(const pk_n64_dialect *dialect, pk_sp_kind kind, uint32_t second_word)
{
    return pk_gfx_command(dialect->opcodes[kind], second_word);
}

static pk_gfx transfer(const pk_n64_dialect *dialect, pk_sp_kind kind, uint32_t address,
                       uint32_t size_bytes, uint32_t table, uint32_t offset)
{
    pk_gfx word = begin(dialect, kind, address);
    if (is_early(dialect))
        return word | pk_gfx_bits(table, 48, 8) | pk_gfx_bits(size_bytes, 32, 16);
    return word | pk_gfx_bits((size_bytes - 1) / 8, 51, 5) | pk_gfx_bits(offset / 8, 40, 8) |
           pk_gfx_bits(table, 32, 8);
}

static pk_gfx move_word(const pk_n64_dialect *dialect, uint32_t table, uint32_t offset,
                        uint32_t value)
{
    pk_gfx word = begin(dialect, PK_SP_MOVEWORD, value);
    if (is_early(dialect))
        return word | pk_gfx_bits(offset, 40, 16) | pk_gfx_bits(table, 32, 8);
    return word | pk_gfx_bits(table, 48, 8) | pk_gfx_bits(offset, 32, 16);
}

pk_gfx pk_sp_vertex(const pk_n64_dialect *dialect, uint32_t address, uint32_t count,
                    uint32_t first_slot)
{
    uint32_t size_bytes = count * PK_VERTEX_BYTES;
    if (dialect->layout == PK_LAYOUT_F3D)
        return transfer(dialect, PK_SP_VTX, address, size_bytes, (count - 1) << 4 | first_slot, 0);
    if (dialect->layout == PK_LAYOUT_F3DEX)
        return transfer(dialect, PK_SP_VTX, address, count << 10 | (size_bytes - 1), 2 * first_slot,
                        0);
    return begin(dialect, PK_SP_VTX, address) | pk_gfx_bits(count, 44, 8) |
           pk_gfx_bits(first_slot + count, 33, 7);
}

static uint32_t corner_bits(const pk_n64_dialect *dialect, const uint8_t slots[3])
{
    return (uint32_t)(slots[0] << 16 | slots[1] << 8 | slots[2]) * dialect->slot_step;
}

static pk_gfx snake_word(const pk_n64_dialect *dialect, const pk_n64_triangles *snake)
{
    pk_gfx word = 0;
    int room = PK_SNAKE_BODY_TRIANGLES;
    if (snake->form == PK_SNAKE_HEAD) {
        word = begin(dialect, PK_SP_TRISNAKE, 0) | pk_gfx_bits(snake->slots[0][2], 49, 7) |
               pk_gfx_bits(snake->slots[0][1], 41, 7);
        room = PK_SNAKE_HEAD_TRIANGLES;
    }
    for (int i = 0; i < snake->count; i++) {
        uint32_t step = 2u * snake->slots[i][0] | (snake->left_turns >> i & PK_SNAKE_LEFT);
        if (i == snake->count - 1 && !snake->goes_on)
            step |= PK_SNAKE_LAST;
        word |= pk_gfx_bits(step, 8 * (room - 1 - i), 8);
    }
    return word;
}

/* Of two triangles, the RSP draws the one in the second word first. */
pk_gfx pk_sp_triangles(const pk_n64_dialect *dialect, const pk_n64_triangles *triangles)
{
    if (triangles->form != PK_SEPARATE_TRIANGLES)
        return snake_word(dialect, triangles);
    uint32_t first = corner_bits(dialect, triangles->slots[0]);
    if (triangles->count == 2)
        return begin(dialect, PK_SP_TRI2, first) | (pk_gfx)corner_bits(dialect, triangles->slots[1])
                                                       << 32;
    return begin(dialect, PK_SP_TRI1, 0) | (pk_gfx)first << (is_early(dialect) ? 0 : 32);
}

pk_gfx pk_sp_texture(const pk_n64_dialect *dialect, uint32_t scale_s, uint32_t scale_t,
                     uint32_t last_level, uint32_t tile, bool on)
{
    return begin(dialect, PK_SP_TEXTURE, scale_s << 16 | scale_t) | pk_gfx_bits(last_level, 43, 3) |
           pk_gfx_bits(tile, 40, 3) | pk_gfx_bits(on, is_early(dialect) ? 32 : 33, 1);
}

uint32_t pk_sp_geometry_bits(const pk_n64_dialect *dialect, uint32_t modes)
{
    if (!is_early(dialect))
        return modes;
    return (modes & ~(PK_G_SHADING_SMOOTH | PK_G_CULL_FRONT | PK_G_CULL_BACK)) |
           (modes & PK_G_SHADING_SMOOTH ? EARLY_SHADING_SMOOTH : 0) |
           (modes & PK_G_CULL_FRONT ? EARLY_CULL_FRONT : 0) |
           (modes & PK_G_CULL_BACK ? EARLY_CULL_BACK : 0);
}

pk_gfx pk_sp_geometry_mode(const pk_n64_dialect *dialect, uint32_t clear, uint32_t set)
{
    if (pk_n64_has(dialect, PK_SP_GEOMETRYMODE))
        return begin(dialect, PK_SP_GEOMETRYMODE, set) | pk_gfx_bits(~clear, 32, 24);
    return begin(dialect, clear ? PK_SP_CLEARGEOMETRYMODE : PK_SP_SETGEOMETRYMODE,
                 pk_sp_geometry_bits(dialect, clear | set));
}

pk_gfx pk_sp_set_other_mode(const pk_n64_dialect *dialect, pk_sp_kind kind, uint32_t mask,
                            uint32_t value)
{
    uint32_t bits_above = 0, length = 0;
    for (; mask && !(mask >> 31); mask <<= 1)
        bits_above++;
    for (; mask; mask <<= 1)
        length++;
    pk_gfx word = begin(dialect, kind, value);
    if (is_early(dialect))
        return word | pk_gfx_bits(32 - bits_above - length, 40, 8) | pk_gfx_bits(length, 32, 8);
    return word | pk_gfx_bits(bits_above, 40, 8) | pk_gfx_bits(length - 1, 32, 8);
}

pk_gfx pk_sp_display_list(const pk_n64_dialect *dialect, uint32_t address)
{
    return begin(dialect, PK_SP_DL, address);
}

pk_gfx pk_sp_branch_list(const pk_n64_dialect *dialect, uint32_t address)
{
    return pk_sp_display_list(dialect, address) | pk_gfx_bits(1, 48, 8);
}

pk_gfx pk_sp_end_display_list(const pk_n64_dialect *dialect)
{
    return begin(dialect, PK_SP_ENDDL, 0);
}

pk_gfx pk_sp_cull_display_list(const pk_n64_dialect *dialect, uint32_t first, uint32_t last)
{
    if (dialect->layout == PK_LAYOUT_F3D)
        return begin(dialect, PK_SP_CULLDL, (last + 1) % dialect->slots * PK_F3D_POINT_BYTES) |
               pk_gfx_bits(first * PK_F3D_POINT_BYTES, 32, 16);
    return begin(dialect, PK_SP_CULLDL, 2 * last) | pk_gfx_bits(first, 33, 15);
}

pk_gfx pk_sp_branch_target(const pk_n64_dialect *dialect, uint32_t address)
{
    return begin(dialect, PK_SP_RDPHALF_1, address);
}

pk_gfx pk_sp_branch_less_z(const pk_n64_dialect *dialect, uint32_t slot, uint32_t depth)
{
    return begin(dialect, PK_SP_BRANCH_Z, depth) | pk_gfx_bits(5 * slot, 44, 12) |
           pk_gfx_bits(slot, 33, 11);
}

pk_gfx pk_sp_matrix(const pk_n64_dialect *dialect, uint32_t address, uint32_t flags)
{
    if (is_early(dialect))
        flags = (flags & PK_G_MTX_LOAD) | (flags & PK_G_MTX_PUSH ? EARLY_MTX_PUSH : 0) |
                (flags & PK_G_MTX_PROJECTION ? EARLY_MTX_PROJECTION : 0);
    return transfer(dialect, PK_SP_MTX, address, PK_MATRIX_BYTES,
                    flags ^ dialect->inverted_matrix_flags, 0);
}

pk_gfx pk_sp_pop_matrices(const pk_n64_dialect *dialect, uint32_t count)
{
    if (is_early(dialect))
        return begin(dialect, PK_SP_POPMTX, 0);
    return transfer(dialect, PK_SP_POPMTX, count * PK_MATRIX_BYTES, PK_MATRIX_BYTES,
                    dialect->matrix_table, 0);
}

pk_gfx pk_sp_viewport(const pk_n64_dialect *dialect, uint32_t address)
{
    return transfer(dialect, PK_SP_MOVEMEM, address, PK_VIEWPORT_BYTES,
                    is_early(dialect) ? EARLY_MV_VIEWPORT : MV_VIEWPORT, 0);
}

static pk_gfx move_light(const pk_n64_dialect *dialect, uint32_t address, uint32_t place)
{
    return transfer(dialect, PK_SP_MOVEMEM, address, PK_LIGHT_BYTES,
                    is_early(dialect) ? place : MV_LIGHT, place);
}

pk_gfx pk_sp_look_at(const pk_n64_dialect *dialect, uint32_t address, uint32_t axis)
{
    if (dialect->joins_look_at)
        return transfer(dialect, PK_SP_MOVEMEM, address, PK_LOOK_AT_COUNT * PK_DIRECTION_BYTES,
                        MV_LIGHT, JOINED_LOOK_AT_OFFSET);
    uint32_t step = axis * dialect->light_stride;
    return move_light(dialect, address, is_early(dialect) ? EARLY_MV_LOOK_AT_X - step : step);
}

pk_gfx pk_sp_light(const pk_n64_dialect *dialect, uint32_t address, uint32_t index)
{
    return move_light(dialect, address, dialect->first_light + index * dialect->light_stride);
}

/* Before F3DEX2, the top bit tells the RSP to turn the lights again. */
pk_gfx pk_sp_light_count(const pk_n64_dialect *dialect, uint32_t count)
{
    return move_word(dialect, MW_NUMLIGHT, 0,
                     is_early(dialect) ? 1u << 31 | (count + 1) * EARLY_LIGHT_BYTES
                                       : count * dialect->light_stride);
}

pk_gfx pk_sp_segment(const pk_n64_dialect *dialect, uint32_t segment, uint32_t physical_address)
{
    return move_word(dialect, MW_SEGMENT, 4 * segment, physical_address);
}

pk_gfx pk_sp_fog_factor(const pk_n64_dialect *dialect, int16_t scale, int16_t offset)
{
    return move_word(dialect, MW_FOG, 0, (uint32_t)(uint16_t)scale << 16 | (uint16_t)offset);
}
