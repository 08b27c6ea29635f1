/* Each kind of material, drawn by the runtime in Dolphin's software renderer. Squares lie in a grid
 * of cells, and each is held against the hardware's integer arithmetic. */
#include "gx/format/model_format.h"
#include "runtime/gx/polykiln_gx.h"
#include "support/dolphin.h"
#include "support/gx_square.h"

#include <stdlib.h>

enum { CELL = 80, COLUMNS = 8, SIDE = 64, MOST_PROBES = 64 };

static const pk_rgba background = {20, 40, 60, 255}, white = {255, 255, 255, 255};
static const pk_rgba orange = {255, 130, 66, 255}, tint = {0x80, 0xC0, 0x40, 255};
static const pk_rgba blue = {16, 32, 198, 255}, ambient = {0x20, 0x30, 0x40, 255};
static const pk_rgba lamp = {0xA0, 0x90, 0x80, 255}, gloss = {0x40, 0x50, 0x60, 255};

#define TINT "'color': '#80C040'"
#define UNLIT "'lit': false, "
#define GLOSS TINT ", 'specular': '#405060', 'shininess': 8"
#define LAMP(keys) "'ambient': '#203040', 'lights': [{'color': '#A09080', " keys "}]"
#define SUN LAMP("'direction': [-0.6, 0, -0.8]")

/* The formulas, for each channel. */

#define EACH(formula) ((pk_rgba){formula(r), formula(g), formula(b), 255})

static int tev(int a, int b, int c)
{
    int k = c + (c >> 7);
    return (a * (256 - k) + b * k + 128) >> 8;
}

static pk_rgba times(pk_rgba b, pk_rgba c)
{
#define TIMES(x) tev(0, b.x, c.x)
    return EACH(TIMES);
}

static pk_rgba plus(pk_rgba a, pk_rgba b)
{
#define PLUS(x) pk_min(a.x + b.x, 255)
    return EACH(PLUS);
}

static int light_channel(int material, float sum)
{
    int light = pk_min((int)sum, 255);
    return material * (light + (light >> 7)) >> 8;
}

static pk_rgba lit(pk_rgba material, pk_rgba base, float share_of_lamp)
{
#define LIT(x) light_channel(material.x, base.x + lamp.x * share_of_lamp)
    return EACH(LIT);
}

static pk_rgba over(pk_rgba source, int alpha, pk_rgba behind)
{
#define OVER(x) tev(behind.x, source.x, alpha)
    return EACH(OVER);
}

/* Drawing */

typedef struct probe {
    const char *subject;
    int x, y;
    pk_rgba expected;
} probe;

typedef struct sheet {
    pk_job *job;
    pk_dff *dff;
    int cell, probe_count;
    probe probes[MOST_PROBES];
} sheet;

static sheet begin_sheet(pk_job *job)
{
    write_halves(job, "orange.rgba8.png", orange, orange);
    write_halves(job, "two.ci4.png", orange, blue);
    write_halves(job, "holed.rgba8.png", orange, (pk_rgba){0});
    write_halves(job, "faint.rgba8.png", (pk_rgba){255, 130, 66, 100}, orange);
    sheet page = {job, pk_begin_dff(job, true, background), -1};
    /* A unit is a pixel, from the bottom left. */
    Mtx44 projection = {{2 / 640.0f, 0, 0, -1}, {0, 2 / 480.0f, 0, -1}, {0, 0, -0.001f, -0.5f}};
    GX_LoadProjectionMtx(projection, GX_ORTHOGRAPHIC);
    return page;
}

static pk_gx_model open_square(sheet *page, gx_square square)
{
    pk_gx_model model;
    pk_gx_load_model_into_dff(page->job, page->dff, gx_square_block(page->job, square), &model);
    return model;
}

/* Puts the square's centre at the cell's. `across` and `out` are what become of its X and Z. */
static void place(const sheet *page, pk_vec3 across, pk_vec3 out, float z, Mtx matrix)
{
    int x = page->cell % COLUMNS * CELL + CELL / 2, y = page->cell / COLUMNS * CELL + CELL / 2;
    Mtx placed = {{SIDE * across.x, 0, SIDE * out.x, x - SIDE * across.x / 2},
                  {0, SIDE, 0, y - SIDE / 2.0f},
                  {SIDE * across.z, 0, SIDE * out.z, z}};
    memcpy(matrix, placed, sizeof placed);
}

