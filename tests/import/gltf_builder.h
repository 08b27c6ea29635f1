/* Small GLB files for tests. JSON is written with ' for ", to spare the backslashes. */
#pragma once

#include "import/gltf.h"
#include "support/support.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct gltf_builder {
    pk_job *job;
    pk_writer data, views, accessors;
} gltf_builder;

/* Accessor 0, over view 0, is the triangle (0,0,0), (1,0,0), (0,1,0). */
gltf_builder begin_gltf(pk_job *job);

/* Views and accessors are numbered as they are added; `members` is JSON without its braces. */
void add_view(gltf_builder *builder, pk_bytes bytes, const char *members);
void add_accessor(gltf_builder *builder, const char *members);

/* A view and an accessor over all of it. */
void add_array(gltf_builder *builder, const char *type, int component, bool normalised,
               pk_bytes bytes);

#define BYTES_OF(type, ...) \
    ((pk_bytes){(const uint8_t *)(const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})})
#define add_floats(builder, type, ...) \
    add_array(builder, type, FLOAT, false, BYTES_OF(float, __VA_ARGS__))

#define MESH_OF(primitives) "'meshes':[{'name':'Hull','primitives':[" primitives "]}]"
#define TRIANGLE_MESH MESH_OF("{'attributes':{'POSITION':0}}")

/* `members` are the rest of the document. */
pk_file finish_gltf(gltf_builder *builder, const char *members);

/* A .gltf file in the test's folder. */
pk_file gltf_text(pk_job *job, const char *json);

/* These fail the test if the file is refused, or is not refused with `part` in the message. */
pk_scene import_gltf(pk_job *job, pk_file file);
void assert_gltf_refused(pk_job *job, pk_file file, const char *part);

#define assert_floats(actual, ...) \
    assert_floats_at(actual, BYTES_OF(float, __VA_ARGS__), __FILE__, __LINE__)
void assert_floats_at(const void *actual, pk_bytes expected, const char *file, int line);
