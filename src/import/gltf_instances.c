/* EXT_mesh_gpu_instancing. Each instance becomes a child node that shows its parent's mesh. */
#include "base/limits.h"
#include "import/gltf_accessor.h"
#include "import/gltf_parts.h"

static const json_t *attributes_of(pk_gltf *gltf, const json_t *node)
{
    return pk_gltf_object(gltf, pk_gltf_extension(gltf, node, "EXT_mesh_gpu_instancing"),
                          "attributes");
}

uint32_t pk_gltf_count_instances(pk_gltf *gltf, const json_t *node)
{
    void *first = json_object_iter((json_t *)attributes_of(gltf, node));
    if (!first)
        return 1;
    uint32_t accessor = pk_gltf_index(gltf, json_object_iter_value(first), PK_GLTF_ACCESSOR);
    return pk_gltf_whole(gltf, pk_gltf_item(gltf, PK_GLTF_ACCESSOR, accessor), "count", 0);
}

/* `first` is a member of the first of `count` transforms. */
static void read_part(pk_gltf *gltf, const json_t *attributes, const char *key, uint32_t width,
                      uint32_t count, void *first)
{
    pk_gltf_accessor accessor;
    if (!pk_gltf_open_accessor(gltf, attributes, key, width, width, &accessor))
        return;
    if (accessor.count != count)
        pk_gltf_fail(gltf, "\"%s\" has %u elements for %u instances", key, accessor.count, count);
    else
        pk_gltf_read_floats(gltf, &accessor, NULL, count, first,
                            sizeof(pk_transform) / sizeof(float));
}

void pk_gltf_add_instances(pk_gltf *gltf, uint32_t index)
{
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_NODE, index);
    const json_t *attributes = attributes_of(gltf, source);
    pk_scene *scene = gltf->scene;
    uint32_t parent = gltf->tables[PK_GLTF_NODE].in_scene[index];
    if (!json_object_size(attributes) || scene->nodes.items[parent].mesh == PK_NONE)
        return;
    if (scene->nodes.items[parent].skin != PK_NONE) {
        pk_gltf_note(gltf, "its instances are left out, as its joints place it");
        return;
    }
    pk_node child = pk_default_node(scene->nodes.items[parent].name);
    child.parent = parent;
    child.mesh = scene->nodes.items[parent].mesh;
    scene->nodes.items[parent].mesh = PK_NONE;

    uint32_t count = pk_gltf_count_instances(gltf, source);
    if ((uint64_t)scene->nodes.count + count > PK_MAX_NODES)
        pk_gltf_fail(gltf, "its instances take the scene past the limit of %d nodes", PK_MAX_NODES);
    if (!pk_gltf_spend(gltf, (uint64_t)count * (sizeof child + strlen(child.name))) || !count)
        return;
    pk_transform *places = PK_NEW(&gltf->scratch, pk_transform, count);
    for (uint32_t i = 0; i < count; i++)
        places[i] = PK_IDENTITY_TRANSFORM;
    read_part(gltf, attributes, "TRANSLATION", 3, count, &places->translation);
    read_part(gltf, attributes, "ROTATION", 4, count, &places->rotation);
    read_part(gltf, attributes, "SCALE", 3, count, &places->scale);
    for (uint32_t i = 0; i < count && pk_gltf_ok(gltf); i++) {
        child.transform = places[i];
        child.transform.rotation = pk_gltf_unit_rotation(places[i].rotation);
        child.local = pk_compose(&child.transform);
        if (!isfinite(pk_length(child.transform.scale)))
            pk_gltf_fail(gltf, "the scale of instance %u is too large", i);
        PK_PUSH(&gltf->job->arena, &scene->nodes, child);
    }
}
