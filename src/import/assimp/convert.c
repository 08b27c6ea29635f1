/* The tree of nodes, and the order of the whole conversion. */
#include "import/assimp/convert.h"

#include "base/limits.h"
#include "import/assimp/pivots.h"
#include "import/model.h"

#include <stdlib.h>

typedef struct pk_named_node {
    const char *name;
    uint32_t node;
} named_node;

static int compare_names(const void *a, const void *b)
{
    const named_node *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->node > second->node) - (first->node < second->node);
}

static void sort_names(pk_conversion *conversion)
{
    uint32_t count = conversion->origins.count;
    conversion->by_name = PK_NEW(conversion->arena, named_node, count);
    for (uint32_t i = 0; i < count; i++)
        conversion->by_name[i] = (named_node){conversion->origins.items[i]->mName.data, i};
    qsort(conversion->by_name, count, sizeof(named_node), compare_names);
}

uint32_t pk_node_named(const pk_conversion *conversion, const struct aiString *name)
{
    const named_node *sorted = conversion->by_name;
    uint32_t low = 0, count = conversion->origins.count;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (strcmp(sorted[middle].name, name->data) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && strcmp(sorted[low].name, name->data) == 0 ? sorted[low].node : PK_NONE;
}

/* An FBX file states its unit in centimetres, and which of its axes point right, up and to the
 * front. Some versions of Assimp put that in the root and some do not, so the root is replaced. */
static pk_mat4 fbx_root(const struct aiMetadata *settings)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const float *unit = pk_find_metadata(settings, "UnitScaleFactor", AI_FLOAT);
    const double *wide_unit = pk_find_metadata(settings, "UnitScaleFactor", AI_DOUBLE);
    float centimetres = unit ? *unit : wide_unit ? (float)*wide_unit : 1;
    float metres = (centimetres > 0 ? centimetres : 1) / 100;

    pk_mat4 turned = {.m[15] = 1}, unturned = turned;
    for (int row = 0; row < 3; row++) {
        const int32_t *axis = pk_find_metadata(settings, keys[row][0], AI_INT32);
        const int32_t *sign = pk_find_metadata(settings, keys[row][1], AI_INT32);
        if (axis && sign && *axis >= 0 && *axis < 3)
            turned.m[4 * *axis + row] = *sign < 0 ? -metres : metres;
        unturned.m[4 * row + row] = metres;
    }
    return pk_determinant(&turned) != 0 ? turned : unturned;
}

typedef struct pending_node {
    const struct aiNode *source;
    uint32_t parent;
    pk_mat4 local;
} pending_node;

static uint32_t add_node(pk_conversion *conversion, const pending_node *pending)
{
    const struct aiNode *source = pending->source;
    pk_node node = pk_default_node(
        source->mName.length ? source->mName.data
                             : pk_format(conversion->arena, "node%u", conversion->origins.count));
    node.parent = pending->parent;
    node.local = pending->local;
    node.transform = pk_decompose(&node.local);
    node.properties = pk_node_properties(conversion, source);
    PK_PUSH(conversion->arena, &conversion->scene->nodes, node);
    PK_PUSH(conversion->arena, &conversion->origins, source);
    return conversion->origins.count - 1;
}

/* The turn has a node of its own, because a clip may move the file's root. */
static const struct aiNode *stand_upright(pk_arena *arena, struct aiNode *const *root)
{
    struct aiNode *stand = PK_NEW(arena, struct aiNode, 1);
    stand->mTransformation = (struct aiMatrix4x4){.a1 = 1, .b3 = 1, .c2 = -1, .d4 = 1};
    stand->mChildren = (struct aiNode **)root;
    stand->mNumChildren = 1;
    return stand;
}

/* Walks depth first. FBX pivots are folded into the nodes that they belong to. */
static bool convert_nodes(pk_conversion *conversion)
{
    const struct aiScene *source = conversion->source;
    const struct aiNode *top = conversion->traits & PK_STAYS_Z_UP
                                   ? stand_upright(conversion->arena, &source->mRootNode)
                                   : source->mRootNode;
    pending_node root = {top, PK_NONE,
                         conversion->dialect == PK_DIALECT_FBX
                             ? fbx_root(source->mMetaData)
                             : pk_matrix_from(&top->mTransformation)};
    PK_LIST(pending_node) stack = {0};
    PK_PUSH(conversion->arena, &stack, root);
    while (stack.count) {
        if (conversion->origins.count == PK_MAX_NODES)
            return pk_fail(conversion->job, "it has more than the limit of %d nodes", PK_MAX_NODES);
        pending_node at = stack.items[--stack.count];
        uint32_t parent = pk_is_pivot(at.source) ? at.parent : add_node(conversion, &at);
        for (uint32_t i = at.source->mNumChildren; i-- > 0;) {
            const struct aiNode *child = at.source->mChildren[i];
            PK_PUSH(conversion->arena, &stack,
                    (pending_node){child, parent, pk_fold_pivots(child)});
        }
    }
    return true;
}

