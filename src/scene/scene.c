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
