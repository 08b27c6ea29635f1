#include "support/gx_scenes.h"

#include "base/random.h"
#include "gx/format/model_format.h"
#include "runtime/gx/bare/context.h"
#include "support/gx_textures.h"
#include "support/support.h"

enum { SHEETS = 4, SIDE = 8, MAPS = 3, LIGHTS = 4 };

pk_pixels blank_gx_picture(pk_job *job)
{
    return (pk_pixels){PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT,
                       PK_NEW(&job->arena, pk_rgba, PK_GX_EFB_WIDTH * PK_GX_EFB_HEIGHT)};
}

static pk_pixels waves(pk_job *job, int width, int height, int phase)
{
    pk_pixels pixels = {width, height, PK_NEW(&job->arena, pk_rgba, width * height)};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            pixels.rgba[y * width + x] =
                (pk_rgba){128 + 120 * sinf(0.4f * x + phase), 128 + 120 * sinf(0.3f * y),
                          (x / 8 + y / 8) % 2 * 100 + 60, 150 + 100 * sinf(0.2f * (x + y))};
    return pixels;
}

pk_gx_preview make_texture_memory(pk_job *job)
{
    static const char *const formats[][2] = {{"I4"},        {"I8"},          {"IA4"},   {"IA8"},
                                             {"RGB565"},    {"RGB5A3"},      {"RGBA8"}, {"CMPR"},
                                             {"C4", "IA8"}, {"C8", "RGB5A3"}};
    pk_textures textures = {0};
    pk_writer out = {.arena = &job->arena};
    size_t offsets[PK_COUNT(formats)][2];
    for (int i = 0; i < (int)PK_COUNT(formats); i++) {
        pk_texture texture = encode_gx_texture(job, waves(job, 32 << i % 3, 64, i), formats[i][0],
                                               formats[i][1], PK_MAX_LEVELS);
        PK_PUSH(&job->arena, &textures, texture);
        for (int part = 0; part < 2; part++) {
            pk_bytes bytes = part ? texture.palette : texture.texels;
            offsets[i][part] = out.size;
            pk_put_bytes(&out, bytes.data, bytes.size);
            pk_pad_to(&out, PK_GX_ALIGNMENT);
        }
    }
    pk_bytes memory = pk_gx_align_block(&job->arena, pk_written(&out));
    for (uint32_t i = 0; i < textures.count; i++) {
        textures.items[i].texels.data = memory.data + offsets[i][0];
        textures.items[i].palette.data = memory.data + offsets[i][1];
    }
    return (pk_gx_preview){.memory = pk_gx_map_memory(&job->arena, memory, textures)};
}

/* The order of a call's arguments is unspecified, so each choice is made by itself, from its place
 * in this table. */
typedef struct choices {
    uint32_t of[16];
} choices;

static choices choose(pk_random *random)
{
    choices made;
    for (size_t i = 0; i < PK_COUNT(made.of); i++)
        made.of[i] = (uint32_t)pk_random_bits(random);
    return made;
}

/* From -1 to 1. */
static float real(uint32_t choice)
{
    return (float)(choice % 2001) / 1000 - 1;
}

static GXColor color(uint32_t choice)
{
    return (GXColor){choice, choice >> 8, choice >> 16, choice >> 24};
}

static void load_matrices(pk_random *random)
{
    choices c = choose(random);
    for (int slot = 0; slot < 2; slot++) {
        float turn = real(c.of[0]) + 0.2f * slot, size = 1.6f + real(c.of[1]);
        Mtx place = {{size * cosf(turn), 0, size * sinf(turn), real(c.of[2])},
                     {0.3f * real(c.of[3]), size, 0, real(c.of[4])},
                     {-size * sinf(turn), real(c.of[5]), size * cosf(turn), real(c.of[6]) - 6}};
        GX_LoadPosMtxImm(place, 3 * slot);
        GX_LoadNrmMtxImm(place, 3 * slot);
    }
    GX_SetCullMode(c.of[7] % 4 ? GX_CULL_NONE : GX_CULL_FRONT + c.of[8] % 2);
}

