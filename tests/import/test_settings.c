/* Material rules, applied to a scene. */
#include "import/settings.h"
#include "support/support.h"

static pk_scene apply(pk_job *job, const char *json)
{
    pk_scene scene = {0};
    PK_PUSH(&job->arena, &scene.materials, pk_default_material("hull"));
    PK_PUSH(&job->arena, &scene.materials, pk_default_material("sail"));
    pk_options options = pk_default_options();
    options.settings_path = write_scratch_text(job, "settings.json", json);
    assert_true(pk_read_settings(job, &options));
    pk_apply_settings(job, &options, &scene);
    return scene;
}

static void an_image_that_two_rules_name_is_read_once(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "wood.png", "PNG");
    pk_scene scene = apply(job, "{\"materials\": {\"hull\": {\"texture\": \".\\\\wood.png\"},"
                                "\"sail\": {\"texture\": \"wood.png\"}}}");
    assert_job_succeeded(job);
    assert_int_equal(scene.images.count, 1);
    assert_string_equal(scene.images.items[0].name, "wood.png");
    assert_int_equal(scene.materials.items[1].maps[PK_MAP_COLOR].image, 0);
}

static void a_rule_that_matches_nothing_is_still_checked(void **state)
{
    pk_job *job = *state;
    apply(job, "{\"materials\": {\"mast*\": {\"cutoff\": 2}}}");
    assert_failed_with(job, "material 'mast*': \"cutoff\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_image_that_two_rules_name_is_read_once),
        TEST(a_rule_that_matches_nothing_is_still_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
