/* Typed arrays in a glTF file. They are decoded straight from the buffer to where they are used. */
#pragma once

#include "import/gltf_document.h"

/* The values are OpenGL's, as in the file. */
typedef enum pk_gltf_component {
    PK_GLTF_INT8 = 5120,
    PK_GLTF_UINT8 = 5121,
    PK_GLTF_INT16 = 5122,
    PK_GLTF_UINT16 = 5123,
    PK_GLTF_UINT32 = 5125,
    PK_GLTF_FLOAT = 5126,
} pk_gltf_component;

typedef struct pk_gltf_accessor {
    const char *use; /* the member that names it, for messages */
    const uint8_t *data;
    uint32_t count, stride_bytes;
    uint32_t width; /* components in an element */
    pk_gltf_component component;
    bool normalised;
} pk_gltf_accessor;

/* The accessor that `key` names, with all its elements known to lie in memory and any sparse ones
 * in place. False if the member is absent, or the job has failed. */
bool pk_gltf_open_accessor(pk_gltf *gltf, const json_t *object, const char *key, uint32_t min_width,
                           uint32_t max_width, pk_gltf_accessor *accessor);

/* Decodes the `count` elements that `picks` lists, or the first ones if it is NULL, to one every
 * `out_stride` floats. A value that is not finite is an error. */
bool pk_gltf_read_floats(pk_gltf *gltf, const pk_gltf_accessor *accessor, const uint32_t *picks,
                         uint32_t count, void *out, uint32_t out_stride);

/* Decodes all the elements of a scalar accessor, each of which must be below `limit`. */
bool pk_gltf_read_indices(pk_gltf *gltf, const pk_gltf_accessor *accessor, uint32_t limit,
                          uint32_t *out);
