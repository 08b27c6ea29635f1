/* Linear light to sRGB bytes by table, for loops in which powf would cost more than all the rest.
 */
#pragma once

#include "base/color.h"

/* So fine that no step holds two boundaries between bytes. */
enum { PK_SRGB_STEPS = 4096 };

typedef struct pk_srgb_encoder {
    uint8_t byte_at_step[PK_SRGB_STEPS + 1];
    float next_byte_from[256];
} pk_srgb_encoder;

void pk_make_srgb_encoder(pk_srgb_encoder *encoder);

/* The light of each byte. */
void pk_make_srgb_decoder(float linear[256]);

/* The nearest byte, clamping. */
static inline uint8_t pk_encode_srgb(const pk_srgb_encoder *encoder, float linear)
{
    linear = pk_clampf(linear, 0, 1);
    uint8_t byte = encoder->byte_at_step[(int)(linear * PK_SRGB_STEPS)];
    return byte + (linear >= encoder->next_byte_from[byte]);
}

static inline pk_rgba pk_encode_color(const pk_srgb_encoder *encoder, pk_color color)
{
    return (pk_rgba){pk_encode_srgb(encoder, color.r), pk_encode_srgb(encoder, color.g),
                     pk_encode_srgb(encoder, color.b), pk_unit_to_byte(color.a)};
}
