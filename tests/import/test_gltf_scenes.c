/* Materials, nodes, lights, skins and clips. Expected values follow from the glTF 2.0 specification
 * and those of its extensions. */
#include "import/gltf_builder.h"

static pk_scene import_members(pk_job *job, const char *members)
{
    gltf_builder builder = begin_gltf(job);
    return import_gltf(job, finish_gltf(&builder, members));
}

#define TEXTURES                                                                   \
    "'images':[{'uri':'art/old%20wall.ci4.png'},{'name':'inline','bufferView':0}," \
    "{'uri':'data:image/png;base64,UE5H'}],"                                       \
    "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728}],"                 \
    "'textures':[{'source':0,'sampler':0},{'source':1},{'source':2}],"

static void a_material_keeps_its_colour_alpha_and_sides(void **state)
{
    pk_scene scene = import_members(
        *state, "'materials':[{},{'name':'Leaf','alphaMode':'MASK','alphaCutoff':0.3,"
                "'doubleSided':true,'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.4]}},"
                "{'alphaMode':'BLEND','emissiveFactor':[1,1,1],"
                "'extensions':{'KHR_materials_unlit':{}}}]");
    const pk_material *plain = scene.materials.items, *leaf = plain + 1, *unlit = plain + 2;
    assert_floats(&plain->color, 1, 1, 1, 1);
    assert_true(plain->alpha_mode == PK_ALPHA_OPAQUE && plain->lit && !plain->two_sided);
    assert_string_equal(leaf->name, "Leaf");
    assert_floats(&leaf->color, .1f, .2f, .3f, .4f);
    assert_true(leaf->alpha_mode == PK_ALPHA_CUTOUT && leaf->two_sided);
    assert_floats(&leaf->alpha_cutoff, .3f);
    assert_true(unlit->alpha_mode == PK_ALPHA_BLEND && !unlit->lit);
    assert_floats(&unlit->emission, 0, 0, 0);
}

static void maps_keep_their_image_and_sampler(void **state)
{
    pk_scene scene = import_members(
        *state, TEXTURES "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
                         "'emissiveTexture':{'index':1},'emissiveFactor':[0.1,0.2,0],'extensions':{"
                         "'KHR_materials_emissive_strength':{'emissiveStrength':3}}},"
                         "{'pbrMetallicRoughness':{'baseColorTexture':{'index':2}}}]");
    const pk_material *wall = scene.materials.items;
    pk_map color = wall->maps[PK_MAP_COLOR], glow = wall->maps[PK_MAP_EMISSION];
    assert_true(color.wrap_u == PK_WRAP_CLAMP && color.wrap_v == PK_WRAP_MIRROR && color.nearest);
    assert_true(glow.wrap_u == PK_WRAP_REPEAT && glow.wrap_v == PK_WRAP_REPEAT && !glow.nearest);
    assert_floats(&wall->emission, .3f, .6f, 0);
    const pk_image *images = scene.images.items;
    assert_string_equal(images[color.image].reference, "art/old wall.ci4.png");
    assert_string_equal(images[color.image].name, "old wall.ci4.png");
    assert_string_equal(images[glow.image].name, "inline");
    assert_int_equal(images[glow.image].encoded.size, 36);
    assert_memory_equal(images[wall[1].maps[PK_MAP_COLOR].image].encoded.data, "PNG", 3);
}

static void only_smooth_materials_have_a_highlight(void **state)
{
    pk_scene scene = import_members(
        *state,
        "'materials':[{},{'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.5}},"
        "{'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.4}},"
        "{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1],'roughnessFactor':0}},"
        "{'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,0]},'extensions':{"
        "'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.5,0.25,0,1],"
        "'specularFactor':[0,0,1],'glossinessFactor':0.6}}}]");
    const pk_material *materials = scene.materials.items;
    assert_floats(&materials[0].specular, 0, 0, 0);
    assert_floats(&materials[1].specular, 0, 0, 0);
    /* 2 / 0.4^4 - 2 = 76.125, and 0.04 * (76.125 + 8) / 8 = 0.420625 */
    assert_near(materials[2].shininess, 76.125, 0.01);
    assert_floats(&materials[2].specular, .420625f, .420625f, .420625f);
    assert_floats(&materials[3].specular, 1, 0, 0);
    assert_floats(&materials[4].color, .5f, .25f, 0, 1);
    assert_floats(&materials[4].specular, 0, 0, 1);
    assert_near(materials[4].shininess, 76.125, 0.01);
}

