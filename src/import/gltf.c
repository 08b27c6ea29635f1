/* The container, the version and the extensions: all that decides whether a file can be read. */
#include "import/gltf.h"

#include "import/gltf_accessor.h"
#include "import/gltf_parts.h"

enum { CHUNK_JSON = 0x4E4F534A, CHUNK_BINARY = 0x004E4942 };

static pk_gltf_result split_glb(pk_job *job, pk_bytes file, pk_bytes *json, pk_bytes *binary)
{
    pk_reader in = {.bytes = file, .offset = strlen("glTF")};
    uint32_t version = pk_get32_le(&in), size = pk_get32_le(&in);
    if (in.overrun)
        pk_fail(job, "the file is cut short within its GLB header");
    else if (version == 1)
        return PK_GLTF_VERSION_1;
    else if (version != 2)
        pk_fail(job, "GLB version %u is unknown; export as glTF 2.0", version);
    else if (size > file.size)
        pk_fail(job, "the file is cut short: it has %zu of %u bytes", file.size, size);

    while (!job->error && in.offset < size && !binary->data) {
        uint32_t chunk_size = pk_get32_le(&in), type = pk_get32_le(&in);
        pk_bytes chunk = {pk_take(&in, chunk_size), chunk_size};
        if (in.overrun)
            pk_fail(job, "a GLB chunk reaches past the end of the file");
        else if (type == CHUNK_JSON && !json->data)
            *json = chunk;
        else if (type == CHUNK_BINARY)
            *binary = chunk;
    }
    if (!json->data)
        pk_fail(job, "the GLB file does not start with a JSON chunk");
    /* The padding should be spaces, but some exporters write zeros. */
    while (json->size > 0 && json->data[json->size - 1] == 0)
        json->size--;
    return job->error ? PK_GLTF_FAILED : PK_GLTF_READ;
}

static pk_gltf_result find_json(pk_job *job, pk_bytes file, pk_bytes *json, pk_bytes *binary)
{
    if (pk_starts_with(file, "glTF"))
        return split_glb(job, file, json, binary);
    *json = file;
    if (!pk_make_utf8(job, &job->arena, "the file", json))
        return PK_GLTF_FAILED;
    size_t first = 0;
    while (first < json->size && json->data[first] && strchr(" \t\r\n", json->data[first]))
        first++;
    if (first == json->size)
        pk_fail(job, "the file is empty");
    else if (json->data[first] != '{')
        pk_fail(job, "this is not glTF: it starts with neither \"glTF\" nor a brace; if it is in "
                     "another format, give it that format's ending");
    return job->error ? PK_GLTF_FAILED : PK_GLTF_READ;
}

/* Version 1 did not have to state itself, but it keeps its meshes by name and not in an array. */
static bool is_version_1(const json_t *root)
{
    const json_t *version = json_object_get(json_object_get(root, "asset"), "version");
    if (json_is_string(version))
        return json_string_value(version)[0] == '1';
    return json_is_object(json_object_get(root, "meshes"));
}

static bool check_version(pk_gltf *gltf)
{
    const json_t *asset = pk_gltf_object(gltf, gltf->root, "asset");
    const char *version = pk_gltf_text(gltf, asset, "version");
    const char *needed = pk_gltf_text(gltf, asset, "minVersion");
    if (!version)
        return pk_gltf_fail(gltf, "this JSON is not glTF: it has no \"asset\" with a \"version\"");
    if (version[0] != '2' || (needed && strcmp(needed, "2.0") != 0))
        return pk_gltf_fail(gltf, "glTF %s is unknown; export as glTF 2.0",
                            needed ? needed : version);
    return pk_gltf_ok(gltf);
}

static const char *way_around(const char *extension)
{
    if (strcmp(extension, "KHR_draco_mesh_compression") == 0)
        return "in Blender's glTF exporter, turn off Compression";
    if (strstr(extension, "_texture_"))
        return "have the exporter write its images as PNG or JPEG";
    return "turn it off in the exporter's options";
}

static bool check_extensions(pk_gltf *gltf)
{
    static const char *const known[] = {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "KHR_animation_pointer",
        "KHR_lights_punctual",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_specular",
        "KHR_materials_transmission",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_node_visibility",
        "KHR_texture_transform",
        "FAST64_materials_n64",
        "FAST64_materials_f3d",
        "FAST64_sampler_n64",
    };
    const json_t *required = pk_gltf_array(gltf, gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name)
            return pk_gltf_fail(gltf, "\"extensionsRequired\" must hold strings");
        gltf->requires_khronos_meshopt |= strcmp(name, "KHR_meshopt_compression") == 0;
        if (pk_find_name(name, known, PK_COUNT(known)) >= 0)
            continue;
        /* These refine a shading that no console has to begin with. */
        if (pk_starts_ignoring_case(name, "KHR_materials_"))
            pk_gltf_note(gltf, "the extension %s is left out", name);
        else
            return pk_gltf_fail(gltf,
                                "the file requires the extension %s, which polykiln does not "
                                "read; export without it: %s",
                                name, way_around(name));
    }
    return pk_gltf_ok(gltf);
}

static bool read_document(pk_gltf *gltf)
{
    if (!check_version(gltf) || !check_extensions(gltf) || !pk_gltf_find_tables(gltf))
        return false;
    const pk_gltf_table *tables = gltf->tables;
    gltf->files_by_identity.arena = &gltf->scratch;
    gltf->buffers = PK_NEW(&gltf->scratch, pk_bytes, tables[PK_GLTF_BUFFER].count);
    gltf->views = PK_NEW(&gltf->scratch, pk_bytes, tables[PK_GLTF_VIEW].count);
    gltf->accessors = PK_NEW(&gltf->scratch, pk_gltf_accessor, tables[PK_GLTF_ACCESSOR].count);
    gltf->mappings = PK_NEW(&gltf->scratch, pk_gltf_mapping, tables[PK_GLTF_MATERIAL].count);
    return pk_gltf_read_materials(gltf) && pk_gltf_read_nodes(gltf) && pk_gltf_read_meshes(gltf) &&
           pk_gltf_read_clips(gltf);
}

pk_gltf_result pk_import_gltf(pk_job *job, pk_file file, bool ignores_fast64, pk_scene *scene)
{
    pk_gltf gltf = {
        .job = job,
        .scene = scene,
        .scratch = pk_scratch(&job->arena),
        .path = file.path,
        .ignores_fast64 = ignores_fast64,
        .subject_index = PK_NONE,
        .input_bytes = file.bytes.size,
    };
    pk_bytes json = {0};
    pk_gltf_result result = find_json(job, file.bytes, &json, &gltf.binary_chunk);
    if (result != PK_GLTF_READ)
        return result;
    const json_t *root = pk_parse_json(job, &gltf.scratch, json, 0);
    gltf.root = root;
    if (is_version_1(root))
        result = PK_GLTF_VERSION_1;
    else if (!root || !read_document(&gltf))
        result = PK_GLTF_FAILED;
    pk_release(&gltf.scratch);
    return result;
}
