#include "command.h"

pk_n64_texture_image pk_unpack_texture_image(pk_gfx command)
{
    return (pk_n64_texture_image){.format = pk_gfx_field(command, 53, 3),
                                  .size = pk_gfx_field(command, 51, 2),
                                  .width = pk_gfx_field(command, 32, 12) + 1,
                                  .address = (uint32_t)command};
}

/* Each parse_ function takes the word apart, and returns what its parts would build. */

static void unpack_triangle(const pk_n64_dialect *dialect, pk_gfx bits, uint8_t slots[3])
{
    for (int corner = 0; corner < 3; corner++) {
        uint32_t stored = pk_gfx_field(bits, 16 - 8 * corner, 8);
        /* Nearly every word is a triangle's, and the N64 takes 37 cycles to divide. */
        slots[corner] = dialect->slot_step == 2 ? stored / 2 : stored / dialect->slot_step;
    }
}

static pk_gfx parse_triangles(const pk_n64_dialect *dialect, pk_n64_command *command, int count)
{
    pk_n64_triangles *triangles = &command->triangles;
    command->operation = PK_N64_TRIANGLES;
    triangles->form = PK_SEPARATE_TRIANGLES;
    triangles->count = count;
    triangles->goes_on = false;
    if (count == 2 || dialect->layout != PK_LAYOUT_F3DEX2)
        unpack_triangle(dialect, command->word, triangles->slots[0]);
    if (count == 2 || dialect->layout == PK_LAYOUT_F3DEX2)
        unpack_triangle(dialect, command->word >> 32, triangles->slots[count - 1]);
    return pk_sp_triangles(dialect, triangles);
}

/* A head's first two slots stand for a triangle before it, from which it turns left. */
static pk_gfx parse_snake(const pk_n64_dialect *dialect, pk_n64_command *command,
                          pk_triangle_form form)
{
    pk_n64_triangles snake = {.form = form, .goes_on = true};
    uint8_t head[3] = {pk_gfx_field(command->word, 49, 7), pk_gfx_field(command->word, 41, 7)};
    const uint8_t *previous =
        form == PK_SNAKE_HEAD ? head : command->triangles.slots[command->triangles.count - 1];
    int room = form == PK_SNAKE_HEAD ? PK_SNAKE_HEAD_TRIANGLES : PK_SNAKE_BODY_TRIANGLES;
    for (; snake.goes_on && snake.count < room; snake.count++) {
        uint32_t step = pk_gfx_field(command->word, 8 * (room - 1 - snake.count), 8);
        bool is_left = step & PK_SNAKE_LEFT || previous == head;
        uint8_t *slots = snake.slots[snake.count];
        slots[0] = (step & ~PK_SNAKE_LAST) / 2;
        slots[1] = previous[is_left ? 1 : 0];
        slots[2] = previous[is_left ? 0 : 2];
        snake.left_turns |= is_left << snake.count;
        snake.goes_on = !(step & PK_SNAKE_LAST);
        previous = slots;
    }
    command->operation = PK_N64_TRIANGLES;
    command->triangles = snake;
    return pk_sp_triangles(dialect, &snake);
}

static pk_gfx parse_load(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    pk_gfx word = command->word;
    command->operation = PK_N64_LOAD_VERTICES;
    command->load.address = (uint32_t)word;
    if (dialect->layout == PK_LAYOUT_F3D) {
        command->load.count = (int)pk_gfx_field(word, 52, 4) + 1;
        command->load.first_slot = (int)pk_gfx_field(word, 48, 4);
    } else if (dialect->layout == PK_LAYOUT_F3DEX) {
        command->load.count = (int)pk_gfx_field(word, 42, 6);
        command->load.first_slot = (int)pk_gfx_field(word, 49, 7);
    } else {
        command->load.count = (int)pk_gfx_field(word, 44, 8);
        command->load.first_slot = (int)pk_gfx_field(word, 33, 7) - command->load.count;
    }
    return pk_sp_vertex(dialect, command->load.address, command->load.count,
                        command->load.first_slot);
}

static pk_gfx parse_list(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    bool returns = pk_gfx_field(command->word, 48, 8) == 0;
    command->operation = returns ? PK_N64_CALL : PK_N64_BRANCH;
    command->list_address = (uint32_t)command->word;
    return returns ? pk_sp_display_list(dialect, command->list_address)
                   : pk_sp_branch_list(dialect, command->list_address);
}

