/* The sprites and clip files of a model: where a build puts them, and where a reader finds them.
 * A libdragon project packs its `filesystem/` folder, and opens what is in it as `rom:/`. */
#pragma once

#include "n64/tiny3d/model.h"
#include "target/target.h"

typedef struct pk_t3d_outlet {
    pk_job *job;
    const pk_request *request;
    pk_artifact *artifact;
} pk_t3d_outlet;

/* Adds a file beside the model, named as the model but for its ending, which becomes `suffix`.
 * Returns the path that the game opens. */
const char *pk_t3d_add_asset(const pk_t3d_outlet *outlet, const char *suffix, pk_bytes bytes);

/* A model with all that it names. */
typedef struct pk_t3d_bundle {
    pk_t3d_model model;
    pk_textures sprites;                     /* each fits TMEM, and is named by its path */
    uint32_t (*sprites_of)[PK_T3D_TEXTURES]; /* for each material; PK_NONE for none */
    size_t sprite_bytes, stream_bytes;
} pk_t3d_bundle;

/* `file` is the job's subject. What it names comes from the disk, unless `built` holds the model.
 */
bool pk_t3d_open(pk_job *job, pk_bytes file, const pk_artifact *built, pk_t3d_bundle *bundle);
