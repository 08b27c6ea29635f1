/* What the user asked for. docs/command-line.md explains each option. */
#pragma once

#include "base/effort.h"

#include <stdbool.h>

typedef enum pk_origin { PK_ORIGIN_KEEP, PK_ORIGIN_CENTRE, PK_ORIGIN_BASE } pk_origin;
typedef enum pk_up_axis { PK_UP_FROM_FILE, PK_UP_Y, PK_UP_Z } pk_up_axis;

typedef struct pk_options {
    float units_per_metre; /* 0 unless --scale fixes it */
    float size_units;      /* 0 unless --size fixes the longest side */
    pk_origin origin;
    pk_up_axis up;
    pk_effort effort;
    bool is_static;
    float crease_degrees; /* negative for each format's own rule */
    bool placeholders;
    const char *settings_path;

    bool share_flat;
    int segment;
} pk_options;

static inline pk_options pk_default_options(void)
{
    return (pk_options){.effort = PK_EFFORT_NORMAL, .crease_degrees = -1, .segment = 1};
}
