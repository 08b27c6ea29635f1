#include "import/model.h"

#include "import/gltf.h"

bool pk_lacks_up_axis(const char *path)
{
    return pk_has_ending(path, ".stl") || pk_has_ending(path, ".ply");
}

bool pk_import_model(pk_job *job, pk_file file, pk_scene *scene)
{
    if (file.bytes.size == 0)
        return pk_fail(job, "the file is empty");
    if (pk_starts_with(file.bytes, "glTF") || pk_has_ending(file.path, ".gltf") ||
        pk_has_ending(file.path, ".glb")) {
        pk_gltf_result result = pk_import_gltf(job, file, scene);
        if (result != PK_GLTF_VERSION_1)
            return result == PK_GLTF_READ;
    }
    return pk_fail(job, "this is not a glTF 2 file");
}
