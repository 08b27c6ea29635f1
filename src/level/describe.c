/* What `info` says of a level. */
#include "level/sections.h"

#include "runtime/common/polykiln_level_format.h"

enum { PICTURE_WIDTH = 640, PICTURE_HEIGHT = 480 };

static void describe_property(const pk_stored_property *property, pk_tree *row)
{
    pk_add_text(row, "key", pk_printable_text(row->arena, pk_follow(property, &property->key)));
    uint32_t count = pk_value32(&property->count);
    if (!count)
        pk_add_text(row, "value",
                    pk_printable_text(row->arena, pk_follow(property, &property->value)));
    pk_tree *parent = count > 1 ? pk_add_list(row, "value") : row;
    for (uint32_t i = 0; i < count; i++) {
        const pk_aligned32 *values = pk_follow(property, &property->value);
        const char *key = count > 1 ? NULL : "value";
        if (pk_value32(&property->type) == PK_PROPERTY_REALS)
            pk_add_real(parent, key, pk_real(&values[i]));
        else
            pk_add_integer(parent, key, (int32_t)pk_value32(&values[i]));
    }
}

static void describe_markers(const pk_checked_level *level, pk_tree *report)
{
    static const char *const kinds[] = {"empty", "camera", "light", "mesh", "bone"};
    pk_tree *markers = pk_add_list(report, "markers"), *properties = NULL;
    for (int i = 0; i < level->marker_count; i++) {
        const pk_marker *marker = pk_marker_at(level->block.data, i);
        const char *name = pk_printable_text(report->arena, pk_marker_name(marker));
        pk_tree *row = pk_add_map(markers, NULL);
        pk_add_text(row, "name", name);
        pk_add_text(row, "kind", kinds[pk_kind_of_marker(marker)]);
        float position[3];
        pk_marker_position(marker, position);
        pk_tree *place = pk_add_list(row, "position_metres");
        for (int axis = 0; axis < 3; axis++)
            pk_add_real(place, NULL,
                        round(1e4 * position[axis] / level->header.units_per_metre) / 1e4 + 0.0);

        const pk_stored_property *own = pk_follow(marker, &marker->properties);
        for (uint32_t k = 0; k < pk_value32(&marker->property_count); k++) {
            properties = properties ? properties : pk_add_list(report, "marker_properties");
            row = pk_add_map(properties, NULL);
            pk_add_text(row, "marker", name);
            describe_property(&own[k], row);
        }
    }
}

static void describe_collision(const pk_checked_level *level, pk_tree *report)
{
    const pk_collision *collision = level->collision;
    uint32_t triangle_count = pk_value32(&collision->triangle_count);
    uint32_t size_bytes = pk_find_section(&level->header, PK_COLLISION_TAG)->size_bytes;
    pk_add_integer(report, "triangles", triangle_count);
    pk_add_integer(report, "vertices", pk_value32(&collision->vertex_count));
    pk_add_integer(report, "boxes", pk_value32(&collision->box_count));
    pk_add_integer(report, "bytes", size_bytes);
    pk_add_real(report, "bytes_per_triangle", round(100.0 * size_bytes / triangle_count) / 100);

    uint32_t *counts = PK_NEW(report->arena, uint32_t, pk_surface_count(collision));
    for (uint32_t i = 0; i < triangle_count; i++)
        counts[pk_surface_of(collision, i)]++;
    pk_tree *surfaces = pk_add_list(report, "surfaces");
    for (int i = 0; i < pk_surface_count(collision); i++) {
        pk_tree *row = pk_add_map(surfaces, NULL);
        pk_add_integer(row, "id", i);
        pk_add_text(row, "name", pk_printable_text(report->arena, pk_surface_name(collision, i)));
        pk_add_integer(row, "triangles", counts[i]);
    }
}

bool pk_describe_level(pk_job *job, pk_bytes block, pk_tree *report)
{
    pk_checked_level level;
    if (!pk_read_level(job, block, &level))
        return false;
    if (level.marker_count) {
        pk_add_integer(report, "marker_bytes",
                       pk_find_section(&level.header, PK_MARKERS_TAG)->size_bytes);
        describe_markers(&level, report);
    }
    if (level.collision)
        describe_collision(&level, pk_add_map(report, "collision"));
    return true;
}

static bool is_level_file(pk_file file)
{
    return pk_is_block(file.bytes, PK_BLOCK_LEVEL);
}

static bool describe_level_file(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_block_header header;
    if (!pk_read_block_header(job, bytes, &header))
        return false;
    pk_add_text(report, "format", "level");
    pk_describe_block_header(&header, report);
    return pk_describe_level(job, bytes, report);
}

static bool open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    *renderer = (pk_renderer){PICTURE_WIDTH, PICTURE_HEIGHT};
    return pk_add_level_views(job, bytes, renderer);
}

const pk_file_format pk_level_file_format = {
    .probe = is_level_file, .describe = describe_level_file, .open_renderer = open_renderer};
