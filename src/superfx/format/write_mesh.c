#include "superfx/format/model_layout.h"

/* A node's record for each side names both subtrees, so nodes are placed before they are written.
 */
typedef struct tree_writer {
    const pk_sfx_mesh *mesh;
    uint32_t *offsets; /* of each node, from the mesh's start */
    uint32_t size;
    PK_LIST(int) order;
} tree_writer;

enum { NODE_HEAD_BYTES = 6, EMPTY_SIDE_BYTES = 5 };

static uint32_t face_bytes(const pk_sfx_face *face)
{
    return 2 + 2 * face->corner_count;
}

size_t pk_sfx_mesh_block_bytes(const pk_sfx_mesh *mesh)
{
    enum { HEAD_BYTES = PK_BLOCK_FIXED_BYTES + 2 * PK_BLOCK_SECTION_BYTES + 2 * PK_SFX_COLORS + 4 };
    size_t size = HEAD_BYTES + mesh->vertices.count * sizeof(pk_sfx_vertex) +
                  (size_t)mesh->nodes.count * (NODE_HEAD_BYTES + 2 * EMPTY_SIDE_BYTES);
    for (uint32_t i = 0; i < mesh->faces.count; i++)
        size += face_bytes(&mesh->faces.items[i]);
    return size;
}

static uint32_t side_bytes(const pk_sfx_mesh *mesh, const pk_sfx_node *node, bool is_back)
{
    uint32_t size = EMPTY_SIDE_BYTES;
    for (uint32_t i = 0; i < node->face_count; i++) {
        const pk_sfx_face *face = &mesh->faces.items[node->first_face + i];
        size += face->faces_back == is_back ? face_bytes(face) : 0;
    }
    return size;
}

/* The routine must come back to a node, and so stack it, unless nothing follows the far subtree. */
static bool returns_from_far(const pk_sfx_mesh *mesh, const pk_sfx_node *node, bool is_back)
{
    return (is_back ? node->back : node->front) != PK_SFX_NO_NODE ||
           side_bytes(mesh, node, is_back) > EMPTY_SIDE_BYTES;
}

/* Parents come before their children, which lets the reader rule out cycles. */
static bool place_nodes(pk_job *job, tree_writer *tree, int index, int depth)
{
    if (index == PK_SFX_NO_NODE)
        return true;
    if (depth > PK_SFX_MAX_TREE_DEPTH)
        return pk_fail(job, "the mesh's BSP tree is over %d planes deep; use fewer faces",
                       PK_SFX_MAX_TREE_DEPTH);
    const pk_sfx_mesh *mesh = tree->mesh;
    const pk_sfx_node *node = &mesh->nodes.items[index];
    PK_PUSH(&job->arena, &tree->order, index);
    tree->offsets[index] = tree->size;
    tree->size += NODE_HEAD_BYTES + side_bytes(mesh, node, false) + side_bytes(mesh, node, true);
    return place_nodes(job, tree, node->front, depth + returns_from_far(mesh, node, true)) &&
           place_nodes(job, tree, node->back, depth + returns_from_far(mesh, node, false));
}

static void put_subtree(pk_writer *out, const tree_writer *tree, int index)
{
    pk_put16_le(out, index == PK_SFX_NO_NODE ? 0 : tree->offsets[index]);
}

static void put_side(pk_writer *out, const tree_writer *tree, const pk_sfx_node *node, bool is_back)
{
    int far = is_back ? node->front : node->back, near = is_back ? node->back : node->front;
    if (!returns_from_far(tree->mesh, node, is_back))
        near = far, far = PK_SFX_NO_NODE;
    put_subtree(out, tree, far);
    for (uint32_t i = 0; i < node->face_count; i++) {
        const pk_sfx_face *face = &tree->mesh->faces.items[node->first_face + i];
        if (face->faces_back != is_back)
            continue;
        pk_put8(out, face->corner_count - 1);
        pk_put8(out, face->color);
        for (int corner = face->corner_count - 1; corner >= 0; corner--)
            pk_put16_le(out, PK_SFX_MESH_POINT_STRIDE * face->corners[corner]);
    }
    pk_put8(out, 0);
    put_subtree(out, tree, near);
}

static void put_node(pk_writer *out, const tree_writer *tree, int index)
{
    const pk_sfx_node *node = &tree->mesh->nodes.items[index];
    pk_put8(out, pk_round(PK_SFX_NORMAL_LENGTH * node->normal.x));
    pk_put8(out, pk_round(PK_SFX_NORMAL_LENGTH * node->normal.y));
    pk_put8(out, pk_round(PK_SFX_NORMAL_LENGTH * node->normal.z));
    pk_put8(out, pk_clamp(pk_round(node->distance), -INT8_MAX, INT8_MAX));
    pk_put16_le(out, tree->offsets[index] + NODE_HEAD_BYTES + side_bytes(tree->mesh, node, false));
    put_side(out, tree, node, false);
    put_side(out, tree, node, true);
}

static void put_vertices(pk_writer *out, const pk_sfx_mesh *mesh, pk_bounds *bounds)
{
    int squared_radius = 0;
    *bounds = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        pk_sfx_vertex v = mesh->vertices.items[i];
        squared_radius = pk_max(squared_radius, v.x * v.x + v.y * v.y + v.z * v.z);
        pk_enclose(bounds, (pk_vec3){v.x, v.y, v.z});
    }
    pk_put8(out, pk_sfx_reach(squared_radius));
    pk_put16_le(out, mesh->vertices.count);
    pk_put_bytes(out, mesh->vertices.items, mesh->vertices.count * sizeof(pk_sfx_vertex));
}

bool pk_sfx_write_mesh(pk_job *job, const pk_sfx_mesh *mesh, const pk_sfx_palette *palette,
                       pk_bytes *block)
{
    if (mesh->vertices.count == 0 || mesh->nodes.count == 0)
        return pk_fail(job, "the mesh has no faces");
    if (mesh->vertices.count > PK_SFX_MAX_MESH_VERTICES)
        return pk_fail(job, "the mesh has %u vertices, and the Super FX routine takes %d",
                       mesh->vertices.count, PK_SFX_MAX_MESH_VERTICES);
    pk_block_header header;
    pk_writer out = pk_sfx_begin_block(job, &header, 1, palette);
    header.units_per_metre = mesh->units_per_metre;
    pk_begin_section(&out, &header, "MESH", 1);
    size_t start = out.size;
    pk_put8(&out, mesh->ramp_length);
    put_vertices(&out, mesh, &header.bounds);
    if (mesh->full_bounds)
        header.bounds = *mesh->full_bounds;

    tree_writer tree = {mesh, PK_NEW(&job->arena, uint32_t, mesh->nodes.count)};
    tree.size = (uint32_t)(out.size - start);
    if (!place_nodes(job, &tree, 0, 1))
        return false;
    for (uint32_t i = 0; i < tree.order.count; i++)
        put_node(&out, &tree, tree.order.items[i]);
    pk_sfx_block checked;
    return pk_sfx_end_block(job, &out, &header, "use fewer faces", block) &&
           pk_sfx_read_block(job, *block, &checked);
}
