/* The forms that GX textures are written in. Both consoles get the same bytes. */
#pragma once

#include "target/target.h"

extern const pk_texture_form pk_gx_texture_forms[];
extern const pk_file_format pk_gx_texture_block_format;
