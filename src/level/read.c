/* Checks a level's block, so that the runtime reads nothing outside it and every query ends. */
#include "level/sections.h"

#include "passes/quantise.h"
#include "runtime/common/polykiln_level_format.h"

typedef struct checker {
    pk_job *job;
    pk_bytes section;
    size_t file_offset; /* of the section */
} checker;

static size_t offset_of(const checker *check, const void *record)
{
    return (size_t)((const uint8_t *)record - check->section.data);
}

static bool refuse(const checker *check, const void *record, const char *cause)
{
    return pk_fail(check->job, "at offset 0x%zX: %s", check->file_offset + offset_of(check, record),
                   cause);
}

/* Whether a record's offset leads to that many aligned items inside the section. */
static bool leads_to(const checker *check, const void *record, const pk_aligned32 *offset,
                     uint64_t count, size_t item_bytes, size_t alignment)
{
    return pk_value32(offset) % alignment == 0 &&
           pk_contains(check->section, offset_of(check, record) + (uint64_t)pk_value32(offset),
                       count * item_bytes);
}

/* A section ends with a zero byte, so any text that starts in it ends there. */
static bool leads_to_text(const checker *check, const void *record, const pk_aligned32 *offset)
{
    return leads_to(check, record, offset, 1, 1, 1);
}

static bool is_property(const checker *check, const pk_stored_property *property)
{
    uint32_t type = pk_value32(&property->type), count = pk_value32(&property->count);
    if (!leads_to_text(check, property, &property->key) || type > PK_PROPERTY_REALS)
        return false;
    if (type == PK_PROPERTY_TEXT)
        return count == 0 && leads_to_text(check, property, &property->value);
    return count && leads_to(check, property, &property->value, count, 4, 4) &&
           (type == PK_PROPERTY_INTEGERS ||
            pk_are_finite(pk_follow(property, &property->value), count));
}

static bool check_markers(const checker *check)
{
    const uint8_t *start = check->section.data;
    if (check->section.size < 4 ||
        !pk_contains(check->section, 4, (uint64_t)pk_read32(start) * sizeof(pk_marker)))
        return refuse(check, start, "the markers are cut off");
    const pk_marker *marker = (const pk_marker *)(start + 4), *end = marker + pk_read32(start);
    const pk_stored_property *property = (const pk_stored_property *)end;
    for (; marker < end; marker++) {
        uint32_t count = pk_value32(&marker->property_count);
        if (!leads_to_text(check, marker, &marker->name) ||
            pk_value32(&marker->kind) > PK_MARKER_BONE ||
            !pk_are_finite((const pk_aligned32 *)&marker->matrix, 12) ||
            !leads_to(check, marker, &marker->properties, count, sizeof *property, 4) ||
            pk_follow(marker, &marker->properties) != property)
            return refuse(check, marker, "a marker has an invalid name, kind, matrix or offset");
        for (; count; count--, property++)
            if (!is_property(check, property))
                return refuse(check, property, "a marker's property is invalid");
    }
    return true;
}

static bool is_inside(const pk_stored_point *point, const pk_stored_box *box)
{
    for (int axis = 0; axis < 3; axis++)
        if (pk_coordinate(point, axis) < pk_coordinate(&box->least, axis) ||
            pk_coordinate(point, axis) > pk_coordinate(&box->most, axis))
            return false;
    return true;
}

static bool is_triangle(const pk_collision *collision, uint32_t triangle, const pk_stored_box *leaf,
                        bool is_floor)
{
    pk_point16 at[3];
    for (int k = 0; k < 3; k++) {
        if (pk_vertex_of(collision, triangle, k) >= pk_value32(&collision->vertex_count))
            return false;
        const pk_stored_point *point = pk_corner_of(collision, triangle, k);
        if (!is_inside(point, leaf))
            return false;
        at[k] = (pk_point16){(int16_t)pk_coordinate(point, 0), (int16_t)pk_coordinate(point, 1),
                             (int16_t)pk_coordinate(point, 2)};
    }
    return pk_surface_of(collision, triangle) < pk_value32(&collision->surface_count) &&
           pk_has_area(at[0], at[1], at[2]) && pk_faces_up(at[0], at[1], at[2]) == is_floor;
}

static bool check_boxes(const checker *check, const pk_collision *collision)
{
    uint32_t box_count = pk_value32(&collision->box_count), held = 0;
    uint32_t triangle_count = pk_value32(&collision->triangle_count);
    bool *is_held = PK_NEW(&check->job->arena, bool, triangle_count);
    for (uint32_t i = 0; i < box_count; i++) {
        const pk_stored_box *box = &pk_stored_boxes(collision)[i];
        pk_box_link link = pk_link_of(box);
        if (link.triangle_count ? link.index + link.triangle_count > triangle_count ||
                                      link.floor_count > link.triangle_count
                                : link.index <= i || link.index > box_count)
            return refuse(check, box, "a collision box leads backwards or out of range");
        for (uint32_t k = 0; k < link.triangle_count; k++, held++) {
            if (is_held[link.index + k] ||
                !is_triangle(collision, link.index + k, box, k < link.floor_count))
                return refuse(check, pk_stored_triangle(collision, link.index + k),
                              "a collision triangle is out of range, flat, or in the wrong box");
            is_held[link.index + k] = true;
        }
    }
    return (held && held == triangle_count) ||
           refuse(check, collision, "the collision's boxes do not hold all its triangles");
}