static pk_gfx parse_cull(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    uint32_t first = pk_gfx_field(command->word, 32, 16), last = pk_gfx_field(command->word, 0, 16);
    bool is_f3d = dialect->layout == PK_LAYOUT_F3D;
    command->operation = PK_N64_CULL;
    command->cull.first_slot = first = first / (is_f3d ? PK_F3D_POINT_BYTES : 2);
    command->cull.last_slot = last =
        is_f3d ? (last / PK_F3D_POINT_BYTES - 1) % dialect->slots : last / 2;
    if (first > last || last >= dialect->slots)
        return ~command->word;
    return pk_sp_cull_display_list(dialect, first, last);
}

static pk_gfx parse_depth_branch(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    command->operation = PK_N64_DEPTH_BRANCH;
    command->depth_branch.slot = pk_gfx_field(command->word, 33, 11) % dialect->slots;
    command->depth_branch.depth = (uint32_t)command->word;
    return pk_sp_branch_less_z(dialect, command->depth_branch.slot, command->depth_branch.depth);
}

static pk_gfx parse_texture(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    pk_n64_texture_state texture = {.scale_s = pk_gfx_field(command->word, 16, 16),
                                    .scale_t = pk_gfx_field(command->word, 0, 16),
                                    .last_level = pk_gfx_field(command->word, 43, 3),
                                    .tile = pk_gfx_field(command->word, 40, 3),
                                    .on = pk_gfx_field(command->word, 32, 8) != 0};
    command->operation = PK_N64_TEXTURE;
    command->texture = texture;
    return pk_sp_texture(dialect, texture.scale_s, texture.scale_t, texture.last_level,
                         texture.tile, texture.on);
}

static pk_gfx parse_geometry_mode(const pk_n64_dialect *dialect, pk_n64_command *command,
                                  pk_sp_kind kind)
{
    command->operation = PK_N64_GEOMETRY_MODE;
    if (kind == PK_SP_GEOMETRYMODE) {
        command->mode.clear = pk_gfx_field(~command->word, 32, 24);
        command->mode.set = pk_gfx_field(command->word, 0, 24);
    } else {
        uint32_t modes = 0;
        for (uint32_t mode = 1; mode & PK_GEOMETRY_MODE_MASK; mode <<= 1)
            if (pk_sp_geometry_bits(dialect, mode & dialect->geometry_modes) & command->word)
                modes |= mode;
        command->mode.clear = kind == PK_SP_CLEARGEOMETRYMODE ? modes : 0;
        command->mode.set = modes & ~command->mode.clear;
    }
    return pk_sp_geometry_mode(dialect, command->mode.clear, command->mode.set);
}

static pk_gfx parse_other_mode(const pk_n64_dialect *dialect, pk_n64_command *command,
                               pk_sp_kind kind)
{
    int length = (int)pk_gfx_field(command->word, 32, 8),
        shift = (int)pk_gfx_field(command->word, 40, 8);
    if (dialect->layout == PK_LAYOUT_F3DEX2) {
        length++;
        shift = 32 - shift - length;
    }
    if (length == 0 || shift < 0 || shift + length > 32)
        return ~command->word;
    command->operation =
        kind == PK_SP_SETOTHERMODE_H ? PK_N64_OTHER_MODE_HIGH : PK_N64_OTHER_MODE_LOW;
    command->mode.clear = (uint32_t)pk_gfx_bits(UINT32_MAX, shift, length);
    command->mode.set = (uint32_t)command->word & command->mode.clear;
    return pk_sp_set_other_mode(dialect, kind, command->mode.clear, command->mode.set);
}

/* The commands below have few forms, so each is tried until one gives the word. */

static pk_gfx parse_matrix(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    enum { ALL_FLAGS = PK_G_MTX_PUSH | PK_G_MTX_LOAD | PK_G_MTX_PROJECTION };
    uint32_t address = (uint32_t)command->word, flags = 0;
    while (flags < ALL_FLAGS && pk_sp_matrix(dialect, address, flags) != command->word)
        flags++;
    command->operation = PK_N64_MATRIX;
    command->matrix.address = address;
    command->matrix.flags = flags;
    return pk_sp_matrix(dialect, address, flags);
}

static pk_gfx as_entry(pk_n64_command *command, pk_n64_operation operation, uint32_t index)
{
    command->operation = operation;
    command->entry.address = (uint32_t)command->word;
    command->entry.index = index;
    return command->word;
}

