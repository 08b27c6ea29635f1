/* The N64's combiner as TEV stages. */
#pragma once

#include "gx/compile/materials.h"

/* Gives a material its maps, constants and stages from its Fast64 data. */
bool pk_gx_translate_combiner(pk_job *job, const pk_material *source, pk_gx_material *lowered);
