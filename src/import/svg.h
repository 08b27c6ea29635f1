/* SVG drawings to prisms. */
#pragma once

#include "base/platform.h"
#include "scene/scene.h"

/* Fills an empty scene with a prism, a node and a material for each colour that the drawing
 * shows. Its longest side is 1 metre and its middle the origin. The prisms have no depth yet. */
bool pk_import_svg(pk_job *job, pk_bytes file, pk_scene *scene);
