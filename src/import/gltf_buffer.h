/* Where a glTF file keeps its bytes: URIs, buffers and buffer views. */
#pragma once

#include "import/gltf_document.h"

bool pk_gltf_is_data_uri(const char *uri);
bool pk_gltf_decode_data_uri(pk_gltf *gltf, pk_arena *arena, const char *uri, pk_bytes *bytes);

/* The path that any other URI stands for, in the job's arena. */
const char *pk_gltf_uri_path(pk_gltf *gltf, const char *uri);

/* The bytes of a view, which last until the file has been read. Its buffer is loaded, and the view
 * decompressed, when first needed. */
bool pk_gltf_view(pk_gltf *gltf, uint32_t index, pk_bytes *bytes);
