/* What a Super FX block holds: text or a mesh. docs/bin-format.md lays out the bytes.
 *
 * A model's x runs right, y down and z away from the viewer, and it turns about its origin. */
#pragma once

#include "superfx/format/letter.h"
#include "target/target.h"

enum {
    PK_SFX_COLORS = 16,
    PK_SFX_MAX_SCALE = 127,
    PK_SFX_FOCAL_PIXELS = 256, /* from the eye to a model's origin, in the game too */
    PK_SFX_BANK_BYTES = 0x8000,
    PK_SFX_MAX_BLOCK_BYTES = PK_SFX_BANK_BYTES,
    PK_SFX_WALL_RAMP = 8, /* glyphs use two ramps of colours, each from dark to light */
    PK_SFX_CAP_RAMP = 12,
    PK_SFX_RAMP_LENGTH = 4,
    PK_SFX_MAX_CORNERS = 16,
    PK_SFX_MAX_MESH_VERTICES = 735, /* with which the routine's RAM ends at $1000 */
    PK_SFX_MAX_MESH_RADIUS = 120,   /* so that no edge spans 128 pixels */
    PK_SFX_MAX_TREE_DEPTH = 64,     /* a node counts unless its subtree is always drawn last */
    PK_SFX_NO_NODE = -1,
};

/* The SNES's own colours: five bits each of red, green and blue, from the lowest bit up. Colour 0
 * is the background. */
typedef struct pk_sfx_palette {
    uint16_t colors[PK_SFX_COLORS];
} pk_sfx_palette;

typedef struct pk_sfx_glyph {
    uint32_t code_point; /* 0 for a shape or a ligature */
    int advance;         /* in units, as are the next two */
    /* From the pen on the baseline to the point that the glyph turns about. */
    int origin_x, origin_y;
    uint8_t wall_ramp, cap_ramp; /* the first of four colours, 1 to 12; 0 for the usual ramp */
    const pk_letter *shape;      /* for the writer; NULL for a space */
    uint32_t offset; /* from the reader: where a PK_GLYPH's model starts; 0 for a space */
} pk_sfx_glyph;

/* Where a glyph's origin goes, in units from the middle of the text. */
typedef struct pk_sfx_placement {
    uint32_t glyph;
    int x, y;
} pk_sfx_placement;

typedef struct pk_sfx_text {
    PK_LIST(pk_sfx_glyph) glyphs;
    PK_LIST(pk_sfx_placement) placements;
    int line_height;
    int half_depth; /* 1 to 64 units; .letter data is drawn with 16 */
} pk_sfx_text;

typedef struct pk_sfx_vertex {
    int8_t x, y, z;
} pk_sfx_vertex;

/* A convex polygon, clockwise on the screen when it is seen. */
typedef struct pk_sfx_face {
    uint8_t color;   /* the darkest of its ramp, at least 1 */
    bool faces_back; /* against its node's normal */
    uint8_t corner_count;
    uint16_t corners[PK_SFX_MAX_CORNERS];
} pk_sfx_face;

/* A node of the BSP tree: the plane `dot(normal, p) == distance`, and the faces that
 * lie in it. The faces that look at the eye are drawn, in order, between the two subtrees. */
typedef struct pk_sfx_node {
    pk_vec3 normal; /* of length 1, towards the front */
    float distance;
    uint32_t first_face, face_count;
    int front, back; /* nodes, or PK_SFX_NO_NODE */
} pk_sfx_node;

typedef struct pk_sfx_mesh {
    PK_LIST(pk_sfx_vertex) vertices;
    PK_LIST(pk_sfx_face) faces;
    PK_LIST(pk_sfx_node) nodes; /* the root first */
    /* A face is drawn in `color + step`. The step runs from 0 when the face is edge-on to
     * `ramp_length - 1` when it is face-on, so a length of 1 leaves the mesh unlit. */
    int ramp_length;
    float units_per_metre;
    const pk_bounds *full_bounds; /* before it was simplified, or NULL */
} pk_sfx_mesh;

/* The size of the block that would hold it. */
size_t pk_sfx_mesh_block_bytes(const pk_sfx_mesh *mesh);

/* Whether a block of it fits a bank. */
bool pk_sfx_text_fits(const pk_arena *parent, const pk_sfx_text *text);

/* These fail if the model passes a limit above. */
bool pk_sfx_write_text(pk_job *job, const pk_sfx_text *text, const pk_sfx_palette *palette,
                       pk_bytes *block);
bool pk_sfx_write_mesh(pk_job *job, const pk_sfx_mesh *mesh, const pk_sfx_palette *palette,
                       pk_bytes *block);

typedef struct pk_sfx_block {
    pk_bytes bytes;
    pk_sfx_palette palette;
    pk_sfx_text text;     /* no glyphs if the block holds a mesh */
    uint32_t mesh_offset; /* where a PK_MESH's model starts; 0 if the block holds text */
    int radius;           /* in units: no vertex lies further from its own model's origin */
} pk_sfx_block;

/* Checks every byte that the routine reads, so that what passes is safe to draw. */
bool pk_sfx_read_block(pk_job *job, pk_bytes bytes, pk_sfx_block *block);

/* Adds ca65 source that assembles to the block, with labels named after `path`. */
bool pk_sfx_write_source(pk_job *job, pk_bytes block, const char *path, pk_artifact *artifact);
