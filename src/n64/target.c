#include "n64/target.h"

#include "n64/compile/compile.h"

static bool build_block(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes block;
    if (!pk_n64_compile(job, request->scene, request->options, &block, artifact->choices))
        return false;
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path, block});
    return true;
}

static const pk_output_form forms[] = {{".bin", build_block}, {NULL, NULL}};

const pk_target pk_n64_target = {"n64", forms};
