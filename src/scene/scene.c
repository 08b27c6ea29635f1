#include "scene/scene.h"

pk_material pk_default_material(const char *name)
{
    pk_material material = {
        .name = name, .color = PK_WHITE, .alpha_cutoff = 0.5f, .lit = true, .shininess = 32};
    for (int role = 0; role < PK_MAP_ROLE_COUNT; role++)
        material.maps[role].image = PK_NONE;
    return material;
}

pk_node pk_default_node(const char *name)
{
    return (pk_node){.name = name,
                     .parent = PK_NONE,
                     .local = PK_IDENTITY,
                     .transform = PK_IDENTITY_TRANSFORM,
                     .mesh = PK_NONE,
                     .skin = PK_NONE,
                     .light = PK_NONE,
                     .prism = PK_NONE};
}

void pk_place_prism(pk_arena *arena, pk_scene *scene, uint32_t prism, pk_vec2 at)
{
    pk_node node = pk_default_node(scene->prisms.items[prism].name);
    node.prism = prism;
    node.transform.translation = (pk_vec3){at.x, at.y, 0};
    node.local = pk_compose(&node.transform);
    PK_PUSH(arena, &scene->nodes, node);
}

uint32_t pk_root_joint(const pk_skin *skin)
{
    uint32_t root = 0;
    for (uint32_t i = 0; i < skin->joint_count; i++)
        if (skin->joints[i] < skin->joints[root])
            root = i;
    return root;
}

void pk_add_influence(pk_influence *influences, uint32_t count, pk_influence added)
{
    pk_influence *taken = influences;
    for (uint32_t i = 0; i < count; i++) {
        if (influences[i].joint == added.joint && influences[i].weight > 0) {
            influences[i].weight += added.weight;
            return;
        }
        if (influences[i].weight < taken->weight)
            taken = &influences[i];
    }
    if (taken->weight < added.weight)
        taken->joint = added.joint;
    taken->weight += added.weight;
}
