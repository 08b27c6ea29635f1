/* Segments that cross in any way to a graph whose edges meet only at their ends. */
#pragma once

#include "passes/outline_sweep.h"

/* With coordinates up to this, every product fits 64 bits. */
enum { PK_SNAP_RANGE = 1 << 19 };

/* A segment's use of an edge. */
typedef struct pk_fragment {
    uint32_t segment;
    bool runs_right;
} pk_fragment;

typedef struct pk_snapped {
    pk_plane_graph graph; /* on whole numbers */
    uint32_t *starts;     /* the vertex at which each segment starts */
    pk_fragment *fragments;
    pk_groups fragments_by_edge;
} pk_snapped;

/* The segments must form closed loops on whole numbers. No point moves by more than half a unit
 * along either axis. False if they are too tangled to finish in about a second. */
bool pk_snap_segments(pk_arena *arena, const pk_segment *segments, uint32_t count,
                      pk_snapped *snapped);
