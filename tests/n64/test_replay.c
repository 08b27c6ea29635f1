/* What the decoder replays from a compiled list is the input: its triangles and winding, and at
 * each corner the UV and the colour or normal that the RSP would use. */
#include "driver/driver.h"
#include "support/n64_replay.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

typedef struct comparison {
    const pk_scene *scene;
    const pk_mesh *mesh;
    const n64_replay *replay;
    bool *colors_vary; /* for each material */
} comparison;

static bool same_color(pk_rgba a, pk_rgba b, int tolerance)
{
    return abs(a.r - b.r) <= tolerance && abs(a.g - b.g) <= tolerance &&
           abs(a.b - b.b) <= tolerance;
}

static pk_rgba color_at(const comparison *of, uint32_t triangle, int corner)
{
    const pk_mesh *mesh = of->mesh;
    pk_color color = mesh->colors ? mesh->colors[mesh->indices[3 * triangle + corner]] : PK_WHITE;
    return pk_color_to_rgba(
        pk_modulate(color, of->scene->materials.items[mesh->materials[triangle]].color));
}

static void find_varying_colors(pk_job *job, comparison *of)
{
    of->colors_vary = PK_NEW(&job->arena, bool, of->scene->materials.count);
    pk_groups groups = pk_group_by(&job->arena, of->mesh->materials, of->mesh->triangle_count,
                                   of->scene->materials.count);
    for (uint32_t corner = 0; corner < 3 * of->mesh->triangle_count; corner++) {
        uint32_t material = of->mesh->materials[corner / 3];
        pk_rgba first = color_at(of, groups.members[groups.first[material]], 0);
        of->colors_vary[material] |= !same_color(first, color_at(of, corner / 3, corner % 3), 0);
    }
}

static pk_vec3 rounded_position(const comparison *of, uint32_t triangle, int corner)
{
    pk_vec3 point = pk_scale(of->mesh->positions[of->mesh->indices[3 * triangle + corner]],
                             of->replay->block.header.units_per_metre);
    return (pk_vec3){rintf(point.x), rintf(point.y), rintf(point.z)};
}

static pk_vec3 drawn_position(const n64_face *face, int corner)
{
    const int *position = face->corners[corner].position;
    return (pk_vec3){position[0], position[1], position[2]};
}

static bool has_area(pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    pk_vec3 u = pk_subtract(b, a), v = pk_subtract(c, a);
    return (double)u.x * v.y != (double)u.y * v.x || (double)u.y * v.z != (double)u.z * v.y ||
           (double)u.z * v.x != (double)u.x * v.z;
}

/* Whether the three corners moved alike, and by whole periods. */
static bool same_but_for_periods(const double moved[3], pk_wrap wrap, int texels)
{
    double period = wrap == PK_WRAP_MIRROR ? 2 : 1;
    double shift = wrap == PK_WRAP_CLAMP ? 0 : period * round(moved[0] / period);
    for (int i = 0; i < 3; i++)
        if (fabs(moved[i] - shift) * texels > 0.51 / 32)
            return false;
    return true;
}

static bool uvs_match(const comparison *of, uint32_t triangle, const n64_face *face, int turn)
{
    pk_map map = of->scene->materials.items[of->mesh->materials[triangle]].maps[PK_MAP_COLOR];
    if (map.image == PK_NONE || !face->state->texture.on)
        return map.image == PK_NONE && !face->state->texture.on;
    double moved_u[3], moved_v[3];
    for (int i = 0; i < 3; i++) {
        pk_vec2 uv = of->mesh->uvs[of->mesh->indices[3 * triangle + i]];
        pk_vec2 drawn = n64_corner_uv(face, (i + turn) % 3);
        moved_u[i] = (double)uv.x - drawn.x;
        moved_v[i] = (double)uv.y - drawn.y;
    }
    return same_but_for_periods(moved_u, map.wrap_u, n64_texture_width(face)) &&
           same_but_for_periods(moved_v, map.wrap_v, n64_texture_height(face));
}

static bool corner_matches(const comparison *of, uint32_t triangle, int corner,
                           const n64_face *face, int drawn_corner)
{
    const pk_material *material = &of->scene->materials.items[of->mesh->materials[triangle]];
    const n64_corner *drawn = &face->corners[drawn_corner];
    if (!pk_is_zero(pk_subtract(rounded_position(of, triangle, corner),
                                drawn_position(face, drawn_corner))))
        return false;
    if (material->emission.r + material->emission.g + material->emission.b > 0)
        return true; /* test_materials has these */

    pk_vec3 normal = of->mesh->normals[of->mesh->indices[3 * triangle + corner]];
    bool is_lit = material->lit && !of->colors_vary[of->mesh->materials[triangle]];
    if (drawn->is_lit != is_lit ||
        (is_lit && pk_length(pk_subtract(drawn->normal, normal)) > 0.87 / 127))
        return false;

    pk_rgba expected = color_at(of, triangle, corner);
    pk_rgba color = n64_combine(face->state, (pk_rgba){255, 255, 255, 255}, drawn->shade);
    bool may_be_in_texels = material->alpha_mode == PK_ALPHA_CUTOUT && face->state->texture.on;
    int alpha = material->alpha_mode == PK_ALPHA_OPAQUE ? 255 : expected.a;
    return same_color(color, expected, 1) && (color.a == alpha || may_be_in_texels);
}

