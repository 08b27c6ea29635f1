#include "import/gltf_builder.h"

gltf_builder begin_gltf(pk_job *job)
{
    pk_writer empty = {.arena = &job->arena};
    gltf_builder builder = {job, empty, empty, empty};
    add_floats(&builder, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return builder;
}

void add_view(gltf_builder *builder, pk_bytes bytes, const char *members)
{
    pk_print(&builder->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s%s}",
             builder->views.size ? "," : "", builder->data.size, bytes.size, *members ? "," : "",
             members);
    pk_put_bytes(&builder->data, bytes.data, bytes.size);
    pk_pad_to(&builder->data, 4);
}

void add_accessor(gltf_builder *builder, const char *members)
{
    pk_print(&builder->accessors, "%s{%s}", builder->accessors.size ? "," : "", members);
}

void add_array(gltf_builder *builder, const char *type, int component, bool normalised,
               pk_bytes bytes)
{
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t component_bytes = component < SHORT ? 1 : component < UNSIGNED_INT ? 2 : 4;
    int view = 0;
    for (size_t i = 0; i < builder->views.size; i++)
        view += builder->views.data[i] == '{';
    add_view(builder, bytes, "");
    add_accessor(builder,
                 pk_format(&builder->job->arena,
                           "'bufferView':%d,'type':'%s','componentType':%d,'normalized':%s,"
                           "'count':%zu",
                           view, type, component, normalised ? "true" : "false",
                           bytes.size / width / component_bytes));
}

static const char *requote(pk_job *job, const char *json)
{
    char *text = pk_format(&job->arena, "%s", json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

pk_file finish_gltf(gltf_builder *builder, const char *members)
{
    pk_job *job = builder->job;
    pk_writer json = {.arena = &job->arena}, out = {.arena = &job->arena};
    pk_print(&json,
             "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],'bufferViews':[%s],"
             "'accessors':[%s],%s}",
             builder->data.size, pk_written_text(&builder->views),
             pk_written_text(&builder->accessors), members);
    while (json.size % 4)
        pk_put_text(&json, " ");
    pk_put_text(&out, "glTF");
    pk_put32_le(&out, 2);
    pk_put32_le(&out, (uint32_t)(12 + 8 + json.size + 8 + builder->data.size));
    pk_put32_le(&out, (uint32_t)json.size);
    pk_put_text(&out, "JSON");
    pk_put_text(&out, requote(job, pk_written_text(&json)));
    pk_put32_le(&out, (uint32_t)builder->data.size);
    pk_put_bytes(&out, "BIN", 4);
    pk_put_bytes(&out, builder->data.data, builder->data.size);
    return (pk_file){scratch_path(job, "model.glb"), pk_written(&out)};
}

pk_file gltf_text(pk_job *job, const char *json)
{
    return read_file(job, write_scratch_text(job, "model.gltf", requote(job, json)));
}

pk_scene import_gltf(pk_job *job, pk_file file)
{
    pk_scene scene = {0};
    pk_gltf_result result = pk_import_gltf(job, file, false, &scene);
    assert_job_succeeded(job);
    assert_int_equal(result, PK_GLTF_READ);
    return scene;
}

void assert_gltf_refused(pk_job *job, pk_file file, const char *part)
{
    pk_scene scene = {0};
    pk_gltf_result result = pk_import_gltf(job, file, false, &scene);
    assert_failed_with(job, part);
    assert_int_equal(result, PK_GLTF_FAILED);
}

void assert_floats_at(const void *actual, pk_bytes expected, const char *file, int line)
{
    assert_non_null(actual);
    for (size_t i = 0; i < expected.size / sizeof(float); i++)
        assert_near_at(((const float *)actual)[i], ((const float *)expected.data)[i], 1e-5, file,
                       line);
}
