#include "superfx/block_forms.h"

#include "superfx/compile/mesh.h"
#include "superfx/compile/mesh_parts.h"
#include "superfx/rom.h"

static bool compile_mesh(pk_job *job, const pk_scene *scene, const pk_options *options,
                         pk_bytes *block)
{
    pk_sfx_mesh mesh;
    pk_sfx_palette palette;
    return pk_compile_sfx_mesh(job, scene, options, &mesh, &palette) &&
           pk_sfx_write_mesh(job, &mesh, &palette, block);
}

/* Failing is no error, since the parts can still be drawn one by one. */
static bool try_as_mesh(pk_job *job, const pk_request *request, const pk_lettering *lettering,
                        pk_bytes *block)
{
    static const float tolerances_units[] = {1, 2, 4};
    pk_options options = *request->options;
    options.origin = PK_ORIGIN_CENTRE;
    pk_scene scene;
    bool colors_meet = pk_colors_meet(&job->arena, request->scene);
    for (size_t i = 0; colors_meet && i < PK_COUNT(tolerances_units); i++) {
        if (pk_extrude_drawing(job, request->scene, lettering, tolerances_units[i], &scene) &&
            compile_mesh(job, &scene, &options, block))
            return true;
        job->error = NULL;
    }
    scene = pk_join_parts(&job->arena, request->scene, lettering);
    if (compile_mesh(job, &scene, &options, block))
        return true;
    job->error = NULL;
    pk_note(job,
            "the drawing's %u parts pass the limits of one mesh, so they are drawn one by one, and "
            "from the side a far one may cover a near one",
            lettering->models.count);
    return false;
}

static bool compile(pk_job *job, const pk_request *request, pk_tree *choices, pk_bytes *block)
{
    if (request->scene->prisms.count == 0)
        return compile_mesh(job, request->scene, request->options, block);
    pk_lettering lettering;
    if (!pk_compile_lettering(job, request, PK_FOR_BLOCK, choices, &lettering))
        return false;
    bool is_in_parts = !request->options->text && lettering.models.count > 1;
    return (is_in_parts && try_as_mesh(job, request, &lettering, block)) ||
           pk_sfx_write_text(job, &lettering.text, &lettering.palette, block);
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
