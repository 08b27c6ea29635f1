/* libdragon's `.sprite`: a short header, the largest level, a longer header, the other levels and
 * the palette. Its loader takes one version of the longer header and stops at any other. */
#pragma once

#include "target/target.h"

/* The numbers are the choices of --sprite-version, in order. */
enum { PK_SPRITE_VERSION_4, PK_SPRITE_VERSION_6 };

/* Keeps the levels that fit TMEM together, down to 4 texels a side, as libdragon needs. Fails on a
 * palette that is not RGBA16. */
bool pk_encode_sprite(pk_job *job, const pk_texture *texture, int version, pk_bytes *file);

/* Reads either version, and the plain sprites that came before them. */
bool pk_read_sprite(pk_job *job, pk_bytes file, pk_texture *texture);

/* Fails, saying how to unpack it, if libdragon's mkasset has compressed the file. */
bool pk_check_asset_is_plain(pk_job *job, pk_bytes file);

extern const pk_file_format pk_sprite_format;
