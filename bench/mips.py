"""Counts the instructions that a freestanding program runs on a MIPS II, in QEMU."""

from pathlib import Path

from bench.corpus import CHECKOUT
from bench.process import run


def count_instructions(sources: list[str], macros: list[str], scratch: Path) -> int:
    program, log = scratch / "mips.elf", scratch / "mips.log"
    run(["clang", "--target=mips-linux-gnu", "-march=mips2", "-O2", "-ffp-contract=off", "-G0",
         "-ffreestanding", "-nostdlib", "-static", "-fno-pic", "-mno-abicalls", "-fuse-ld=lld",
         *(f"-D{macro}" for macro in macros), "-o", program,
         *(CHECKOUT / source for source in [*sources, "runtime/common/freestanding.c"])])
    run(["timeout", "-k", "5", "60", "qemu-mips", "-d", "in_asm,exec,nochain", "-D", log, program])
    lengths: dict[int, int] = {}
    start, total = None, 0
    for line in log.read_text().splitlines():
        if line.startswith("IN:"):
            start = None
        elif line.startswith("0x"):
            address = int(line.partition(":")[0], 16)
            start = start or address
            lengths[start] = (address - start) // 4 + 1
        elif line.startswith("Trace"):
            total += lengths[int(line.split("/")[1], 16)]
    return total
