/* The modes and the combiner by the names that every gbi.h gives them. Each function prints one
 * macro that builds the same word again. */
#pragma once

#include "base/bytes.h"
#include "runtime/n64/command.h"

void pk_print_geometry_mode(pk_writer *out, const pk_n64_dialect *dialect, uint32_t clear,
                            uint32_t set);

/* For PK_N64_OTHER_MODE_HIGH and _LOW. */
void pk_print_other_mode_change(pk_writer *out, const pk_n64_command *command);

void pk_print_other_modes(pk_writer *out, uint32_t high, uint32_t low);

/* False, with nothing printed, if an input has no name. */
bool pk_print_combiner(pk_writer *out, pk_gfx command);
