/* What differs from one format to the next, once Assimp has read it. */
#pragma once

/* The formats that have rules of their own. */
typedef enum pk_dialect {
    PK_DIALECT_OTHER,
    PK_DIALECT_FBX,
    PK_DIALECT_OBJ,
    PK_DIALECT_COLLADA,
    PK_DIALECT_STL,
    PK_DIALECT_PLY,
    PK_DIALECT_GLTF,
    PK_DIALECT_AMF,
} pk_dialect;

enum {
    /* Formats from before colour management hold what the screen showed, which is sRGB. */
    PK_LINEAR_MATERIALS = 1,
    /* The format is defined as Z up, and Assimp leaves it so. */
    PK_STAYS_Z_UP = 2,
    /* STL's facet normals are often zero or wrong, and Assimp gives some formats' inside out. */
    PK_FALSE_NORMALS = 4,
    /* Assimp gives the faces the wrong way round. */
    PK_CLOCKWISE = 8,
};

typedef struct pk_source_format {
    const char *ending;
    pk_dialect dialect;
    float crease_degrees;
    unsigned traits;
} pk_source_format;

/* Never NULL. */
const pk_source_format *pk_source_format_of(const char *path);
