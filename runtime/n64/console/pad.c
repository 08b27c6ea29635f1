/* The PIF talks to the pads. It takes 64 bytes of commands, and hands them back with the answers.
 */
#include "console.h"
#include "hardware.h"

enum { MESSAGE_WORDS = 16, DEAD_ZONE = 8, FULL_TILT = 72 };

/* Padding, 1 byte to send, 4 to receive, and the command that reads the buttons. */
#define READ_BUTTONS 0xFF010401u
#define END_OF_COMMANDS 0xFE000000u
enum { RUN_COMMANDS = 1, NO_ANSWER = 0xC000 };

static void transfer(uint32_t address, uint32_t direction)
{
    wait_until_clear(SI_STATUS, DMA_OR_IO_BUSY);
    *word_at(SI_RAM_ADDRESS) = address;
    *word_at(direction) = PIF_RAM;
    wait_until_clear(SI_STATUS, DMA_OR_IO_BUSY);
    *word_at(SI_STATUS) = 0; /* which clears the interrupt */
}

static float tilt(int8_t reading)
{
    int size = (reading < 0 ? -reading : reading) - DEAD_ZONE;
    float share = size < 0 ? 0 : size > FULL_TILT ? 1 : (float)size / FULL_TILT;
    return reading < 0 ? -share : share;
}

pk_pad pk_console_read_pad(void)
{
    _Alignas(CACHE_LINE_BYTES) uint32_t message[MESSAGE_WORDS] = {
        READ_BUTTONS, UINT32_MAX, END_OF_COMMANDS, [MESSAGE_WORDS - 1] = RUN_COMMANDS};
    uint32_t address = pk_physical(message);
    evict(message, sizeof message);
    transfer(address, SI_WRITE_PIF);
    transfer(address, SI_READ_PIF);
    uint32_t answer = word_at(address)[1];
    if (*word_at(address) & NO_ANSWER)
        return (pk_pad){0};
    return (pk_pad){answer >> 16, tilt((int8_t)(answer >> 8)), tilt((int8_t)answer)};
}
