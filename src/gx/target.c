#include "gx/target.h"

#include "gx/texture/formats.h"
#include "gx/texture/output.h"

static const pk_output_form forms[] = {{NULL, NULL}};

const pk_target pk_gamecube_target = {
    .name = "gamecube",
    .forms = forms,
    .texture_rules = &pk_gx_texture_rules,
    .texture_forms = pk_gx_texture_forms,
};

const pk_target pk_wii_target = {
    .name = "wii",
    .forms = forms,
    .texture_rules = &pk_gx_texture_rules,
    .texture_forms = pk_gx_texture_forms,
};