static void the_uvs_are_the_sampled_set_transformed(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_floats(&builder, "VEC2", 9, 9, 9, 9, 9, 9);
    add_floats(&builder, "VEC2", 0, 0, 1, 0, 0, 1);
    pk_file file = finish_gltf(
        &builder, TEXTURES
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1}},"
        "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':1}},"
        "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{"
        "'KHR_texture_transform':{'texCoord':1,'scale':[2,3],'rotation':1.57079633,"
        "'offset':[0,1]}}}}}]," MESH_OF(
            "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2},'material':0},"
            "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2},'material':1}"));
    pk_scene scene = import_gltf(*state, file);
    assert_floats(scene.meshes.items[0].uvs, 0, 0, 1, 0, 0, 1, 0, 1, 0, -1, 3, 1);
    assert_floats(&scene.materials.items[0].emission, 0, 0, 0);
    assert_contains(notes_of(*state), "\"emissiveTexture\" is left out");
}

static void assert_node_names(pk_job *job, const char *scenes, const char *expected)
{
    pk_scene scene = import_members(
        job, pk_format(&job->arena,
                       "%s'nodes':[{'name':'a'},{'name':'b','children':[3,0]},{'name':'c'},"
                       "{'name':'d'},{'name':'fast64_f3d_material_library_0','children':[5]},{}]",
                       scenes));
    assert_int_equal(scene.nodes.count, strlen(expected));
    for (uint32_t i = 0; i < scene.nodes.count; i++) {
        const pk_node *node = &scene.nodes.items[i];
        assert_int_equal(node->name[0], expected[i]);
        assert_int_equal(node->parent, strchr("ad", expected[i]) ? 0 : PK_NONE);
    }
}

static void the_default_scene_is_read_with_parents_first(void **state)
{
    assert_node_names(*state, "'scene':1,'scenes':[{'nodes':[2]},{'nodes':[1,4]}],", "bda");
    assert_contains(notes_of(*state), "2 scenes");
    assert_node_names(*state, "'scenes':[{'nodes':[2]},{'nodes':[1]}],", "c");
    assert_node_names(*state, "", "bdac");
    assert_node_names(*state, "'scenes':[{'nodes':[0]}],", "ba");
    assert_node_names(*state, "'scenes':[{'nodes':[0,1,3,1]}],", "bad");
}

static void a_transform_is_given_in_parts_or_as_a_matrix(void **state)
{
    pk_scene scene = import_members(
        *state, "'nodes':[{'translation':[1,2,3],'rotation':[0,0,0.707,0.707],'scale':[2,3,4]},"
                "{'matrix':[0,2,0,0,-3,0,0,0,0,0,4,0,1,2,3,1]}]");
    for (int i = 0; i < 2; i++) {
        const pk_node *node = &scene.nodes.items[i];
        assert_floats(&node->local, 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1);
        assert_floats(&node->transform, 1, 2, 3, 0, 0, .707107f, .707107f, 2, 3, 4);
    }
}

static void the_deepest_tree_allowed_is_read(void **state)
{
    enum { DEPTH = 200000 };
    pk_job *job = *state;
    pk_writer nodes = {.arena = &job->arena};
    pk_put_text(&nodes, "'nodes':[{}");
    for (int i = 1; i < DEPTH; i++)
        pk_print(&nodes, ",{'children':[%d]}", i - 1);
    pk_put_text(&nodes, "]");
    pk_scene scene = import_members(job, pk_written_text(&nodes));
    assert_int_equal(scene.nodes.count, DEPTH);
    assert_int_equal(scene.nodes.items[DEPTH - 1].parent, DEPTH - 2);
}

