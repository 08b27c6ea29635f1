/* What the writer and the reader of a `.t3dm` agree on. A header is followed by a table of chunks,
 * each a letter and an offset. Tiny3D uses the file in place, and turns offsets into pointers. */
#pragma once

#define PK_T3D_MAGIC "T3M"

enum {
    PK_T3D_VERSION = 4,
    PK_T3D_HEADER_BYTES = 44,
    PK_T3D_OFFSET_BITS = 24,
    PK_T3D_VERTEX_BYTES = 16, /* two are interleaved */
    PK_T3D_STRIP_ALIGNMENT = 8,
    PK_T3D_LEAF_BITS = 4, /* a node's last field has its index above its count of objects */
    /* The tree knows an object by its distance, in 16 bits of words. */
    PK_T3D_TREE_REACH_BYTES = 4 << 16,
};

enum {
    PK_T3D_OBJECT_CHUNK = 'O',
    PK_T3D_TREE_CHUNK = 'B',
    PK_T3D_CLIP_CHUNK = 'A',
    PK_T3D_VERTEX_CHUNK = 'V',
    PK_T3D_INDEX_CHUNK = 'I',
    PK_T3D_MATERIAL_CHUNK = 'M',
    PK_T3D_OWN_MATERIAL_CHUNK = 'm', /* in a layout that only its game knows */
    PK_T3D_SKELETON_CHUNK = 'S',
};
