#include "import/assimp/convert.h"

#include "base/limits.h"
#include "import/assimp/pivots.h"
#include "passes/triangulate.h"

typedef struct mesh_builder {
    pk_conversion *conversion;
    pk_mesh mesh;
    uint32_t loose_count; /* lines and points */
    /* Room for the largest polygon. */
    pk_vec3 *corners;
    uint32_t *triangles;
} mesh_builder;

static const struct aiMesh *part_of(const pk_conversion *conversion, uint32_t node, uint32_t index)
{
    return conversion->source->mMeshes[conversion->origins.items[node]->mMeshes[index]];
}

static bool has_normals(const pk_conversion *conversion, const struct aiMesh *part)
{
    return part->mNormals && !(conversion->traits & PK_FALSE_NORMALS);
}

static bool has_uvs(const struct aiMesh *part)
{
    return part->mTextureCoords[0];
}

/* Where a file has no colours, some importers give white and some give zeros. */
static bool has_colors(const struct aiMesh *part)
{
    bool is_white = true, is_zero = true;
    for (uint32_t i = 0; part->mColors[0] && i < part->mNumVertices; i++) {
        struct aiColor4D color = part->mColors[0][i];
        is_white &= color.r == 1 && color.g == 1 && color.b == 1 && color.a == 1;
        is_zero &= color.r == 0 && color.g == 0 && color.b == 0 && color.a == 0;
    }
    return !is_white && !is_zero;
}

static bool allocate(mesh_builder *builder, uint32_t node)
{
    pk_conversion *conversion = builder->conversion;
    size_t vertices = 0, triangles = 0, most_corners = 0;
    bool normals = false, uvs = false, colors = false;
    for (uint32_t i = 0; i < conversion->origins.items[node]->mNumMeshes; i++) {
        const struct aiMesh *part = part_of(conversion, node, i);
        vertices += part->mNumVertices;
        normals |= has_normals(conversion, part);
        uvs |= has_uvs(part);
        colors |= has_colors(part);
        for (uint32_t face = 0; part->mFaces && face < part->mNumFaces; face++) {
            size_t corners = part->mFaces[face].mNumIndices;
            triangles += corners > 2 ? corners - 2 : 0;
            most_corners = corners > most_corners ? corners : most_corners;
        }
    }
    pk_mesh *mesh = &builder->mesh;
    if (triangles > PK_MAX_TRIANGLES)
        return pk_fail(conversion->job, "mesh '%s' has %zu triangles; the limit is %d", mesh->name,
                       triangles, PK_MAX_TRIANGLES);
    pk_arena *arena = conversion->arena;
    mesh->positions = PK_NEW(arena, pk_vec3, vertices);
    mesh->normals = normals ? PK_NEW(arena, pk_vec3, vertices) : NULL;
    mesh->uvs = uvs ? PK_NEW(arena, pk_vec2, vertices) : NULL;
    mesh->colors = colors ? PK_NEW(arena, pk_color, vertices) : NULL;
    mesh->indices = PK_NEW(arena, uint32_t, 3 * triangles);
    mesh->materials = PK_NEW(arena, uint32_t, triangles);
    builder->corners = PK_NEW(arena, pk_vec3, most_corners);
    builder->triangles = PK_NEW(arena, uint32_t, 3 * most_corners);
    return true;
}

/* Appends the part's triangles, and numbers its vertices as they are first used, so that those of
 * lines and points are left behind. */
static bool add_faces(mesh_builder *builder, const struct aiMesh *part, uint32_t *numbers)
{
    pk_conversion *conversion = builder->conversion;
    pk_mesh *mesh = &builder->mesh;
    memset(numbers, 0xFF, part->mNumVertices * sizeof *numbers);
    if (!part->mFaces || !part->mNumFaces) {
        builder->loose_count += part->mNumVertices;
        return true;
    }
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        if (face->mNumIndices < 3) {
            builder->loose_count++;
            continue;
        }
        for (uint32_t i = 0; i < face->mNumIndices; i++) {
            if (face->mIndices[i] >= part->mNumVertices)
                return pk_fail(conversion->job,
                               "mesh '%s' has a vertex index that is out of range: %u of %u",
                               mesh->name, face->mIndices[i], part->mNumVertices);
            builder->corners[i] = pk_vector_from(part->mVertices[face->mIndices[i]]);
            if (!pk_is_finite(builder->corners[i]))
                return pk_fail(conversion->job, "mesh '%s' has a position that is NaN or infinite",
                               mesh->name);
        }
        uint32_t count = pk_triangulate(conversion->arena, builder->corners, face->mNumIndices,
                                        builder->triangles);
        for (uint32_t i = 0; i < 3 * count; i++) {
            uint32_t *number = &numbers[face->mIndices[builder->triangles[i]]];
            if (*number == PK_NONE)
                *number = mesh->vertex_count++;
            mesh->indices[3 * mesh->triangle_count + i] = *number;
        }
        mesh->triangle_count += count;
    }
    return true;
}

