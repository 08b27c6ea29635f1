/* Dolphin reads our TPL's texels, through our GX calls and FIFO log, as our decoder does. */
#include "gx/format/dff.h"
#include "gx/texture/formats.h"
#include "gx/texture/tpl.h"
#include "support/dolphin.h"
#include "support/gx_textures.h"
#include "support/pictures.h"

static const pk_rgba background = {10, 70, 130, 255};

/* As libogc's TPL_GetTextureCI and a game would. */
static void bind_texture(const pk_texture *texture)
{
    GXTexObj object;
    GX_InitTexObjCI(&object, (void *)texture->texels.data, texture->width, texture->height,
                    texture->format->number, pk_gx_wrap(texture->wrap_u),
                    pk_gx_wrap(texture->wrap_v), texture->level_count > 1, GX_BIGTLUT0);
    GX_InitTexObjLOD(&object, pk_gx_min_filter(texture), pk_gx_mag_filter(texture), 0,
                     (float)texture->level_count - 1, 0, GX_FALSE, GX_FALSE, GX_ANISO_1);
    if (texture->palette_format) {
        GXTlutObj palette;
        GX_InitTlutObj(&palette, (void *)texture->palette.data, texture->palette_format->number,
                       texture->palette.size / PK_PALETTE_ENTRY_BYTES);
        GX_LoadTlut(&palette, GX_BIGTLUT0);
    }
    GX_LoadTexObj(&object, GX_TEXMAP0);
}

/* Puts a TPL of the textures in the log, and gives them as they lie in it. */
static pk_textures load_as_tpl(pk_job *job, pk_dff *dff, pk_textures textures)
{
    pk_bytes tpl = pk_encode_tpl(&job->arena, textures);
    pk_load_into_dff(dff, tpl);
    pk_textures loaded;
    assert_true(pk_read_tpl(job, tpl, &loaded));
    return loaded;
}

static dolphin_run play(pk_job *job, pk_dff *dff)
{
    pk_bytes file;
    pk_end_dff_frame(dff);
    assert_true(pk_finish_dff(dff, &file));
    return run_dolphin(job, write_scratch(job, "test.dff", file), "");
}

static dolphin_run play_cleanly(pk_job *job, pk_dff *dff)
{
    dolphin_run run = play(job, dff);
    assert_string_equal(run.log, "");
    return run;
}

static void every_format_decodes_as_in_dolphin(void **state)
{
    pk_job *job = *state;
    pk_textures textures = every_gx_texture(job);
    pk_dff *dff = pk_begin_dff(job, false, background);
    pk_textures loaded = load_as_tpl(job, dff, textures);
    for (uint32_t i = 0; i < loaded.count; i++) {
        bind_texture(&loaded.items[i]);
        pk_touch_dff_texture();
    }
    dolphin_run run = play_cleanly(job, dff);

    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        for (int level = 0; level < texture->level_count; level++)
            assert_same_pixels(dolphin_texture(job, &run, texture->width, texture->height,
                                               texture->format->number, level),
                               pk_decode_texture(job, &job->arena, texture, level),
                               pk_format(&job->arena, "%s, level %d", texture->name, level));
    }
}

/* One texel for each pixel, with the top left corner at (left, top), halfway to the far plane. */
static void draw_sprite(const pk_texture *texture, float left, float top)
{
    Mtx44 screen = {{2.0f / PK_GX_EFB_WIDTH, 0, 0, -1},
                    {0, -2.0f / PK_GX_EFB_HEIGHT, 0, 1},
                    {0, 0, 1, 0},
                    {0, 0, 0, 1}};
    GX_LoadProjectionMtx(screen, GX_ORTHOGRAPHIC);
    bind_texture(texture);
    GX_SetVtxDesc(GX_VA_POS, GX_DIRECT);
    GX_SetVtxDesc(GX_VA_TEX0, GX_DIRECT);
    GX_SetVtxAttrFmt(GX_VTXFMT0, GX_VA_POS, GX_POS_XYZ, GX_F32, 0);
    GX_SetVtxAttrFmt(GX_VTXFMT0, GX_VA_TEX0, GX_TEX_ST, GX_F32, 0);
    static const pk_vec2 clockwise[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    GX_Begin(GX_QUADS, GX_VTXFMT0, 4);
    for (int i = 0; i < 4; i++) {
        pk_vec2 uv = clockwise[i];
        GX_Position3f32(left + uv.x * texture->width, top + uv.y * texture->height, -0.5f);
        GX_TexCoord2f32(uv.x, uv.y);
    }
    GX_End();
}

enum { SPRITE_LEFT = 101, SPRITE_TOP = 53, SPRITE_WIDTH = 75, SPRITE_HEIGHT = 42 };

/* Draws the opaque half of a sprite's texels. Expects `shown` there and `behind` elsewhere, or with
 * no `shown` the texels' own colours. */
static void check_sprite(pk_job *job, bool is_wii, const pk_rgba *shown, pk_rgba behind)
{
    pk_pixels source = noisy_picture(job, SPRITE_WIDTH, SPRITE_HEIGHT, 7);
    pk_textures sprite = {0};
    PK_PUSH(&job->arena, &sprite, encode_gx_texture(job, source, "RGBA8", NULL, 1));
    sprite.items[0].nearest = true;
    pk_dff *dff = pk_begin_dff(job, is_wii, background);
    GX_SetAlphaCompare(GX_GEQUAL, 128, GX_AOP_AND, GX_ALWAYS, 0);
    GX_SetZCompLoc(GX_FALSE);
    draw_sprite(load_as_tpl(job, dff, sprite).items, SPRITE_LEFT, SPRITE_TOP);
    pk_capture_dff_picture(dff, shown != NULL);
    dolphin_run run = play_cleanly(job, dff);

    int count = PK_GX_EFB_WIDTH * PK_GX_EFB_HEIGHT;
    pk_pixels expected = {PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT, PK_NEW(&job->arena, pk_rgba, count)};
    for (int i = 0; i < count; i++)
        expected.rgba[i] = behind;
    for (int i = 0; i < SPRITE_WIDTH * SPRITE_HEIGHT; i++) {
        pk_rgba texel = source.rgba[i];
        int x = SPRITE_LEFT + i % SPRITE_WIDTH, y = SPRITE_TOP + i / SPRITE_WIDTH;
        if (texel.a >= 128)
            expected.rgba[y * PK_GX_EFB_WIDTH + x] =
                shown ? *shown : (pk_rgba){texel.r, texel.g, texel.b, 255};
    }
    assert_same_pixels(dolphin_picture(job, &run), expected, "the frame buffer");
}

static void a_wii_log_draws_a_cut_out_sprite_exactly(void **state)
{
    check_sprite(*state, true, NULL, background);
}

static void depth_is_captured_in_24_bits(void **state)
{
    check_sprite(*state, false, &(pk_rgba){0x7F, 0xFF, 0xFF, 255}, (pk_rgba){255, 255, 255, 255});
}

/* The other tests take an empty log to mean that Dolphin found nothing wrong. */
static void a_fault_shows_in_the_log(void **state)
{
    pk_job *job = *state;
    pk_dff *dff = pk_begin_dff(job, false, background);
    pk_gx_write_bp(PK_BP_MODE, pk_gx_pack(PK_BP_TEXGEN_COUNT, 2));
    pk_touch_dff_texture();
    assert_contains(play(job, dff).log, "Mismatched configuration");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_format_decodes_as_in_dolphin),
        TEST(a_wii_log_draws_a_cut_out_sprite_exactly),
        TEST(depth_is_captured_in_24_bits),
        TEST(a_fault_shows_in_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
