/* What differs from one format to the next, once Assimp has read it. */
#pragma once

#include <stdbool.h>

/* The formats that have rules of their own. */
typedef enum pk_dialect {
    PK_DIALECT_OTHER,
    PK_DIALECT_FBX,
    PK_DIALECT_OBJ,
    PK_DIALECT_COLLADA,
    PK_DIALECT_STL,
    PK_DIALECT_PLY,
    PK_DIALECT_GLTF,
} pk_dialect;

typedef struct pk_source_format {
    const char *ending;
    pk_dialect dialect;
    /* Formats from before colour management hold what the screen showed, which is sRGB. */
    bool has_linear_materials;
    float crease_degrees;
} pk_source_format;

/* Never NULL. */
const pk_source_format *pk_source_format_of(const char *path);
