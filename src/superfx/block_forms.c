#include "superfx/block_forms.h"

#include "superfx/compile/mesh.h"
#include "superfx/compile/mesh_advice.h"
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

/* Under a budget, the driver looks for what fits. */
static bool compile_model(pk_job *job, const pk_request *request, pk_bytes *block)
{
    const pk_options *options = request->options;
    if (compile_mesh(job, request->scene, options, block))
        return true;
    bool has_budget = options->most_triangles || options->most_bytes || options->budget_ms > 0;
    uint32_t fitting = has_budget ? 0 : pk_find_fitting_triangles(job, request->scene, options);
    if (fitting)
        job->error = pk_format(&job->arena, "%s; it fits with --triangles %u", job->error, fitting);
    return false;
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

static bool compile_prisms(pk_job *job, const pk_request *request, pk_lettering_use use,
                           pk_tree *choices, pk_bytes *block)
{
    uint32_t note_count = job->notes.count;
    pk_lettering lettering;
    if (!pk_compile_lettering(job, request, use, choices, &lettering))
        return false;
    if (!request->options->text && lettering.models.count > 1 &&
        try_as_mesh(job, request, &lettering, block))
        return true;
    if (use == PK_FOR_FULL_BLOCK || pk_sfx_text_fits(&job->arena, &lettering.text))
        return pk_sfx_write_text(job, &lettering.text, &lettering.palette, block);
    job->notes.count = note_count;
    choices->first = choices->last = NULL; /* the letters are all that a target chooses here */
    return compile_prisms(job, request, PK_FOR_FULL_BLOCK, choices, block);
}

static bool compile(pk_job *job, const pk_request *request, pk_tree *choices, pk_bytes *block)
{
    return request->scene->prisms.count ? compile_prisms(job, request, PK_FOR_BLOCK, choices, block)
                                        : compile_model(job, request, block);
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
