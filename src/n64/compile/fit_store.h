/* From finished fits to what the rest of the compiler reads. */
#pragma once

#include "n64/compile/fit.h"
#include "n64/compile/surfaces.h"

/* `fitted` starts with a surface for each material. This adds a texture for each load and a surface
 * for each material that uses it, and gives the mesh the UVs that have moved. */
void pk_n64_store_fits(pk_job *job, const pk_n64_fit *fits, uint32_t count,
                       pk_n64_surfaces *fitted);

/* Adds a row for each fit to a list named "textures", and notes the images that lost pixels. */
void pk_n64_report_fits(pk_job *job, const pk_scene *scene, const pk_mesh *mesh,
                        const pk_n64_fit *fits, uint32_t count, pk_tree *list);

/* Makes a load from some columns and rows of an encoded canvas. */
void pk_n64_cut_load(pk_arena *scratch, const pk_texture *canvas, const pk_n64_canvas_span spans[2],
                     pk_n64_texture *load);
