/* The GameCube and the Wii, which have the same graphics processor. */
#pragma once

#include "target/target.h"

extern const pk_target pk_gamecube_target, pk_wii_target;
