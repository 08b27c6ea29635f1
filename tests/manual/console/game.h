/* What the manual's snippets take a game to have already, and the SDKs' calls that they make. */
#pragma once

#include "polykiln_collision.h"
#include "polykiln_markers.h"
#include "polykiln_parts.h"
#include "polykiln_view_cell.h"

#include <stdbool.h>
#include <stdlib.h>

extern const void *block;
extern float seconds, eye[3], forward[3], offset[3], centre[3], step[3], radius;
void add_pot(const pk_marker *marker, int value);

#ifdef GAME_ON_GX

#include "polykiln_gx.h"

extern const u8 ship_bin[];
extern const u32 ship_bin_size;
extern const struct {
    u16 efbHeight;
} * mode;
extern Mtx model_view, door_view;
extern Mtx44 projection;
extern pk_gx_model model, hero;
extern pk_gx_lighting lighting;

#else

#include "polykiln_n64.h"
#include "polykiln_n64_headings.h"
#include "polykiln_n64_orders.h"

#include <ultra64.h>

typedef struct Mtx {
    long long words[8];
} Mtx;
typedef struct Lights1 {
    long long words[3];
} Lights1;

#define GAME_UNITS_PER_METRE 100
#define SEGMENT_ADDR(segment, offset) ((segment) << 24 | (offset))
#define gSPDisplayList(packet, list) ((void)(packet)->words, (void)(uintptr_t)(list))
void gSPSegment(Gfx *packet, int segment, uint32_t address);
void gSPMatrix(Gfx *packet, uint32_t matrix, int flags);
void gSPPopMatrix(Gfx *packet, int stack);
void gSPSetLights1(Gfx *packet, Lights1 lights);
void guScale(Mtx *matrix, float x, float y, float z);
uint32_t osVirtualToPhysical(const void *address);
void osWritebackDCache(void *address, int size_bytes);

extern Gfx *gfx;
extern Lights1 lights;
extern Mtx ship_matrix, *bones[];
extern float model_view[4][4];
extern int frame;
extern pk_animator animator;
extern pk_live_material live[];

#endif
