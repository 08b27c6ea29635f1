/* A wall of square panels, one for each kind of material, as mupen64plus draws it. */
#include "emulator/mupen64plus.h"

#include "n64/format/layout.h"
#include "texture/png.h"

enum { COLUMNS = 4, TEXTURE_SIDE = 8 };

/* A point across the upper part of a panel, where U runs from 0 to 2, and its colour in full light
 * as 0xRRGGBBAA. The alpha is how much of the background it hides. */
typedef struct probe {
    float u;
    uint32_t color;
} probe;

typedef struct panel {
    const char *name;
    const char *surface, *more; /* members of pbrMetallicRoughness, and of the material */
    bool unlit, painted, faces_away;
    probe probes[2];
} panel;

/* Linear 0.2159 is sRGB 128. */
#define ORANGE "\"baseColorFactor\":[1,0.2159,0,1]"
#define TEXTURE(index) "\"baseColorTexture\":{\"index\":" #index "}"
#define BLEND "\"alphaMode\":\"BLEND\""

/* Textures 0 to 2 repeat, clamp and mirror an image whose upper half is red, then green. The green
 * is transparent in texture 3. Vertex colours run from 0x80FFFF80 at the top to 0x00FFFF00, so
 * the probes see 0x60FFFF60. */
static const panel panels[] = {
    {"plain", ORANGE, .probes = {{0.5f, 0xFF8000FF}, {1.5f, 0xFF8000FF}}},
    {"unlit", ORANGE, .unlit = true, .probes = {{0.5f, 0xFF8000FF}, {1.5f, 0xFF8000FF}}},
    {"painted", ORANGE, .unlit = true, .painted = true,
     .probes = {{0.5f, 0x608000FF}, {1.5f, 0x608000FF}}},
    {"painted and lit", ORANGE, .painted = true,
     .probes = {{0.5f, 0x608000FF}, {1.5f, 0x608000FF}}},
    {"repeated", TEXTURE(0), .probes = {{0.75f, 0x00FF00FF}, {1.25f, 0xFF0000FF}}},
    {"clamped", TEXTURE(1), .probes = {{0.25f, 0xFF0000FF}, {1.25f, 0x00FF00FF}}},
    {"mirrored", TEXTURE(2), .probes = {{1.25f, 0x00F700FF}, {1.75f, 0xFF0000FF}}},
    {"tinted", TEXTURE(0) "," ORANGE, .unlit = true,
     .probes = {{0.25f, 0xFF0000FF}, {0.75f, 0x008000FF}}},
    {"cut out", TEXTURE(3), "\"alphaMode\":\"MASK\"", .probes = {{0.25f, 0xFF0000FF}, {0.75f, 0}}},
    {"glass", "\"baseColorFactor\":[1,0.2159,0,0.25]", BLEND,
     .probes = {{0.5f, 0xFF800040}, {1.5f, 0xFF800040}}},
    {"painted glass", ORANGE, BLEND, .unlit = true, .painted = true,
     .probes = {{0.5f, 0x60800060}, {1.5f, 0x60800060}}},
    {"textured glass", TEXTURE(3) ",\"baseColorFactor\":[1,1,1,0.5]", BLEND,
     .probes = {{0.25f, 0xFF000080}, {0.75f, 0}}},
    {"two-sided", ORANGE, "\"doubleSided\":true", .unlit = true, .faces_away = true,
     .probes = {{0.5f, 0xFF8000FF}, {1.5f, 0xFF8000FF}}},
    {"one-sided", ORANGE, .faces_away = true, .probes = {{0.5f, 0}, {1.5f, 0}}},
    {"painted texture", TEXTURE(0), .unlit = true, .painted = true,
     .probes = {{0.25f, 0x600000FF}, {0.75f, 0x00FF00FF}}},
    {"tinted and lit", TEXTURE(0) "," ORANGE, .probes = {{0.25f, 0xFF0000FF}, {0.75f, 0x008000FF}}},
};

/* A panel is 2 m square. */
static pk_vec3 centre_of(size_t index)
{
    size_t row = index / COLUMNS, column = index % COLUMNS;
    return (pk_vec3){2.5f * (float)column, -2.5f * (float)row, 0};
}

