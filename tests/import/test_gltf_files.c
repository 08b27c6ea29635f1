/* Files that other programs wrote. The truth is in same_scene/README.md. */
#include "import/gltf_builder.h"

static pk_scene import_shared(pk_job *job, const char *name)
{
    const char *path = shared_path(job, pk_format(&job->arena, "corpus/same_scene/%s", name));
    return import_gltf(job, read_file(job, path));
}

static void rgb_vertex_colours_are_opaque(void **state)
{
    pk_scene scene = import_shared(*state, "edge_cases/color_vec3.gltf");
    assert_floats(scene.meshes.items[0].colors, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1);
}

static void sixteen_bit_uvs_are_normalised(void **state)
{
    pk_scene scene = import_shared(*state, "edge_cases/uv_u16.gltf");
    assert_floats(scene.meshes.items[0].uvs, 0, 0, 1, 0, .5f, 1);
}

static void eight_bit_weights_are_normalised(void **state)
{
    pk_mesh mesh = import_shared(*state, "edge_cases/weights_u8.gltf").meshes.items[0];
    for (uint32_t i = 0; i < 3; i++) {
        assert_near(mesh.influences[i * mesh.influences_per_vertex].weight, 191 / 255.0, 1e-6);
        assert_near(mesh.influences[i * mesh.influences_per_vertex + 1].weight, 64 / 255.0, 1e-6);
    }
}

static void absent_inverse_bind_matrices_are_identities(void **state)
{
    pk_skin skin = import_shared(*state, "edge_cases/skin_no_inverse_bind.gltf").skins.items[0];
    assert_true(skin.joint_count > 0);
    for (uint32_t i = 0; i < skin.joint_count; i++)
        assert_memory_equal(&skin.inverse_bind[i], &PK_IDENTITY, sizeof(pk_mat4));
}

static void a_quantised_mesh_has_its_true_size(void **state)
{
    pk_scene scene = import_shared(*state, "edge_cases/quantized.glb");
    assert_int_equal(scene.nodes.count, 1);
    pk_bounds bounds = pk_bounds_of(scene.meshes.items[0].positions, 4);
    pk_vec3 min = pk_transform_point(&scene.nodes.items[0].local, bounds.min);
    pk_vec3 max = pk_transform_point(&scene.nodes.items[0].local, bounds.max);
    assert_near(pk_length(pk_subtract(min, (pk_vec3){0, 0, -2})), 0, 1e-3);
    assert_near(pk_length(pk_subtract(max, (pk_vec3){1, 0, 0})), 0, 1e-3);
}

static void blenders_uv_transform_comes_out_as_in_blender(void **state)
{
    pk_scene scene = import_shared(*state, "scene.glb");
    int found = 0;
    for (uint32_t i = 0; i < scene.meshes.count; i++) {
        const pk_mesh *mesh = &scene.meshes.items[i];
        if (strcmp(scene.materials.items[mesh->materials[0]].name, "PackedXform") != 0)
            continue;
        for (uint32_t k = 0; k < mesh->vertex_count; k++) {
            float u = mesh->uvs[k].x, v_up = 1 - mesh->uvs[k].y;
            found += hypotf(u - .25f, v_up - .125f) < 1e-3f;
            found += hypotf(u - .857f, v_up - 3.074f) < 1e-3f;
        }
    }
    assert_int_equal(found, 2);
}

