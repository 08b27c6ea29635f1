/* Tiny3D's 70 vertex slots, and what it overwrites of them. No emulator here runs its microcode, so
 * the rules come from its source:
 *
 * - A slot has 36 bytes, and the buffers for clipping follow the last.
 * - A load takes an even number of raw vertices, of 16 bytes. They are put down so that they end
 * 352 bytes past the slots, and so more than 22 reach into them.
 * - Until a game has switched fog on or off, each pair stores its fog in the next pair's positions.
 * - A buffer of strips is put down so that it ends with the slots, from a multiple of 8 bytes.
 *
 * The linker may leave a gap after the slots, which only loses fewer. */
#pragma once

#include "n64/tiny3d/model.h"

enum { PK_T3D_SLOTS = 70, PK_T3D_SLOT_BYTES = 36, PK_T3D_OVERRUN_SLOTS = 2 };

int pk_t3d_first_slot_lost_to_load(int vertex_count);
int pk_t3d_first_slot_lost_to_strips(int index_count);

/* Any function may be NULL. */
typedef struct pk_t3d_visitor {
    void *context;
    void (*part)(void *context, const pk_t3d_part *part);    /* before its triangles */
    void (*triangle)(void *context, const uint8_t slots[3]); /* anticlockwise is the front */
} pk_t3d_visitor;

/* Goes through an object as Tiny3D draws it, and fails at a slot that holds no vertex. A triangle
 * that names a slot twice is passed over. */
bool pk_t3d_walk(pk_job *job, const pk_t3d_object *object, const pk_t3d_visitor *visitor);
