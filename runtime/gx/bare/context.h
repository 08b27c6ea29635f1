/* Where the GX calls of gccore.h send their commands, and what they remember.
 *
 * A call changes a shadow of the registers, and whatever has changed is sent before the next draw
 * or copy. The calls take no context, as libogc's take none, so one is current: on the host, one
 * for each thread. */
#pragma once

#include "../registers.h"
#include "gccore.h"

#include <stdbool.h>

typedef struct pk_gx_sink {
    /* Takes the low 1, 2 or 4 bytes of `value`, to be stored big-endian. */
    void (*write)(void *owner, uint32_t value, int size_bytes);
    uint32_t (*physical_address)(void *owner, const void *memory);
    void *owner;
} pk_gx_sink;

typedef struct pk_gx_shadow {
    uint32_t values[PK_BP_REGISTER_COUNT];
    uint32_t known[PK_BP_REGISTER_COUNT / 32], unsent[PK_BP_REGISTER_COUNT / 32];
} pk_gx_shadow;

typedef struct pk_gx_context {
    pk_gx_sink sink;
    pk_gx_shadow bp, cp, xf;
    uint8_t tlut_formats[PK_GX_TLUT_COUNT];
    uint32_t copy_format, copy_stride;
    bool copy_halves;
} pk_gx_context;

/* Makes the context current, and resets GX. */
void pk_gx_open(pk_gx_context *context, pk_gx_sink sink);
void pk_gx_close(void);

/* Sets the whole frame buffer as the viewport, identity matrices, no vertex attributes, back faces
 * culled, depth tested and written, no blending, and pk_gx_show_texture. */
void pk_gx_reset(void);

/* No colour channels, and one TEV stage that shows map 0 at the first UV. */
void pk_gx_show_texture(void);

/* The rest is for the files that implement the calls. */

pk_gx_context *pk_gx_current(void);

enum { PK_GX_WHOLE = PK_GX_FIELD(0, 32) };

void pk_gx_set_bp(int address, int field, uint32_t value);
void pk_gx_set_cp(int address, int field, uint32_t value);
void pk_gx_set_xf(int address, int field, uint32_t value);
uint32_t pk_gx_get_bp(int address, int field);
uint32_t pk_gx_get_cp(int address, int field);

/* For a register that the hardware may have changed: its next value is sent, even if it is the
 * same. */
void pk_gx_forget_cp(int address);
void pk_gx_forget_xf(int address);

/* Sends the registers that have changed. */
void pk_gx_send_changes(void);

/* These bypass the shadow: for a register whose write is an action, and for XF's memory. */
void pk_gx_write_bp(int address, uint32_t value);
void pk_gx_write_xf_rows(int address, Mtx matrix, int columns);
void pk_gx_begin_xf(int address, int count); /* the caller writes that many words */

/* Sends a value that holds until the next pk_gx_send_changes. */
void pk_gx_override_bp(int address, uint32_t value);

void pk_gx_write(uint32_t value, int size_bytes);
void pk_gx_write_float(float value);

uint32_t pk_gx_physical_address(const void *memory);

/* An address as BP registers hold it. */
uint32_t pk_gx_line_address(const void *memory);
