/* The files that Assimp sees. They pass through here so that only regular files are opened, each is
 * listed for --depfile, and what Assimp would misread is mended or refused first. */
#pragma once

#include "base/maths.h"
#include "base/platform.h"
#include "import/assimp/formats.h"

#include <assimp/cfileio.h>

#define PK_NO_FACES "no faces can be found in it; export a mesh, not only points, lines or lights"

/* What Assimp drops from a material in an OBJ's library. */
typedef struct pk_library_material {
    const char *name;
    const char *folder; /* of the library, from the model's folder */
    pk_vec2 uv_scale, uv_offset;
    bool is_from_blender;
} pk_library_material;

typedef struct pk_source_files {
    pk_job *job;
    const pk_source_format *format;
    pk_file model;
    PK_LIST(pk_file) others;
    PK_LIST(pk_library_material) library;
    bool lacks_library; /* and a note has said so */
} pk_source_files;

/* Checks and mends `files->model`. */
bool pk_prepare_model(pk_source_files *files);

struct aiFileIO pk_file_system(pk_source_files *files);

/* The file that the model means by `name`. NULL, and no error, if there is none. */
const char *pk_find_beside_model(pk_source_files *files, const char *name);

/* The steps of pk_prepare_model, in obj.c, ply.c and stl.c. */
bool pk_prepare_obj(pk_source_files *files);
bool pk_check_ply(pk_job *job, pk_bytes file);
bool pk_prepare_stl(pk_job *job, pk_bytes *file);
