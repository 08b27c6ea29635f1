/* Two-sided faces under light. */
#include "support/gx_blocks.h"
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/support.h"

static uint32_t add_two_sided(pk_job *job, pk_scene *scene)
{
    pk_material material = pk_default_material("both");
    material.two_sided = true;
    return add_material(job, scene, material);
}

static pk_rgba middle_from(pk_job *job, const pk_gx_preview *preview, float yaw_degrees)
{
    pk_camera camera;
    pk_aim_camera(&camera, (float[]){0, 0, 0}, (float[]){1, 1, 0},
                  &(pk_view){.yaw_degrees = yaw_degrees, .zoom = 1});
    pk_pixels picture = noisy_picture(job, 640, 480, 0);
    assert_true(pk_gx_render(job, preview, &camera, PK_SHOW_PICTURE, picture));
    return picture.rgba[240 * 640 + 320];
}

/* The default sun stays with the viewer, so a sheet must look the same from both sides. */
static void the_back_of_a_sheet_is_lit_by_what_shines_on_it(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    uint32_t material = add_two_sided(job, scene);
    scene->materials.items[material].color = (pk_color){0.2f, 0.2f, 0.2f, 1};
    scene->materials.items[material].specular = PK_WHITE;
    scene->materials.items[material].shininess = 4;
    add_square(scene, material, 0, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    const pk_gx_preview *sheet = compile_gx_preview(job, scene, pk_default_options());
    pk_rgba front = middle_from(job, sheet, 0), back = middle_from(job, sheet, 180);
    assert_true(front.g > 128);
    assert_in_range(back.g, front.g - 1, front.g + 1);
}

static uint64_t count_drawn_twice(const pk_gx_block *block)
{
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < block->shape_count; i++)
        if (block->materials[pk_read32(block->shapes[i].material)].flags & PK_GX_LIT_BACKS)
            triangles += block->counts[i].triangles;
    return triangles;
}

static void only_backs_that_show_are_drawn_apart(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    uint32_t material = add_two_sided(job, scene);
    add_box(scene, material, (pk_bounds){{-1, -1, -1}, {2, 2, 1}});
    assert_int_equal(
        count_drawn_twice(&compile_gx_preview(job, scene, pk_default_options())->block), 0);
    add_square(scene, material, 0, (pk_vec2){0, 0}, (pk_vec2){1, 1}); /* inside the box */
    assert_int_equal(
        count_drawn_twice(&compile_gx_preview(job, scene, pk_default_options())->block), 0);
    add_square(scene, material, 5, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    assert_int_equal(
        count_drawn_twice(&compile_gx_preview(job, scene, pk_default_options())->block), 2);

    scene->materials.items[material].alpha_mode = PK_ALPHA_BLEND;
    assert_int_equal(
        count_drawn_twice(&compile_gx_preview(job, scene, pk_default_options())->block), 16);
    scene->materials.items[material].lit = false;
    assert_int_equal(
        count_drawn_twice(&compile_gx_preview(job, scene, pk_default_options())->block), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_back_of_a_sheet_is_lit_by_what_shines_on_it),
        TEST(only_backs_that_show_are_drawn_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
