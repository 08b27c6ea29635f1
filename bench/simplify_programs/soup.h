/* Triangles as text that another program can read and write with no importer between. A line holds
 * a corner: its material, position, normal, UV and colour. */
#pragma once

#include "base/job.h"
#include "scene/scene.h"

void print_soup(const pk_mesh *mesh);

/* The mesh has the attributes that `like` has. */
bool read_soup(pk_job *job, const char *path, const pk_mesh *like, pk_mesh *mesh);
