/* glTF 2 and GLB. Assimp misreads valid files of this format, so the reader is our own. */
#pragma once

#include "base/platform.h"
#include "scene/scene.h"

typedef enum pk_gltf_result { PK_GLTF_READ, PK_GLTF_FAILED, PK_GLTF_VERSION_1 } pk_gltf_result;

/* Fills an empty scene with the file's default scene, which may point into `file.bytes`.
 * A glTF 1 file is no error: it leaves the scene empty, for another reader to take. */
pk_gltf_result pk_import_gltf(pk_job *job, pk_file file, bool ignores_fast64, pk_scene *scene);
