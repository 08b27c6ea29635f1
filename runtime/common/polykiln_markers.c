#include "polykiln_markers.h"

#include "polykiln_level_format.h"

typedef struct marker_run {
    const pk_marker *first, *end;
} marker_run;

static marker_run find_markers(const void *block)
{
    const pk_aligned32 *count = (const pk_aligned32 *)pk_level_section(block, PK_MARKERS_TAG);
    if (!count)
        return (marker_run){NULL, NULL};
    const pk_marker *first = (const pk_marker *)(count + 1);
    return (marker_run){first, first + pk_value32(count)};
}

int pk_marker_count(const void *block)
{
    marker_run markers = find_markers(block);
    return markers.first ? (int)(markers.end - markers.first) : 0;
}

const pk_marker *pk_marker_at(const void *block, int index)
{
    return index >= 0 && index < pk_marker_count(block) ? find_markers(block).first + index : NULL;
}

const pk_marker *pk_find_marker(const void *block, const char *name)
{
    marker_run markers = find_markers(block);
    for (const pk_marker *marker = markers.first; marker != markers.end; marker++)
        if (pk_same_name(pk_marker_name(marker), name))
            return marker;
    return NULL;
}

const pk_marker *pk_next_marker(const void *block, const pk_marker *after, const char *prefix)
{
    marker_run markers = find_markers(block);
    for (const pk_marker *marker = after ? after + 1 : markers.first; marker != markers.end;
         marker++)
        if (pk_after_prefix(pk_marker_name(marker), prefix))
            return marker;
    return NULL;
}

const char *pk_marker_name(const pk_marker *marker)
{
    return pk_follow(marker, &marker->name);
}

pk_marker_kind pk_kind_of_marker(const pk_marker *marker)
{
    return (pk_marker_kind)pk_value32(&marker->kind);
}

void pk_marker_position(const pk_marker *marker, float position[3])
{
    for (int row = 0; row < 3; row++)
        position[row] = pk_real(&marker->matrix.rows[row][3]);
}

void pk_marker_matrix(const pk_marker *marker, pk_matrix *matrix)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix->rows[row][column] = pk_real(&marker->matrix.rows[row][column]);
}

static const pk_stored_property *find_property(const pk_marker *marker, const char *key)
{
    const pk_stored_property *property = pk_follow(marker, &marker->properties);
    for (uint32_t left = pk_value32(&marker->property_count); left; left--, property++)
        if (pk_same_name(pk_follow(property, &property->key), key))
            return property;
    return NULL;
}

const char *pk_marker_text(const pk_marker *marker, const char *key)
{
    const pk_stored_property *property = find_property(marker, key);
    return property && pk_value32(&property->type) == PK_PROPERTY_TEXT
               ? pk_follow(property, &property->value)
               : NULL;
}

int pk_marker_numbers(const pk_marker *marker, const char *key, float *numbers, int capacity)
{
    const pk_stored_property *property = find_property(marker, key);
    int count = property ? (int)pk_value32(&property->count) : 0;
    for (int i = 0; i < count && i < capacity; i++) {
        const pk_aligned32 *values = pk_follow(property, &property->value);
        numbers[i] = pk_value32(&property->type) == PK_PROPERTY_REALS
                         ? pk_real(&values[i])
                         : (float)(int32_t)pk_value32(&values[i]);
    }
    return count;
}

float pk_marker_number(const pk_marker *marker, const char *key, float fallback)
{
    pk_marker_numbers(marker, key, &fallback, 1);
    return fallback;
}

int32_t pk_marker_integer(const pk_marker *marker, const char *key, int32_t fallback)
{
    const pk_stored_property *property = find_property(marker, key);
    return property && pk_value32(&property->type) == PK_PROPERTY_INTEGERS
               ? (int32_t)pk_value32(pk_follow(property, &property->value))
               : fallback;
}
