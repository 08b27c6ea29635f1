#include "support/gx_square.h"

#include "support/pictures.h"

command_result build_gx_square(pk_job *job, gx_square square, const char *output)
{
    static const char *const corners[] = {"0 0", "1 0", "1 1", "0 1"};
    pk_writer model = {.arena = &job->arena};
    pk_put_text(&model, "mtllib square.mtl\nusemtl Paint\nvn 0 0 1\n");
    for (int i = 0; i < 4; i++)
        pk_print(&model, "v %s 0 %s\nvt %s\n", corners[i],
                 square.vertex_color ? square.vertex_color : "",
                 square.uv ? square.uv : corners[i]);
    pk_put_text(&model, "f 1/1/1 2/2/1 3/3/1 4/4/1\n");
    write_scratch(job, "square.obj", pk_written(&model));
    write_scratch_text(job, "square.mtl", "newmtl Paint\nKd 1 1 1\nKs 0 0 0\n");

    char *settings = pk_format(&job->arena, "{'materials': {'Paint': {%s}}%s%s}",
                               square.material ? square.material : "", square.scene ? ", " : "",
                               square.scene ? square.scene : "");
    for (char *quote = settings; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_scratch_text(job, "square.json", settings);
    return run_command(job, "polykiln build square.obj --settings square.json -t wii -o %s",
                       output);
}

pk_bytes gx_square_block(pk_job *job, gx_square square)
{
    assert_command_succeeded(build_gx_square(job, square, "square.bin"));
    return read_file(job, scratch_path(job, "square.bin")).bytes;
}

void write_halves(pk_job *job, const char *name, pk_rgba left, pk_rgba right)
{
    pk_rgba pixels[64];
    for (int i = 0; i < 64; i++)
        pixels[i] = i % 8 < 4 ? left : right;
    write_picture(job, name, (pk_pixels){8, 8, pixels});
}