static void write_texture(pk_job *job, const char *name, uint32_t green)
{
    pk_rgba rgba[TEXTURE_SIDE * TEXTURE_SIDE];
    for (int y = 0; y < TEXTURE_SIDE; y++)
        for (int x = 0; x < TEXTURE_SIDE; x++) {
            uint32_t upper = x < TEXTURE_SIDE / 2 ? 0xFF0000FF : green;
            rgba[y * TEXTURE_SIDE + x] = pk_unpack_rgba(y < TEXTURE_SIDE / 2 ? upper : 0x0000FFFF);
        }
    write_scratch(job, name, pk_encode_png(job, (pk_pixels){TEXTURE_SIDE, TEXTURE_SIDE, rgba}));
}

static void write_square(pk_job *job, pk_writer *gltf)
{
    /* A triangle strip of positions, UVs and colours. */
    static const float vertices[4][9] = {{-1, 1, 0, 0, 0, 0.2159f, 1, 1, 0.5f},
                                         {-1, -1, 0, 0, 1, 0, 1, 1, 0},
                                         {1, 1, 0, 2, 0, 0.2159f, 1, 1, 0.5f},
                                         {1, -1, 0, 2, 1, 0, 1, 1, 0}};
    write_scratch(job, "square.bin", (pk_bytes){(const uint8_t *)vertices, sizeof vertices});
    pk_put_text(gltf, "\"buffers\":[{\"uri\":\"square.bin\",\"byteLength\":144}],"
                      "\"bufferViews\":[{\"buffer\":0,\"byteLength\":144,\"byteStride\":36}],"
                      "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":4,"
                      "\"type\":\"VEC3\",\"min\":[-1,-1,0],\"max\":[1,1,0]},"
                      "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"count\":4,"
                      "\"type\":\"VEC2\"},"
                      "{\"bufferView\":0,\"byteOffset\":20,\"componentType\":5126,\"count\":4,"
                      "\"type\":\"VEC4\"}],");
}

static void write_wall(pk_job *job)
{
    pk_writer gltf = {.arena = &job->arena};
    pk_writer materials = gltf, meshes = gltf, nodes = gltf, roots = gltf;
    for (size_t i = 0; i < PK_COUNT(panels); i++) {
        const panel *square = &panels[i];
        const char *comma = i ? "," : "";
        pk_print(&materials, "%s{\"pbrMetallicRoughness\":{\"metallicFactor\":0,%s}%s%s%s}", comma,
                 square->surface, square->more ? "," : "", square->more ? square->more : "",
                 square->unlit ? ",\"extensions\":{\"KHR_materials_unlit\":{}}" : "");
        pk_print(&meshes,
                 "%s{\"primitives\":[{\"mode\":5,\"material\":%zu,"
                 "\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1%s}}]}",
                 comma, i, square->painted ? ",\"COLOR_0\":2" : "");
        pk_print(&nodes, "%s{\"mesh\":%zu,\"translation\":[%g,%g,0],\"rotation\":[0,%d,0,%d]}",
                 comma, i, centre_of(i).x, centre_of(i).y, square->faces_away, !square->faces_away);
        pk_print(&roots, "%s%zu", comma, i);
    }
    write_texture(job, "solid.png", 0x00FF00FF);
    /* rice may clamp texels that it has already seen with another wrap. */
    write_texture(job, "mirrored.png", 0x00F700FF);
    write_texture(job, "holed.png", 0x00FF0000);
    pk_put_text(&gltf,
                "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_materials_unlit\"],"
                "\"images\":[{\"uri\":\"solid.png\"},{\"uri\":\"holed.png\"},"
                "{\"uri\":\"mirrored.png\"}],"
                "\"samplers\":[{\"wrapS\":33071},{\"wrapS\":33648}],"
                "\"textures\":[{\"source\":0},{\"source\":0,\"sampler\":0},"
                "{\"source\":2,\"sampler\":1},{\"source\":1}],");
    write_square(job, &gltf);
    pk_print(&gltf,
             "\"materials\":[%s],\"meshes\":[%s],\"nodes\":[%s],\"scenes\":[{\"nodes\":[%s]}]}",
             pk_written_text(&materials), pk_written_text(&meshes), pk_written_text(&nodes),
             pk_written_text(&roots));
    write_scratch(job, "wall.gltf", pk_written(&gltf));
}

