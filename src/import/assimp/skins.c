/* Assimp lists the vertices of each bone; we list the bones of each vertex. */
#include "import/assimp/convert.h"

typedef struct vertex_weight {
    uint32_t vertex;
    pk_influence influence;
} vertex_weight;

typedef struct skin_builder {
    pk_conversion *conversion;
    pk_mat4 bind_correction;
    PK_LIST(uint32_t) joints;
    PK_LIST(pk_mat4) inverse_bind;
    PK_LIST(vertex_weight) weights;
} skin_builder;

/* COLLADA binds a mesh by its world matrix, but from 2.80 Blender writes its local one. This takes
 * the local one out and puts the world one in, short of the root that Assimp has turned upright. */
static pk_mat4 bind_correction(const pk_conversion *conversion, uint32_t node)
{
    const pk_node *nodes = conversion->scene->nodes.items;
    pk_mat4 world = nodes[node].local, inverse;
    if (conversion->dialect != PK_DIALECT_COLLADA || conversion->blender_version < 280 ||
        !pk_invert(&world, &inverse))
        return PK_IDENTITY;
    for (uint32_t above = nodes[node].parent; above != PK_NONE && above != 0;
         above = nodes[above].parent)
        world = pk_multiply(&nodes[above].local, &world);
    return pk_multiply(&inverse, &world);
}

/* Each part of a mesh repeats the bones that it uses. */
static uint32_t add_joint(skin_builder *builder, uint32_t node, const pk_mat4 *inverse_bind)
{
    for (uint32_t i = 0; i < builder->joints.count; i++) {
        bool same = builder->joints.items[i] == node;
        for (int k = 0; same && k < 16; k++)
            same = builder->inverse_bind.items[i].m[k] == inverse_bind->m[k];
        if (same)
            return i;
    }
    PK_PUSH(builder->conversion->arena, &builder->joints, node);
    PK_PUSH(builder->conversion->arena, &builder->inverse_bind, *inverse_bind);
    return builder->joints.count - 1;
}

static bool add_bone(skin_builder *builder, const struct aiMesh *part, const struct aiBone *bone,
                     const uint32_t *numbers)
{
    pk_conversion *conversion = builder->conversion;
    uint32_t node = pk_node_named(conversion, &bone->mName);
    if (node == PK_NONE) {
        pk_note(conversion->job, "bone '%s' is not in the scene, so its weights are left out",
                bone->mName.data);
        return true;
    }
    pk_mat4 offset = pk_matrix_from(&bone->mOffsetMatrix);
    pk_mat4 inverse_bind = pk_multiply(&offset, &builder->bind_correction);
    uint32_t joint = add_joint(builder, node, &inverse_bind);
    for (uint32_t i = 0; bone->mWeights && i < bone->mNumWeights; i++) {
        struct aiVertexWeight weight = bone->mWeights[i];
        if (weight.mVertexId >= part->mNumVertices || !isfinite(weight.mWeight))
            return pk_fail(conversion->job, "bone '%s' has a weight that is %s", bone->mName.data,
                           isfinite(weight.mWeight) ? "for a vertex out of range"
                                                    : "NaN or infinite");
        if (weight.mWeight > 0 && numbers[weight.mVertexId] != PK_NONE)
            PK_PUSH(conversion->arena, &builder->weights,
                    (vertex_weight){numbers[weight.mVertexId], {joint, weight.mWeight}});
    }
    return true;
}

static void spread_weights(const skin_builder *builder, pk_mesh *mesh)
{
    pk_arena *arena = builder->conversion->arena;
    const vertex_weight *first = builder->weights.items, *end = first + builder->weights.count;
    uint32_t *counts = PK_NEW(arena, uint32_t, mesh->vertex_count), most = 0;
    float *totals = PK_NEW(arena, float, mesh->vertex_count);
    for (const vertex_weight *at = first; at < end; at++) {
        most += ++counts[at->vertex] > most;
        totals[at->vertex] += at->influence.weight;
    }
    mesh->influences_per_vertex = most;
    mesh->influences = PK_NEW(arena, pk_influence, (size_t)most * mesh->vertex_count);
    for (const vertex_weight *at = end; at-- > first;)
        mesh->influences[(size_t)most * at->vertex + --counts[at->vertex]] =
            (pk_influence){at->influence.joint, at->influence.weight / totals[at->vertex]};
}

bool pk_convert_skin(pk_conversion *conversion, uint32_t node, uint32_t *const *numbers)
{
    skin_builder builder = {.conversion = conversion,
                            .bind_correction = bind_correction(conversion, node)};
    const struct aiNode *source = conversion->origins.items[node];
    for (uint32_t i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *part = conversion->source->mMeshes[source->mMeshes[i]];
        for (uint32_t bone = 0; bone < part->mNumBones; bone++)
            if (!add_bone(&builder, part, part->mBones[bone], numbers[i]))
                return false;
    }
    if (!builder.weights.count)
        return true;
    pk_scene *scene = conversion->scene;
    spread_weights(&builder, &scene->meshes.items[scene->nodes.items[node].mesh]);
    scene->nodes.items[node].skin = scene->skins.count;
    PK_PUSH(conversion->arena, &scene->skins,
            (pk_skin){builder.joints.count, builder.joints.items, builder.inverse_bind.items});
    return true;
}
