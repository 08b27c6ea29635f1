/* N64 textures on their own, as a `.bin`, as C or as a `.sprite`. */
#pragma once

#include "target/target.h"

extern const pk_texture_form pk_n64_texture_forms[];
extern const pk_file_format pk_n64_texture_block_format;
