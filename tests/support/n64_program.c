#include "support/n64_program.h"

pk_bytes build_n64_program(pk_job *job, const char *source)
{
    assert_command_succeeded(
        run_command(job,
                    "from='%s' && layer='%s' && " N64_COMPILER
                    " -c \"$layer/boot.S\" \"$layer/start.S\" \"$from/%s\" && "
                    "ld.lld -T \"$from/n64.ld\" --oformat binary -o program.bin boot.o start.o "
                    "\"$(basename %s .c).o\"",
                    source_path(job, "tests/emulator/console"),
                    source_path(job, "runtime/n64/console"), source, source));
    return read_file(job, scratch_path(job, "program.bin")).bytes;
}