static bool have_same_meshes(const struct aiNode *a, const struct aiNode *b)
{
    pk_mat4 first = pk_geometric_offset(a), second = pk_geometric_offset(b);
    for (int i = 0; i < 16; i++)
        if (first.m[i] != second.m[i])
            return false;
    return a->mNumMeshes == b->mNumMeshes &&
           memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

/* Nodes that list the same meshes are instances, and share one of ours. */
static bool convert_meshes(pk_conversion *conversion)
{
    uint32_t mesh_count = conversion->source->mNumMeshes;
    pk_node **users = PK_NEW(conversion->arena, pk_node *, mesh_count);
    pk_node *nodes = conversion->scene->nodes.items;
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < conversion->origins.count; i++) {
        const struct aiNode *source = conversion->origins.items[i];
        if (!source->mNumMeshes)
            continue;
        for (uint32_t k = 0; k < source->mNumMeshes; k++)
            if (source->mMeshes[k] >= mesh_count)
                return pk_fail(conversion->job, "node '%s' has a mesh index that is out of range",
                               nodes[i].name);
        pk_node **user = &users[source->mMeshes[0]];
        if (*user && have_same_meshes(source, conversion->origins.items[*user - nodes])) {
            nodes[i].mesh = (*user)->mesh;
            nodes[i].skin = (*user)->skin;
        } else if (!pk_convert_mesh(conversion, i)) {
            return false;
        }
        *user = &nodes[i];
        if (nodes[i].mesh != PK_NONE)
            triangles += conversion->scene->meshes.items[nodes[i].mesh].triangle_count;
        if (triangles > PK_MAX_TRIANGLES)
            return pk_fail(conversion->job, "it has more than the limit of %d triangles",
                           PK_MAX_TRIANGLES);
    }
    uint64_t input_bytes = conversion->files->model.bytes.size;
    for (uint32_t i = 0; i < conversion->files->others.count; i++)
        input_bytes += conversion->files->others.items[i].bytes.size;
    return pk_check_triangle_count(conversion->job, triangles, input_bytes);
}

/* From "Blender 3.4.1" or "Blender (stable FBX IO) - 2.76 (sub 0)". */
static int blender_version(const struct aiScene *source)
{
    const struct aiString *generator =
        pk_find_metadata(source->mMetaData, "SourceAsset_Generator", AI_AISTRING);
    const char *name = generator ? strstr(generator->data, "Blender") : NULL;
    if (!name)
        return 0;
    double version = strtod(name + strcspn(name, "0123456789"), NULL);
    return pk_round(100 * pk_clampf((float)version, 1, 100));
}

bool pk_convert_scene(const pk_source_files *files, const struct aiScene *source, pk_scene *scene)
{
    pk_job *job = files->job;
    if (!source->mRootNode)
        return pk_fail(job, PK_NO_FACES);
    if (source->mNumMaterials > PK_MAX_MATERIALS)
        return pk_fail(job, "the file has %u materials, and the limit is %d", source->mNumMaterials,
                       PK_MAX_MATERIALS);

    pk_conversion conversion = {
        .job = job,
        .arena = &job->arena,
        .files = files,
        .dialect = files->format->dialect,
        .traits = files->format->traits,
        .source = source,
        .blender_version = blender_version(source),
        .scene = scene,
        .images_by_path = {.arena = &job->arena},
        .materials = PK_NEW(&job->arena, pk_used_material, source->mNumMaterials),
    };
    for (uint32_t i = 0; i < source->mNumMaterials; i++)
        conversion.materials[i].index = PK_NONE;

    if (!convert_nodes(&conversion))
        return false;
    sort_names(&conversion);
    if (!convert_meshes(&conversion) || !pk_convert_clips(&conversion))
        return false;
    for (uint32_t i = 0; i < source->mNumCameras; i++) {
        uint32_t node = pk_node_named(&conversion, &source->mCameras[i]->mName);
        if (node != PK_NONE)
            scene->nodes.items[node].is_camera = true;
    }
    pk_convert_lights(&conversion);
    pk_list_image_files(&conversion);
    return scene->meshes.count || scene->clips.count || pk_fail(job, PK_NO_FACES);
}
