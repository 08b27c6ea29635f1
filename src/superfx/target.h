/* The SNES with a Super FX chip. */
#pragma once

#include "target/target.h"

extern const pk_target pk_snes_target;
