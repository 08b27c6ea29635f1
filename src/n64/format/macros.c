#include "n64/format/macros.h"

#include "n64/format/mode_macros.h"
#include "n64/format/tmem.h"
#include "target/c_source.h"

static void print_words(pk_writer *out, pk_gfx word)
{
    pk_print(out, "{{0x%08X, 0x%08X}}", (uint32_t)(word >> 32), (uint32_t)word);
}

/* Loads and triangles are nearly all of a list, so they avoid pk_print. */
static void put_argument(pk_writer *out, int value)
{
    pk_put_c_integer(out, value);
    pk_put16(out, ',' << 8 | ' ');
}

/* The macro's second triangle is drawn first. */
static void print_separate_triangles(pk_writer *out, const pk_n64_triangles *triangles)
{
    pk_put_text(out, triangles->count == 1 ? "gsSP1Triangle(" : "gsSP2Triangles(");
    for (int i = triangles->count - 1; i >= 0; i--) {
        for (int corner = 0; corner < 3; corner++)
            put_argument(out, triangles->slots[i][corner]);
        pk_put_text(out, i ? "0, " : "0)");
    }
}

static void print_snake(pk_writer *out, const pk_n64_triangles *snake)
{
    bool is_head = snake->form == PK_SNAKE_HEAD;
    int room = is_head ? PK_SNAKE_HEAD_TRIANGLES : PK_SNAKE_BODY_TRIANGLES;
    pk_put_text(out, is_head ? "gsSPTriSnake(" : "gsSPContinueSnake(");
    for (int corner = 1; is_head && corner < 3; corner++)
        put_argument(out, snake->slots[0][corner]);
    for (int i = 0; i < room; i++) {
        if (i >= snake->count) {
            pk_put_text(out, "0, 0");
        } else {
            pk_put_c_integer(out, snake->slots[i][0]);
            if (i == snake->count - 1 && !snake->goes_on)
                pk_put_text(out, " | G_SNAKE_LAST");
            if (i > 0 || !is_head)
                pk_put_text(out, snake->left_turns >> i & 1 ? ", G_SNAKE_LEFT" : ", G_SNAKE_RIGHT");
        }
        pk_put_text(out, i < room - 1 ? ", " : ")");
    }
}

static void print_load(pk_writer *out, const pk_n64_command *command,
                       const pk_address_printer *addresses)
{
    pk_put_text(out, "gsSPVertex(");
    addresses->print(addresses->context, out, command->load.address);
    pk_put_text(out, ", ");
    put_argument(out, command->load.count);
    pk_put_c_integer(out, command->load.first_slot);
    pk_put8(out, ')');
}

static void print_matrix(pk_writer *out, const pk_n64_command *command,
                         const pk_address_printer *addresses)
{
    uint32_t flags = command->matrix.flags;
    pk_put_text(out, "gsSPMatrix(");
    addresses->print(addresses->context, out, command->matrix.address);
    pk_print(out, ", G_MTX_%s | G_MTX_%s | G_MTX_%s)",
             flags & PK_G_MTX_PROJECTION ? "PROJECTION" : "MODELVIEW",
             flags & PK_G_MTX_LOAD ? "LOAD" : "MUL", flags & PK_G_MTX_PUSH ? "PUSH" : "NOPUSH");
}

static const char *name_tile(uint32_t tile)
{
    static const char *const names[PK_TILE_COUNT] = {
        "G_TX_RENDERTILE", "1", "2", "3", "4", "5", "6", "G_TX_LOADTILE"};
    return names[tile];
}

static void print_texel_format(pk_writer *out, uint32_t format, uint32_t size)
{
    static const char *const names[8] = {
        "G_IM_FMT_RGBA", "G_IM_FMT_YUV", "G_IM_FMT_CI", "G_IM_FMT_IA", "G_IM_FMT_I", "5", "6", "7"};
    pk_print(out, "%s, G_IM_SIZ_%ub", names[format], pk_texel_bits(size));
}

static void print_image(pk_writer *out, pk_gfx word, const pk_address_printer *addresses)
{
    pk_n64_texture_image image = pk_unpack_texture_image(word);
    pk_put_text(out, "gsDPSetTextureImage(");
    print_texel_format(out, image.format, image.size);
    pk_print(out, ", %u, ", image.width);
    addresses->print(addresses->context, out, image.address);
    pk_put8(out, ')');
}

static void print_tile(pk_writer *out, pk_gfx word)
{
    static const char *const modes[] = {"G_TX_WRAP", "G_TX_MIRROR", "G_TX_CLAMP",
                                        "G_TX_MIRROR | G_TX_CLAMP"};
    pk_tile tile = pk_unpack_tile(word);
    pk_put_text(out, "gsDPSetTile(");
    print_texel_format(out, tile.format, tile.size);
    pk_print(out, ", %u, %u, %s, %u, %s, %u, %u, %s, %u, %u)", tile.line_words, tile.tmem_words,
             name_tile(pk_gfx_tile(word)), tile.palette, modes[tile.t.mode], tile.t.mask,
             tile.t.shift, modes[tile.s.mode], tile.s.mask, tile.s.shift);
}

