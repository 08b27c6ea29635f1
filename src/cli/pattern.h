/* Paths that name a file for each input: "out/%.bin", where '%' is the input's name without its
 * folder and ending and "%%" is '%', and "out/", which is short for "out/%" and the usual ending.
 */
#pragma once

#include "cli/cli.h"

/* False for NULL, and where the '%' has come from the only input's own name, as when a makefile
 * turns "a%20b.glb" into "a%20b.bin". */
bool is_pattern(pk_arena *arena, const invocation *call, const char *path);

/* The path for one of the call's inputs. One that is no pattern loses only the doubling of '%'. */
const char *fill_pattern(pk_arena *arena, const invocation *call, const char *path, uint32_t input,
                         const char *usual_ending);
