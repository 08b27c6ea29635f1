/* What the user asked of a build. docs/command-line.md explains each option. */
#pragma once

#include "base/effort.h"
#include "base/fields.h"
#include "target/view.h"

typedef enum pk_origin { PK_ORIGIN_KEEP, PK_ORIGIN_CENTRE, PK_ORIGIN_BASE } pk_origin;
typedef enum pk_up_axis { PK_UP_FROM_FILE = -1, PK_UP_Y, PK_UP_Z } pk_up_axis;

typedef enum pk_chunking { PK_CHUNKS_AUTO, PK_CHUNKS_ALWAYS, PK_CHUNKS_NEVER } pk_chunking;
typedef enum pk_antialias {
    PK_ANTIALIAS_FULL,
    PK_ANTIALIAS_REDUCED,
    PK_ANTIALIAS_NONE
} pk_antialias;

typedef struct pk_options {
    float units_per_metre; /* 0 unless --scale fixes it */
    float size_units;      /* 0 unless --size fixes the longest side */
    pk_origin origin;
    pk_up_axis up;
    pk_effort effort;
    bool is_static;
    float crease_degrees; /* negative for each format's own rule */
    bool placeholders, ignores_fast64;
    bool has_collision, no_markers;

    int most_triangles, most_bytes; /* 0 for no limit, as is the next */
    float budget_ms;
    bool bakes_light, strips_hidden, no_zbuffer;

    pk_texts only, exclude; /* patterns for nodes */
    bool has_parts;

    const char *clips, *bones; /* patterns that commas divide, or NULL */
    float clip_error_percent;
    bool clip_files;

    const char *text; /* NULL unless the source is text, as are the next two by default */
    const char *font_path, *font_axes;
    int font_face;
    float thickness_metres; /* 0 unless --thickness gives it */
    float bevel_metres;

    int microcode; /* a pk_microcode */
    bool share_flat, fog;
    int texture_loads; /* the most for each material; 0 for the default */
    int segment;
    int most_blends;       /* of bones, that vertices share */
    int bone_segment;      /* 0 for the one after `segment` */
    int live_segment;      /* 0 for the next that is free */
    int sprite_version;    /* a PK_SPRITE_VERSION */
    const char *ipl3_path; /* NULL for our own boot block */
    const char *pointers;  /* for an asar patch, as in "0,1,2"; NULL for each character's own */

    bool is_plain; /* no chunks, and faces in the file's order as far as batching keeps it */
    pk_chunking chunking;
    pk_antialias antialias;
    int level_count; /* of detail, the model itself included */
    float lod_error_pixels;
    float lod_near_metres, lod_far_metres, lod_fov_degrees; /* the N64 game's camera */

    bool has_bvh, ignores_materials, ignores_transforms;
    const char *rom_folder; /* NULL for the one that the output path implies */

    pk_view view;     /* for pictures, and for forms that hold one frame */
    const char *clip; /* the name or index of the view's clip, or NULL */

    const char *settings_path; /* NULL for none */
    const pk_tree *settings;   /* that file, parsed */
} pk_options;

pk_options pk_default_options(void);

/* `texture` takes this option too. */
#define PK_SPRITE_VERSION_FIELD(place)                     \
    {                                                      \
        "sprite-version", PK_FIELD_CHOICE, place, "4|6",   \
            "libdragon: the .sprite that its loader takes" \
    }

/* The options that both the command line and the settings can give. */
extern const pk_field pk_option_fields[];
