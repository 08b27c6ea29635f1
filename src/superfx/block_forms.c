#include "superfx/block_forms.h"

#include "superfx/compile/lettering.h"
#include "superfx/compile/mesh.h"
#include "superfx/rom.h"

static bool compile(pk_job *job, const pk_request *request, pk_tree *choices, pk_bytes *block)
{
    if (request->scene->prisms.count) {
        pk_lettering lettering;
        return pk_compile_lettering(job, request, PK_FOR_BLOCK, choices, &lettering) &&
               pk_sfx_write_text(job, &lettering.text, &lettering.palette, block);
    }
    pk_sfx_mesh mesh;
    pk_sfx_palette palette;
    return pk_compile_sfx_mesh(job, request->scene, request->options, &mesh, &palette) &&
           pk_sfx_write_mesh(job, &mesh, &palette, block);
}

bool pk_build_sfx_block(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_file file = {request->output_path};
    if (!compile(job, request, artifact->choices, &file.bytes))
        return false;
    PK_PUSH(&job->arena, &artifact->files, file);
    return true;
}

bool pk_build_sfx_source(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes block;
    return compile(job, request, artifact->choices, &block) &&
           pk_sfx_write_source(job, block, request->output_path, artifact);
}

bool pk_build_sfx_rom(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    /* No game places this mesh, so it turns about its middle and fills the picture. */
    pk_options centred = *request->options;
    centred.origin = PK_ORIGIN_CENTRE;
    pk_request demo = *request;
    if (request->scene->prisms.count == 0)
        demo.options = &centred;

    pk_bytes block;
    pk_file file = {request->output_path};
    if (!compile(job, &demo, artifact->choices, &block) ||
        !pk_sfx_make_rom(job, block, pk_path_stem(&job->arena, file.path), &file.bytes))
        return false;
    PK_PUSH(&job->arena, &artifact->files, file);
    return true;
}
