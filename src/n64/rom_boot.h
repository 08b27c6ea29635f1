/* A ROM's boot block, or IPL3: bytes 0x40 to 0xFFF. A console runs it only if it matches the CIC,
 * the cartridge's lock chip, and Nintendo's go on only if the header has a checksum of the program.
 */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Sets the boot block's last four bytes, which must be unused, so that emulators that go by its
 * CRC-32 take it for that of CIC 6102. A console does not. */
void pk_pass_for_6102(uint8_t *rom);

/* Puts in the boot block from a file, and makes the header suit it. The ROM's program runs at
 * 0x80000400, and the ROM has at least a mebibyte after the boot block. */
bool pk_install_ipl3(pk_job *job, const char *path, uint8_t *rom);
