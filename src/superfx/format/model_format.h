/* The Super FX `.bin`, for `info` and `render`. */
#pragma once

#include "target/target.h"

extern const pk_file_format pk_sfx_model_format;