static void add_uvs(pk_vec2 *uvs, const struct aiMesh *part, const uint32_t *numbers,
                    pk_uv_mapping map)
{
    bool has_set = map.set < AI_MAX_NUMBER_OF_TEXTURECOORDS && part->mTextureCoords[map.set];
    const struct aiVector3D *source = part->mTextureCoords[has_set ? map.set : 0];
    for (uint32_t i = 0; i < part->mNumVertices; i++) {
        float u = source[i].x, v = source[i].y;
        if (numbers[i] != PK_NONE)
            uvs[numbers[i]] = (pk_vec2){map.origin.x + u * map.u_axis.x + v * map.v_axis.x,
                                        map.origin.y + u * map.u_axis.y + v * map.v_axis.y};
    }
}

static void add_colors(pk_color *colors, const struct aiMesh *part, const uint32_t *numbers,
                       bool is_linear)
{
    /* Some importers leave alpha at zero when the file has none. */
    const struct aiColor4D *source = has_colors(part) ? part->mColors[0] : NULL;
    bool has_alpha = false;
    for (uint32_t i = 0; source && i < part->mNumVertices; i++)
        has_alpha |= source[i].a != 0;
    for (uint32_t i = 0; i < part->mNumVertices; i++) {
        if (numbers[i] == PK_NONE)
            continue;
        colors[numbers[i]] = source ? pk_color_from(source[i], is_linear) : PK_WHITE;
        if (!has_alpha)
            colors[numbers[i]].a = 1;
    }
}

static bool add_part(mesh_builder *builder, const struct aiMesh *part, uint32_t *numbers)
{
    pk_conversion *conversion = builder->conversion;
    pk_mesh *mesh = &builder->mesh;
    uint32_t first = mesh->triangle_count;
    if (!add_faces(builder, part, numbers))
        return false;
    if (mesh->triangle_count == first)
        return true;
    if (part->mMaterialIndex >= conversion->source->mNumMaterials)
        return pk_fail(conversion->job, "mesh '%s' has a material index that is out of range",
                       mesh->name);
    const pk_used_material *material = pk_use_material(conversion, part->mMaterialIndex);
    for (uint32_t i = first; i < mesh->triangle_count; i++)
        mesh->materials[i] = material->index;

    for (uint32_t i = 0; i < part->mNumVertices; i++) {
        if (numbers[i] == PK_NONE)
            continue;
        mesh->positions[numbers[i]] = pk_vector_from(part->mVertices[i]);
        /* Assimp marks a normal that it cannot work out by NaN. */
        if (has_normals(conversion, part) && pk_is_finite(pk_vector_from(part->mNormals[i])))
            mesh->normals[numbers[i]] = pk_vector_from(part->mNormals[i]);
    }
    if (has_uvs(part))
        add_uvs(mesh->uvs, part, numbers, material->uv);
    if (mesh->colors)
        add_colors(mesh->colors, part, numbers, conversion->dialect == PK_DIALECT_GLTF);
    return true;
}

static void turn_faces_over(pk_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t *corners = &mesh->indices[3 * i], second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}

static void apply_offset(pk_mesh *mesh, pk_mat4 offset)
{
    pk_mat4 normal_matrix = pk_normal_matrix(&offset);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->positions[i] = pk_transform_point(&offset, mesh->positions[i]);
        if (mesh->normals)
            mesh->normals[i] = pk_transform_direction(&normal_matrix, mesh->normals[i]);
    }
    if (pk_determinant(&offset) < 0)
        turn_faces_over(mesh);
}

/* Assimp invents names such as "<STL_BINARY>", or leaves them empty. */
static const char *name_mesh(pk_conversion *conversion, uint32_t node)
{
    const char *names[] = {conversion->origins.items[node]->mName.data,
                           part_of(conversion, node, 0)->mName.data};
    for (size_t i = 0; i < PK_COUNT(names); i++)
        if (*names[i] && *names[i] != '<' && strcmp(names[i], "defaultobject") != 0)
            return names[i];
    return pk_path_stem(conversion->arena, conversion->files->model.path);
}

bool pk_convert_mesh(pk_conversion *conversion, uint32_t node)
{
    mesh_builder builder = {conversion,
                            .mesh = {.name = name_mesh(conversion, node),
                                     .crease_degrees = conversion->files->format->crease_degrees}};
    if (!allocate(&builder, node))
        return false;
    uint32_t part_count = conversion->origins.items[node]->mNumMeshes;
    uint32_t **numbers = PK_NEW(conversion->arena, uint32_t *, part_count);
    for (uint32_t i = 0; i < part_count; i++) {
        const struct aiMesh *part = part_of(conversion, node, i);
        numbers[i] = PK_NEW(conversion->arena, uint32_t, part->mNumVertices);
        if (!add_part(&builder, part, numbers[i]))
            return false;
    }
    if (builder.loose_count)
        pk_note(conversion->job, "mesh '%s': lines and points are left out (%u)", builder.mesh.name,
                builder.loose_count);
    if (!builder.mesh.triangle_count)
        return true;
    if (conversion->dialect == PK_DIALECT_FBX)
        apply_offset(&builder.mesh, pk_geometric_offset(conversion->origins.items[node]));
    if (conversion->traits & PK_CLOCKWISE)
        turn_faces_over(&builder.mesh);
    pk_scene *scene = conversion->scene;
    scene->nodes.items[node].mesh = scene->meshes.count;
    PK_PUSH(conversion->arena, &scene->meshes, builder.mesh);
    return pk_convert_skin(conversion, node, numbers);
}
