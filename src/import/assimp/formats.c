#include "import/assimp/formats.h"

#include "base/text.h"

/* Sculpted and scanned shapes are smooth unless an edge is nearly square. STL comes mostly from
 * CAD, where a chamfer of 45 degrees is meant to show. */
enum { ORGANIC_DEGREES = 80, MACHINED_DEGREES = 30, FLAT_DEGREES = 0 };

static const pk_source_format formats[] = {
    {".fbx", PK_DIALECT_FBX, ORGANIC_DEGREES, PK_LINEAR_MATERIALS},
    {".obj", PK_DIALECT_OBJ, ORGANIC_DEGREES, PK_LINEAR_MATERIALS},
    {".dae", PK_DIALECT_COLLADA, ORGANIC_DEGREES, PK_LINEAR_MATERIALS},
    {".zae", PK_DIALECT_COLLADA, ORGANIC_DEGREES, PK_LINEAR_MATERIALS},
    {".gltf", PK_DIALECT_GLTF, FLAT_DEGREES, PK_LINEAR_MATERIALS},
    {".glb", PK_DIALECT_GLTF, FLAT_DEGREES, PK_LINEAR_MATERIALS},
    {".stl", PK_DIALECT_STL, MACHINED_DEGREES, PK_FALSE_NORMALS},
    {".ply", PK_DIALECT_PLY, ORGANIC_DEGREES, 0},
    {".3mf", PK_DIALECT_OTHER, MACHINED_DEGREES, PK_STAYS_Z_UP},
    {".amf", PK_DIALECT_AMF, MACHINED_DEGREES, PK_STAYS_Z_UP},
    {".dxf", PK_DIALECT_OTHER, MACHINED_DEGREES, 0},
    {".ifc", PK_DIALECT_OTHER, MACHINED_DEGREES, 0},
    {".smd", PK_DIALECT_OTHER, ORGANIC_DEGREES, PK_STAYS_Z_UP},
    {".ogex", PK_DIALECT_OTHER, ORGANIC_DEGREES, PK_STAYS_Z_UP},
    {".cob", PK_DIALECT_OTHER, ORGANIC_DEGREES, PK_STAYS_Z_UP},
    {".scn", PK_DIALECT_OTHER, ORGANIC_DEGREES, PK_STAYS_Z_UP},
    {".hmp", PK_DIALECT_OTHER, ORGANIC_DEGREES, PK_STAYS_Z_UP | PK_FALSE_NORMALS | PK_CLOCKWISE},
    {".mdl", PK_DIALECT_OTHER, ORGANIC_DEGREES, PK_FALSE_NORMALS},
    {NULL, PK_DIALECT_OTHER, ORGANIC_DEGREES, 0},
};

const pk_source_format *pk_source_format_of(const char *path)
{
    const pk_source_format *format = formats;
    while (format->ending && !pk_has_ending(path, format->ending))
        format++;
    return format;
}
