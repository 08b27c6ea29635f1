/* What a console's folder offers the driver: ways to build, and formats that it can read back. */
#pragma once

#include "base/platform.h"
#include "scene/scene.h"
#include "target/options.h"
#include "texture/texture.h"

typedef struct pk_request {
    /* Lowered by the driver: meshes.items[0] is the whole model, posed and in model space, with at
     * least one triangle and a unit normal at every vertex. The images in use have their pixels,
     * and no alpha mode is unstated. Only for a target that accepts prisms, text and drawings stay
     * prisms instead, and there is no mesh. */
    const pk_scene *scene;
    const pk_options *options;
    const struct pk_target *target;
    const char *output_path;
} pk_request;

/* The result of a build. Only the command line writes it to disk. */
typedef struct pk_artifact {
    PK_LIST(pk_file) files; /* the one at `output_path` first */
    pk_tree *choices;       /* what the compiler decided and the bytes do not show */
} pk_artifact;

typedef struct pk_output_form {
    const char *ending;
    bool (*build)(pk_job *job, const pk_request *request, pk_artifact *artifact);
    /* The names, between spaces, of the options that it takes and not every form does. */
    const char *options;
} pk_output_form;

/* Those that any form with bones and a level takes, and those that any block of meshes does. */
#define PK_RIG_AND_LEVEL_OPTIONS "clips clip-error bones collision"
#define PK_BLOCK_OPTIONS PK_RIG_AND_LEVEL_OPTIONS " parts no-zbuffer chunks lods lod-error"

/* A container for the textures of the `texture` command. */
typedef struct pk_texture_form {
    const char *ending;
    /* There is at least one texture. Their names are users' text, and may repeat. The request has
     * no scene. */
    bool (*write)(pk_job *job, pk_textures textures, const pk_request *request,
                  pk_artifact *artifact);
} pk_texture_form;

typedef struct pk_target {
    const char *name;
    const pk_output_form *forms; /* ".bin" first; ends with a NULL ending */
    bool accepts_prisms;
    bool accepts_bones;         /* or else it gets the rest pose, and the scene's rig is empty */
    bool ignores_specular_maps; /* so they are neither looked for nor decoded */
    const pk_texture_rules *texture_rules; /* NULL if the console has no textures */
    const pk_texture_form *texture_forms;  /* ends with a NULL ending */
} pk_target;

/* A kind of compiled file. Each function validates the bytes, and trusts nothing in them. Files
 * that they name are looked for from the job's subject, which is their path. */
typedef struct pk_file_format {
    bool (*probe)(pk_file file);
    bool (*describe)(pk_job *job, pk_bytes bytes, pk_tree *report);
    bool (*disassemble)(pk_job *job, pk_bytes bytes, pk_writer *listing);
    /* NULL if the format holds none. Their texels may point into `bytes`. */
    bool (*read_textures)(pk_job *job, pk_bytes bytes, pk_textures *textures);
    /* NULL if the format holds no model. The renderer may point into `bytes`. */
    bool (*open_renderer)(pk_job *job, pk_bytes bytes, pk_renderer *renderer);
} pk_file_format;
