/* The parent's side of polykiln-assimp. Assimp can crash, hang or ask for gigabytes on a damaged
 * file, and takes milliseconds to load, so it runs as a program of its own. */
#pragma once

#include "base/platform.h"
#include "scene/scene.h"

#define PK_CHILD_PROGRAM "polykiln-assimp"

/* The child's exit status when it reaches its memory limit. */
enum { PK_CHILD_OUT_OF_MEMORY = 3 };

typedef struct pk_child_limits {
    size_t memory_bytes;
    int cpu_seconds;
} pk_child_limits;

pk_child_limits pk_limits_for_file(size_t size_bytes);

/* Has the child read the file at `file.path`, and takes over its scene, notes and error. */
bool pk_import_in_child(pk_job *job, pk_file file, pk_scene *scene);
