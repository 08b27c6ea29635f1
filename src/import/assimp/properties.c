/* Assimp keeps custom properties only from FBX, and mixes them with that format's own fields. */
#include "import/assimp/convert.h"

/* A name that ends in '*' stands for all that begin so. */
static bool is_listed(const char *key, const char *const *names)
{
    for (; *names; names++) {
        size_t length = strlen(*names);
        if ((*names)[length - 1] == '*' ? strncmp(key, *names, length - 1) == 0
                                        : strcmp(key, *names) == 0)
            return true;
    }
    return false;
}

/* clang-format off */
static const char *const node_fields[] = {
    "AspectH", "AspectW", "AxisLen", "BackgroundMode", "DefaultAttributeIndex",
    "ForegroundTransparent", "Freeze", "Geometric*", "InheritType", "IsNull", "LODBox", "Lcl *",
    "LookAtProperty", "MaxDamp*", "MaxHandle", "MinDamp*", "NegativePercentShapeSupport",
    "PostRotation", "PreRotation", "PreferedAngle*", "QuaternionInterpolate", "ResolutionMode",
    "Rotation*", "Scaling*", "Show", "Translation*", "UpVectorProperty", "UserProperties",
    "ViewFrustum", "Visibility*", "currentUVSet", "filmboxTypeID", "lockInfluenceWeights",
    "mr displacement*", NULL};

static const char *const material_fields[] = {
    "3dsMax*", "Ambient*", "Bump*", "Diffuse*", "Displacement*", "Emissive*", "Maya*", "MultiLayer",
    "NormalMap", "Opacity", "Reflect*", "ShadingModel", "Shininess*", "Specular*", "Transparen*",
    "VectorDisplacement*", NULL};
/* clang-format on */

const void *pk_find_metadata(const struct aiMetadata *metadata, const char *key,
                             aiMetadataType type)
{
    for (uint32_t i = 0; metadata && i < metadata->mNumProperties; i++)
        if (metadata->mValues[i].mType == type && strcmp(metadata->mKeys[i].data, key) == 0)
            return metadata->mValues[i].mData;
    return NULL;
}

static void add_reals(pk_tree *map, const char *key, const float *values, size_t count)
{
    pk_tree *parent = count == 1 ? map : pk_add_list(map, key);
    for (size_t i = 0; i < count; i++)
        pk_add_real(parent, count == 1 ? key : NULL, values[i]);
}

static void add_metadata(pk_tree *map, const char *key, struct aiMetadataEntry entry)
{
    if (entry.mType == AI_BOOL)
        pk_add_boolean(map, key, *(const bool *)entry.mData);
    else if (entry.mType == AI_INT32)
        pk_add_integer(map, key, *(const int32_t *)entry.mData);
    else if (entry.mType == AI_UINT64)
        pk_add_integer(map, key, *(const int64_t *)entry.mData);
    else if (entry.mType == AI_DOUBLE)
        pk_add_real(map, key, *(const double *)entry.mData);
    else if (entry.mType == AI_FLOAT || entry.mType == AI_AIVECTOR3D)
        add_reals(map, key, entry.mData, entry.mType == AI_FLOAT ? 1 : 3);
    else if (entry.mType == AI_AISTRING)
        pk_add_text(map, key, ((const struct aiString *)entry.mData)->data);
}

const pk_tree *pk_node_properties(pk_conversion *conversion, const struct aiNode *node)
{
    const struct aiMetadata *metadata = node->mMetaData;
    if (!metadata || conversion->dialect != PK_DIALECT_FBX)
        return NULL;
    pk_tree *map = pk_make_tree(conversion->arena);
    for (uint32_t i = 0; i < metadata->mNumProperties; i++)
        if (metadata->mValues[i].mData && !is_listed(metadata->mKeys[i].data, node_fields))
            add_metadata(map, metadata->mKeys[i].data, metadata->mValues[i]);
    return map->first ? map : NULL;
}

const pk_tree *pk_material_properties(pk_conversion *conversion, const struct aiMaterial *material)
{
    static const char prefix[] = "$raw.";
    pk_tree *map = pk_make_tree(conversion->arena);
    for (uint32_t i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        const char *key = property->mKey.data + strlen(prefix);
        if (strncmp(property->mKey.data, prefix, strlen(prefix)) != 0 ||
            property->mSemantic != aiTextureType_NONE || is_listed(key, material_fields))
            continue;
        const void *data = property->mData;
        if (property->mType == aiPTI_String)
            pk_add_text(map, key, property->mData + offsetof(struct aiString, data));
        else if (property->mType == aiPTI_Integer)
            pk_add_integer(map, key, *(const int32_t *)data);
        else if (property->mType == aiPTI_Float)
            add_reals(map, key, data, property->mDataLength / sizeof(float));
    }
    return map->first ? map : NULL;
}
