/* Commands as the gsSP and gsDP macros that N64 programmers read. Listings and C source share it.
 */
#pragma once

#include "base/bytes.h"
#include "runtime/n64/command.h"

/* Prints an address as the output form names it. */
typedef struct pk_address_printer {
    void (*print)(const void *context, pk_writer *out, uint32_t address);
    const void *context;
} pk_address_printer;

/* Prints an initialiser of a Gfx that has the command's very words. */
void pk_print_n64_command(pk_writer *out, const pk_n64_dialect *dialect,
                          const pk_n64_command *command, const pk_address_printer *addresses);
