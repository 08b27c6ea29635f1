/* Runs ROMs and raw RDP commands in cen64, whose RDP is bit-exact. */
#pragma once

#include "base/color.h"
#include "n64/render/rdp.h"
#include "support/support.h"

/* Boots a ROM, whose boot block must leave its last four bytes unused, with a stand-in for the PIF.
 * Returns what it prints through the IS-Viewer before a line that starts with END. */
const char *run_in_cen64(pk_job *job, pk_bytes rom);

/* The bytes that a program printed with emulator/console/n64_print.h. */
pk_bytes parse_printed_words(pk_job *job, const char *text);

typedef struct shown_frame {
    uint32_t address;
    pk_pixels picture;
} shown_frame;

/* The first two frames that a ROM of runtime/n64/console shows. It must leave the last 64 KiB of
 * the first mebibyte of memory alone. */
void watch_in_cen64(pk_job *job, const char *path, shown_frame frames[2]);

/* The memory below belongs to the program that feeds the RDP, and that above to the commands. */
enum { CEN64_FIRST_ADDRESS = 0x4000, CEN64_END_ADDRESS = 0x600000 };

typedef struct cen64_frame {
    pk_rdp_frame frame;                    /* its memory is read, and stays as it is */
    uint32_t result_address, result_bytes; /* multiples of 4 */
    pk_bytes result;                       /* filled in: that part of cen64's memory afterwards */
} cen64_frame;

/* Draws the frames in one run. Registers, TMEM and the hidden bits carry over from one to the next,
 * so each frame must set all that it uses. */
void draw_in_cen64(pk_job *job, cen64_frame *frames, uint32_t count);