/* A rippled grid with normals, which turns and moves. */
static pk_file moving_grid(pk_job *job)
{
    enum { SIDE = 12 };
    pk_vec3 positions[SIDE * SIDE], normals[SIDE * SIDE];
    uint16_t strip[2 * SIDE * (SIDE - 1)];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        positions[i] = (pk_vec3){(float)column, sinf((float)i), (float)row};
        normals[i] = pk_normalize((pk_vec3){cosf((float)i), 1, sinf((float)row)});
    }
    for (size_t i = 0; i < PK_COUNT(strip); i++)
        strip[i] = (uint16_t)(i / 2 + i % 2 * SIDE);
    gltf_builder builder = begin_gltf(job);
    add_array(&builder, "VEC3", FLOAT, false, (pk_bytes){(uint8_t *)positions, sizeof positions});
    add_array(&builder, "VEC3", FLOAT, false, (pk_bytes){(uint8_t *)normals, sizeof normals});
    add_array(&builder, "SCALAR", UNSIGNED_SHORT, false,
              (pk_bytes){(uint8_t *)strip, sizeof strip});
    add_floats(&builder, "SCALAR", 0, .5f, 1);
    add_floats(&builder, "VEC4", 0, 0, 0, 1, .6f, 0, 0, .8f, 0, .6f, 0, .8f);
    return finish_gltf(&builder,
                       "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],'animations':[{'samplers':["
                       "{'input':4,'output':5},{'input':4,'output':0}],'channels':["
                       "{'sampler':0,'target':{'node':0,'path':'rotation'}},"
                       "{'sampler':1,'target':{'node':0,'path':'translation'}}]}]," MESH_OF(
                           "{'attributes':{'POSITION':1,'NORMAL':2},'indices':3,'mode':5}"));
}

static pk_scene import_packed(pk_job *job, const char *options)
{
    assert_command_succeeded(run_command(job, "gltfpack %s -i in.glb -o out.glb", options));
    return import_gltf(job, read_file(job, scratch_path(job, "out.glb")));
}

/* Compression reorders triangles and corners, which this sum does not see. */
static double signed_volume(const pk_mesh *mesh)
{
    double volume = 0;
    for (const uint32_t *at = mesh->indices; at < mesh->indices + 3 * mesh->triangle_count; at += 3)
        volume += pk_dot(mesh->positions[at[0]],
                         pk_cross(mesh->positions[at[1]], mesh->positions[at[2]]));
    return volume;
}

static void assert_same_surface(const pk_mesh *mesh, const pk_mesh *plain)
{
    assert_int_equal(mesh->triangle_count, plain->triangle_count);
    assert_near(signed_volume(mesh) / signed_volume(plain), 1, 1e-4);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t k = 0;
        while (!pk_is_zero(pk_subtract(mesh->positions[i], plain->positions[k])))
            assert_true(++k < plain->vertex_count);
        assert_near(pk_length(pk_subtract(mesh->normals[i], plain->normals[k])), 0, 0.03);
    }
}

static void a_compressed_file_holds_what_the_plain_one_does(void **state)
{
    pk_job *job = *state;
    write_scratch(job, "in.glb", moving_grid(job).bytes);
    pk_scene plain = import_packed(job, "");
    const char *options[] = {"-c", "-cc", "-cf"};
    for (size_t i = 0; i < PK_COUNT(options); i++) {
        pk_scene scene = import_packed(job, options[i]);
        assert_same_surface(scene.meshes.items, plain.meshes.items);
        assert_int_equal(scene.clips.items[0].tracks.count, 2);
        for (uint32_t k = 0; k < 2; k++) {
            const pk_track *track = &scene.clips.items[0].tracks.items[k];
            const pk_track *expected = &plain.clips.items[0].tracks.items[k];
            assert_int_equal(track->key_count, expected->key_count);
            for (uint32_t n = 0; n < track->key_count * (track->channel == PK_ROTATION ? 4 : 3);
                 n++)
                assert_near(track->values[n], expected->values[n], 2e-3);
        }
    }
}

static void every_gltf_model_of_the_corpus_is_read_without_a_note(void **state)
{
    pk_job *job = *state;
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        const char *path = shared_path(job, corpus_models[i].path);
        if (pk_has_ending(path, ".glb") || pk_has_ending(path, ".gltf"))
            assert_true(import_gltf(job, read_file(job, path)).meshes.count > 0);
    }
    assert_string_equal(notes_of(job), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rgb_vertex_colours_are_opaque),
        TEST(sixteen_bit_uvs_are_normalised),
        TEST(eight_bit_weights_are_normalised),
        TEST(absent_inverse_bind_matrices_are_identities),
        TEST(a_quantised_mesh_has_its_true_size),
        TEST(blenders_uv_transform_comes_out_as_in_blender),
        TEST(a_compressed_file_holds_what_the_plain_one_does),
        TEST(every_gltf_model_of_the_corpus_is_read_without_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
