/* How much input polykiln takes. Each is far beyond what a console can show; they exist so that a
 * small file cannot ask for gigabytes. docs/command-line.md lists them for users. */
#pragma once

enum {
    PK_MAX_FILE_BYTES = 1 << 30,
    PK_MAX_TRIANGLES = 4000000, /* counting every instance */
    /* Instances cost a file next to nothing, so a small one gets only so many triangles. */
    PK_TRIANGLES_FOR_ANY_FILE = 500000,
    PK_TRIANGLES_PER_FILE_BYTE = 4,
    /* What a glTF file may decode to, and an SVG file's entities expand to. */
    PK_BYTES_FOR_ANY_FILE = 16 << 20,
    PK_BYTES_PER_FILE_BYTE = 64,
    PK_MAX_VERTICES = 3 * PK_MAX_TRIANGLES,
    /* What splitting faces with wide UVs may add to a model that has fewer than this. */
    PK_SPLIT_TRIANGLES_FOR_ANY_MODEL = 100000,
    PK_MAX_NODES = 200000,
    PK_MAX_MATERIALS = 10000,
    PK_MAX_IMAGES = 10000,
    PK_MAX_RULE_MATCHES = 10000000, /* the settings' rules times the model's materials */
    PK_MAX_BLENDS = 1024,
    PK_MAX_TEXTURE_LOADS = 128, /* for one material */
    PK_MAX_KEYS = 20000000,     /* in all clips together */
    PK_MAX_CLIPS = 4096,
    PK_MAX_DETAIL_LEVELS = 8,
    PK_MAX_BONES = 1024,
    PK_MAX_CLIP_SECONDS = 800, /* a float then still holds the time of every tick */
    PK_MAX_CHARACTERS = 10000,
    PK_MAX_OUTLINE_POINTS = 500000, /* of a drawing, once its curves are flattened */
    PK_MAX_SVG_ELEMENTS = 200000,
    PK_MAX_SVG_DEPTH = 256, /* of elements, and of copies and clips within each other */
    PK_MAX_IMAGE_SIDE = 16384,
    PK_MAX_IMAGE_PIXELS = 8192 * 8192,
    PK_MAX_MODEL_PIXELS = 4 * PK_MAX_IMAGE_PIXELS, /* in all its images together */
    PK_PIXELS_PER_FILE_BYTE = 256,                 /* beyond those of one largest image */
};
