#include "support/small_models.h"

#include "base/html.h"
#include "support/pictures.h"

void write_noise_png(pk_job *job, const char *name, int side, int seed)
{
    write_picture(job, name, noisy_picture(job, side, side, (uint64_t)seed));
}

void write_textured_obj(pk_job *job, const char *stem, const char *texture)
{
    pk_arena *arena = &job->arena;
    write_scratch_text(
        job, pk_format(arena, "%s.obj", stem),
        pk_format(arena,
                  "mtllib %s.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
                  "usemtl skin\nf 1/1 2/2 3/3\n",
                  pk_path_name(stem)));
    write_scratch_text(job, pk_format(arena, "%s.mtl", stem),
                       pk_format(arena, "newmtl skin\nmap_Kd %s\n", texture));
}

void write_triangle_gltf(pk_job *job, const char *name, const char *members)
{
    static const float numbers[] = {0,
                                    0,
                                    0,
                                    1,
                                    0,
                                    0,
                                    0,
                                    1,
                                    0,
                                    /* UVs */ 0,
                                    0,
                                    1,
                                    0,
                                    0,
                                    1,
                                    /* times */ 0,
                                    1};
    pk_writer out = {.arena = &job->arena};
    pk_print(&out, "{\"asset\": {\"version\": \"2.0\"}, %s,\n", members);
    pk_put_text(&out,
                "\"meshes\": [{\"primitives\": [{\"material\": 0,"
                " \"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}}]}],\n"
                "\"accessors\": ["
                "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
                "{\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5126, \"count\": 3,"
                " \"type\": \"VEC2\"},"
                "{\"bufferView\": 0, \"byteOffset\": 60, \"componentType\": 5126, \"count\": 2,"
                " \"type\": \"SCALAR\"},"
                "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"}],\n"
                "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 68}],\n"
                "\"buffers\": [{\"byteLength\": 68, \"uri\": \"");
    pk_put_data_url(&out, "application/octet-stream",
                    (pk_bytes){(const uint8_t *)numbers, sizeof numbers});
    pk_put_text(&out, "\"}]}\n");
    write_scratch(job, name, pk_written(&out));
}