static const pk_vec3 x_axis = {1, 0, 0}, z_axis = {0, 0, 1};

static void draw_over(sheet *page, const pk_gx_model *model, float z)
{
    Mtx matrix;
    pk_gx_lighting lighting;
    place(page, x_axis, z_axis, z, matrix);
    pk_gx_use_model_lights(&lighting, model, matrix);
    pk_gx_draw(model, matrix, &lighting);
}

/* `x` counts pixels from the cell's centre. */
static void expect(sheet *page, const char *subject, int x, pk_rgba expected)
{
    assert_true(page->probe_count < MOST_PROBES);
    page->probes[page->probe_count++] =
        (probe){subject, page->cell % COLUMNS * CELL + CELL / 2 + x,
                PK_GX_EFB_HEIGHT - (page->cell / COLUMNS * CELL + CELL / 2), expected};
}

static pk_gx_model try_square(sheet *page, const char *subject, gx_square square, pk_rgba expected)
{
    pk_gx_model model = open_square(page, square);
    page->cell++;
    draw_over(page, &model, 0);
    expect(page, subject, -SIDE / 4, expected);
    return model;
}

/* Lights are summed in floating point, so a channel may be one step off. */
static void check_sheet(sheet *page)
{
    pk_job *job = page->job;
    pk_bytes log;
    pk_capture_dff_picture(page->dff, false);
    pk_end_dff_frame(page->dff);
    assert_true(pk_finish_dff(page->dff, &log));
    dolphin_run run = run_dolphin(job, write_scratch(job, "sheet.dff", log), "");
    pk_pixels picture = dolphin_picture(job, &run);
    int faults = 0;
    for (const probe *at = page->probes; at < page->probes + page->probe_count; at++) {
        pk_rgba seen = picture.rgba[at->y * picture.width + at->x], wanted = at->expected;
        if (abs(seen.r - wanted.r) > 1 || abs(seen.g - wanted.g) > 1 ||
            abs(seen.b - wanted.b) > 1) {
            print_error("%s: %08X, not %08X\n", at->subject, pk_pack_rgba(seen),
                        pk_pack_rgba(wanted));
            faults++;
        }
    }
    assert_int_equal(faults, 0);
}

static void colours_and_maps_combine_as_the_tev_computes(void **state)
{
    sheet page = begin_sheet(*state);
    try_square(&page, "tint", (gx_square){UNLIT TINT}, tint);
    try_square(&page, "vertex colour",
               (gx_square){"'lit': false", .vertex_color = "1 0.5098 0.2588"}, orange);
    try_square(&page, "tinted texture", (gx_square){UNLIT TINT ", 'texture': 'orange.rgba8.png'"},
               times(orange, tint));
    try_square(&page, "palette, left", (gx_square){UNLIT "'texture': 'two.ci4.png'"}, orange);
    expect(&page, "palette, right", SIDE / 4, blue);
    try_square(&page, "one UV", (gx_square){UNLIT "'texture': 'two.ci4.png'", .uv = "0.75 0.5"},
               blue);
    try_square(&page, "emission", (gx_square){TINT ", 'emission': '#405060'", SUN},
               plus(lit(tint, ambient, 0.8f), gloss));
    try_square(&page, "emission map",
               (gx_square){TINT ", 'emission': '#405060', 'emission_map': 'two.ci4.png'", SUN},
               plus(lit(tint, ambient, 0.8f), times(orange, gloss)));
    try_square(&page, "explicit stages",
               (gx_square){UNLIT TINT
                           ", 'texture': 'orange.rgba8.png', 'tev': ["
                           "{'texture': 'color', 'constant': '#405060', 'color': "
                           "{'b': 'texture', 'c': 'constant', 'to': 'r1'}},"
                           "{'color': {'d': 'channel'}},"
                           "{'constant': '#1020C6', 'color': {'b': 'previous', 'c': 'constant',"
                           "'d': 'r1'}}]"},
               plus(times(orange, gloss), times(tint, blue)));

    pk_gx_model mirror = open_square(
        &page, (gx_square){UNLIT "'color': '#000000', 'environment_map': 'two.ci4.png'"});
    for (int side = -1; side <= 1; side += 2) {
        Mtx matrix;
        page.cell++;
        place(&page, (pk_vec3){0.8f, 0, -0.6f * side}, (pk_vec3){0.6f * side, 0, 0.8f}, 0, matrix);
        pk_gx_draw(&mirror, matrix, &(pk_gx_lighting){0});
        expect(&page, "environment", 0, side < 0 ? orange : blue);
    }
    check_sheet(&page);
}

