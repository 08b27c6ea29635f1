/* A software RDP: raw commands and RDRAM in, the hardware's own pixels out, the same on any thread
 * count and instruction set. docs/rdp.md has the rules, and lists the states that are refused. */
#pragma once

#include "base/job.h"
#include "runtime/n64/rdp.h"

/* The console's memory from address 0, big-endian. RDRAM has a ninth bit in each byte, which only
 * the RDP and the VI see: there they keep the low bits of a pixel's coverage and depth slope. */
typedef struct pk_rdram {
    uint8_t *bytes;
    uint8_t *hidden_bits; /* a value from 0 to 3 for every two bytes */
    uint32_t size_bytes;
} pk_rdram;

/* Zeroed memory, with the slack after its end that the RDP's wide reads need. */
pk_rdram pk_make_rdram(pk_arena *arena, uint32_t size_bytes);

/* The depth test's result for a pixel. One that has no coverage, or that the alpha compare
 * rejects, has failed; one that passes in a mode that leaves depth alone is only tested. */
typedef enum pk_rdp_depth_use {
    PK_RDP_NO_DEPTH,
    PK_RDP_DEPTH_TESTED,
    PK_RDP_DEPTH_WRITTEN,
    PK_RDP_DEPTH_USES
} pk_rdp_depth_use;

/* Exact counts of the work. */
typedef struct pk_rdp_counts {
    uint64_t triangles, rectangles, spans;
    /* Every pixel that a span steps over, by [two cycles][colour is read][pk_rdp_depth_use]. */
    uint64_t pixels[2][2][PK_RDP_DEPTH_USES];
    uint64_t pixels_written; /* of those */
    uint64_t fill_pixels;    /* in fill mode */
    uint64_t tmem_loads, tmem_bytes;
} pk_rdp_counts;

/* Whole commands, whose work is added to `counts` unless that is NULL. Runs may share counts, so a
 * caller can keep one for each material. */
typedef struct pk_rdp_run {
    const pk_gfx *words;
    uint32_t word_count;
    pk_rdp_counts *counts;
} pk_rdp_run;

typedef struct pk_rdp_frame {
    pk_rdram memory; /* from pk_make_rdram */
    const pk_rdp_run *runs;
    uint32_t run_count;
    /* NULL, or a count for each of the first `overdraw_pixels` of the colour image. It grows by
     * one, up to 255, whenever a pixel has coverage outside fill mode, hidden or not. */
    uint8_t *overdraw;
    uint32_t overdraw_pixels;
} pk_rdp_frame;

/* Runs the commands in order on an RDP whose registers and TMEM start as zeros. A state that it
 * does not cover, or an address outside the memory, is an error that names the command. Nothing
 * stays allocated in the job. */
bool pk_rdp_draw(pk_job *job, const pk_rdp_frame *frame);
