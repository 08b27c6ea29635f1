#include "support/n64_program.h"

pk_bytes build_n64_program(pk_job *job, const char *source)
{
    assert_command_succeeded(run_command(
        job,
        "from='%s' && "
        "clang --target=mips-unknown-elf -march=mips2 -mabi=32 -msoft-float -mno-abicalls -fno-pic "
        "-G0 -ffreestanding -O2 -c \"$from/n64_boot.s\" \"$from/%s\" && "
        "ld.lld -T \"$from/n64.ld\" n64_boot.o \"$(basename %s .c).o\" -o program.elf && "
        "llvm-objcopy -O binary program.elf program.bin",
        source_path(job, "tests/emulator/console"), source, source));
    return read_file(job, scratch_path(job, "program.bin")).bytes;
}
