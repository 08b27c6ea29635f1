/* A frame's time on a console with the block's microcode: exact counts of the work, times published
 * rates. */
#pragma once

#include "n64/render/recording.h"
#include "target/view.h"

/* The indices of a pk_frame_cost. */
enum { PK_STAGE_RSP, PK_STAGE_RDP };

/* Draws a validated block through any camera, and otherwise works as a renderer's `estimate`. */
bool pk_n64_estimate(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                     const pk_view *view, pk_frame_cost *frame, pk_frame_cost *materials);

bool pk_n64_estimate_with(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                          const pk_view *view, const pk_n64_sequel *sequel, pk_frame_cost *frame,
                          pk_frame_cost *materials);

double pk_rdp_ms(const pk_rdp_counts *counts);
