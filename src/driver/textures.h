/* The way from image files to a console's textures, and from those back to pictures. */
#pragma once

#include "target/target.h"
#include "texture/order.h"

/* Reads and encodes each order's image, several at once, and notes what was chosen or changed. */
bool pk_make_textures(pk_job *job, const pk_texture_rules *rules, pk_texture_orders orders,
                      pk_textures *textures);

/* Makes a PNG of each level of each texture. Where there are
 * several, "a.png" becomes "a.img1.png", "a.mip2.png" or "a.img1.mip2.png". */
bool pk_write_texture_pictures(pk_job *job, pk_textures textures, const char *path,
                               pk_artifact *artifact);
