/* The images that materials name, in files or within the model. */
#include "import/assimp/convert.h"
#include "import/find.h"

#include <assimp/material.h>
#include <stdlib.h>

/* A material names an embedded image as "*2", or by the path that it once had. */
static const struct aiTexture *find_embedded(const struct aiScene *source, const char *path)
{
    if (*path == '*') {
        unsigned long index = strtoul(path + 1, NULL, 10);
        return index < source->mNumTextures ? source->mTextures[index] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (uint32_t i = 0; i < source->mNumTextures; i++) {
        const struct aiTexture *texture = source->mTextures[i];
        if (strcmp(texture->mFilename.data, path) == 0)
            return texture;
        if (strcmp(pk_reference_name(texture->mFilename.data), pk_reference_name(path)) == 0)
            namesake = texture;
    }
    return namesake;
}

static pk_pixels copy_texels(pk_arena *arena, const struct aiTexture *texture)
{
    size_t count = (size_t)texture->mWidth * texture->mHeight;
    pk_pixels pixels = {(int)texture->mWidth, (int)texture->mHeight, PK_NEW(arena, pk_rgba, count)};
    for (size_t i = 0; i < count; i++) {
        struct aiTexel texel = texture->pcData[i];
        pixels.rgba[i] = (pk_rgba){texel.r, texel.g, texel.b, texel.a};
    }
    return pixels;
}

static uint32_t add_image(pk_conversion *conversion, const char *path)
{
    uint32_t *known = pk_name_value(&conversion->images_by_path, path);
    if (*known)
        return *known - 1;
    pk_image image = {.name = pk_reference_name(path)};
    const struct aiTexture *texture = find_embedded(conversion->source, path);
    if (!texture || !texture->mWidth)
        image.reference = path;
    else if (texture->mHeight)
        image.pixels = copy_texels(conversion->arena, texture);
    else
        image.encoded = (pk_bytes){(const uint8_t *)texture->pcData, texture->mWidth};
    if (texture && *path == '*')
        image.name = texture->mFilename.length ? pk_reference_name(texture->mFilename.data)
                                               : pk_format(conversion->arena, "image%s", path + 1);
    PK_PUSH(conversion->arena, &conversion->scene->images, image);
    *known = conversion->scene->images.count;
    return *known - 1;
}

/* Quake's models often leave their skin to the game, which takes the image of the model's name. */
static uint32_t add_namesake(pk_conversion *conversion)
{
    static const char *const endings[] = {".tga", ".png", ".bmp", ".jpg"};
    const char *model = conversion->files->model.path;
    for (size_t i = 0; i < PK_COUNT(endings); i++) {
        const char *name = pk_format(conversion->arena, "%s%s",
                                     pk_path_stem(conversion->arena, model), endings[i]);
        if (pk_find_ignoring_case(conversion->arena, pk_path_folder(conversion->arena, model),
                                  name))
            return add_image(conversion, name);
    }
    return PK_NONE;
}

uint32_t pk_use_image(pk_conversion *conversion, const pk_library_material *entry, const char *path)
{
    static const char *const invented[] = {"$texture_dummy.bmp", "dummy_texture.bmp"};
    if (pk_find_name(path, invented, PK_COUNT(invented)) >= 0)
        return add_namesake(conversion);
    bool is_absolute = path[0] == '/' || path[1] == ':';
    /* X3D lists other places to try, each in quotes, and OBJ exporters quote a name with spaces. */
    path += *path == '"';
    return add_image(conversion, pk_format(conversion->arena, "%s%.*s",
                                           entry && !is_absolute ? entry->folder : "",
                                           (int)strcspn(path, "\""), path));
}

void pk_list_image_files(pk_conversion *conversion)
{
    const struct aiScene *source = conversion->source;
    for (uint32_t i = 0; i < source->mNumMaterials; i++) {
        const struct aiMaterial *material = source->mMaterials[i];
        for (int type = aiTextureType_DIFFUSE; type <= (int)AI_TEXTURE_TYPE_MAX; type++) {
            struct aiString path;
            for (unsigned layer = 0; aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, layer),
                                                         &path) == aiReturn_SUCCESS;
                 layer++)
                if (path.length && !find_embedded(source, path.data))
                    pk_use_image(conversion, pk_library_entry(conversion, material), path.data);
        }
    }
}
