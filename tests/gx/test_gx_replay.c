/* Compiles scenes, reads the blocks through the decoder, and compares what is drawn with what was
 * given: the triangles, their winding and their attributes. */
#include "driver/driver.h"
#include "gx/compile/compile.h"
#include "gx/format/decode.h"
#include "gx/target.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

/* From the corner with the least position: clockwise or, if it is two-sided, upwards. */
typedef struct face {
    uint32_t material;
    pk_gx_vertex corners[3];
} face;

typedef struct replay {
    pk_job *job;
    const pk_scene *scene;
    pk_gx_block block;
    uint32_t *stored_materials; /* the block's number for each of the scene's */
    PK_LIST(face) faces;        /* those given, and then those drawn */
    uint32_t given_count;
} replay;

static bool comes_before(pk_vec3 a, pk_vec3 b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

static bool is_two_sided(const replay *state, uint32_t material)
{
    return state->scene->materials.items[material].two_sided;
}

static void add_face(replay *state, uint32_t material, const pk_gx_vertex corners[3])
{
    int first = 0;
    for (int i = 1; i < 3; i++)
        if (comes_before(corners[i].position, corners[first].position))
            first = i;
    pk_gx_vertex next = corners[(first + 1) % 3], last = corners[(first + 2) % 3];
    bool turns = is_two_sided(state, material) && comes_before(last.position, next.position);
    PK_PUSH(&state->job->arena, &state->faces,
            (face){material, {corners[first], turns ? last : next, turns ? next : last}});
}

static void add_drawn(void *context, uint32_t shape, const pk_gx_vertex corners[3])
{
    replay *state = context;
    uint32_t stored = pk_read32(state->block.shapes[shape].material), material = 0;
    while (strcmp(state->scene->materials.items[material].name,
                  state->block.material_names[stored]) != 0)
        assert_true(++material < state->scene->materials.count);
    state->stored_materials[material] = stored;
    add_face(state, material, corners);
}

static bool has_area(const pk_gx_vertex corners[3])
{
    pk_vec3 u = pk_subtract(corners[1].position, corners[0].position);
    pk_vec3 v = pk_subtract(corners[2].position, corners[0].position);
    return (double)u.x * v.y != (double)u.y * v.x || (double)u.y * v.z != (double)u.z * v.y ||
           (double)u.z * v.x != (double)u.x * v.z;
}

static void add_given(replay *state, uint32_t triangle)
{
    const pk_mesh *mesh = &state->scene->meshes.items[0];
    pk_color tint = state->scene->materials.items[mesh->materials[triangle]].color;
    pk_gx_vertex corners[3];
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = mesh->indices[3 * triangle + 2 - i];
        pk_vec3 at = pk_scale(mesh->positions[vertex], state->block.header.units_per_metre);
        corners[i] = (pk_gx_vertex){
            .position = {(float)pk_round(at.x), (float)pk_round(at.y), (float)pk_round(at.z)},
            .normal = mesh->normals[vertex],
            .color =
                pk_color_to_rgba(pk_modulate(mesh->colors ? mesh->colors[vertex] : PK_WHITE, tint)),
            .uv = mesh->uvs ? mesh->uvs[vertex] : (pk_vec2){0, 0}};
    }
    if (has_area(corners))
        add_face(state, mesh->materials[triangle], corners);
}

/* The corners may have moved, but together and by whole periods. */
static bool coordinates_agree(const double moves[3], pk_wrap wrap, double tolerance)
{
    double period = wrap == PK_WRAP_MIRROR ? 2 : 1;
    double whole = wrap == PK_WRAP_CLAMP ? 0 : period * round(moves[0] / period);
    return fabs(moves[0] - whole) <= tolerance && fabs(moves[1] - whole) <= tolerance &&
           fabs(moves[2] - whole) <= tolerance;
}

static bool uvs_agree(const replay *state, const face *given, const face *drawn)
{
    uint32_t stored = state->stored_materials[given->material];
    uint16_t index = pk_read16(state->block.materials[stored].textures[PK_GX_COLOR_MAP]);
    if (index == PK_GX_NO_TEXTURE)
        return true;
    const pk_texture *texture = &state->block.textures.items[index];
    const pk_map *map = &state->scene->materials.items[given->material].maps[PK_MAP_COLOR];
    double u[3], v[3];
    for (int i = 0; i < 3; i++) {
        u[i] = (double)drawn->corners[i].uv.x - given->corners[i].uv.x;
        v[i] = (double)drawn->corners[i].uv.y - given->corners[i].uv.y;
    }
    return coordinates_agree(u, map->wrap_u, 1.0 / 16 / texture->width) &&
           coordinates_agree(v, map->wrap_v, 1.0 / 16 / texture->height);
}

static bool shading_agrees(const pk_material *material, pk_gx_vertex given, pk_gx_vertex drawn)
{
    if (material->lit && pk_dot(given.normal, pk_normalize(drawn.normal)) < cosf(pk_radians(0.8f)))
        return false;
    if (material->alpha_mode == PK_ALPHA_BLEND && abs(given.color.a - drawn.color.a) > 1)
        return false;
    return abs(given.color.r - drawn.color.r) <= 1 && abs(given.color.g - drawn.color.g) <= 1 &&
           abs(given.color.b - drawn.color.b) <= 1;
}

static bool attributes_agree(const replay *state, const face *given, const face *drawn)
{
    for (int i = 0; i < 3; i++)
        if (!shading_agrees(&state->scene->materials.items[given->material], given->corners[i],
                            drawn->corners[i]))
            return false;
    return uvs_agree(state, given, drawn);
}