static bool face_matches(const comparison *of, uint32_t triangle, const n64_face *face)
{
    const pk_material *material = &of->scene->materials.items[of->mesh->materials[triangle]];
    uint32_t culling = face->state->geometry_mode & (PK_G_CULL_BACK | PK_G_CULL_FRONT);
    if (strcmp(face->material, material->name) != 0 ||
        culling != (material->two_sided ? 0 : PK_G_CULL_BACK))
        return false;
    for (int turn = 0; turn < 3; turn++)
        if (corner_matches(of, triangle, 0, face, turn) &&
            corner_matches(of, triangle, 1, face, (turn + 1) % 3) &&
            corner_matches(of, triangle, 2, face, (turn + 2) % 3) &&
            uvs_match(of, triangle, face, turn))
            return true;
    return false;
}

enum { BUCKETS = 1 << 16 };

static uint32_t bucket_of(pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    pk_vec3 sum = pk_add(a, pk_add(b, c));
    return ((uint32_t)(int)sum.x * 73u + (uint32_t)(int)sum.y * 9973u + (uint32_t)(int)sum.z) %
           BUCKETS;
}

static void assert_draws_the_scene(pk_job *job, const pk_scene *scene, const n64_replay *replay)
{
    comparison of = {scene, &scene->meshes.items[0], replay, NULL};
    find_varying_colors(job, &of);
    const n64_face *faces = replay->faces.items;
    uint32_t *keys = PK_NEW(&job->arena, uint32_t, replay->faces.count);
    for (uint32_t i = 0; i < replay->faces.count; i++)
        keys[i] = bucket_of(drawn_position(&faces[i], 0), drawn_position(&faces[i], 1),
                            drawn_position(&faces[i], 2));
    pk_groups buckets = pk_group_by(&job->arena, keys, replay->faces.count, BUCKETS);

    /* Each input face claims one drawn face, unless it repeats another: none may be left over. */
    bool *is_claimed = PK_NEW(&job->arena, bool, replay->faces.count);
    uint32_t claimed = 0;
    for (uint32_t triangle = 0; triangle < of.mesh->triangle_count; triangle++) {
        pk_vec3 a = rounded_position(&of, triangle, 0), b = rounded_position(&of, triangle, 1);
        pk_vec3 c = rounded_position(&of, triangle, 2);
        const uint32_t *first = &buckets.first[bucket_of(a, b, c)];
        bool is_drawn = false, has_claimed = false;
        for (uint32_t i = first[0]; i < first[1] && !has_claimed; i++) {
            if (!face_matches(&of, triangle, &faces[buckets.members[i]]))
                continue;
            has_claimed = !is_claimed[buckets.members[i]];
            is_drawn = is_claimed[buckets.members[i]] = true;
        }
        claimed += has_claimed;
        if (is_drawn != has_area(a, b, c))
            fail_msg("triangle %u of material %s is %s", triangle,
                     scene->materials.items[of.mesh->materials[triangle]].name,
                     is_drawn ? "drawn with no area" : "not drawn as it is");
    }
    assert_int_equal(claimed, replay->faces.count);
}

static void assert_replays_both_ways(pk_job *job, const pk_scene *scene, pk_options options)
{
    const n64_replay *plain = compile_and_replay_n64(job, scene, options);
    assert_draws_the_scene(job, scene, plain);
    options.share_flat = true;
    const n64_replay *shared = compile_and_replay_n64(job, scene, options);
    assert_draws_the_scene(job, scene, shared);
    assert_int_equal(shared->faces.count, plain->faces.count);
    assert_true(shared->vertices_loaded <= plain->vertices_loaded);
}

static void random_scenes_come_back(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        pk_job job = pk_make_job();
        pk_options options = pk_default_options();
        options.effort = seed % 20 ? (pk_effort)(seed % 2) : PK_EFFORT_BEST;
        options.segment = 1 + (int)(seed % 15);
        assert_replays_both_ways(&job, random_scene(&job, seed), options);
        pk_release(&job.arena);
    }
}

static void the_corpus_comes_back(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        pk_scene scene = {0};
        pk_load_scene(job, read_file(job, shared_path(job, corpus_models[i].path)), &options,
                      &scene);
        assert_job_succeeded(job);
        assert_replays_both_ways(job, &scene, options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(random_scenes_come_back), TEST(the_corpus_comes_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