static void lights_fall_off_and_shine_as_documented(void **state)
{
    sheet page = begin_sheet(*state);
    pk_rgba diffuse = lit(tint, ambient, 0.8f);
    try_square(&page, "sun", (gx_square){TINT, SUN}, diffuse);
    try_square(&page, "dark side", (gx_square){TINT, LAMP("'direction': [0, 0, 1]")},
               lit(tint, ambient, 0));

    /* Each corner is 1.5 away, at a cosine of 0.882 to the normal and to the spot's axis. */
    const float cosine = sqrtf(1.75f) / 1.5f;
#define ABOVE "'position': [0.5, 0.5, 1.3228757], "
    try_square(&page, "point", (gx_square){TINT, LAMP(ABOVE "'reach': 0.75")},
               lit(tint, ambient, cosine * 0.4f));
    try_square(&page, "spot", (gx_square){TINT, LAMP(ABOVE "'direction': [0, 0, -1], 'cone': 60")},
               lit(tint, ambient, cosine * (cosine - 0.5f) / 0.5f));
    try_square(&page, "outside the cone",
               (gx_square){TINT, LAMP(ABOVE "'direction': [0, 0, -1], 'cone': 20")},
               lit(tint, ambient, 0));

    /* The half vector's cosine, squared, is (1 + 0.8) / 2. */
    pk_rgba highlight = lit(gloss, (pk_rgba){0}, 0.9f / (4 - 3 * 0.9f));
    try_square(&page, "highlight", (gx_square){GLOSS, SUN}, plus(diffuse, highlight));
    pk_gx_model model = try_square(
        &page, "specular map",
        (gx_square){GLOSS ", 'specular_map': 'two.ci4.png', 'texture': 'orange.rgba8.png'", SUN},
        plus(times(orange, diffuse), times(orange, highlight)));

    const struct {
        unsigned off;
        pk_rgba expected;
    } switches[] = {{PK_GX_SPECULAR, times(orange, diffuse)},
                    {PK_GX_LIGHTING, times(orange, tint)},
                    {PK_GX_TEXTURING, plus(diffuse, highlight)}};
    for (size_t i = 0; i < PK_COUNT(switches); i++) {
        model.features = PK_GX_ALL_FEATURES & ~switches[i].off;
        page.cell++;
        draw_over(&page, &model, 0);
        expect(&page, "a feature switched off", -SIDE / 4, switches[i].expected);
    }
    check_sheet(&page);
}

static void a_games_matrices_and_lights_are_heeded(void **state)
{
    sheet page = begin_sheet(*state);
    pk_gx_model model = open_square(&page, (gx_square){TINT});
    pk_gx_model both = open_square(&page, (gx_square){UNLIT TINT ", 'two_sided': true"});
    Mtx matrix, view = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    pk_gx_light lights[PK_GX_MAX_LIGHTS];
    for (int i = 0; i < PK_GX_MAX_LIGHTS; i++)
        lights[i] = (pk_gx_light){PK_GX_DIRECTIONAL, {20, 18, 16, 255}, .direction = {0, 0, -2}};
    pk_gx_lighting lighting;
    pk_gx_use_lights(&lighting, (GXColor){0x20, 0x30, 0x40, 255}, lights, PK_GX_MAX_LIGHTS, view);

    const struct {
        const char *subject;
        const pk_gx_model *model;
        pk_vec3 across, out;
        pk_rgba expected;
    } cases[] = {
        {"eight lights", &model, x_axis, z_axis, lit(tint, ambient, 1)},
        {"sheared", &model, {0.8f, 0, 0.6f}, z_axis, lit(tint, ambient, 0.8f)},
        {"mirrored", &model, {-1, 0, 0}, z_axis, lit(tint, ambient, 1)},
        {"from behind", &model, {-1, 0, 0}, {0, 0, -1}, background},
        {"two-sided", &both, {-1, 0, 0}, {0, 0, -1}, tint},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        page.cell++;
        place(&page, cases[i].across, cases[i].out, 0, matrix);
        pk_gx_draw(cases[i].model, matrix, &lighting);
        expect(&page, cases[i].subject, 0, cases[i].expected);
    }
    check_sheet(&page);
}

