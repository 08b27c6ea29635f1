/* The master clocks that each part of the routine takes at 21 MHz in bsnes-mercury. They are
 * counted from its instructions: one a byte from the cache and five from ROM, plus multiplies and
 * waits for memory. */
#pragma once

enum {
    /* Once for each object, mostly from ROM. */
    PK_CLOCKS_GLYPH = 1900,
    PK_CLOCKS_LETTER = 4000,
    PK_CLOCKS_MESH = 1400,
    PK_CLOCKS_CLIPPED_OBJECT = 90,

    PK_CLOCKS_PRISM_VERTEX = 128,
    PK_CLOCKS_MESH_VERTEX = 104,
    PK_CLOCKS_LETTER_VERTEX = 120, /* the check of its size */

    PK_CLOCKS_WALL_TEST = 62,
    PK_CLOCKS_WALL = 52,
    PK_CLOCKS_POLYGON = 26,
    PK_CLOCKS_POLYGON_CORNER = 16,
    PK_CLOCKS_LETTER_PIECE = 700,
    PK_CLOCKS_LETTER_CORNER = 100,
    PK_CLOCKS_SELECTOR_PIECE = 80, /* for each piece that is passed on the way to a selector */
    PK_CLOCKS_NODE = 190,
    PK_CLOCKS_MESH_FACE = 22,

    PK_CLOCKS_FILL = 36,
    PK_CLOCKS_FILL_CORNER = 12,
    PK_CLOCKS_LEVEL_EDGE = 22,
    PK_CLOCKS_EDGE = 52,
    PK_CLOCKS_TRAPEZOID = 38,
    PK_CLOCKS_ROW = 18,
    PK_CLOCKS_CLIPPED_TRAPEZOID = 18,
    PK_CLOCKS_CLIPPED_ROW = 36,
    PK_CLOCKS_SKIPPED_ROW = 16,
    PK_CLOCKS_PIXEL = 2,
    PK_CLOCKS_WHOLE_BYTES = 20, /* PLOT writes the four planes of eight pixels */
    PK_CLOCKS_PART_BYTES = 40,  /* and must read them first if it lacks any pixel */
    PK_CLOCKS_RECTANGLE = 66,
    PK_CLOCKS_COLUMN = 84,
    PK_CLOCKS_COLUMN_ROW = 28,
};
