#include "animation/skeleton.h"

#include <zlib.h>

static void put_bone(pk_writer *out, const pk_bone *bone, size_t name_offset, float units_per_metre)
{
    pk_quat rotation = bone->rest.rotation;
    pk_put16(out, bone->parent == PK_NONE ? PK_NO_PARENT : bone->parent);
    pk_put16(out, 0);
    pk_put32(out, (uint32_t)name_offset);
    pk_put_vector(out, pk_scale(bone->rest.translation, units_per_metre));
    pk_put_vector(out, (pk_vec3){rotation.x, rotation.y, rotation.z});
    pk_put_float(out, rotation.w);
    pk_put_vector(out, bone->rest.scale);
}

uint32_t pk_skeleton_signature(const pk_rig *rig)
{
    uLong signature = 0;
    for (uint32_t i = 0; i < rig->bones.count; i++) {
        const pk_bone *bone = &rig->bones.items[i];
        uint8_t parent[4];
        pk_write32(parent, bone->parent);
        signature = crc32(signature, parent, sizeof parent);
        signature = crc32(signature, (const uint8_t *)bone->name, (uInt)strlen(bone->name) + 1);
    }
    return (uint32_t)signature;
}

static void put_matrix(pk_writer *out, const pk_mat4 *matrix, float units_per_metre)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            pk_put_float(out, matrix->m[4 * column + row] * (column == 3 ? units_per_metre : 1));
}

void pk_put_skeleton(pk_writer *out, const pk_rig *rig, const pk_skinning *skinning,
                     float units_per_metre)
{
    const pk_bone *bones = rig->bones.items;
    pk_put16(out, rig->bones.count);
    pk_put16(out, rig->skinning_count);
    pk_put16(out, skinning->blend_count);
    pk_put16(out, 0);
    pk_put32(out, pk_skeleton_signature(rig));
    pk_put_float(out, units_per_metre);
    pk_put_float(out, skinning->worst_error);
    pk_put_float(out, skinning->rms_error);

    size_t name_offset = sizeof(pk_skeleton) + rig->bones.count * sizeof(pk_stored_bone) +
                         rig->skinning_count * sizeof(pk_stored_matrix) +
                         skinning->blend_count * sizeof(pk_stored_blend);
    for (uint32_t i = 0; i < rig->bones.count; i++) {
        put_bone(out, &bones[i], name_offset, units_per_metre);
        name_offset += strlen(bones[i].name) + 1;
    }
    for (uint32_t i = 0; i < rig->skinning_count; i++)
        put_matrix(out, &bones[i].inverse_bind, units_per_metre);
    for (uint32_t i = 0; i < skinning->blend_count; i++) {
        for (int k = 0; k < PK_BLEND_BONES; k++)
            pk_put16(out, skinning->blends[i].bones[k]);
        pk_put_bytes(out, skinning->blends[i].weights, PK_BLEND_BONES);
    }
    for (uint32_t i = 0; i < rig->bones.count; i++)
        pk_put_bytes(out, bones[i].name, strlen(bones[i].name) + 1);
}

const pk_skeleton *pk_make_working_skeleton(pk_arena *arena, const pk_rig *rig)
{
    pk_rig whole = *rig;
    whole.skinning_count = rig->bones.count;
    pk_writer out = {.arena = arena};
    pk_put_skeleton(&out, &whole, &(pk_skinning){0}, 1);
    return (const pk_skeleton *)out.data;
}
