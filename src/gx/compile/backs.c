#include "gx/compile/backs.h"

#include "passes/backs.h"

/* NULL if no material is two-sided and reads normals. */
static const bool *find_backs(pk_arena *arena, const pk_scene *scene,
                              const pk_gx_material *materials)
{
    bool *is_asked = PK_NEW(arena, bool, scene->materials.count), has_any = false;
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        const pk_gx_material_record *record = &materials[i].record;
        is_asked[i] = record->flags & PK_GX_TWO_SIDED && pk_gx_reads_normals(record);
        has_any |= is_asked[i];
    }
    return has_any ? pk_find_seen_backs(arena, scene, is_asked) : NULL;
}

void pk_gx_light_backs(pk_arena *arena, pk_scene *scene, pk_gx_material **materials)
{
    const bool *is_seen = find_backs(arena, scene, *materials);
    if (!is_seen)
        return;
    uint32_t count = scene->materials.count;
    pk_mesh *mesh = scene->meshes.items = PK_COPY(arena, scene->meshes.items, 1);
    mesh->materials = PK_COPY(arena, mesh->materials, mesh->triangle_count);
    bool *is_kept = PK_NEW(arena, bool, count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        is_kept[mesh->materials[i]] |= !is_seen[i];

    PK_LIST(pk_gx_material) lowered = {*materials, count, count};
    scene->materials.items = PK_COPY(arena, scene->materials.items, count);
    scene->materials.capacity = count;
    uint32_t *copies = PK_NEW(arena, uint32_t, count); /* 0 until there is one */
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t own = mesh->materials[i];
        if (!is_seen[i])
            continue;
        if (is_kept[own] && !copies[own]) {
            pk_material source = scene->materials.items[own];
            pk_gx_material material = lowered.items[own];
            copies[own] = lowered.count;
            PK_PUSH(arena, &scene->materials, source);
            PK_PUSH(arena, &lowered, material);
        }
        mesh->materials[i] = is_kept[own] ? copies[own] : own;
        uint8_t *flags = &lowered.items[mesh->materials[i]].record.flags;
        *flags = (*flags & ~PK_GX_TWO_SIDED) | PK_GX_LIT_BACKS;
    }
    *materials = lowered.items;
}
