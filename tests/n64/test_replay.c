/* What the decoder replays from a compiled list is the input: its triangles and winding, and at
 * each corner the colour or normal that the RSP would use, and across it the colours in TMEM. */
#include "driver/driver.h"
#include "passes/chunks.h"
#include "support/n64_sample.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

typedef struct comparison {
    const pk_scene *scene;
    const pk_mesh *mesh;
    const n64_replay *replay;
    bool *colors_vary;      /* for each material */
    double most_face_error; /* mean squared, as are all errors */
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

/* Compares the combiner's output with the source's image and colours at some points of a face, and
 * gives the mean squared error. */
static double texture_error(const comparison *of, uint32_t triangle, const n64_face *face, int turn)
{
    static const double points[][3] = {
        {0.34, 0.33, 0.33}, {0.7, 0.2, 0.1}, {0.1, 0.7, 0.2}, {0.2, 0.1, 0.7}};
    const pk_material *material = &of->scene->materials.items[of->mesh->materials[triangle]];
    pk_map map = material->maps[PK_MAP_COLOR];
    if (map.image == PK_NONE || !face->state->texture.on)
        return map.image == PK_NONE && !face->state->texture.on ? 0 : INFINITY;
    double sum = 0;
    for (int point = 0; point < 4; point++) {
        double u = 0, v = 0, weights[3];
        for (int i = 0; i < 3; i++) {
            pk_vec2 uv = of->mesh->uvs[of->mesh->indices[3 * triangle + i]];
            u += points[point][i] * uv.x;
            v += points[point][i] * uv.y;
            weights[(i + turn) % 3] = points[point][i];
        }
        pk_rgba source = sample_image(of->scene->images.items[map.image].pixels, map, u, v);
        pk_rgba tint = color_at(of, triangle, 0);
        pk_rgba drawn =
            n64_combine(face->state, n64_sample(face, weights), face->corners[turn].shade);
        double squares = pow(drawn.r - source.r * tint.r / 255.0, 2) +
                         pow(drawn.g - source.g * tint.g / 255.0, 2) +
                         pow(drawn.b - source.b * tint.b / 255.0, 2);
        sum += material->alpha_mode == PK_ALPHA_OPAQUE || source.a == 255 ? squares : 0;
    }
    return sum / (3 * 4);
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
    bool has_colors = of->colors_vary[of->mesh->materials[triangle]];
    bool is_lit = material->lit && (!has_colors || of->replay->block.table.microcode == PK_F3DEX3);
    double most_error = has_colors ? 1.15 / 16 : 0.87 / 127;
    if (drawn->is_lit != is_lit || drawn->is_packed != (is_lit && has_colors) ||
        (is_lit && pk_length(pk_subtract(drawn->normal, normal)) > most_error))
        return false;

    pk_rgba expected = color_at(of, triangle, corner);
    pk_rgba color = n64_combine(face->state, (pk_rgba){255, 255, 255, 255}, drawn->shade);
    bool may_be_in_texels = material->alpha_mode == PK_ALPHA_CUTOUT && face->state->texture.on;
    int alpha = material->alpha_mode == PK_ALPHA_OPAQUE ? 255 : expected.a;
    bool may_be_baked = face->state->texture.on && !of->colors_vary[of->mesh->materials[triangle]];
    return (same_color(color, expected, 1) || may_be_baked) &&
           (color.a == alpha || may_be_in_texels);
}

typedef struct likeness {
    double texture_error, normal_error;
} likeness;

static bool face_matches(const comparison *of, uint32_t triangle, const n64_face *face,
                         likeness *match)
{
    const pk_material *material = &of->scene->materials.items[of->mesh->materials[triangle]];
    uint32_t culling = face->state->geometry_mode & (PK_G_CULL_BACK | PK_G_CULL_FRONT);
    if (strcmp(face->material, material->name) != 0 ||
        culling != (material->two_sided ? 0 : PK_G_CULL_BACK))
        return false;
    for (int turn = 0; turn < 3; turn++)
        if (corner_matches(of, triangle, 0, face, turn) &&
            corner_matches(of, triangle, 1, face, (turn + 1) % 3) &&
            corner_matches(of, triangle, 2, face, (turn + 2) % 3)) {
            *match = (likeness){texture_error(of, triangle, face, turn), 0};
            for (int i = 0; i < 3; i++)
                match->normal_error +=
                    pk_length(pk_subtract(face->corners[(i + turn) % 3].normal,
                                          of->mesh->normals[of->mesh->indices[3 * triangle + i]]));
            return match->texture_error <= of->most_face_error;
        }
    return false;
}

enum { BUCKETS = 1 << 16 };

static uint32_t bucket_of(pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    pk_vec3 sum = pk_add(a, pk_add(b, c));
    return ((uint32_t)(int)sum.x * 73u + (uint32_t)(int)sum.y * 9973u + (uint32_t)(int)sum.z) %
           BUCKETS;
}

/* Gives the error of the textures, weighted by area. */
static double assert_draws_the_scene(pk_job *job, const pk_scene *scene, const n64_replay *replay,
                                     double most_face_error)
{
    comparison of = {scene, &scene->meshes.items[0], replay, NULL, most_face_error};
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
    double error_sum = 0, area = 0;
    for (uint32_t triangle = 0; triangle < of.mesh->triangle_count; triangle++) {
        pk_vec3 a = rounded_position(&of, triangle, 0), b = rounded_position(&of, triangle, 1);
        pk_vec3 c = rounded_position(&of, triangle, 2);
        const uint32_t *first = &buckets.first[bucket_of(a, b, c)];
        bool is_drawn = false;
        uint32_t nearest = PK_NONE;
        likeness best = {0, INFINITY}, match;
        for (const uint32_t *face = &buckets.members[first[0]]; face < &buckets.members[first[1]];
             face++) {
            if (!face_matches(&of, triangle, &faces[*face], &match))
                continue;
            is_drawn = true;
            if (!is_claimed[*face] && match.normal_error < best.normal_error) {
                best = match;
                nearest = *face;
            }
        }
        if (nearest != PK_NONE)
            is_claimed[nearest] = true;
        claimed += nearest != PK_NONE;
        area += pk_triangle_area(of.mesh, triangle);
        error_sum += best.texture_error * pk_triangle_area(of.mesh, triangle);
        if (is_drawn != has_area(a, b, c))
            fail_msg("triangle %u of material %s is %s", triangle,
                     scene->materials.items[of.mesh->materials[triangle]].name,
                     is_drawn ? "drawn with no area" : "not drawn as it is");
    }
    assert_int_equal(claimed, replay->faces.count);
    return error_sum / area;
}

static const n64_replay *assert_replays_both_ways(pk_job *job, const pk_scene *scene,
                                                  pk_options options, double most_face_error,
                                                  double most_error)
{
    const n64_replay *plain = compile_and_replay_n64(job, scene, options);
    assert_near(assert_draws_the_scene(job, scene, plain, most_face_error), 0, most_error);
    options.share_flat = true;
    const n64_replay *shared = compile_and_replay_n64(job, scene, options);
    assert_near(assert_draws_the_scene(job, scene, shared, most_face_error), 0, most_error);
    assert_int_equal(shared->faces.count, plain->faces.count);
    assert_true(shared->vertices_loaded <= plain->vertices_loaded);
    return plain;
}

static bool has_packed_normals(const n64_replay *replay)
{
    for (uint32_t i = 0; i < replay->faces.count; i++)
        if (replay->faces.items[i].corners[0].is_packed)
            return true;
    return false;
}

/* Returns how many triangles F3DEX3 draws in snakes. */
static uint32_t assert_replays_in_each_microcode(pk_job *job, const pk_scene *scene,
                                                 pk_options options, double most_face_error,
                                                 double most_error)
{
    const n64_replay *replays[PK_MICROCODE_COUNT];
    for (options.microcode = 0; options.microcode < PK_MICROCODE_COUNT; options.microcode++)
        replays[options.microcode] =
            assert_replays_both_ways(job, scene, options, most_face_error, most_error);
    /* Chunks follow from the plan, and so differ. */
    if (!has_packed_normals(replays[PK_F3DEX3]) && !pk_wants_chunks(scene, &options))
        assert_in_range(replays[PK_F3DEX3]->vertices_loaded, 0,
                        replays[PK_F3DEX2]->vertices_loaded);
    return replays[PK_F3DEX3]->triangles_in_snakes;
}

/* Waves that meet at the edges and that any fit can follow, so a face in the wrong place shows. */
static pk_scene *with_smooth_images(pk_scene *scene)
{
    for (uint32_t i = 0; i < scene->images.count; i++) {
        pk_pixels image = scene->images.items[i].pixels;
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                image.rgba[y * image.width + x] =
                    (pk_rgba){128 + image.width * sin(2 * PK_PI * x / image.width),
                              128 + image.height * sin(2 * PK_PI * y / image.height), 40 * i, 255};
    }
    return scene;
}

static void random_scenes_come_back(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        pk_job job = pk_make_job();
        pk_options options = pk_default_options();
        options.effort = seed % 20 ? (pk_effort)(seed % 2) : PK_EFFORT_BEST;
        options.fog = seed % 7 == 0;
        options.segment = 1 + (int)(seed % 15);
        assert_replays_in_each_microcode(&job, with_smooth_images(random_scene(&job, seed)),
                                         options, 100, 25);
        pk_release(&job.arena);
    }
}

/* Palette models and those with no image must be all but exact, and the painted ones near. */
static double least_psnr_db(const char *model)
{
    if (strstr("fox cesium_man spot plane", model))
        return 23;
    return strstr("tree", model) ? 19 : 45;
}

static void the_corpus_comes_back(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    uint32_t triangles_in_snakes = 0;
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        pk_scene scene = {0};
        pk_load_scene(job, read_file(job, shared_path(job, corpus_models[i].path)), &options,
                      &scene);
        assert_job_succeeded(job);
        triangles_in_snakes += assert_replays_in_each_microcode(
            job, &scene, options, 255 * 255,
            255 * 255 / pow(10, least_psnr_db(corpus_models[i].name) / 10));
    }
    assert_true(triangles_in_snakes > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(random_scenes_come_back), TEST(the_corpus_comes_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