static pk_gfx parse_move_memory(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    uint32_t address = (uint32_t)command->word;
    if (pk_sp_viewport(dialect, address) == command->word)
        return as_entry(command, PK_N64_VIEWPORT, 0);
    for (uint32_t axis = 0; axis < PK_LOOK_AT_COUNT; axis++)
        if (pk_sp_look_at(dialect, address, axis) == command->word)
            return as_entry(command, PK_N64_LOOK_AT, axis);
    for (uint32_t light = 0; light <= dialect->lights; light++)
        if (pk_sp_light(dialect, address, light) == command->word)
            return as_entry(command, PK_N64_LIGHT, light);
    return ~command->word;
}

static pk_gfx parse_move_word(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    uint32_t value = (uint32_t)command->word;
    for (uint32_t segment = 0; segment < PK_SEGMENT_COUNT; segment++)
        if (pk_sp_segment(dialect, segment, value) == command->word)
            return as_entry(command, PK_N64_SEGMENT, segment);
    command->operation = PK_N64_LIGHT_COUNT;
    for (command->count = 0; command->count <= dialect->lights; command->count++)
        if (pk_sp_light_count(dialect, command->count) == command->word)
            return command->word;
    command->operation = PK_N64_FOG_FACTOR;
    command->fog.scale = (int16_t)(value >> 16);
    command->fog.offset = (int16_t)value;
    return pk_sp_fog_factor(dialect, command->fog.scale, command->fog.offset);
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
        return pk_dp_set_prim_color_and_fraction((uint32_t)word, pk_gfx_field(word, 32, 8));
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

/* PK_SP_KIND_COUNT for an opcode that is not the RSP's. */
static pk_sp_kind find_kind(const pk_n64_dialect *dialect, uint32_t opcode)
{
    for (pk_sp_kind kind = 0; opcode != 0 && kind < PK_SP_KIND_COUNT; kind++)
        if (dialect->opcodes[kind] == opcode)
            return kind;
    return PK_SP_KIND_COUNT;
}

static pk_gfx parse(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    if (command->operation == PK_N64_TRIANGLES && command->triangles.goes_on)
        return parse_snake(dialect, command, PK_SNAKE_BODY);
    pk_sp_kind kind = find_kind(dialect, pk_gfx_opcode(command->word));
    switch (kind) {
    case PK_SP_TRI2:
        return parse_triangles(dialect, command, 2);
    case PK_SP_TRI1:
        return parse_triangles(dialect, command, 1);
    case PK_SP_TRISNAKE:
        return parse_snake(dialect, command, PK_SNAKE_HEAD);
    case PK_SP_VTX:
        return parse_load(dialect, command);
    case PK_SP_DL:
        return parse_list(dialect, command);
    case PK_SP_ENDDL:
        command->operation = PK_N64_END;
        return pk_sp_end_display_list(dialect);
    case PK_SP_CULLDL:
        return parse_cull(dialect, command);
    case PK_SP_RDPHALF_1:
        command->operation = PK_N64_BRANCH_TARGET;
        command->list_address = (uint32_t)command->word;
        return pk_sp_branch_target(dialect, command->list_address);
    case PK_SP_BRANCH_Z:
        return parse_depth_branch(dialect, command);
    case PK_SP_TEXTURE:
        return parse_texture(dialect, command);
    case PK_SP_GEOMETRYMODE:
    case PK_SP_SETGEOMETRYMODE:
    case PK_SP_CLEARGEOMETRYMODE:
        return parse_geometry_mode(dialect, command, kind);
    case PK_SP_SETOTHERMODE_H:
    case PK_SP_SETOTHERMODE_L:
        return parse_other_mode(dialect, command, kind);
    case PK_SP_MTX:
        return parse_matrix(dialect, command);
    case PK_SP_POPMTX:
        command->operation = PK_N64_POP_MATRICES;
        command->count =
            dialect->layout == PK_LAYOUT_F3DEX2 ? (uint32_t)command->word / PK_MATRIX_BYTES : 1;
        return pk_sp_pop_matrices(dialect, command->count);
    case PK_SP_MOVEMEM:
        return parse_move_memory(dialect, command);
    case PK_SP_MOVEWORD:
        return parse_move_word(dialect, command);
    default:
        return parse_rdp(command);
    }
}

void pk_n64_parse(const pk_n64_dialect *dialect, pk_n64_command *command)
{
    if (parse(dialect, command) != command->word)
        command->operation = PK_N64_UNKNOWN;
}
