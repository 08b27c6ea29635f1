#include "command.h"

pk_n64_texture_image pk_unpack_texture_image(pk_gfx command)
{
    return (pk_n64_texture_image){.format = pk_gfx_field(command, 53, 3),
                                  .size = pk_gfx_field(command, 51, 2),
                                  .width = pk_gfx_field(command, 32, 12) + 1,
                                  .address = (uint32_t)command};
}

/* Each parse_ function takes the word apart, and returns what its parts would build. */

static void unpack_triangle(pk_gfx bits, uint8_t slots[3])
{
    slots[0] = pk_gfx_field(bits, 17, 7);
    slots[1] = pk_gfx_field(bits, 9, 7);
    slots[2] = pk_gfx_field(bits, 1, 7);
}

static pk_gfx parse_triangles(pk_n64_command *command, int count)
{
    uint8_t *first = command->triangles.slots[0], *second = command->triangles.slots[1];
    command->operation = PK_N64_TRIANGLES;
    command->triangles.count = count;
    unpack_triangle(command->word >> 32, first);
    unpack_triangle(command->word, second);
    return count == 1 ? pk_sp_1_triangle(first) : pk_sp_2_triangles(first, second);
}

static pk_gfx parse_load(pk_n64_command *command)
{
    command->operation = PK_N64_LOAD_VERTICES;
    command->load.address = (uint32_t)command->word;
    command->load.count = (int)pk_gfx_field(command->word, 44, 8);
    command->load.first_slot = (int)pk_gfx_field(command->word, 33, 7) - command->load.count;
    return pk_sp_vertex(command->load.address, command->load.count, command->load.first_slot);
}

static pk_gfx parse_list(pk_n64_command *command)
{
    bool returns = pk_gfx_field(command->word, 48, 8) == 0;
    command->operation = returns ? PK_N64_CALL : PK_N64_BRANCH;
    command->list_address = (uint32_t)command->word;
    return returns ? pk_sp_display_list(command->list_address)
                   : pk_sp_branch_list(command->list_address);
}

static pk_gfx parse_texture(pk_n64_command *command)
{
    pk_n64_texture_state texture = {.scale_s = pk_gfx_field(command->word, 16, 16),
                                    .scale_t = pk_gfx_field(command->word, 0, 16),
                                    .last_level = pk_gfx_field(command->word, 43, 3),
                                    .tile = pk_gfx_field(command->word, 40, 3),
                                    .on = pk_gfx_field(command->word, 33, 1)};
    command->operation = PK_N64_TEXTURE;
    command->texture = texture;
    return pk_sp_texture(texture.scale_s, texture.scale_t, texture.last_level, texture.tile,
                         texture.on);
}

static pk_gfx parse_geometry_mode(pk_n64_command *command)
{
    command->operation = PK_N64_GEOMETRY_MODE;
    command->mode.clear = pk_gfx_field(~command->word, 32, 24);
    command->mode.set = pk_gfx_field(command->word, 0, 24);
    return pk_sp_geometry_mode(command->mode.clear, command->mode.set);
}

static pk_gfx parse_other_mode(pk_n64_command *command, pk_n64_operation operation)
{
    int length = (int)pk_gfx_field(command->word, 32, 5) + 1;
    int shift = 32 - (int)pk_gfx_field(command->word, 40, 5) - length;
    if (shift < 0)
        return ~command->word;
    command->operation = operation;
    command->mode.clear = (uint32_t)pk_gfx_bits(UINT32_MAX, shift, length);
    command->mode.set = (uint32_t)command->word & command->mode.clear;
    return pk_sp_set_other_mode(pk_gfx_opcode(command->word), command->mode.clear,
                                command->mode.set);
}

static pk_gfx parse_matrix(pk_n64_command *command)
{
    command->operation = PK_N64_MATRIX;
    command->matrix.address = (uint32_t)command->word;
    command->matrix.flags = pk_gfx_field(command->word, 32, 3) ^ PK_G_MTX_PUSH;
    return pk_sp_matrix(command->matrix.address, command->matrix.flags);
}

static pk_gfx parse_move_memory(pk_n64_command *command)
{
    uint32_t address = (uint32_t)command->word;
    uint32_t index = pk_gfx_field(command->word, 40, 8) * 8 / PK_LIGHT_STRIDE;
    command->entry.address = address;
    if (pk_gfx_field(command->word, 32, 8) == PK_G_MV_VIEWPORT) {
        command->operation = PK_N64_VIEWPORT;
        return pk_sp_viewport(address);
    }
    if (index > PK_LOOK_AT_COUNT + PK_F3DEX2_LIGHTS)
        return ~command->word;
    command->operation = index < PK_LOOK_AT_COUNT ? PK_N64_LOOK_AT : PK_N64_LIGHT;
    command->entry.index = index < PK_LOOK_AT_COUNT ? index : index - PK_LOOK_AT_COUNT;
    return pk_sp_look_at(address, index);
}

