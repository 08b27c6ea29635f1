#include "polykiln_parts.h"

const char *pk_part_name(const void *block, int part)
{
    return (const char *)pk_section_at(block, PK_PARTS_TAG) +
           pk_read32(pk_part_records(block)[part].name);
}

int pk_find_part(const void *block, const char *name)
{
    for (int part = 0, count = pk_part_count(block); part < count; part++)
        if (pk_same_name(pk_part_name(block, part), name))
            return part;
    return -1;
}

int pk_part_parent(const void *block, int part)
{
    uint32_t parent = pk_read16(pk_part_records(block)[part].parent);
    return parent == PK_NO_PART ? -1 : (int)parent;
}

static void read_point(const pk_stored_float stored[3], float point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = pk_read_float(stored[axis]);
}

void pk_part_pivot(const void *block, int part, float pivot[3])
{
    read_point(pk_part_records(block)[part].pivot, pivot);
}

void pk_part_bounds(const void *block, int part, float min[3], float max[3])
{
    read_point(pk_part_records(block)[part].bounds_min, min);
    read_point(pk_part_records(block)[part].bounds_max, max);
}

uint32_t pk_n64_part_offset(const void *block, int part, pk_pass pass)
{
    return pk_read32(pk_part_records(block)[part].drawn.lists[0][pass]);
}

uint32_t pk_n64_posed_part_offset(const void *block, int part, pk_pass pass)
{
    return pk_read32(pk_part_records(block)[part].drawn.lists[1][pass]);
}
