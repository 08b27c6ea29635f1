/* From the vertices of a draw to the inputs of the transform unit. */
#pragma once

#include "gx/render/commands.h"
#include "gx/render/transform.h"

/* Reads the first `input_count` of pk_gx_input, and the matrix indices, of `inputs->count`
 * vertices. What the format does not send stays as it was. Fails on an index past memory. */
bool pk_gx_fetch(pk_job *job, const pk_gx_draw_call *draw, pk_bytes memory,
                 const uint8_t *const *vertices, int input_count, pk_gx_inputs *inputs);
