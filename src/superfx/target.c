#include "superfx/target.h"

#include "superfx/block_forms.h"
#include "superfx/game_forms.h"

static const pk_output_form forms[] = {
    {".bin", pk_build_sfx_block}, {".s", pk_build_sfx_source},          {".sfc", pk_build_sfx_rom},
    {".letter", pk_build_letter}, {".asm", pk_build_patch, "pointers"}, {NULL, NULL},
};

const pk_target pk_snes_target = {"snes", forms, .accepts_prisms = true,
                                  .ignores_specular_maps = true};
