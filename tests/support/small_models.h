/* The least that a test of the command line needs, written into the test's folder. */
#pragma once

#include "base/job.h"

/* A PNG whose pixels depend on the seed. */
void write_noise_png(pk_job *job, const char *name, int side, int seed);

/* STEM.obj, a triangle, and STEM.mtl, which gives it the texture. */
void write_textured_obj(pk_job *job, const char *stem, const char *texture);

/* A glTF file whose mesh 0 is a triangle with material 0. Accessors 2 and 3 are two times and two
 * translations. `members` are JSON, and give the nodes and the materials. */
void write_triangle_gltf(pk_job *job, const char *name, const char *members);
