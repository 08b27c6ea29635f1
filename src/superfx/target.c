#include "superfx/target.h"

static const pk_output_form forms[] = {{NULL, NULL}};

const pk_target pk_snes_target = {"snes", forms};
