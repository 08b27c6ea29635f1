/* The RDP takes a new setting at once, even while pixels of an earlier triangle are still in its
 * pipeline. A sync is a fixed stall that lets them out, and the pipe sync is the longest of the
 * three, so it serves for the other two. No high-level emulator needs any of them. */
#include "n64/format/machine.h"

static bool check_pipe(pk_n64_machine *machine, const char *change)
{
    machine->modes_are_checked = false;
    return !machine->pipe_is_busy ||
           pk_n64_refuse(machine, "%s changes while the RDP may be busy; gsDPPipeSync is missing",
                         change);
}

bool pk_n64_change_other_mode(pk_n64_machine *machine, bool is_high, uint32_t clear, uint32_t set)
{
    uint32_t *word = is_high ? &machine->state.other_mode_high : &machine->state.other_mode_low;
    *word = (*word & ~clear) | set;
    if (is_high) {
        machine->known_other_mode_high |= clear;
        if (clear & PK_G_TT_MASK)
            machine->checked_tiles = 0;
    }
    return check_pipe(machine, "a mode");
}

static bool change_color(pk_n64_machine *machine, uint32_t *color, pk_gfx command)
{
    *color = (uint32_t)command;
    return check_pipe(machine, "a colour");
}

static bool change_tile(pk_n64_machine *machine, pk_gfx command)
{
    uint32_t index = pk_gfx_tile(command);
    pk_n64_tile_state *tile = &machine->state.tiles[index];
    if (machine->busy_tiles >> index & 1)
        return pk_n64_refuse(
            machine, "tile %u changes while the RDP may be using it; gsDPTileSync is missing",
            index);
    if (pk_gfx_opcode(command) == PK_G_SETTILE) {
        tile->tile = pk_unpack_tile(command);
        tile->is_set = true;
    } else {
        tile->area = pk_unpack_area(command);
        tile->has_area = true;
    }
    machine->modes_are_checked = false;
    machine->checked_tiles &= ~(1u << index);
    return true;
}

static bool set_image(pk_n64_machine *machine, pk_gfx command)
{
    machine->state.image = pk_unpack_texture_image(command);
    machine->has_image = true;
    uint32_t offset;
    return pk_n64_resolve(machine, "texels", machine->state.image.address, 1,
                          &machine->block->texels, &offset);
}

static bool load(pk_n64_machine *machine, pk_gfx command)
{
    uint32_t index = pk_gfx_tile(command);
    pk_n64_tile_state *tile = &machine->state.tiles[index];
    if (machine->tmem_is_busy)
        return pk_n64_refuse(
            machine, "TMEM is loaded while the RDP may be reading it; gsDPLoadSync is missing");
    if (!machine->has_image)
        return pk_n64_refuse(machine, "TMEM is loaded before gsDPSetTextureImage");
    if (!tile->is_set)
        return pk_n64_refuse(machine, "TMEM is loaded through tile %u, which was never set", index);
    tile->area = pk_unpack_area(command);
    tile->has_area = pk_gfx_opcode(command) == PK_G_LOADTILE;
    machine->pipe_is_busy = true;
    machine->busy_tiles |= 1u << index;
    machine->modes_are_checked = false;
    machine->checked_tiles = 0;
    return pk_n64_load_tmem(machine, command);
}

static void synchronise(pk_n64_machine *machine, uint32_t opcode)
{
    if (opcode == PK_G_RDPPIPESYNC)
        machine->pipe_is_busy = false;
    if (opcode != PK_G_RDPTILESYNC)
        machine->tmem_is_busy = false;
    if (opcode != PK_G_RDPLOADSYNC)
        machine->busy_tiles = 0;
}

bool pk_n64_run_rdp_command(pk_n64_machine *machine, pk_gfx command)
{
    pk_n64_state *state = &machine->state;
    switch (pk_gfx_opcode(command)) {
    case PK_G_RDPSETOTHERMODE:
        return pk_n64_change_other_mode(machine, true, UINT32_MAX, pk_gfx_field(command, 32, 24)) &&
               pk_n64_change_other_mode(machine, false, UINT32_MAX, (uint32_t)command);
    case PK_G_SETCOMBINE:
        state->combiner = command;
        return check_pipe(machine, "the combiner");
    case PK_G_SETPRIMCOLOR:
        state->prim_color = (uint32_t)command;
        return true;
    case PK_G_SETENVCOLOR:
        return change_color(machine, &state->env_color, command);
    case PK_G_SETBLENDCOLOR:
        return change_color(machine, &state->blend_color, command);
    case PK_G_SETFOGCOLOR:
        return change_color(machine, &state->fog_color, command);
    case PK_G_SETTIMG:
        return set_image(machine, command);
    case PK_G_SETTILE:
    case PK_G_SETTILESIZE:
        return change_tile(machine, command);
    case PK_G_LOADBLOCK:
    case PK_G_LOADTILE:
    case PK_G_LOADTLUT:
        return load(machine, command);
    default:
        synchronise(machine, pk_gfx_opcode(command));
        return true;
    }
}