static bool check_cells(const checker *check, const pk_collision *collision)
{
    const pk_stored_cell *cells = pk_stored_cells(collision);
    uint64_t count = (uint64_t)pk_value16(&collision->columns) * pk_value16(&collision->rows);
    if (collision->cell_shift > 16 ||
        !pk_contains(check->section, offset_of(check, cells), count * sizeof *cells))
        return refuse(check, collision, "the collision's grid is too coarse, or cut off");
    for (uint64_t i = 0; i < count; i++)
        if (pk_value32(&cells[i].end) > pk_value32(&collision->box_count))
            return refuse(check, &cells[i], "a cell of the collision leads past its boxes");
    return true;
}

static bool check_collision(const checker *check)
{
    const pk_collision *head = (const pk_collision *)check->section.data;
    if (check->section.size < sizeof *head)
        return refuse(check, head, "the collision is cut off");
    uint32_t surface_count = pk_value32(&head->surface_count);
    if ((head->corner_bytes != 2 && head->corner_bytes != 3) ||
        (head->surface_bytes != 1 && head->surface_bytes != 2) ||
        !pk_contains(check->section, sizeof *head,
                     (uint64_t)pk_value32(&head->box_count) * sizeof(pk_stored_box)) ||
        !leads_to(check, head, &head->names, surface_count, 4, 4) ||
        !leads_to(check, head, &head->vertices, pk_value32(&head->vertex_count),
                  sizeof(pk_stored_point), 2) ||
        !leads_to(check, head, &head->triangles, pk_value32(&head->triangle_count),
                  pk_triangle_bytes(head), 1))
        return refuse(check, head, "a table of the collision leaves its section");
    const pk_aligned32 *names = pk_follow(head, &head->names);
    for (uint32_t i = 0; i < surface_count; i++)
        if (!leads_to_text(check, head, &names[i]))
            return refuse(check, &names[i], "a surface's name leaves the section");
    return check_boxes(check, head) && check_cells(check, head);
}

static bool check_section(pk_job *job, const pk_checked_level *level, size_t level_offset,
                          const char *tag, bool (*check_contents)(const checker *))
{
    const pk_section *section = pk_find_section(&level->header, tag);
    if (!section)
        return true;
    checker check = {job,
                     {level->block.data + section->offset, section->size_bytes},
                     level_offset + section->offset};
    if (section->offset % 4 || !section->size_bytes || check.section.data[section->size_bytes - 1])
        return refuse(&check, check.section.data, "a level's section is misaligned or cut off");
    return check_contents(&check);
}

bool pk_read_level(pk_job *job, pk_bytes block, pk_checked_level *level)
{
    *level = (pk_checked_level){0};
    if (!pk_read_block_header(job, block, &level->header))
        return false;
    size_t offset = 0, end = level->header.size_bytes;
    bool is_appended = pk_read16(block.data + PK_BLOCK_VERSION_OFFSET) & PK_BLOCK_HAS_LEVEL;
    if (!is_appended && level->header.kind != PK_BLOCK_LEVEL)
        return true;
    if (is_appended && end >= PK_BLOCK_FIXED_BYTES) {
        end -= sizeof(pk_stored32);
        offset = pk_read32(block.data + end);
    }
    if (offset % 4 || offset + PK_BLOCK_FIXED_BYTES > end ||
        !pk_is_block((pk_bytes){block.data + offset, end - offset}, PK_BLOCK_LEVEL) ||
        pk_read16(block.data + offset + PK_BLOCK_VERSION_OFFSET) & PK_BLOCK_HAS_LEVEL)
        return pk_fail(job, "at offset 0x%zX: the block does not lead to its level", end);
    pk_bytes own = {PK_COPY(&job->arena, block.data + offset, end - offset), end - offset};
    if (!pk_read_block_header(job, own, &level->header))
        return false;
    if (!(level->header.units_per_metre > 0))
        return pk_fail(job, "at offset 0x%zX: the level has no scale", offset);
    level->block = (pk_bytes){own.data, level->header.size_bytes};
    if (!check_section(job, level, offset, PK_MARKERS_TAG, check_markers) ||
        !check_section(job, level, offset, PK_COLLISION_TAG, check_collision))
        return false;
    level->marker_count = pk_marker_count(own.data);
    level->collision = pk_find_collision(own.data);
    return true;
}
