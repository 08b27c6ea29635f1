/* The way out for a mesh that passes the Super FX's limits. */
#pragma once

#include "target/target.h"

/* A count of triangles, near the most, to which the lowered scene was simplified and then compiled.
 * 0 if none was. It leaves the job's messages alone. */
uint32_t pk_find_fitting_triangles(const pk_job *job, const pk_scene *scene,
                                   const pk_options *options);
