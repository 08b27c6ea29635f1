/* The .z64: the demo of runtime/n64/demo, a model for it to show, and a boot block. */
#pragma once

#include "base/bytes.h"
#include "target/options.h"

/* The start of the ROM, with our boot block. It is empty in a build that had no cross compiler. */
extern const pk_bytes pk_n64_demo;

/* `block` is valid. Of the options it takes the view and the boot block's path. */
bool pk_write_z64(pk_job *job, pk_bytes demo, pk_bytes block, const pk_options *options,
                  pk_bytes *rom);

bool pk_is_z64(pk_bytes file);

/* Makes a ROM of a program that was linked with runtime/n64/console: pads it to what a boot block
 * loads, and treats its boot block as the demo's. */
bool pk_finish_z64(pk_job *job, pk_bytes program, const pk_options *options, pk_bytes *rom);