static void lights_cameras_and_extras_are_kept(void **state)
{
    pk_scene scene = import_members(
        *state, "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional'},{"
                "'type':'spot','color':[1,0.5,0],'intensity':40,'range':9,"
                "'spot':{'innerConeAngle':0.2}}]}},'cameras':[{}],"
                "'nodes':[{'camera':0,'name':'a\\u001bb','extras':{'hp':7}},"
                "{'extras':'door','extensions':{'KHR_lights_punctual':{'light':1}}},"
                "{'extensions':{'KHR_lights_punctual':{'light':0}}}]");
    const pk_node *nodes = scene.nodes.items;
    assert_true(nodes[0].is_camera && !nodes[1].is_camera && !nodes[2].properties);
    assert_string_equal(nodes[0].name, "a?b");
    assert_near(pk_find_child(nodes[0].properties, "hp")->number, 7, 0);
    assert_string_equal(pk_find_child(nodes[1].properties, "extras")->text, "door");
    const pk_light *spot = &scene.lights.items[nodes[1].light];
    const pk_light *sun = &scene.lights.items[nodes[2].light];
    assert_true(spot->kind == PK_LIGHT_SPOT && sun->kind == PK_LIGHT_DIRECTIONAL);
    assert_floats(&spot->color, 1, .5f, 0, 1);
    assert_floats(&spot->intensity, 40, 9, .2f, .785398f);
    assert_floats(&sun->intensity, 1, 0);
}

