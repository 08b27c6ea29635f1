/* The bounding volume hierarchy over a model's objects, with which a game culls them. */
#pragma once

#include "n64/tiny3d/model.h"

bool pk_t3d_make_tree(pk_job *job, pk_t3d_model *model);
