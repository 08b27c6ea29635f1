/* What `info` says of a `.t3dm`. */
#pragma once

#include "target/target.h"

extern const pk_file_format pk_t3d_format;
