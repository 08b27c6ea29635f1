/* Scrolled and recoloured pictures, against those of models that were built that way. */
#include "support/pictures.h"

#include "runtime/n64/polykiln_n64.h"
#include "target/live.h"

static const char *const targets[] = {"n64", "n64 --microcode f3d", "wii"};

/* Sixteen flat tiles, all different. */
static void write_texture(pk_job *job)
{
    enum { SIDE = 16 };
    pk_pixels image = blank_picture(job, SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        image.rgba[i] = (pk_rgba){i % SIDE / 4 * 85, i / SIDE / 4 * 85, 255, 255};
    write_picture(job, "tiles.png", image);
    write_scratch_text(job, "pool.mtl",
                       "newmtl water\nKd 1 1 1\nmap_Kd tiles.png\n"
                       "newmtl bank\nKd 1 1 1\nmap_Kd tiles.png\n");
}

/* Water that shows a quarter of the texture, from (u, v), beside a bank with the same image. */
static void write_pool(pk_job *job, float u, float v)
{
    const char *text =
        pk_format(&job->arena,
                  "mtllib pool.mtl\nv 0 1 0\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 2 0 0\nv 2 1 0\n"
                  "vt %g %g\nvt %g %g\nvt %g %g\nvt %g %g\nvt 0 3\nvt 0 0\nvt 3 0\nvt 3 3\n"
                  "usemtl water\nf 1/1 2/2 3/3 4/4\nusemtl bank\nf 4/5 3/6 5/7 6/8\n",
                  u, 1 - v, u, 0.5 - v, u + 0.5, 0.5 - v, u + 0.5, 1 - v);
    write_scratch_text(job, "pool.obj", text);
}

static pk_pixels render(pk_job *job, const char *target, const char *water, const char *options)
{
    write_scratch_text(
        job, "pool.json",
        pk_format(&job->arena,
                  "{\"materials\": {\"*\": {\"filter\": \"nearest\", \"lit\": false},"
                  " \"water\": {%s}}}",
                  water));
    assert_command_succeeded(
        run_command(job, "polykiln render pool.obj -t %s --settings pool.json %s -o pool.png",
                    target, options));
    return read_picture(job, scratch_path(job, "pool.png"));
}

/* One step of the N64's five bits is no difference. */
static int count_differences(pk_pixels a, pk_pixels b)
{
    return count_changed(a, b, 9);
}

static void scrolling_equals_adding_to_the_uvs(void **state)
{
    pk_job *job = *state;
    static const char *const wraps[] = {"\"wrap\": \"repeat\"", "\"wrap\": \"mirror\""};
    write_texture(job);
    for (size_t i = 0; i < PK_COUNT(targets) * PK_COUNT(wraps); i++) {
        const char *target = targets[i / 2], *wrap = wraps[i % 2];
        const char *live = pk_format(&job->arena, "%s, \"scroll\": true", wrap);
        write_pool(job, 0, 0);
        pk_pixels still = render(job, target, wrap, "");
        assert_in_range(count_differences(render(job, target, live, ""), still), 0, 20);
        pk_pixels scrolled = render(job, target, live, "--scroll water=5.375,-0.25");
        write_pool(job, 5.375f, -0.25f);
        /* Where a pixel lies on a tile's edge, rounding picks its side. */
        assert_in_range(count_differences(scrolled, render(job, target, wrap, "")), 0, 250);
        assert_true(count_differences(scrolled, still) > 2000);
    }
}

static void recolouring_equals_building_with_that_colour(void **state)
{
    pk_job *job = *state;
    const char *red = "\"alpha\": \"blend\", \"color\": \"#FF2000C0\"";
    const char *green = "\"alpha\": \"blend\", \"color\": \"#40FF8080\"";
    const char *live = pk_format(&job->arena, "%s, \"recolor\": true", red);
    write_texture(job);
    write_pool(job, 0.5f, 0.5f);
    for (size_t i = 0; i < PK_COUNT(targets); i++) {
        pk_pixels built = render(job, targets[i], live, "");
        pk_pixels changed = render(job, targets[i], live, "--color 'water=#40FF8080'");
        assert_int_equal(count_differences(built, render(job, targets[i], red, "")), 0);
        assert_int_equal(count_differences(changed, render(job, targets[i], green, "")), 0);
        assert_true(count_differences(changed, built) > 2000);
    }
}

/* The words are those of gsDPSetTileSize, gsDPSetPrimColor and gsSPEndDisplayList. */
static void the_helper_writes_a_tile_size_and_a_colour(void **state)
{
    pk_job *job = *state;
    write_texture(job);
    write_pool(job, 0, 0);
    write_scratch_text(job, "pool.json",
                       "{\"materials\": {\"water\": {\"scroll\": true, \"recolor\": true}}}");
    assert_command_succeeded(
        run_command(job, "for out in pool.bin pool.c; do "
                         "polykiln build pool.obj -t n64 --settings pool.json -o $out; done && "
                         "grep -q 'POOL_LIVE_WATER = 0' pool.h && grep -q pool_live_dl pool.h && "
                         "grep -q 'gsSPDisplayList(0x02000000)' pool.c"));
    const uint8_t *block = read_file(job, scratch_path(job, "pool.bin")).bytes.data;
    assert_int_equal(pk_live_material_count(block), 1);
    assert_int_equal(pk_find_live_material(block, "water"), 0);
    assert_int_equal(pk_find_live_material(block, "bank"), -1);

    uint8_t list[PK_N64_LIVE_BYTES];
    pk_n64_store_live_materials(list, block, &(pk_live_material){{0.25f, -0.5f}, {1, 2, 3, 4}});
    const uint32_t words[] = {0xF2030020, 0x0006C05C, 0xFA000000, 0x01020304, 0xDF000000, 0};
    for (size_t i = 0; i < PK_COUNT(words); i++)
        assert_int_equal(pk_read32(list + 4 * i), words[i]);
}

static void what_cannot_be_live_is_refused(void **state)
{
    pk_job *job = *state;
    write_texture(job);
    write_pool(job, 0, 0);
    write_scratch_text(job, "clamp.json",
                       "{\"materials\": {\"water\": {\"scroll\": true, \"wrap\": \"clamp\"}}}");
    assert_polykiln_refuses(job, 1, "info pool.obj -t wii --settings clamp.json",
                            "material 'water' cannot scroll");
    assert_polykiln_refuses(job, 1, "render pool.obj -t n64 --scroll water=1,0 -o a.png",
                            "no live material is named 'water'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(scrolling_equals_adding_to_the_uvs),
        TEST(recolouring_equals_building_with_that_colour),
        TEST(the_helper_writes_a_tile_size_and_a_colour),
        TEST(what_cannot_be_live_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
