/* Each kind of material, and the state that a model finds and leaves. */
#include "n64/compile/compile.h"
#include "support/n64_replay.h"
#include "support/scenes.h"
#include "support/support.h"

static const pk_rgba white = {255, 255, 255, 255}, black = {0, 0, 0, 255};

/* Linear values of the sRGB bytes 128 and 64. */
static const float byte_128 = 0.2159f, byte_64 = 0.0513f;

static pk_material colored(const char *name, pk_color color, pk_alpha_mode alpha_mode)
{
    pk_material material = pk_default_material(name);
    material.color = color;
    material.alpha_mode = alpha_mode;
    return material;
}

/* Gives the square's four vertex colours. */
static pk_color *add_square_of(pk_job *job, pk_scene *scene, pk_material material)
{
    uint32_t index = add_material(job, scene, material);
    uint32_t first = add_square(scene, index, index, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    return &scene->meshes.items[0].colors[first];
}

static n64_replay *draw(pk_job *job, const pk_scene *scene)
{
    return compile_and_replay_n64(job, scene, pk_default_options());
}

static const n64_face *draw_one(pk_job *job, pk_scene *scene, pk_material material)
{
    add_square_of(job, scene, material);
    return draw(job, scene)->faces.items;
}

static uint32_t color_at_origin(const n64_face *face)
{
    const n64_corner *corner = face->corners;
    while (corner->position[0] || corner->position[1])
        corner++;
    return pk_pack_rgba(n64_combine(face->state, white, corner->shade));
}

static void varying_colours_win_over_lighting(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    add_square_of(job, scene, pk_default_material("painted"))[0] = (pk_color){byte_128, 0, 1, 0.5f};
    const n64_face *face = draw(job, scene)->faces.items;
    assert_false(face->corners[0].is_lit);
    assert_int_equal(color_at_origin(face), 0x8000FFFF);
    assert_contains(notes_of(job), "material 'painted': drawn unlit");
}

static void even_colours_are_a_tint_and_alpha_survives_lighting(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_color *colors = add_square_of(job, scene, colored("fog", PK_WHITE, PK_ALPHA_BLEND));
    for (int i = 0; i < 4; i++)
        colors[i] = (pk_color){1, byte_128, 0, i == 0 ? 0.25f : 1};
    const n64_face *face = draw(job, scene)->faces.items;
    assert_true(face->corners[0].is_lit);
    assert_int_equal(color_at_origin(face), 0xFF800040);
    assert_string_equal(notes_of(job), "");
}

static void plain_colours_share_their_vertices_and_all_other_state(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    for (int i = 0; i < 4; i++)
        add_square_of(job, scene, colored("paint", (pk_color){1, 1, i / 3.0f, 1}, PK_ALPHA_OPAQUE));
    const n64_replay *replay = draw(job, scene);
    assert_int_equal(n64_distinct_vertices(job, replay), 10);
    assert_int_equal(replay->vertices_loaded, 10);
    assert_int_equal(replay->opcode_counts[PK_G_SETPRIMCOLOR], 4);
    assert_int_equal(replay->opcode_counts[PK_G_SETCOMBINE], 1);
    assert_int_equal(replay->opcode_counts[pk_n64_dialects[PK_F3DEX2].opcodes[PK_SP_GEOMETRYMODE]],
                     1);
    assert_int_equal(replay->opcode_counts[PK_G_RDPPIPESYNC], 1);
}

static void equal_textures_are_stored_and_loaded_once(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    for (int i = 0; i < 4; i++) {
        pk_material material = pk_default_material("wall");
        material.maps[PK_MAP_COLOR].image = add_image(job, scene, 8, 8, i % 2 ? white : black);
        add_square_of(job, scene, material);
    }
    const n64_replay *replay = draw(job, scene);
    assert_int_equal(replay->block.texels.size_bytes, 2 * 8 * PK_TMEM_WORD_BYTES);
    assert_int_equal(replay->opcode_counts[PK_G_LOADBLOCK], 2);
}

static void emission_is_right_in_darkness_and_in_full_light(void **state)
{
    pk_job *job = *state;
    pk_material material =
        colored("ember", (pk_color){1, byte_128 - byte_64, 0, 1}, PK_ALPHA_OPAQUE);
    material.emission = (pk_color){byte_128, byte_64, 0, 1};
    const n64_face *face = draw_one(job, empty_scene(job), material);
    assert_int_equal(pk_pack_rgba(n64_combine(face->state, white, black)), 0x804000FF);
    assert_int_equal(pk_pack_rgba(n64_combine(face->state, white, white)), 0xFF8000FF);
}

static void an_emission_map_on_black_is_an_unlit_texture(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material material = colored("screen", (pk_color){0, 0, 0, 1}, PK_ALPHA_OPAQUE);
    material.emission = PK_WHITE;
    material.maps[PK_MAP_EMISSION].image = add_image(job, scene, 4, 4, white);
    const n64_face *face = draw_one(job, scene, material);
    assert_true(face->state->texture.on && !face->corners[0].is_lit);
    assert_int_equal(pk_pack_rgba(n64_combine(face->state, (pk_rgba){1, 2, 3, 4}, black)),
                     0x010203FF);

    scene->materials.items[0].color = PK_WHITE;
    assert_false(draw(job, scene)->faces.items->state->texture.on);
    assert_contains(notes_of(job), "material 'screen': the emission map is left out");
}

static void additive_light_is_exact_over_black(void **state)
{
    pk_job *job = *state;
    pk_material material = colored("glow", (pk_color){byte_128, byte_64, 0, 1}, PK_ALPHA_ADDITIVE);
    const n64_face *face = draw_one(job, empty_scene(job), material);
    pk_rgba color = n64_combine(face->state, white, white);
    assert_near(color.r * color.a / 255.0, 128, 0.5);
    assert_near(color.g * color.a / 255.0, 64, 0.5);
    assert_int_equal(face->state->other_mode_low, PK_G_RM_AA_ZB_XLU_SURF);
}

static void a_cut_out_cuts_at_its_cutoff(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material material = colored("leaf", (pk_color){1, 1, 1, 0.5f}, PK_ALPHA_CUTOUT);
    material.alpha_cutoff = 0.1f;
    material.maps[PK_MAP_COLOR].image = add_image(job, scene, 2, 1, (pk_rgba){0, 255, 0, 54});
    scene->images.items[0].pixels.rgba[1].a = 48;
    const pk_n64_state *rdp = draw_one(job, scene, material)->state;
    assert_int_equal(rdp->other_mode_low & (PK_G_AC_MASK | PK_ALPHA_CVG_SEL | PK_Z_UPD),
                     PK_G_AC_THRESHOLD | PK_Z_UPD);
    for (uint32_t s = 0; s < 2; s++) {
        pk_rgba texel = {0, 255, 0,
                         pk_n64_read_texel(rdp, &rdp->tiles[0].tile, s, 0) & 1 ? 255 : 0};
        assert_int_equal(n64_combine(rdp, texel, white).a >= (rdp->blend_color & 0xFF), s == 0);
    }

    scene->materials.items[0].maps[PK_MAP_COLOR].image = PK_NONE;
    assert_int_equal(draw(job, scene)->faces.items->state->blend_color & 0xFF, 26);
}

static void assert_rests(const n64_replay *replay)
{
    const pk_n64_state *last = &replay->last_state;
    assert_int_equal(last->other_mode_low, 0x00552078);
    assert_int_equal(last->other_mode_high & (PK_G_CYC_MASK | PK_G_TT_MASK), 0);
    assert_int_equal(last->geometry_mode, 0x00220405);
    assert_false(last->texture.on);
}

static void translucent_faces_come_last_and_nothing_leaks(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material glass = colored("glass", (pk_color){1, 0, 0, 0.5f}, PK_ALPHA_BLEND);
    glass.two_sided = true;
    glass.maps[PK_MAP_COLOR].image = add_image(job, scene, 4, 4, white);
    add_square_of(job, scene, glass);
    add_square_of(job, scene, colored("leaf", PK_WHITE, PK_ALPHA_CUTOUT));

    const n64_replay *all = draw(job, scene);
    assert_string_equal(all->faces.items[1].material, "leaf");
    assert_string_equal(all->faces.items[2].material, "glass");
    assert_int_equal(all->faces.items[2].state->other_mode_low & (PK_Z_CMP | PK_Z_UPD), PK_Z_CMP);
    assert_rests(all);
    for (int translucent = 0; translucent < 2; translucent++) {
        const n64_replay *part = replay_n64_block(
            job, all->block.bytes, translucent ? PK_N64_DRAW_TRANSLUCENT : PK_N64_DRAW_OPAQUE);
        assert_int_equal(part->faces.count, 2);
        assert_string_equal(part->faces.items->material, translucent ? "glass" : "leaf");
        assert_rests(part);
    }
}

static void seams_stay_apart_only_for_attributes_in_use(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    add_square_of(job, scene, pk_default_material("wall"));
    add_square(scene, 0, 1, (pk_vec2){0.5f, 0}, (pk_vec2){1, 1});
    add_square(scene, 0, 1, (pk_vec2){0.5f, 0}, (pk_vec2){1, 1});
    assert_int_equal(draw(job, scene)->faces.count, 4);
    assert_int_equal(draw(job, scene)->vertices_loaded, 6);

    scene->meshes.items[0].normals[1] = (pk_vec3){1, 0, 0};
    assert_int_equal(draw(job, scene)->vertices_loaded, 7);
    scene->materials.items[0].lit = false;
    assert_int_equal(draw(job, scene)->vertices_loaded, 6);
    scene->materials.items[0].maps[PK_MAP_COLOR].image = add_image(job, scene, 8, 8, white);
    assert_int_equal(draw(job, scene)->vertices_loaded, 8);
}

static void a_faceted_model_is_told_of_share_flat(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    add_material(job, scene, pk_default_material("ridges"));
    for (int i = 0; i < 40; i++) {
        uint32_t first = add_square(scene, 0, i, (pk_vec2){0, 0}, (pk_vec2){0, 0});
        for (int corner = 0; corner < 4; corner++)
            scene->meshes.items[0].normals[first + corner] = (pk_vec3){i % 2 ? 0.6f : 0, 0, 0.8f};
    }
    draw(job, scene);
    assert_contains(notes_of(job), "--share-flat would load about");
    assert_contains(notes_of(job), "high-level emulators");
}

/* Triangles that share no vertex: 52 bytes each, and a little for their loads. */
static pk_scene *loose_triangles(pk_job *job, uint32_t count)
{
    pk_scene *scene = empty_scene(job);
    add_material(job, scene, pk_default_material("dust"));
    pk_mesh *mesh = &scene->meshes.items[0];
    *mesh = (pk_mesh){.name = "dust",
                      .positions = PK_NEW(&job->arena, pk_vec3, 3 * count),
                      .normals = PK_NEW(&job->arena, pk_vec3, 3 * count),
                      .indices = PK_NEW(&job->arena, uint32_t, 3 * count),
                      .materials = PK_NEW(&job->arena, uint32_t, count),
                      .nodes = PK_NEW(&job->arena, uint32_t, count),
                      .vertex_count = 3 * count,
                      .triangle_count = count};
    for (uint32_t i = 0; i < 3 * count; i++) {
        uint32_t column = i / 3 % 500, row = i / 1500;
        mesh->positions[i] = (pk_vec3){2 * column + (i % 3 == 1), 2 * row + (i % 3 == 2), 0};
        mesh->normals[i].z = 1;
        mesh->indices[i] = i;
    }
    return scene;
}

static void a_block_must_fit_the_console(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    options.effort = PK_EFFORT_FAST;
    pk_tree *choices = pk_make_tree(&job->arena);
    pk_bytes block;
    assert_false(pk_n64_compile(job, loose_triangles(job, 150000), &options, &block, choices));
    assert_failed_with(job, "at least 7800000 bytes");
    assert_false(pk_n64_compile(job, loose_triangles(job, 141000), &options, &block, choices));
    assert_failed_with(job, "the model takes 7");
    assert_string_equal(notes_of(job), "");
    assert_true(pk_n64_compile(job, loose_triangles(job, 65000), &options, &block, choices));
    assert_contains(notes_of(job), "Expansion Pak");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(varying_colours_win_over_lighting),
        TEST(even_colours_are_a_tint_and_alpha_survives_lighting),
        TEST(plain_colours_share_their_vertices_and_all_other_state),
        TEST(equal_textures_are_stored_and_loaded_once),
        TEST(emission_is_right_in_darkness_and_in_full_light),
        TEST(an_emission_map_on_black_is_an_unlit_texture),
        TEST(additive_light_is_exact_over_black),
        TEST(a_cut_out_cuts_at_its_cutoff),
        TEST(translucent_faces_come_last_and_nothing_leaks),
        TEST(seams_stay_apart_only_for_attributes_in_use),
        TEST(a_faceted_model_is_told_of_share_flat),
        TEST(a_block_must_fit_the_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
