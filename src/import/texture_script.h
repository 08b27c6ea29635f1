/* The `.scf` scripts of devkitPro's gxtexconv: one `<filepath="a.png" id="a" colfmt=14 />` for each
 * image. docs/textures.md lists the attributes. */
#pragma once

#include "base/platform.h"
#include "texture/order.h"

/* Appends an order for each entry, starting from `defaults`. Format numbers are those of `rules`.
 * `script` is followed by a zero byte. */
bool pk_read_texture_script(pk_job *job, pk_file script, const pk_texture_rules *rules,
                            const pk_texture_recipe *defaults, pk_texture_orders *orders);