static void only_solid_pixels_write_depth(void **state)
{
    sheet page = begin_sheet(*state);
    pk_gx_model wall = open_square(&page, (gx_square){"'lit': false"});
    try_square(&page, "cut-out",
               (gx_square){UNLIT "'alpha': 'cutout', 'texture': 'holed.rgba8.png'"}, orange);
    draw_over(&page, &wall, -10);
    expect(&page, "behind the hole", SIDE / 4, white);
    try_square(&page, "additive", (gx_square){UNLIT "'alpha': 'additive', 'color': '#80C04080'"},
               plus(background, times(tint, (pk_rgba){128, 128, 128})));
    try_square(&page, "opaque",
               (gx_square){UNLIT "'alpha': 'opaque', 'texture': 'faint.rgba8.png'"}, orange);
    pk_gx_model glass = try_square(
        &page, "blend", (gx_square){UNLIT "'alpha': 'blend', 'texture': 'faint.rgba8.png'"},
        over(orange, 100, background));

    page.cell++;
    draw_over(&page, &glass, 0);
    draw_over(&page, &wall, -10);
    draw_over(&page, &glass, -20);
    expect(&page, "blending tests depth and writes none", -SIDE / 4, white);

    for (int translucent = 0; translucent < 2; translucent++) {
        Mtx matrix;
        page.cell++;
        place(&page, x_axis, z_axis, 0, matrix);
        (translucent ? pk_gx_draw_translucent : pk_gx_draw_opaque)(&wall, matrix,
                                                                   &(pk_gx_lighting){0});
        (translucent ? pk_gx_draw_translucent : pk_gx_draw_opaque)(&glass, matrix,
                                                                   &(pk_gx_lighting){0});
        expect(&page, "entry points", -SIDE / 4,
               translucent ? over(orange, 100, background) : white);
    }
    check_sheet(&page);
}

static void vertex_colours_are_lit(void **state)
{
    pk_job *job = *state;
    sheet page = begin_sheet(job);
    write_scratch_text(
        job, "halves.obj",
        "v 0 0 0 1 0.5098 0.2588\nv 0.5 0 0 1 0.5098 0.2588\nv 0.5 1 0 1 0.5098 0.2588\n"
        "v 0 1 0 1 0.5098 0.2588\nv 0.5 0 0 1 1 1\nv 1 0 0 1 1 1\nv 1 1 0 1 1 1\n"
        "v 0.5 1 0 1 1 1\nf 1 2 3 4\nf 5 6 7 8\n");
    build_gx_square(job, (gx_square){.scene = SUN}, "square.bin");
    assert_command_succeeded(run_command(
        job, "sed -i 's/Paint/*/' square.json && "
             "polykiln build halves.obj --settings square.json -t gamecube -o halves.bin"));
    pk_gx_model model;
    pk_gx_load_model_into_dff(job, page.dff, read_file(job, scratch_path(job, "halves.bin")).bytes,
                              &model);
    page.cell++;
    draw_over(&page, &model, 0);
    expect(&page, "left", -SIDE / 4, lit(orange, ambient, 0.8f));
    expect(&page, "right", SIDE / 4, lit(white, ambient, 0.8f));
    check_sheet(&page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(colours_and_maps_combine_as_the_tev_computes),
        TEST(lights_fall_off_and_shine_as_documented),
        TEST(a_games_matrices_and_lights_are_heeded),
        TEST(only_solid_pixels_write_depth),
        TEST(vertex_colours_are_lit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
