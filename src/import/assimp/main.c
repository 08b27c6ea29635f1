/* polykiln-assimp MODEL writes the model's scene to standard output, as import/wire.h lays it out.
 * A fault in the model is part of that answer, so the exit status is still 0. */
#include "import/assimp/convert.h"
#include "import/assimp/iqm.h"
#include "import/child.h"
#include "import/wire.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <stdlib.h>

static void out_of_memory(void)
{
    _Exit(PK_CHILD_OUT_OF_MEMORY);
}

/* Whether a texture is projected, as from a sphere or a plane, in place of having UVs. */
static bool has_projection(const struct aiScene *source)
{
    for (uint32_t i = 0; i < source->mNumMaterials; i++) {
        int mapping = aiTextureMapping_UV;
        aiGetMaterialIntegerArray(source->mMaterials[i], AI_MATKEY_MAPPING_DIFFUSE(0), &mapping,
                                  NULL);
        if (mapping != aiTextureMapping_UV)
            return true;
    }
    return false;
}

/* Assimp's message may quote any file that it has read, and a model can name any file. */
static void refuse(pk_job *job, const pk_source_files *files)
{
    if (strstr(aiGetErrorString(), "bad_alloc"))
        out_of_memory();
    bool may_quote = files->format->dialect == PK_DIALECT_OBJ || !files->others.count;
    pk_fail(job, "this %s file is damaged, cut short or of a kind that Assimp cannot read: %s",
            pk_path_ending(files->model.path),
            may_quote ? aiGetErrorString() : "the fault may lie in a file that it names");
}

/* No other post-processing is asked for: Assimp's welding ignores colours and weights, its
 * triangulation spoils concave polygons, and its validation refuses files that can be used. */
static const struct aiScene *run_assimp(pk_job *job, pk_source_files *files)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);

    struct aiFileIO system = pk_file_system(files);
    const struct aiScene *source =
        aiImportFileExWithProperties(files->model.path, 0, &system, settings);
    aiReleasePropertyStore(settings);
    if (source && has_projection(source))
        source = aiApplyPostProcessing(source, aiProcess_GenUVCoords);
    if (!source)
        refuse(job, files);
    return job->error ? NULL : source;
}

static bool import(pk_job *job, const char *path, pk_scene *scene)
{
    pk_source_files files = {.job = job, .model.path = path, .format = pk_source_format_of(path)};
    if (!pk_read_file(job, &job->arena, path, &files.model.bytes))
        return false;
    job->files_read.count = 0; /* the parent has listed the model */
    pk_child_limits limits = pk_limits_for_file(files.model.bytes.size);
    pk_limit_process(limits.memory_bytes, limits.cpu_seconds);

    const char *ending = pk_path_ending(path);
    if (!*ending || !aiIsExtensionSupported(ending))
        return pk_fail(job, "its name does not end like that of a model that polykiln reads; the "
                            "usual endings are .glb, .gltf, .fbx, .obj, .dae, .stl and .ply");
    if (!pk_prepare_model(&files))
        return false;
    const struct aiScene *source = run_assimp(job, &files);
    if (source && pk_has_ending(path, ".iqm") &&
        !pk_add_iqm_rig(job, files.model.bytes, (struct aiScene *)source))
        return false;
    return source && pk_convert_scene(&files, source, scene);
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 2) {
        fputs(PK_CHILD_PROGRAM " reads models for polykiln, which runs it when needed\n", stderr);
        return 2;
    }
    pk_prepare_heap(); /* Assimp fills a buffer of 16 MB for even the smallest OBJ file */
    pk_job job = pk_make_job();
    job.arena.out_of_memory = out_of_memory;
    pk_scene scene = {0};
    import(&job, arguments[1], &scene);

    pk_writer answer = {.arena = &job.arena};
    pk_send_scene(&answer, &job, &scene);
    bool sent = fwrite(answer.data, 1, answer.size, stdout) == answer.size && fflush(stdout) == 0;
    /* Taking Assimp's scene apart would only keep the parent waiting. */
    _Exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
}
