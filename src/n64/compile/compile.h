/* The N64 compiler: materials, textures, texel coordinates, vertices, batches, their order,
 * commands. */
#pragma once

#include "n64/compile/surfaces.h"
#include "target/options.h"

/* Compiles a lowered scene to a block that the decoder has checked. Adds to `choices` what the
 * block does not show. */
bool pk_n64_compile(pk_job *job, const pk_scene *scene, const pk_options *options, pk_bytes *block,
                    pk_tree *choices);

/* The stages after pk_n64_fit_textures, which may change `fitted`. */
bool pk_n64_compile_surfaces(pk_job *job, const pk_scene *scene, pk_n64_surfaces *fitted,
                             const pk_options *options, pk_bytes *block, pk_tree *choices);

/* Fails if no N64 has the memory for a model, and notes if only an expanded one has. */
bool pk_n64_check_size(pk_job *job, size_t size_bytes);