static pk_gfx parse_move_word(pk_n64_command *command)
{
    uint32_t value = (uint32_t)command->word;
    switch (pk_gfx_field(command->word, 48, 8)) {
    case PK_G_MW_NUMLIGHT:
        command->operation = PK_N64_LIGHT_COUNT;
        command->count = value / PK_LIGHT_STRIDE % (PK_F3DEX2_LIGHTS + 1);
        return pk_sp_light_count(command->count);
    case PK_G_MW_SEGMENT:
        command->operation = PK_N64_SEGMENT;
        command->entry.address = value;
        command->entry.index = pk_gfx_field(command->word, 34, 4);
        return pk_sp_segment(command->entry.index, value);
    default:
        command->operation = PK_N64_FOG_FACTOR;
        command->fog.scale = (int16_t)(value >> 16);
        command->fog.offset = (int16_t)value;
        return pk_sp_fog_factor(command->fog.scale, command->fog.offset);
    }
}

static pk_gfx parse_rdp(pk_n64_command *command)
{
    pk_gfx word = command->word;
    uint32_t opcode = pk_gfx_opcode(word);
    pk_n64_texture_image image = pk_unpack_texture_image(word);
    command->operation = PK_N64_RDP;
    switch (opcode) {
    case PK_G_RDPLOADSYNC:
    case PK_G_RDPPIPESYNC:
    case PK_G_RDPTILESYNC:
        return pk_gfx_command(opcode, 0);
    case PK_G_RDPSETOTHERMODE:
    case PK_G_SETCOMBINE:
        return word;
    case PK_G_SETPRIMCOLOR:
    case PK_G_SETENVCOLOR:
    case PK_G_SETBLENDCOLOR:
    case PK_G_SETFOGCOLOR:
        return pk_gfx_command(opcode, (uint32_t)word);
    case PK_G_SETTIMG:
        return pk_dp_set_texture_image(image.format, image.size, image.width, image.address);
    case PK_G_SETTILE:
        return pk_dp_set_tile(pk_gfx_tile(word), pk_unpack_tile(word));
    case PK_G_SETTILESIZE:
    case PK_G_LOADBLOCK:
    case PK_G_LOADTILE:
        return pk_area_command(opcode, pk_gfx_tile(word), pk_unpack_area(word));
    case PK_G_LOADTLUT:
        return pk_dp_load_tlut(pk_gfx_tile(word), pk_unpack_area(word).right / 4 + 1);
    case PK_G_SETCIMG:
    case PK_G_SETZIMG:
    case PK_G_SETSCISSOR:
    case PK_G_SETFILLCOLOR:
    case PK_G_FILLRECT:
    case PK_G_RDPFULLSYNC:
        command->operation = PK_N64_RDP_FRAME;
        return word;
    default:
        return ~word;
    }
}

static pk_gfx parse(pk_n64_command *command)
{
    switch (pk_gfx_opcode(command->word)) {
    case PK_G_TRI2:
        return parse_triangles(command, 2);
    case PK_G_TRI1:
        return parse_triangles(command, 1);
    case PK_G_VTX:
        return parse_load(command);
    case PK_G_DL:
        return parse_list(command);
    case PK_G_ENDDL:
        command->operation = PK_N64_END;
        return pk_sp_end_display_list();
    case PK_G_TEXTURE:
        return parse_texture(command);
    case PK_G_GEOMETRYMODE:
        return parse_geometry_mode(command);
    case PK_G_SETOTHERMODE_H:
        return parse_other_mode(command, PK_N64_OTHER_MODE_HIGH);
    case PK_G_SETOTHERMODE_L:
        return parse_other_mode(command, PK_N64_OTHER_MODE_LOW);
    case PK_G_MTX:
        return parse_matrix(command);
    case PK_G_POPMTX:
        command->operation = PK_N64_POP_MATRICES;
        command->count = (uint32_t)command->word / PK_MATRIX_BYTES;
        return pk_sp_pop_matrices(command->count);
    case PK_G_MOVEMEM:
        return parse_move_memory(command);
    case PK_G_MOVEWORD:
        return parse_move_word(command);
    default:
        return parse_rdp(command);
    }
}

void pk_parse_f3dex2(pk_n64_command *command)
{
    if (parse(command) != command->word)
        command->operation = PK_N64_UNKNOWN;
}
