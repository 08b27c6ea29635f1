#include "superfx/target.h"

#include "superfx/game_forms.h"

static const pk_output_form forms[] = {
    {".letter", pk_build_letter},
    {".asm", pk_build_patch},
    {NULL, NULL},
};

const pk_target pk_snes_target = {"snes", forms, .accepts_prisms = true};
