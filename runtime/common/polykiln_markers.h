/* Finds a model's markers, on any console: its empties, cameras and lights, and every node that has
 * custom properties. It allocates nothing and calls no library.
 *
 *     float place[3];
 *     const pk_marker *door = pk_find_marker(block, "door");
 *     pk_marker_position(door, place);
 *     int keys = (int)pk_marker_number(door, "keys", 0);
 *
 * A block is a model's `.bin`, a `.level` file, or the array of a `.c`. It lies at a multiple of 4
 * bytes, is never written, and is trusted: `polykiln info` checks one. Lengths are model units. */
#ifndef POLYKILN_MARKERS_H
#define POLYKILN_MARKERS_H

#include "polykiln_animation.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pk_marker pk_marker; /* points into a block */

typedef enum pk_marker_kind {
    PK_MARKER_EMPTY,
    PK_MARKER_CAMERA,
    PK_MARKER_LIGHT,
    PK_MARKER_MESH,
    PK_MARKER_BONE,
} pk_marker_kind;

int pk_marker_count(const void *block);
/* Each gives NULL if there is no such marker. Of several with one name, the first is found. */
const pk_marker *pk_marker_at(const void *block, int index);
const pk_marker *pk_find_marker(const void *block, const char *name);
/* The next after `after`, or with NULL the first, whose name starts with `prefix`. */
const pk_marker *pk_next_marker(const void *block, const pk_marker *after, const char *prefix);

const char *pk_marker_name(const pk_marker *marker);
pk_marker_kind pk_kind_of_marker(const pk_marker *marker);

/* Both are in the model's space, in the rest pose. A camera or a light looks along its own -Z. */
void pk_marker_position(const pk_marker *marker, float position[3]);
void pk_marker_matrix(const pk_marker *marker, pk_matrix *matrix);

/* A property is text, or one or more numbers. True and false are 1 and 0. Each function gives
 * NULL, `fallback` or 0 if the marker has no such property of that type. */
const char *pk_marker_text(const pk_marker *marker, const char *key);
float pk_marker_number(const pk_marker *marker, const char *key, float fallback);
int32_t pk_marker_integer(const pk_marker *marker, const char *key, int32_t fallback);
/* Writes at most `capacity` numbers, and returns how many the property has. */
int pk_marker_numbers(const pk_marker *marker, const char *key, float *numbers, int capacity);

#ifdef __cplusplus
}
#endif

#endif
