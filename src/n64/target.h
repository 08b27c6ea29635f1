/* The forms in which a model can be built for the N64. */
#pragma once

#include "target/target.h"

extern const pk_target pk_n64_target;
