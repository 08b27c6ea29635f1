/* The serial interface polls the pad by itself, in step with the television's lines. */
#include "hardware.h"

enum si_register { COMMAND = 0x00, REPLY = 0x04, REPLY_REST = 0x08, POLLING = 0x30, STATUS = 0x38 };

enum si_field {
    /* POLLING */
    POLLS_FIRST_PORT = PK_GX_FIELD(7, 1),
    POLLS_PER_FIELD = PK_GX_FIELD(8, 8),
    LINES_BETWEEN_POLLS = PK_GX_FIELD(16, 10),
    /* STATUS */
    CLEAR_FIRST_PORT_ERRORS = PK_GX_FIELD(24, 4),
    SEND_COMMANDS = PK_GX_FIELD(31, 1),
    /* REPLY */
    STICK_Y = PK_GX_FIELD(0, 8),
    STICK_X = PK_GX_FIELD(8, 8),
    BUTTONS = PK_GX_FIELD(16, 13),
    ALWAYS_SET = PK_GX_FIELD(23, 1), /* by a pad; it lies among the buttons */
    FAILED = PK_GX_FIELD(31, 1),
    /* REPLY_REST */
    C_STICK_Y = PK_GX_FIELD(16, 8),
    C_STICK_X = PK_GX_FIELD(24, 8),
};

/* Read the pad, with whole bytes for the C stick and the motor off. */
enum { READ_PAD_COMMAND = 0x400300 };

static volatile uint32_t *serial(int offset)
{
    return pk_register32(PK_SERIAL_INTERFACE, offset);
}

void pk_pad_open(int fields_per_second)
{
    *serial(COMMAND) = READ_PAD_COMMAND;
    *serial(POLLING) = pk_gx_pack(POLLS_FIRST_PORT, 1) | pk_gx_pack(POLLS_PER_FIELD, 2) |
                       pk_gx_pack(LINES_BETWEEN_POLLS, fields_per_second == 50 ? 296 : 246);
    *serial(STATUS) = pk_gx_pack(SEND_COMMANDS, 1) | pk_gx_pack(CLEAR_FIRST_PORT_ERRORS, ~0u);
}

void pk_pad_close(void)
{
    *serial(POLLING) = 0;
}

/* A stick rests a little off its centre, and a worn one does not reach far. */
static float axis(int field, uint32_t reply)
{
    enum { CENTRE = 128, DEAD_ZONE = 20, REACH = 76 };
    int offset = (int)pk_gx_unpack(field, reply) - CENTRE, size = offset < 0 ? -offset : offset;
    if (size <= DEAD_ZONE)
        return 0;
    float amount = size >= REACH ? 1 : (float)(size - DEAD_ZONE) / (REACH - DEAD_ZONE);
    return offset < 0 ? -amount : amount;
}

pk_pad pk_console_read_pad(void)
{
    /* Reading the first word holds the second until that is read too. */
    uint32_t reply = *serial(REPLY);
    uint32_t rest = *serial(REPLY_REST);
    pk_pad pad = {0};
    if (pk_gx_unpack(ALWAYS_SET, reply) && !pk_gx_unpack(FAILED, reply))
        pad = (pk_pad){pk_gx_unpack(BUTTONS, pk_gx_replace(reply, ALWAYS_SET, 0)),
                       axis(STICK_X, reply), axis(STICK_Y, reply), axis(C_STICK_X, rest),
                       axis(C_STICK_Y, rest)};
    if (!(*pk_register32(PK_PROCESSOR_INTERFACE, PK_PI_CAUSES) & PK_PI_RESET_RELEASED))
        pad.buttons |= PK_PAD_RESET;
    return pad;
}
