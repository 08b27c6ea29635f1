/* The vertex attributes of a glTF mesh. */
#pragma once

#include "import/gltf_document.h"

/* A primitive that has triangles. Primitives may share a large accessor and use little of it, so
 * each takes only the elements that it uses. */
typedef struct pk_gltf_primitive {
    const json_t *attributes, *targets;
    uint32_t material;      /* the file's index, or PK_NONE */
    uint32_t element_count; /* in each of its accessors */
    uint32_t *picks;        /* the element of each of its vertices */
    uint32_t first_vertex, vertex_count;
} pk_gltf_primitive;

/* Fills in the attributes of mesh->vertex_count vertices. An attribute that only some primitives
 * have is neutral in the rest. The "weights" of `morph`, if any, blend in the morph targets. */
bool pk_gltf_read_vertices(pk_gltf *gltf, const pk_gltf_primitive *primitives, uint32_t count,
                           const json_t *morph, pk_mesh *mesh);
