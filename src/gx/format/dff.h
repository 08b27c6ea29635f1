/* Dolphin's FIFO log: frames of GX commands and the memory that they read, which Dolphin plays with
 * no PowerPC code. Between pk_begin_dff and pk_finish_dff, the GX calls of this thread go into it.
 */
#pragma once

#include "base/bytes.h"
#include "base/color.h"
#include "base/job.h"
#include "runtime/gx/bare/context.h"

typedef struct pk_dff pk_dff;

/* The log starts with a frame that only clears the screen, and then in pk_gx_reset's state. */
pk_dff *pk_begin_dff(pk_job *job, bool is_wii, pk_rgba background);

/* Puts bytes in the console's memory, aligned to 32. GX calls may then be given pointers into them.
 * They must stay as they are until the log is finished. */
void pk_load_into_dff(pk_dff *dff, pk_bytes bytes);

/* Draws a triangle of no area with map 0, which is enough for Dolphin to dump that texture. It
 * changes the vertex format and the TEV. */
void pk_touch_dff_texture(void);

/* Makes Dolphin dump the picture so far, or its 24 bits of depth, as a texture of 640 x 480. Its
 * frame dumps are no substitute: they have been through YUV. */
void pk_capture_dff_picture(pk_dff *dff, bool depth);

/* Shows the picture and clears it. */
void pk_end_dff_frame(pk_dff *dff);

/* The frames that have been ended. Fails if the console's memory was too small. */
bool pk_finish_dff(pk_dff *dff, pk_bytes *file);
