/* Pictures of an N64 model: the player, the RDP and the VI, one after another. */
#pragma once

#include "n64/render/recording.h"
#include "target/view.h"

bool pk_n64_open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer);

/* Draws a validated block through any camera, in 320 by 240 pixels. Of the view it takes only what
 * to show and the filter. */
bool pk_n64_draw(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                 const pk_view *view, pk_pixels picture);

bool pk_n64_draw_with(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                      const pk_view *view, const pk_n64_sequel *sequel, pk_pixels picture);