static void joints_outside_the_scene_are_added_without_their_meshes(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_array(&builder, "VEC4", UNSIGNED_BYTE, false, BYTES_OF(uint8_t, [11] = 0));
    add_floats(&builder, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    add_floats(&builder, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1);
    pk_file file = finish_gltf(
        &builder, "'scenes':[{'nodes':[2]}],'skins':[{'joints':[0],'inverseBindMatrices':3}],"
                  "'nodes':[{'name':'bone'},{'name':'rig','mesh':0,'children':[0]},"
                  "{'mesh':0,'skin':0}]," MESH_OF(
                      "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}"));
    pk_scene scene = import_gltf(*state, file);
    const pk_skin *skin = &scene.skins.items[scene.nodes.items[0].skin];
    const pk_node *bone = &scene.nodes.items[skin->joints[0]];
    assert_string_equal(bone->name, "bone");
    assert_string_equal(scene.nodes.items[bone->parent].name, "rig");
    assert_int_equal(scene.nodes.items[bone->parent].mesh, PK_NONE);
    assert_floats(&skin->inverse_bind[0].m[12], 5, 6, 7, 1);
}

static void clips_keep_their_keys_and_interpolation(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_floats(&builder, "SCALAR", 0, .5f, 2);
    add_floats(&builder, "SCALAR", 1);
    add_array(&builder, "VEC4", SHORT, true, BYTES_OF(int16_t, 0, -23170, 0, 23170));
    pk_file file = finish_gltf(
        &builder, "'nodes':[{},{'children':[0]}],'animations':[{'name':'Wave','samplers':["
                  "{'input':1,'output':0,'interpolation':'STEP'},{'input':2,'output':3},"
                  "{'input':2,'output':0,'interpolation':'CUBICSPLINE'}],'channels':["
                  "{'sampler':0,'target':{'node':0,'path':'translation'}},"
                  "{'sampler':1,'target':{'node':1,'path':'rotation'}},"
                  "{'sampler':2,'target':{'node':1,'path':'scale'}},"
                  "{'sampler':0,'target':{'node':1,'path':'weights'}}]}]");
    pk_clip clip = import_gltf(*state, file).clips.items[0];
    assert_near(clip.duration_seconds, 2, 0);
    assert_int_equal(clip.tracks.count, 3);
    const pk_track *step = clip.tracks.items, *linear = step + 1, *cubic = step + 2;
    assert_true(step->node == 1 && step->channel == PK_TRANSLATION && step->key_count == 3);
    assert_int_equal(step->interpolation, PK_STEP);
    assert_floats(step->times_seconds, 0, .5f, 2);
    assert_true(linear->channel == PK_ROTATION && linear->interpolation == PK_LINEAR);
    assert_floats(linear->values, 0, -.707107f, 0, .707107f);
    assert_true(cubic->channel == PK_SCALE && cubic->interpolation == PK_CUBIC);
    assert_floats(cubic->values, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_contains(notes_of(*state), "clip 'Wave': its \"weights\" tracks are left out");
}

static void gpu_instances_lie_within_their_node(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_floats(&builder, "VEC3", 5, 0, 0, 0, 0, 7);
    add_array(&builder, "VEC4", BYTE, true, BYTES_OF(int8_t, 0, 0, 0, 127, 0, 0, 90, 90));
    add_floats(&builder, "VEC3", 1, 1, 1, 2, 3, 4);
    pk_scene scene = import_gltf(
        *state,
        finish_gltf(
            &builder,
            "'extensionsRequired':['EXT_mesh_gpu_instancing'],'nodes':[{'mesh':0,'extensions':{"
            "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'ROTATION':2,'SCALE':3}}}}]"
            "," TRIANGLE_MESH));
    const pk_node *nodes = scene.nodes.items;
    assert_int_equal(scene.nodes.count, 3);
    assert_true(nodes[0].mesh == PK_NONE && nodes[1].mesh == 0 && nodes[2].parent == 0);
    assert_floats(&nodes[1].local, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1);
    assert_floats(&nodes[2].local, 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 0, 0, 7, 1);
}

static void a_hidden_node_hides_all_below_it(void **state)
{
    pk_scene scene = import_members(
        *state,
        "'nodes':[{'mesh':0,'children':[1],'extensions':{'KHR_node_visibility':{'visible':false}}},"
        "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':true}}},"
        "{'mesh':0,'extensions':{'KHR_node_visibility':{}}}]," TRIANGLE_MESH);
    const pk_node *nodes = scene.nodes.items;
    assert_true(nodes[0].mesh == PK_NONE && nodes[1].mesh == PK_NONE && nodes[2].mesh == 0);
}

static void glass_is_blended_unless_it_is_metal(void **state)
{
    pk_scene scene = import_members(
        *state, "'extensionsRequired':['KHR_materials_volume'],'materials':[{'pbrMetallicRoughness'"
                ":{'metallicFactor':0},"
                "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}},"
                "{'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}]");
    const pk_material *glass = scene.materials.items, *metal = glass + 1;
    assert_true(glass->alpha_mode == PK_ALPHA_BLEND && glass->color.a < 0.5f);
    assert_true(metal->alpha_mode == PK_ALPHA_OPAQUE);
    assert_contains(notes_of(*state), "KHR_materials_volume is left out");
}

static void a_pointer_moves_a_node_as_a_target_does(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_floats(&builder, "SCALAR", 0, 1, 2);
    pk_scene scene = import_gltf(
        *state, finish_gltf(&builder, "'nodes':[{},{}],'animations':[{'samplers':[{'input':1,'"
                                      "output':0}],'channels':[{'sampler':0,"
                                      "'target':{'path':'pointer','extensions':{'KHR_animation_"
                                      "pointer':{'pointer':'/nodes/1/scale'}}}}]}]"));
    assert_int_equal(scene.clips.count, 1);
    const pk_track *track = scene.clips.items[0].tracks.items;
    assert_true(track->node == 1 && track->channel == PK_SCALE);
}

static void an_image_file_that_no_console_uses_is_still_listed(void **state)
{
    pk_scene scene = import_members(*state, TEXTURES "'materials':[{'normalTexture':{'index':0}}]");
    assert_int_equal(scene.images.count, 1);
    assert_string_equal(scene.images.items[0].reference, "art/old wall.ci4.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_material_keeps_its_colour_alpha_and_sides),
        TEST(maps_keep_their_image_and_sampler),
        TEST(only_smooth_materials_have_a_highlight),
        TEST(the_uvs_are_the_sampled_set_transformed),
        TEST(the_default_scene_is_read_with_parents_first),
        TEST(a_transform_is_given_in_parts_or_as_a_matrix),
        TEST(the_deepest_tree_allowed_is_read),
        TEST(lights_cameras_and_extras_are_kept),
        TEST(joints_outside_the_scene_are_added_without_their_meshes),
        TEST(clips_keep_their_keys_and_interpolation),
        TEST(gpu_instances_lie_within_their_node),
        TEST(a_hidden_node_hides_all_below_it),
        TEST(glass_is_blended_unless_it_is_metal),
        TEST(a_pointer_moves_a_node_as_a_target_does),
        TEST(an_image_file_that_no_console_uses_is_still_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
