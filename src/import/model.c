#include "import/model.h"

#include "base/limits.h"
#include "import/child.h"
#include "import/gltf.h"
#include "import/svg.h"

/* What a file is, going by its first bytes. */
typedef struct signature {
    const char *magic, *description;
    const char *endings[5]; /* of the model formats that begin so */
    const char *advice;     /* NULL to have the file renamed to the first ending */
} signature;

static const char export_blend[] = "in Blender, choose File > Export > glTF 2.0 and give the .glb";
static const char unpack[] = "unpack it and give the model that is inside";
static const char give_model[] = "give a glTF, FBX, OBJ or other model file";

static const signature signatures[] = {
    {"BLENDER-v", "a Blender project", {0}, export_blend},
    {"BLENDER_v", "a Blender project", {0}, export_blend},
    {"\x89PNG\r\n", "a PNG image", {0}, give_model},
    {"\xFF\xD8\xFF", "a JPEG image", {0}, give_model},
    {"GIF8", "a GIF image", {0}, give_model},
    {"%PDF-", "a PDF document", {0}, give_model},
    {"PK\3\4", "a zip archive", {".3mf", ".zae", ".pk3", ".ifczip"}, unpack},
    {"\x1F\x8B\x08", "a gzip archive", {0}, unpack},
    {"Rar!\x1A", "a RAR archive", {0}, unpack},
    {"7z\xBC\xAF", "a 7-Zip archive", {0}, unpack},
    {"<!DOCTYPE html", "a web page", {0}, "download the model itself"},
    {"<!doctype html", "a web page", {0}, "download the model itself"},
    {"version https://git-lfs", "a Git LFS pointer", {0}, "run 'git lfs pull' to get the model"},
    {"ply\n", "a PLY file", {".ply"}, NULL},
    {"ply\r", "a PLY file", {".ply"}, NULL},
    {"solid ", "an STL file", {".stl"}, NULL},
    {"Kaydara FBX", "an FBX file", {".fbx"}, NULL},
    {"; FBX ", "an FBX file", {".fbx"}, NULL},
    {"xof 03", "a DirectX file", {".x"}, NULL},
    {"INTERQUAKEMODEL", "an IQM file", {".iqm"}, NULL},
};

static bool check_label(pk_job *job, pk_file file)
{
    for (const signature *kind = signatures; kind < signatures + PK_COUNT(signatures); kind++) {
        if (!pk_starts_with(file.bytes, kind->magic))
            continue;
        for (const char *const *ending = kind->endings; *ending; ending++)
            if (pk_has_ending(file.path, *ending))
                return true;
        if (kind->advice)
            return pk_fail(job, "this is %s, not a model; %s", kind->description, kind->advice);
        return pk_fail(job, "this is %s under another name; rename it to end in %s",
                       kind->description, kind->endings[0]);
    }
    return true;
}

bool pk_check_triangle_count(pk_job *job, uint64_t triangle_count, uint64_t input_bytes)
{
    return triangle_count <= PK_TRIANGLES_FOR_ANY_FILE + PK_TRIANGLES_PER_FILE_BYTE * input_bytes ||
           pk_fail(job,
                   "with every instance it has %llu triangles, past the limit of %d and %d more "
                   "for each byte of the file; export a smaller part",
                   (unsigned long long)triangle_count, PK_TRIANGLES_FOR_ANY_FILE,
                   PK_TRIANGLES_PER_FILE_BYTE);
}

bool pk_lacks_up_axis(const char *path)
{
    return pk_has_ending(path, ".stl") || pk_has_ending(path, ".ply");
}

bool pk_import_model(pk_job *job, pk_file file, bool ignores_fast64, pk_scene *scene)
{
    if (file.bytes.size == 0)
        return pk_fail(job, "the file is empty");
    if (pk_has_ending(file.path, ".blend"))
        return pk_fail(job, "a Blender project cannot be read directly; %s", export_blend);
    if (pk_has_ending(file.path, ".svg") || pk_has_ending(file.path, ".svgz"))
        return pk_import_svg(job, file.bytes, scene);
    if (pk_has_ending(file.path, ".ttf") || pk_has_ending(file.path, ".otf"))
        return pk_fail(job, "this is a font; give it with --font, and what to write with --text");
    if (!check_label(job, file))
        return false;

    if (pk_starts_with(file.bytes, "glTF") || pk_has_ending(file.path, ".gltf") ||
        pk_has_ending(file.path, ".glb")) {
        pk_gltf_result result = pk_import_gltf(job, file, ignores_fast64, scene);
        if (result != PK_GLTF_VERSION_1)
            return result == PK_GLTF_READ;
    }
    return pk_import_in_child(job, file, scene);
}