/* The faces that have one material and the same positions in the same order. */
static uint32_t group_faces(const replay *state, pk_groups *groups)
{
    typedef struct outline {
        uint32_t material;
        pk_vec3 positions[3];
    } outline;
    pk_arena *arena = &state->job->arena;
    outline *outlines = PK_NEW(arena, outline, state->faces.count);
    for (uint32_t i = 0; i < state->faces.count; i++) {
        const pk_gx_vertex *corners = state->faces.items[i].corners;
        outlines[i] = (outline){state->faces.items[i].material,
                                {corners[0].position, corners[1].position, corners[2].position}};
    }
    uint32_t *numbers = PK_NEW(arena, uint32_t, state->faces.count);
    uint32_t count =
        pk_number_distinct(arena, outlines, state->faces.count, sizeof *outlines, numbers);
    *groups = pk_group_by(arena, numbers, state->faces.count, count);
    return count;
}

/* Each face of a group has its like on the other side, and no two that are drawn are the same. */
static void check_group(const replay *state, const uint32_t *first, const uint32_t *end)
{
    const face *faces = state->faces.items;
    for (const uint32_t *one = first; one < end; one++) {
        bool is_given = *one < state->given_count, is_matched = false;
        for (const uint32_t *other = first; other < end; other++) {
            if (is_given != (*other < state->given_count))
                is_matched |= attributes_agree(state, &faces[is_given ? *one : *other],
                                               &faces[is_given ? *other : *one]);
            else if (!is_given && one != other && !is_two_sided(state, faces[*one].material))
                assert_memory_not_equal(&faces[*one], &faces[*other], sizeof *faces);
        }
        if (!is_matched)
            fail_msg("face %u of material %u is only %s", *one, faces[*one].material,
                     is_given ? "given" : "drawn");
    }
}

static pk_bytes assert_replays(pk_job *job, const pk_scene *scene, pk_effort effort)
{
    pk_options options = pk_default_options();
    options.effort = effort;
    pk_request request = {scene, &options, &pk_wii_target, "model.bin"};
    pk_bytes bytes;
    replay state = {.job = job,
                    .scene = scene,
                    .stored_materials = PK_NEW(&job->arena, uint32_t, scene->materials.count)};
    if (pk_gx_compile(job, &request, &bytes, pk_make_tree(&job->arena)))
        pk_gx_validate(job, bytes, &state.block);
    assert_job_succeeded(job);

    for (uint32_t i = 0; i < scene->meshes.items[0].triangle_count; i++)
        add_given(&state, i);
    state.given_count = state.faces.count;
    assert_true(
        pk_gx_walk(job, &state.block, &(pk_gx_visitor){.context = &state, .triangle = add_drawn}));

    pk_groups groups;
    uint32_t group_count = group_faces(&state, &groups);
    assert_true(group_count > 0);
    for (uint32_t i = 0; i < group_count; i++)
        check_group(&state, &groups.members[groups.first[i]], &groups.members[groups.first[i + 1]]);
    return bytes;
}

static void random_scenes_come_back(void **state)
{
    static const pk_effort efforts[] = {PK_EFFORT_FAST, PK_EFFORT_NORMAL, PK_EFFORT_BEST};
    for (uint64_t seed = 0; seed < 60; seed++)
        assert_replays(*state, random_scene(*state, seed), efforts[seed % PK_COUNT(efforts)]);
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
        assert_replays(job, &scene, PK_EFFORT_NORMAL);
    }
}

/* Too large for the room that an empty scene has. */
static pk_scene *terrain(pk_job *job, uint32_t side)
{
    pk_scene *scene = empty_scene(job);
    add_material(job, scene, pk_default_material("ground"));
    pk_mesh *mesh = &scene->meshes.items[0];
    *mesh = (pk_mesh){.name = "terrain", .vertex_count = side * side};
    mesh->positions = PK_NEW(&job->arena, pk_vec3, mesh->vertex_count);
    mesh->normals = PK_NEW(&job->arena, pk_vec3, mesh->vertex_count);
    mesh->indices = PK_NEW(&job->arena, uint32_t, 6 * mesh->vertex_count);
    mesh->materials = PK_NEW(&job->arena, uint32_t, 2 * mesh->vertex_count);
    mesh->nodes = PK_NEW(&job->arena, uint32_t, 2 * mesh->vertex_count);
    for (uint32_t at = 0; at < mesh->vertex_count; at++) {
        uint32_t row = at / side, column = at % side;
        float x = (float)column, y = (float)row;
        mesh->positions[at] = (pk_vec3){x, y, sinf(x * y)};
        mesh->normals[at] = pk_normalize((pk_vec3){sinf(x), sinf(y), 1});
        if (row == 0 || column == 0)
            continue;
        const uint32_t cell[] = {at, at - 1, at - side, at - 1, at - side - 1, at - side};
        memcpy(&mesh->indices[3 * mesh->triangle_count], cell, sizeof cell);
        mesh->triangle_count += 2;
    }
    return scene;
}

static void more_than_65535_vertices_come_back_alike_on_any_thread_count(void **state)
{
    pk_job *job = *state;
    const pk_scene *scene = terrain(job, 260);
    job->thread_count = 1;
    pk_bytes alone = assert_replays(job, scene, PK_EFFORT_FAST);
    job->thread_count = 3;
    pk_bytes shared = assert_replays(job, scene, PK_EFFORT_FAST);
    assert_int_equal(alone.size, shared.size);
    assert_memory_equal(alone.data, shared.data, alone.size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(random_scenes_come_back),
        TEST(the_corpus_comes_back),
        TEST(more_than_65535_vertices_come_back_alike_on_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
