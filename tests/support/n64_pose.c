#include "n64_pose.h"

#include "driver/driver.h"
#include "n64/compile/compile.h"
#include "n64/target.h"
#include "support.h"

n64_actor compile_n64_actor(pk_job *job, const char *path, pk_options options)
{
    n64_actor actor = {0};
    pk_bytes bytes;
    if (pk_load_scene_for(job, &pk_n64_target, read_file(job, path), &options, &actor.scene) &&
        pk_n64_compile(job, &actor.scene, &options, &bytes, pk_make_tree(&job->arena)))
        pk_n64_read_block(job, bytes, &actor.block);
    assert_job_succeeded(job);
    actor.skinning = pk_reduce_weights(job, &actor.scene.rig, &actor.scene.meshes.items[0], 0);
    return actor;
}

pk_mesh pose_n64_source(pk_job *job, const n64_actor *actor, uint32_t clip, float seconds)
{
    const pk_mat4 *matrices = SOURCE_MATRICES;
    pk_mesh mesh = actor->scene.meshes.items[0];
    mesh.positions = PK_COPY(&job->arena, mesh.positions, mesh.vertex_count);
    mesh.normals = PK_COPY(&job->arena, mesh.normals, mesh.vertex_count);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const pk_mat4 *matrix = &matrices[actor->skinning.matrices[i]];
        mesh.positions[i] = pk_transform_point(matrix, mesh.positions[i]);
        mesh.normals[i] = pk_transform_direction(matrix, mesh.normals[i]);
    }
    return mesh;
}

void pose_n64_block(pk_job *job, const n64_actor *actor, uint32_t clip, float seconds,
                    const pk_mat4 *model_view, void *mtx_array)
{
    const void *block = actor->block.bytes.data;
    const pk_skeleton *skeleton = pk_find_skeleton(block);
    pk_animator animator;
    pk_start_animator(&animator, skeleton, PK_NEW(&job->arena, pk_animator_bone, pk_bone_count(skeleton)));
    pk_play(&animator, pk_clip_at(block, (int)clip), PK_HOLD, 0);
    pk_advance(&animator, seconds);
    float rows[4][4];
    memcpy(rows, model_view->m, sizeof rows);
    pk_n64_pose_matrices(mtx_array, skeleton, animator.pose, rows);
}
