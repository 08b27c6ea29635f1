/* Model files to scenes. */
#pragma once

#include "base/platform.h"
#include "scene/scene.h"

/* Reads a model of any format, or an SVG drawing, into an empty scene. Images are named but not
 * loaded. */
bool pk_import_model(pk_job *job, pk_file file, bool ignores_fast64, pk_scene *scene);

/* Fails if the triangles, counting every instance, are too many for so much input. */
bool pk_check_triangle_count(pk_job *job, uint64_t triangle_count, uint64_t input_bytes);

/* Whether the format stores no up axis (STL and PLY). Such a scene comes as it is in the file. */
bool pk_lacks_up_axis(const char *path);
