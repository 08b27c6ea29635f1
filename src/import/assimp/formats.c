#include "import/assimp/formats.h"

#include "base/text.h"

/* Sculpted and scanned shapes are smooth unless an edge is nearly square. STL comes mostly from
 * CAD, where a chamfer of 45 degrees is meant to show. */
enum { ORGANIC_DEGREES = 80, MACHINED_DEGREES = 30, FLAT_DEGREES = 0 };

static const pk_source_format formats[] = {
    {".fbx", PK_DIALECT_FBX, true, ORGANIC_DEGREES},
    {".obj", PK_DIALECT_OBJ, true, ORGANIC_DEGREES},
    {".dae", PK_DIALECT_COLLADA, true, ORGANIC_DEGREES},
    {".zae", PK_DIALECT_COLLADA, true, ORGANIC_DEGREES},
    {".stl", PK_DIALECT_STL, false, MACHINED_DEGREES},
    {".ply", PK_DIALECT_PLY, false, ORGANIC_DEGREES},
    {".gltf", PK_DIALECT_GLTF, true, FLAT_DEGREES},
    {".glb", PK_DIALECT_GLTF, true, FLAT_DEGREES},
    {".3mf", PK_DIALECT_OTHER, false, MACHINED_DEGREES},
    {".amf", PK_DIALECT_OTHER, false, MACHINED_DEGREES},
    {".dxf", PK_DIALECT_OTHER, false, MACHINED_DEGREES},
    {".ifc", PK_DIALECT_OTHER, false, MACHINED_DEGREES},
    {NULL, PK_DIALECT_OTHER, false, ORGANIC_DEGREES},
};

const pk_source_format *pk_source_format_of(const char *path)
{
    const pk_source_format *format = formats;
    while (format->ending && !pk_has_ending(path, format->ending))
        format++;
    return format;
}
