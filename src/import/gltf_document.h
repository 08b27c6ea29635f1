/* A glTF file while it is read, and checked access to its JSON. Errors stick to the job: a getter
 * that meets a wrong value fails the job and gives its fallback, so that a whole object can be read
 * before one check. Every getter takes NULL for an object that is absent. */
#pragma once

#include "base/json.h"
#include "base/name_table.h"
#include "scene/scene.h"

/* The arrays of objects that a file refers to by index. */
typedef enum pk_gltf_kind {
    PK_GLTF_ACCESSOR,
    PK_GLTF_BUFFER,
    PK_GLTF_CLIP,
    PK_GLTF_IMAGE,
    PK_GLTF_LIGHT,
    PK_GLTF_MATERIAL,
    PK_GLTF_MESH,
    PK_GLTF_NODE,
    PK_GLTF_SAMPLER,
    PK_GLTF_SCENE,
    PK_GLTF_SKIN,
    PK_GLTF_TEXTURE,
    PK_GLTF_VIEW,
    PK_GLTF_KIND_COUNT,
} pk_gltf_kind;

typedef struct pk_gltf_table {
    const json_t *items;
    uint32_t count;
    uint32_t *in_scene; /* each item's index in the scene, or PK_NONE while it has none */
} pk_gltf_table;

typedef struct pk_gltf {
    pk_job *job;
    pk_scene *scene;
    pk_arena scratch;
    const char *path;
    bool ignores_fast64;
    const json_t *root;
    pk_bytes binary_chunk;
    bool requires_khronos_meshopt; /* where it is optional, the plain data is read */
    pk_gltf_table tables[PK_GLTF_KIND_COUNT];

    /* The item that messages are about; the index is PK_NONE for the file as a whole. */
    pk_gltf_kind subject_kind;
    uint32_t subject_index;

    uint64_t input_bytes, spent_bytes;

    /* What has been read so far of each buffer, view, accessor and material. */
    pk_bytes *buffers, *views;
    PK_LIST(pk_bytes) files;         /* that buffers name */
    pk_name_table files_by_identity; /* one more than each index */
    struct pk_gltf_accessor *accessors;
    struct pk_gltf_mapping *mappings;
} pk_gltf;

/* Fills `tables` from `root`. */
bool pk_gltf_find_tables(pk_gltf *gltf);

/* NULL for PK_NONE. */
const json_t *pk_gltf_item(const pk_gltf *gltf, pk_gltf_kind kind, uint32_t index);

/* The same, and makes the item the subject of messages. */
const json_t *pk_gltf_enter(pk_gltf *gltf, pk_gltf_kind kind, uint32_t index);

/* The item's name, or one like "mesh_3", in the job's arena. */
const char *pk_gltf_name(pk_gltf *gltf, pk_gltf_kind kind, uint32_t index);

/* Like pk_fail and pk_note, after the subject's name. */
bool pk_gltf_fail(pk_gltf *gltf, const char *format, ...) PK_PRINTF(2, 3);
void pk_gltf_note(pk_gltf *gltf, const char *format, ...) PK_PRINTF(2, 3);

static inline bool pk_gltf_ok(const pk_gltf *gltf)
{
    return !gltf->job->error;
}

/* Accounts for memory or work whose size the file chooses, and fails when the total is out of all
 * proportion to the input. Accessors need no data behind them and can be used any number of times,
 * so nothing else keeps a small file from asking for gigabytes. */
bool pk_gltf_spend(pk_gltf *gltf, uint64_t size_bytes);

bool pk_gltf_require(pk_gltf *gltf, const json_t *object, const char *key);

/* These give NULL for a member that is absent. */
const json_t *pk_gltf_object(pk_gltf *gltf, const json_t *object, const char *key);
const json_t *pk_gltf_array(pk_gltf *gltf, const json_t *object, const char *key);
const char *pk_gltf_text(pk_gltf *gltf, const json_t *object, const char *key);
const json_t *pk_gltf_extension(pk_gltf *gltf, const json_t *object, const char *name);
const pk_tree *pk_gltf_extras(pk_gltf *gltf, const json_t *object);

bool pk_gltf_flag(pk_gltf *gltf, const json_t *object, const char *key);
float pk_gltf_number(pk_gltf *gltf, const json_t *object, const char *key, float fallback);
uint32_t pk_gltf_whole(pk_gltf *gltf, const json_t *object, const char *key, uint32_t fallback);

/* Replaces `count` floats by the member's, and tells whether it did. */
bool pk_gltf_numbers(pk_gltf *gltf, const json_t *object, const char *key, void *floats,
                     size_t count);

/* The position of the member's text in `names`, which ends with NULL; 0 if it is absent. */
int pk_gltf_choice(pk_gltf *gltf, const json_t *object, const char *key, const char *const *names);

/* `value` or the member as a valid index of that kind, or PK_NONE if it is absent. */
uint32_t pk_gltf_index(pk_gltf *gltf, const json_t *value, pk_gltf_kind kind);
uint32_t pk_gltf_link(pk_gltf *gltf, const json_t *object, const char *key, pk_gltf_kind kind);
