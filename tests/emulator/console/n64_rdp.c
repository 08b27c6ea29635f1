/* An N64 program that feeds the RDP from a script, and prints memory through the IS-Viewer. */
#include "n64_rdp.h"

#include "n64_print.h"

enum {
    DP_START = 0x4100000,
    DP_END = 0x4100004,
    DP_CURRENT = 0x4100008,
    DP_STATUS = 0x410000C,
    PI_RAM_ADDRESS = 0x4600000,
    PI_ROM_ADDRESS = 0x4600004,
    PI_WRITE_LENGTH = 0x460000C,
    PI_STATUS = 0x4600010,
    ROM = 0x10000000,
};
enum { DP_RUN_FROM_RDRAM = 0x15, PI_BUSY = 3 };

static void run(rdp_step step)
{
    uint32_t end = step.address + step.size_bytes;
    if (step.action == RDP_COPY) {
        *word_at(PI_RAM_ADDRESS) = step.address;
        *word_at(PI_ROM_ADDRESS) = ROM + step.rom_offset;
        *word_at(PI_WRITE_LENGTH) = step.size_bytes - 1;
        while (*word_at(PI_STATUS) & PI_BUSY) {
        }
    } else if (step.action == RDP_DRAW) {
        *word_at(DP_STATUS) = DP_RUN_FROM_RDRAM;
        *word_at(DP_START) = step.address;
        *word_at(DP_END) = end;
        while (*word_at(DP_CURRENT) != end) {
        }
    } else {
        print(word_at(step.address), word_at(end));
    }
}

int main(void)
{
    for (volatile uint32_t *at = word_at(ROM + RDP_SCRIPT_OFFSET); *at != RDP_END; at += 4)
        run((rdp_step){at[0], at[1], at[2], at[3]});
    print_end();
}
