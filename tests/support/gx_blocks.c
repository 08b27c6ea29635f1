#include "support/gx_blocks.h"

#include "gx/compile/compile.h"
#include "gx/target.h"
#include "support/support.h"

const pk_gx_preview *compile_gx_preview(pk_job *job, const pk_scene *scene, pk_options options)
{
    pk_request request = {.scene = scene, .options = &options, .target = &pk_wii_target};
    pk_bytes bytes;
    pk_renderer renderer = {0};
    if (pk_gx_compile(job, &request, &bytes, pk_make_tree(&job->arena)))
        pk_gx_open_renderer(job, bytes, &renderer);
    assert_job_succeeded(job);
    return renderer.model;
}

void assert_gx_damage_refused(pk_job *job, pk_bytes block, const uint8_t *at, int value,
                              const char *cause)
{
    uint8_t *copy = PK_COPY(&job->arena, block.data, block.size);
    copy[at - block.data] = (uint8_t)value;
    assert_false(pk_gx_validate(job, (pk_bytes){copy, block.size}, &(pk_gx_block){0}));
    assert_contains(job->error, "at offset 0x");
    assert_failed_with(job, cause);
}
