/* Physically based materials to the Blinn-Phong highlights that consoles can draw. */
#pragma once

#include "scene/scene.h"

/* `reflectance` is the colour of a reflection seen head on. A rough material is left matte. */
void pk_set_highlight(pk_material *material, pk_color reflectance, float roughness);

/* The reflectance of a material whose `specular` is 1 for an ordinary non-metal. */
pk_color pk_reflectance(pk_color base, float metallic, float specular);
