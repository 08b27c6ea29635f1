#include "n64_pose.h"

#include "driver/driver.h"
#include "n64/compile/compile.h"
#include "n64/target.h"
#include "passes/tracks.h"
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

static const pk_mat4 *source_matrices(pk_job *job, const pk_rig *rig, uint32_t clip, float seconds)
{
    pk_bone_pose *pose = PK_NEW(&job->arena, pk_bone_pose, rig->bones.count);
    pk_mat4 *matrices = PK_NEW(&job->arena, pk_mat4, rig->bones.count);
    pk_evaluate_clip(rig, &rig->clips.items[clip], seconds, pose);
    for (uint32_t i = 0; i < rig->bones.count; i++) {
        const float *t = pose[i].translation, *r = pose[i].rotation, *s = pose[i].scale;
        matrices[i] = pk_compose(
            &(pk_transform){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}});
        if (rig->bones.items[i].parent != PK_NONE)
            matrices[i] = pk_multiply(&matrices[rig->bones.items[i].parent], &matrices[i]);
    }
    for (uint32_t i = 0; i < rig->bones.count; i++)
        matrices[i] = pk_multiply(&matrices[i], &rig->bones.items[i].inverse_bind);
    return matrices;
}

pk_mesh pose_n64_source(pk_job *job, const n64_actor *actor, uint32_t clip, float seconds)
{
    const pk_mat4 *matrices = source_matrices(job, &actor->scene.rig, clip, seconds);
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
    pk_start_animator(&animator, skeleton,
                      PK_NEW(&job->arena, pk_animator_bone, pk_bone_count(skeleton)));
    pk_play(&animator, pk_clip_at(block, (int)clip), PK_HOLD, 0);
    pk_advance(&animator, seconds);
    float rows[4][4];
    memcpy(rows, model_view->m, sizeof rows);
    pk_n64_pose_matrices(mtx_array, skeleton, animator.pose, rows);
}
