#include "cli/changes.h"

#include "animation/parts.h"
#include "target/live.h"

#include <stdlib.h>

typedef struct live_state {
    pk_live_list list;
    pk_live_material *materials;
} live_state;

/* Splits NAME=VALUE, and marks the materials that it names. NULL if the job fails. */
static const bool *find_materials(pk_job *job, const char *option, const live_state *live,
                                  const char *text, const char **value)
{
    const char *sign = strrchr(text, '=');
    *value = sign ? sign + 1 : "";
    const char *name = sign ? pk_format(&job->arena, "%.*s", (int)(sign - text), text) : text;
    bool *is_named = PK_NEW(&job->arena, bool, live->list.count + 1);
    return pk_mark_matches(job, option, "live material", name, live->list.names, live->list.count,
                           is_named)
               ? is_named
               : NULL;
}

static bool apply_scroll(pk_job *job, const char *text, live_state *live)
{
    const char *value;
    const bool *is_named = find_materials(job, "--scroll", live, text, &value);
    if (!is_named)
        return false;
    char *end;
    float u = strtof(value, &end);
    float v = end > value && end[0] == ',' && end[1] ? strtof(end + 1, &end) : NAN;
    if (*end || !isfinite(u) || !isfinite(v))
        return pk_fail(job, "--scroll takes a material and two numbers, as in water=0.25,0");
    for (uint32_t i = 0; i < live->list.count; i++) {
        if (is_named[i]) {
            live->materials[i].scroll[0] = u;
            live->materials[i].scroll[1] = v;
        }
    }
    return true;
}

static bool apply_color(pk_job *job, const char *text, live_state *live)
{
    const char *value;
    const bool *is_named = find_materials(job, "--color", live, text, &value);
    pk_color color;
    if (!is_named ||
        !pk_set_field(job, "--color", &(pk_field){.kind = PK_FIELD_COLOR}, value, &color))
        return false;
    for (uint32_t i = 0; i < live->list.count; i++)
        if (is_named[i])
            pk_write32(live->materials[i].color, pk_pack_rgba(pk_color_to_rgba(color)));
    return true;
}

static bool apply_live(pk_job *job, const game_changes *changes, pk_bytes block,
                       const pk_block_header *header, pk_view *view)
{
    live_state live;
    if (!pk_read_live_materials(job, block, header, &live.list))
        return false;
    view->live_materials = live.materials = PK_NEW(&job->arena, pk_live_material, live.list.count);
    if (live.list.count)
        pk_reset_live_materials(block.data, live.materials);
    for (uint32_t i = 0; i < changes->scrolls.count; i++)
        apply_scroll(job, changes->scrolls.items[i], &live);
    for (uint32_t i = 0; i < changes->colors.count; i++)
        apply_color(job, changes->colors.items[i], &live);
    return !job->error;
}

/* The parts below a hidden one are hidden too. */
static bool hide_parts(pk_job *job, pk_texts patterns, pk_bytes block,
                       const pk_block_header *header, pk_view *view)
{
    pk_part_list parts;
    if (!patterns.count)
        return true;
    if (!pk_read_parts(job, block, header, 1, &parts))
        return false;
    if (!parts.count)
        return pk_fail(job,
                       "--hide needs an N64, GameCube or Wii model that is built with --parts");
    bool *is_hidden = PK_NEW(&job->arena, bool, parts.count);
    for (uint32_t i = 0; i < patterns.count; i++)
        pk_mark_matches(job, "--hide", "part", patterns.items[i], parts.names, parts.count,
                        is_hidden);
    for (uint32_t i = 0; i < parts.count; i++)
        if (pk_read16(parts.records[i].parent) != PK_NO_PART)
            is_hidden[i] |= is_hidden[pk_read16(parts.records[i].parent)];
    view->hidden_parts = is_hidden;
    return !job->error;
}

bool apply_changes(pk_job *job, const game_changes *changes, pk_bytes block, pk_view *view)
{
    pk_block_header header = {0};
    if ((pk_is_block(block, PK_BLOCK_N64_MODEL) || pk_is_block(block, PK_BLOCK_GX_MODEL)) &&
        !pk_read_block_header(job, block, &header))
        return false;
    return apply_live(job, changes, block, &header, view) &&
           hide_parts(job, changes->hidden, block, &header, view);
}
