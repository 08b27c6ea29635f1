/* The cameras through which a model is measured. */
#pragma once

#include "n64/format/layout.h"
#include "runtime/common/camera.h"

typedef PK_LIST(pk_camera) camera_list;

/* The preview's, from below to above. */
enum { VIEWS_FROM_AROUND = 24 };
pk_view view_from_around(int number);

/* `walk` has 64 cameras on a grid at eye height, whose view is 60 degrees high and reaches from
 * 0.25 to 100 metres. `around` has those above. Any other name has none. */
camera_list place_cameras(pk_job *job, const pk_n64_block *block, const char *name);