/* Whether a cycle reads the colour or the alpha of an input from PK_CC_COMBINED to
 * PK_CC_ENVIRONMENT. As the alpha's `c`, 0 means the LOD fraction. */
static bool cycle_reads(pk_combiner_cycle cycle, int input)
{
    pk_combiner_terms color = cycle.color, alpha = cycle.alpha;
    return color.a == input || color.b == input || color.c == input || color.d == input ||
           color.c == input + PK_CC_COMBINED_ALPHA || alpha.a == input || alpha.b == input ||
           alpha.d == input || (alpha.c == input && input != PK_CC_COMBINED);
}

/* In the second of two cycles, TEXEL0 is the second texture. */
static uint8_t find_sampled_tiles(const pk_n64_state *state, pk_combiner_cycle first,
                                  pk_combiner_cycle second)
{
    bool two_cycles = (state->other_mode_high & PK_G_CYC_MASK) == PK_G_CYC_2CYCLE;
    int count = cycle_reads(first, PK_CC_TEXEL0) || cycle_reads(second, PK_CC_TEXEL1);
    if (cycle_reads(first, PK_CC_TEXEL1) || (two_cycles && cycle_reads(second, PK_CC_TEXEL0)))
        count = two_cycles ? 2 : 1;
    if (count && state->other_mode_high & PK_G_TL_LOD)
        count = state->texture.last_level + 1;
    uint8_t tiles = 0;
    for (int i = 0; i < count; i++)
        tiles |= 1u << (state->texture.tile + i) % PK_TILE_COUNT;
    return tiles;
}

static bool check_tiles(pk_n64_machine *machine)
{
    if (machine->tiles_in_use && !machine->state.texture.on)
        return pk_n64_refuse(machine, "the combiner reads a texel, but gsSPTexture is not on");
    uint32_t texel_bytes = 0, palette_bytes = 0;
    for (uint32_t i = 0; i < PK_TILE_COUNT; i++) {
        if (!(machine->tiles_in_use >> i & 1))
            continue;
        if (!(machine->checked_tiles >> i & 1) && !pk_n64_check_tile(machine, i))
            return false;
        machine->checked_tiles |= 1u << i;
        texel_bytes += machine->tile_bytes[i];
        palette_bytes = pk_max((int)palette_bytes, (int)machine->palette_bytes[i]);
    }
    machine->state.tmem_bytes_in_use = texel_bytes + palette_bytes;
    return true;
}

bool pk_n64_check_modes(pk_n64_machine *machine)
{
    const pk_n64_state *state = &machine->state;
    if (!state->combiner)
        return pk_n64_refuse(machine, "a triangle is drawn before the combiner is set");
    pk_combiner_cycle first = pk_unpack_combine(state->combiner, 0);
    pk_combiner_cycle second = pk_unpack_combine(state->combiner, 1);
    uint32_t cycle_type = state->other_mode_high & PK_G_CYC_MASK;
    uint32_t switched_off = machine->known_geometry_mode & ~state->geometry_mode;

    if (cycle_type == PK_G_CYC_COPY || cycle_type == PK_G_CYC_FILL)
        return pk_n64_refuse(machine, "a triangle is drawn in copy or fill mode");
    if (machine->known_other_mode_high & PK_G_CYC_MASK && cycle_type == PK_G_CYC_1CYCLE &&
        memcmp(&first, &second, sizeof first) != 0)
        return pk_n64_refuse(machine, "the combiner's two cycles differ in one-cycle mode");
    if (cycle_reads(first, PK_CC_COMBINED))
        return pk_n64_refuse(machine, "the combiner's first cycle reads COMBINED");
    if (switched_off & PK_G_SHADE &&
        (cycle_reads(first, PK_CC_SHADE) || cycle_reads(second, PK_CC_SHADE)))
        return pk_n64_refuse(machine, "the combiner reads SHADE, but G_SHADE is off");
    if (switched_off & PK_G_ZBUFFER && state->other_mode_low & (PK_Z_CMP | PK_Z_UPD))
        return pk_n64_refuse(machine, "the render mode uses depth, but G_ZBUFFER is off");

    machine->tiles_in_use = find_sampled_tiles(state, first, second);
    machine->modes_are_checked = true;
    return check_tiles(machine);
}