static void load_lights(pk_random *random)
{
    for (int i = 0; i < LIGHTS; i++) {
        choices c = choose(random);
        GXLightObj light;
        GX_InitLightColor(&light, color(c.of[0]));
        GX_InitLightAttn(&light, 0.3f * real(c.of[1]), 1 + real(c.of[2]), 1 + real(c.of[3]),
                         2 + real(c.of[4]), 0.05f, 0.02f);
        GX_InitLightPos(&light, 4 * real(c.of[5]), 4 * real(c.of[6]), real(c.of[7]));
        GX_InitLightDir(&light, 0.5f * real(c.of[8]), 0.5f * real(c.of[9]), -0.8f);
        GX_LoadLightObj(&light, GX_LIGHT0 << 2 * i);
    }
    GX_SetNumChans(2);
    for (int channel = GX_COLOR0; channel <= GX_ALPHA1; channel++) {
        choices c = choose(random);
        GX_SetChanAmbColor(GX_COLOR0A0 + channel % 2, color(c.of[0] & 0xFF7F7F7F));
        GX_SetChanMatColor(GX_COLOR0A0 + channel % 2, color(c.of[1]));
        GX_SetChanCtrl(channel, c.of[2] % 4 > 0, c.of[3] % 4 == 0, c.of[4] % 2, c.of[5] & 0x55,
                       c.of[6] % 3, c.of[7] % 3);
    }
}

static void load_map(pk_random *random, const pk_gx_memory *memory, int map)
{
    choices c = choose(random);
    const pk_texture *texture = memory->images[c.of[0] % memory->image_count].texture;
    if (texture->palette_format) {
        GXTlutObj palette;
        GX_InitTlutObj(&palette, (void *)texture->palette.data, texture->palette_format->number,
                       texture->palette.size / PK_PALETTE_ENTRY_BYTES);
        GX_LoadTlut(&palette, map);
    }
    GXTexObj object;
    GX_InitTexObjCI(&object, (void *)texture->texels.data, texture->width, texture->height,
                    texture->format->number, c.of[1] % 3, c.of[2] % 3, GX_TRUE, map);
    GX_InitTexObjLOD(&object, c.of[3] % (texture->palette_format ? 4 : 6), c.of[4] % 2, 0,
                     texture->level_count - 1, 1 + real(c.of[5]), GX_FALSE, c.of[6] % 2,
                     GX_ANISO_1);
    GX_LoadTexObj(&object, map);

    Mtx matrix = {{3 * real(c.of[7]), real(c.of[8]), 0.2f, 0.5f},
                  {real(c.of[9]), 3 * real(c.of[10]), 0.1f, 0},
                  {0.1f, 0, 0.2f, 1}};
    static const int sources[] = {GX_TG_TEX0, GX_TG_NRM, GX_TG_POS};
    GX_LoadTexMtxImm(matrix, GX_TEXMTX0 + 3 * map, GX_MTX3x4);
    GX_LoadTexMtxImm(matrix, GX_DTTMTX0 + 3 * map, GX_MTX3x4);
    GX_SetTexCoordGen2(map, c.of[11] % 2, sources[c.of[12] % 3], GX_TEXMTX0 + 3 * map,
                       c.of[13] % 4 == 0, c.of[14] % 2 ? GX_DTTMTX0 + 3 * map : GX_DTTIDENTITY);
}

/* As in a model, a stage reads only the registers that earlier ones wrote. */
static int color_input(uint32_t choice, int written)
{
    int input = (int)(choice % 16);
    return input < GX_CC_TEXC && input / 2 >= written ? GX_CC_TEXC + input % 4 : input;
}

static int alpha_input(uint32_t choice, int written)
{
    int input = (int)(choice % 8);
    return input < GX_CA_TEXA && input >= written ? GX_CA_TEXA + input % 2 : input;
}

static void set_stages(pk_random *random, int count)
{
    GX_SetNumTevStages(count);
    for (int stage = 0; stage < count; stage++) {
        choices c = choose(random), o = choose(random);
        bool is_last = stage == count - 1;
        int output = is_last ? GX_TEVPREV : stage % 4;
        GX_SetTevOrder(stage, c.of[8] % MAPS, c.of[8] % MAPS, GX_COLOR0A0 + c.of[9] % 2);
        GX_SetTevColorIn(stage, color_input(c.of[0], stage), color_input(c.of[1], stage),
                         color_input(c.of[2], stage),
                         c.of[10] % 2 ? GX_CC_ZERO : color_input(c.of[3], stage));
        GX_SetTevAlphaIn(stage, alpha_input(c.of[4], stage), alpha_input(c.of[5], stage),
                         alpha_input(c.of[6], stage), alpha_input(c.of[7], stage));
        GX_SetTevColorOp(stage, o.of[0] % 4 == 0, o.of[1] % 2 * (o.of[2] % 3),
                         o.of[3] % 2 * (o.of[4] % 4), is_last || o.of[5] % 8, output);
        GX_SetTevAlphaOp(stage, o.of[6] % 4 == 0, o.of[7] % 2 * (o.of[8] % 3),
                         o.of[9] % 2 * (o.of[10] % 4), is_last || o.of[11] % 8, output);
        GX_SetTevKColor(stage % 4, color(o.of[12]));
        GX_SetTevKColorSel(stage, GX_TEV_KCSEL_K0 + stage % 4 + o.of[13] % 5 * 4);
        GX_SetTevKAlphaSel(stage,
                           o.of[14] % 2 ? GX_TEV_KASEL_K0_A + stage % 4 : (int)(o.of[15] % 8));
    }
}

