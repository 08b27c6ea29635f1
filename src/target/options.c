#include "target/options.h"

#include "base/limits.h"

pk_options pk_default_options(void)
{
    return (pk_options){.up = PK_UP_FROM_FILE,
                        .effort = PK_EFFORT_NORMAL,
                        .crease_degrees = -1,
                        .clip_error_percent = 0.2f,
                        .segment = 1,
                        .most_blends = 64,
                        .view = PK_DEFAULT_VIEW};
}

#define OPTION(member) .offset = offsetof(pk_options, member)

const pk_field pk_option_fields[] = {
    {"scale", PK_FIELD_REAL, OPTION(units_per_metre), "N", "units per metre", 1e-9, 1e9},
    {"size", PK_FIELD_REAL, OPTION(size_units), "N", "the longest side, in units", 1, 1e9},
    {"origin", PK_FIELD_CHOICE, OPTION(origin), "keep|centre|base", "where the origin goes"},
    {"up", PK_FIELD_CHOICE, OPTION(up), "y|z", "which axis of the model points up"},
    {"effort", PK_FIELD_CHOICE, OPTION(effort), "fast|normal|best", "how hard to optimise"},
    {"static", PK_FIELD_FLAG, OPTION(is_static), NULL, "bake the rest pose: no bones, no clips"},
    {"clips", PK_FIELD_TEXT, OPTION(clips), "NAME,...",
     "keep only these clips; * stands for any text"},
    {"clip-error", PK_FIELD_REAL, OPTION(clip_error_percent), "PERCENT",
     "how far a vertex may stray, of the model's size", 0.005, 10},
    {"clip-files", PK_FIELD_FLAG, OPTION(clip_files), NULL, "write each clip to a file of its own"},
    {"bones", PK_FIELD_TEXT, OPTION(bones), "NAME,...",
     "keep these as bones, for the game to pose"},
    {"crease", PK_FIELD_REAL, OPTION(crease_degrees), "DEGREES",
     "without normals, smooth edges flatter than this", 0, 180},
    {"placeholders", PK_FIELD_FLAG, OPTION(placeholders), NULL,
     "a checker for each missing or unreadable texture"},
    {"thickness", PK_FIELD_REAL, OPTION(thickness_metres), "N",
     "text and SVG: the depth, in ems or drawing sizes", 0.001, 100},
    {"bevel", PK_FIELD_REAL, OPTION(bevel_metres), "N",
     "text and SVG as meshes: the width of a bevel, likewise", 0, 1},
    {"share-flat", PK_FIELD_FLAG, OPTION(share_flat), NULL,
     "N64: fewer loads on facets; wrong in high-level emulators"},
    {"texture-loads", PK_FIELD_INTEGER, OPTION(texture_loads), "N",
     "N64: the most TMEM loads for each material", 1, PK_MAX_TEXTURE_LOADS},
    {"fog", PK_FIELD_FLAG, OPTION(fog), NULL, "N64: blend in the game's fog"},
    {"segment", PK_FIELD_INTEGER, OPTION(segment), "N", "N64: the block's segment", 1, 15},
    {"blends", PK_FIELD_INTEGER, OPTION(most_blends), "N",
     "GameCube and Wii: the most blends of bones; 0 for none", 0, PK_MAX_BLENDS},
    {"bone-segment", PK_FIELD_INTEGER, OPTION(bone_segment), "N",
     "N64: the segment of the bones' matrices", 1, 15},
    {"pointers", PK_FIELD_TEXT, OPTION(pointers), "N,N,...",
     "SNES .asm: which of the game's letters to replace"},
    PK_SPRITE_VERSION_FIELD(OPTION(sprite_version)),
    {"yaw", PK_FIELD_REAL, OPTION(view.yaw_degrees), "DEGREES", "in a picture, turn the model",
     -3600, 3600},
    {"pitch", PK_FIELD_REAL, OPTION(view.pitch_degrees), "DEGREES", "in a picture, look from above",
     -3600, 3600},
    {"zoom", PK_FIELD_REAL, OPTION(view.zoom), "N", "in a picture, magnify", 0.05, 20},
    {"clip", PK_FIELD_TEXT, OPTION(clip), "NAME|INDEX", "in a picture or a demo, the clip to play"},
    {"time", PK_FIELD_REAL, OPTION(view.time_seconds), "SECONDS",
     "in a picture, the time in that clip", 0, 1e6},
    {"show", PK_FIELD_CHOICE, OPTION(view.show), "picture|wireframe|overdraw|batches",
     "in a picture, where the cost lies"},
    {"vi", PK_FIELD_FLAG, OPTION(view.video_filter), NULL,
     "N64: in a picture, apply the video interface's filters"},
    {0},
};