static pk_rgba over_background(pk_rgba color, float light, float fog)
{
    float cover = color.a / 255.0f, lit = light * (1 - fog) * cover;
    pk_rgba mist = pk_unpack_rgba(SHOT_FOG_COLOR);
    pk_rgba behind = SHOT_BACKGROUND;
    return (pk_rgba){color.r * lit + mist.r * fog * cover + behind.r * (1 - cover),
                     color.g * lit + mist.g * fog * cover + behind.g * (1 - cover),
                     color.b * lit + mist.b * fog * cover + behind.b * (1 - cover), 255};
}

static bool probe_is_right(pk_pixels picture, const shot_camera *camera, size_t index, probe point,
                           float fog)
{
    /* A vertex holds a colour or a normal, and the colour wins. */
    bool lit = !panels[index].unlit && !panels[index].painted;
    float light = lit ? light_on(camera, (pk_vec3){0, 0, 1}) : 1;
    bool has_vertex_alpha = panels[index].painted && panels[index].more;
    pk_rgba expected =
        over_background(pk_unpack_rgba(point.color), light, has_vertex_alpha ? 0 : fog);
    pk_vec3 at = project(camera, pk_add(centre_of(index), (pk_vec3){point.u - 1, 0.5f, 0}));
    pk_rgba actual = picture.rgba[(int)at.y * SHOT_WIDTH + (int)at.x];
    if (color_distance(actual, expected) <= 8)
        return true;
    print_error("%s, at U = %g, is %08X and not %08X\n", panels[index].name, point.u,
                pk_pack_rgba(actual), pk_pack_rgba(expected));
    return false;
}

static void assert_wall_is_drawn(pk_job *job, pk_n64_entry entry, bool has_fog)
{
    write_wall(job);
    assert_command_succeeded(
        run_command(job, "polykiln build wall.gltf -t n64 -o wall.bin %s", has_fog ? "--fog" : ""));
    pk_bytes block = read_file(job, scratch_path(job, "wall.bin")).bytes;
    shot_camera camera = frame_block(job, block, 0, 0);
    pk_pixels picture = draw_in_mupen64plus(job, block, entry, &camera);

    /* rice has its own curve for fog, so its depth is read from a panel that has no blue. */
    pk_vec3 at = project(&camera, centre_of(0));
    float fog = has_fog ? (float)picture.rgba[(int)at.y * SHOT_WIDTH + (int)at.x].b /
                              pk_unpack_rgba(SHOT_FOG_COLOR).b
                        : 0;
    assert_true(!has_fog || (fog > 0.25f && fog < 0.75f));

    int wrong = 0;
    for (size_t i = 0; i < PK_COUNT(panels); i++) {
        bool blends = panels[i].more && strcmp(panels[i].more, BLEND) == 0;
        bool hidden = entry == (blends ? PK_N64_DRAW_OPAQUE : PK_N64_DRAW_TRANSLUCENT);
        for (size_t j = 0; j < PK_COUNT(panels[i].probes); j++) {
            probe point = {panels[i].probes[j].u, hidden ? 0 : panels[i].probes[j].color};
            wrong += !probe_is_right(picture, &camera, i, point, fog);
        }
    }
    assert_int_equal(wrong, 0);
}

static void each_kind_of_material_has_its_colour(void **state)
{
    assert_wall_is_drawn(*state, PK_N64_DRAW_ALL, false);
}

static void the_opaque_entry_draws_all_but_the_glass(void **state)
{
    assert_wall_is_drawn(*state, PK_N64_DRAW_OPAQUE, false);
}

static void the_translucent_entry_draws_only_the_glass(void **state)
{
    assert_wall_is_drawn(*state, PK_N64_DRAW_TRANSLUCENT, false);
}

static void the_games_fog_lies_over_each_material(void **state)
{
    assert_wall_is_drawn(*state, PK_N64_DRAW_ALL, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_material_has_its_colour),
        TEST(the_opaque_entry_draws_all_but_the_glass),
        TEST(the_translucent_entry_draws_only_the_glass),
        TEST(the_games_fog_lies_over_each_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
