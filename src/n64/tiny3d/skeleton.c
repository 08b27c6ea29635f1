#include "n64/tiny3d/skeleton.h"

#include "animation/weights.h"

static const float error_worth_a_note = 0.01f;

/* Tiny3D updates the bones below a changed one by reading on while they are deeper, so a bone's
 * descendants must follow it directly. */
static uint32_t *number_depth_first(pk_arena *arena, const pk_rig *rig)
{
    uint32_t *parents = PK_NEW(arena, uint32_t, rig->bones.count);
    for (uint32_t i = 0; i < rig->bones.count; i++)
        parents[i] = rig->bones.items[i].parent;
    return pk_number_depth_first(arena, parents, rig->bones.count);
}

const uint32_t *pk_t3d_make_skeleton(pk_job *job, pk_t3d_source *source, pk_t3d_model *model)
{
    const pk_rig *rig = &source->scene->rig;
    uint32_t count = rig->bones.count;
    if (count >= PK_T3D_NO_BONE) {
        pk_fail(job, "the model has %u bones, and Tiny3D counts them in 16 bits", count);
        return NULL;
    }
    float units = source->quantised->units_per_metre;
    const pk_mat4 to_units = {{units, [5] = units, [10] = units, [15] = 1}};
    const uint32_t *numbers = number_depth_first(&job->arena, rig);
    pk_t3d_bone *bones = PK_NEW(&job->arena, pk_t3d_bone, count);
    pk_mat4 *to_bone = PK_NEW(&job->arena, pk_mat4, count);
    for (uint32_t i = 0; i < count; i++) {
        const pk_bone *from = &rig->bones.items[i];
        pk_t3d_bone *bone = &bones[numbers[i]];
        *bone = (pk_t3d_bone){from->name, PK_T3D_NO_BONE, 0, from->rest};
        bone->rest.translation = pk_scale(from->rest.translation, units);
        if (from->parent != PK_NONE) {
            bone->parent = (uint16_t)numbers[from->parent];
            bone->depth = bones[bone->parent].depth + 1;
        }
        to_bone[numbers[i]] = pk_multiply(&to_units, &from->inverse_bind);
    }
    model->bones.items = bones;
    model->bones.count = model->bones.capacity = count;

    const pk_mesh *mesh = &source->fitted->mesh;
    pk_skinning skinning = pk_reduce_weights(job, rig, mesh, 0);
    if (skinning.worst_error > error_worth_a_note)
        pk_note(job,
                "Tiny3D gives a vertex one bone, which moves some by %.1f%% of the model's size",
                100 * skinning.worst_error);
    uint32_t *vertex_bones = skinning.matrices;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        vertex_bones[i] = numbers[vertex_bones[i]];
    source->bones = vertex_bones;
    source->to_bone = to_bone;
    return numbers;
}
