/* Assimp's scene to ours. Assimp's own validation is off, so indices are checked before they are
 * followed. Names are made printable, and numbers checked, when the parent receives them. */
#pragma once

#include "base/name_table.h"
#include "import/assimp/files.h"
#include "scene/scene.h"

#include <assimp/scene.h>

/* Which of a mesh's UV sets a material samples, and the way from it to our top-down UVs. */
typedef struct pk_uv_mapping {
    uint32_t set;
    pk_vec2 u_axis, v_axis, origin;
} pk_uv_mapping;

typedef struct pk_used_material {
    uint32_t index; /* in our scene; PK_NONE until a mesh uses it */
    pk_uv_mapping uv;
} pk_used_material;

typedef struct pk_conversion {
    pk_job *job;
    pk_arena *arena;
    const pk_source_files *files;
    pk_dialect dialect;
    unsigned traits;
    const struct aiScene *source;
    int blender_version; /* 279 if Blender 2.79 wrote the file, 0 if another program did */
    pk_scene *scene;

    pk_used_material *materials;            /* for each of Assimp's */
    PK_LIST(const struct aiNode *) origins; /* for each node */
    struct pk_named_node *by_name;          /* sorted */
    pk_name_table images_by_path;           /* one more than each index */
} pk_conversion;

bool pk_convert_scene(const pk_source_files *files, const struct aiScene *source, pk_scene *scene);

/* The first node of that name, or PK_NONE. Bones, channels and lights all refer to nodes so. */
uint32_t pk_node_named(const pk_conversion *conversion, const struct aiString *name);

/* Joins the meshes that Assimp has put on a node, one for each material, and gives them to it. */
bool pk_convert_mesh(pk_conversion *conversion, uint32_t node);

/* Gives the node's mesh its weights and the node its skin. `numbers` has an array for each of the
 * node's Assimp meshes, with our number for each vertex or PK_NONE. */
bool pk_convert_skin(pk_conversion *conversion, uint32_t node, uint32_t *const *numbers);

/* Converts a material on its first use. */
const pk_used_material *pk_use_material(pk_conversion *conversion, uint32_t source_index);

/* NULL unless the material comes from an OBJ's library. */
const pk_library_material *pk_library_entry(const pk_conversion *conversion,
                                            const struct aiMaterial *material);

/* The scene's index for the image that a material names. PK_NONE if Assimp has made the name up. */
uint32_t pk_use_image(pk_conversion *conversion, const pk_library_material *entry,
                      const char *path);

/* Adds the image files that no material of ours uses, so that no output takes their place. */
void pk_list_image_files(pk_conversion *conversion);

bool pk_convert_clips(pk_conversion *conversion);
void pk_convert_lights(pk_conversion *conversion);

/* Custom properties, without those that exporters and Assimp add; NULL if none are left. */
const pk_tree *pk_node_properties(pk_conversion *conversion, const struct aiNode *node);
const pk_tree *pk_material_properties(pk_conversion *conversion, const struct aiMaterial *material);

/* NULL unless `metadata` has that key, with that type. */
const void *pk_find_metadata(const struct aiMetadata *metadata, const char *key,
                             aiMetadataType type);

static inline pk_vec3 pk_vector_from(struct aiVector3D v)
{
    return (pk_vec3){v.x, v.y, v.z};
}

/* Assimp's matrices are row-major. */
static inline pk_mat4 pk_matrix_from(const struct aiMatrix4x4 *m)
{
    return (pk_mat4){{m->a1, m->b1, m->c1, 0, m->a2, m->b2, m->c2, 0, m->a3, m->b3, m->c3, 0, m->a4,
                      m->b4, m->c4, 1}};
}

static inline pk_color pk_color_from(struct aiColor4D color, bool is_linear)
{
    if (is_linear)
        return (pk_color){color.r, color.g, color.b, color.a};
    return (pk_color){pk_srgb_to_linear(color.r), pk_srgb_to_linear(color.g),
                      pk_srgb_to_linear(color.b), color.a};
}