static void print_area(pk_writer *out, const char *macro, pk_gfx word)
{
    pk_texel_area area = pk_unpack_area(word);
    pk_print(out, "%s(%s, %u, %u, %u, %u)", macro, name_tile(pk_gfx_tile(word)), area.left,
             area.top, area.right, area.bottom);
}

static void print_color(pk_writer *out, const char *start, pk_gfx word)
{
    pk_print(out, "%s%u, %u, %u, %u)", start, pk_gfx_field(word, 24, 8), pk_gfx_field(word, 16, 8),
             pk_gfx_field(word, 8, 8), pk_gfx_field(word, 0, 8));
}

static void print_rdp_command(pk_writer *out, pk_gfx word, const pk_address_printer *addresses)
{
    switch (pk_gfx_opcode(word)) {
    case PK_G_RDPLOADSYNC:
        pk_put_text(out, "gsDPLoadSync()");
        break;
    case PK_G_RDPPIPESYNC:
        pk_put_text(out, "gsDPPipeSync()");
        break;
    case PK_G_RDPTILESYNC:
        pk_put_text(out, "gsDPTileSync()");
        break;
    case PK_G_RDPSETOTHERMODE:
        pk_print_other_modes(out, pk_gfx_field(word, 32, 24), (uint32_t)word);
        break;
    case PK_G_SETPRIMCOLOR:
        pk_print(out, "gsDPSetPrimColor(0, %u, ", pk_gfx_field(word, 32, 8));
        print_color(out, "", word);
        break;
    case PK_G_SETENVCOLOR:
        print_color(out, "gsDPSetEnvColor(", word);
        break;
    case PK_G_SETBLENDCOLOR:
        print_color(out, "gsDPSetBlendColor(", word);
        break;
    case PK_G_SETFOGCOLOR:
        print_color(out, "gsDPSetFogColor(", word);
        break;
    case PK_G_SETTIMG:
        print_image(out, word, addresses);
        break;
    case PK_G_SETTILE:
        print_tile(out, word);
        break;
    case PK_G_SETTILESIZE:
        print_area(out, "gsDPSetTileSize", word);
        break;
    case PK_G_LOADBLOCK:
        print_area(out, "gsDPLoadBlock", word);
        break;
    case PK_G_LOADTILE:
        print_area(out, "gsDPLoadTile", word);
        break;
    case PK_G_LOADTLUT:
        pk_print(out, "gsDPLoadTLUTCmd(%s, %d)", name_tile(pk_gfx_tile(word)),
                 pk_unpack_area(word).right / 4);
        break;
    default:
        if (pk_gfx_opcode(word) != PK_G_SETCOMBINE || !pk_print_combiner(out, word))
            print_words(out, word);
    }
}

void pk_print_n64_command(pk_writer *out, const pk_n64_dialect *dialect,
                          const pk_n64_command *command, const pk_address_printer *addresses)
{
    const pk_n64_texture_state *texture = &command->texture;
    switch (command->operation) {
    case PK_N64_TRIANGLES:
        if (command->triangles.form == PK_SEPARATE_TRIANGLES)
            print_separate_triangles(out, &command->triangles);
        else
            print_snake(out, &command->triangles);
        break;
    case PK_N64_LOAD_VERTICES:
        print_load(out, command, addresses);
        break;
    case PK_N64_MATRIX:
        print_matrix(out, command, addresses);
        break;
    case PK_N64_POP_MATRICES:
        if (command->count == 1)
            pk_put_text(out, "gsSPPopMatrix(G_MTX_MODELVIEW)");
        else
            pk_print(out, "gsSPPopMatrixN(G_MTX_MODELVIEW, %u)", command->count);
        break;
    case PK_N64_CALL:
    case PK_N64_BRANCH:
        pk_put_text(out,
                    command->operation == PK_N64_CALL ? "gsSPDisplayList(" : "gsSPBranchList(");
        addresses->print(addresses->context, out, command->list_address);
        pk_put8(out, ')');
        break;
    case PK_N64_CULL:
        pk_print(out, "gsSPCullDisplayList(%u, %u)", command->cull.first_slot,
                 command->cull.last_slot);
        break;
    case PK_N64_BRANCH_TARGET:
        pk_put_text(out, "gsImmp1(G_RDPHALF_1, ");
        addresses->print(addresses->context, out, command->list_address);
        pk_put8(out, ')');
        break;
    case PK_N64_DEPTH_BRANCH:
        print_words(out, command->word);
        pk_put_text(out, " /* G_BRANCH_Z: the rest of gsSPBranchLessZraw */");
        break;
    case PK_N64_END:
        pk_put_text(out, "gsSPEndDisplayList()");
        break;
    case PK_N64_TEXTURE:
        pk_print(out, "gsSPTexture(0x%04X, 0x%04X, %u, %s, %s)", texture->scale_s, texture->scale_t,
                 texture->last_level, name_tile(texture->tile), texture->on ? "G_ON" : "G_OFF");
        break;
    case PK_N64_GEOMETRY_MODE:
        pk_print_geometry_mode(out, dialect, command->mode.clear, command->mode.set);
        break;
    case PK_N64_OTHER_MODE_HIGH:
    case PK_N64_OTHER_MODE_LOW:
        pk_print_other_mode_change(out, command);
        break;
    case PK_N64_RDP:
        print_rdp_command(out, command->word, addresses);
        break;
    default:
        print_words(out, command->word);
        break;
    }
}