static void set_output(pk_random *random)
{
    choices c = choose(random);
    GX_SetAlphaCompare(c.of[0] % 2 ? GX_GEQUAL : GX_ALWAYS, c.of[1] % 160, c.of[2] % 2,
                       c.of[3] % 4 ? GX_ALWAYS * !(c.of[2] % 2) : GX_LESS, c.of[4]);
    GX_SetZCompLoc(c.of[5] % 2);
    GX_SetZMode(GX_TRUE, GX_LEQUAL, c.of[6] % 4 > 0);
    GX_SetBlendMode(c.of[7] % 2 ? GX_BM_BLEND : GX_BM_NONE, GX_BL_SRCALPHA,
                    c.of[8] % 2 ? GX_BL_ONE : GX_BL_INVSRCALPHA, GX_LO_CLEAR);
}

static void send_vertex(int column, int row, bool names_matrix)
{
    float x = 2.0f * column / SIDE - 1, y = 2.0f * row / SIDE - 1;
    if (names_matrix)
        pk_gx_write(row > SIDE / 2 ? 3 : 0, 1);
    GX_Position3f32(x, y, 0.2f * sinf(3 * x + 2 * y));
    GX_Position3f32(-0.6f * cosf(3 * x + 2 * y), -0.4f * cosf(3 * x + 2 * y), 1);
    for (int channel = 0; channel < 2; channel++)
        pk_gx_write(0x20F040C0u + (column * 0x18000C00u - row * 0x00180008u) * (1 - channel), 4);
    GX_TexCoord2f32(x, y);
}

static void draw_sheet(bool names_matrix)
{
    GX_ClearVtxDesc();
    pk_gx_set_cp(PK_CP_ATTRIBUTES, PK_CP_SENDS_MATRIX, names_matrix);
    for (int attribute = GX_VA_POS; attribute <= GX_VA_TEX0; attribute++) {
        bool is_color = attribute == GX_VA_CLR0 || attribute == GX_VA_CLR1;
        GX_SetVtxDesc(attribute, GX_DIRECT);
        GX_SetVtxAttrFmt(GX_VTXFMT0, attribute, attribute != GX_VA_NRM,
                         is_color ? GX_RGBA8 : GX_F32, 0);
    }
    for (int row = 0; row < SIDE; row++) {
        GX_Begin(GX_TRIANGLESTRIP, GX_VTXFMT0, 2 * (SIDE + 1));
        for (int i = 0; i < 2 * (SIDE + 1); i++)
            send_vertex(i / 2, row + i % 2, names_matrix);
        GX_End();
    }
}

void draw_random_scene(const pk_gx_model *model, const void *scene)
{
    (void)model;
    const random_scene *wanted = scene;
    pk_random random = {wanted->seed};
    /* The near plane is 3.5 away, and the far one 20. */
    Mtx44 perspective = {{2.4f}, {0, 3.2f}, {0, 0, -3.5f / 16.5f, -70 / 16.5f}, {0, 0, -1}};
    Mtx44 flat = {{0.4f}, {0, 0.5f}, {0, 0, -0.05f, -1}, {0, 0, 0, 1}};
    bool is_flat = wanted->seed % 4 == 3;
    GX_LoadProjectionMtx(is_flat ? flat : perspective, is_flat ? GX_ORTHOGRAPHIC : GX_PERSPECTIVE);
    GX_SetNumTexGens(MAPS);
    for (int sheet = 0; sheet < SHEETS; sheet++) {
        load_matrices(&random);
        load_lights(&random);
        for (int map = 0; map < MAPS; map++)
            load_map(&random, wanted->memory, map);
        set_stages(&random, 1 + (int)pk_random_below(&random, sheet ? 4 : GX_MAX_TEVSTAGE));
        set_output(&random);
        draw_sheet(sheet % 2);
    }
}
