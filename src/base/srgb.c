#include "base/srgb.h"

void pk_make_srgb_encoder(pk_srgb_encoder *encoder)
{
    int step = 0;
    for (int byte = 0; byte < 256; byte++) {
        float boundary = pk_srgb_to_linear((byte + 0.5f) / 255);
        encoder->next_byte_from[byte] = boundary;
        while (step <= PK_SRGB_STEPS && step < boundary * PK_SRGB_STEPS)
            encoder->byte_at_step[step++] = (uint8_t)byte;
    }
}

void pk_make_srgb_decoder(float linear[256])
{
    for (int byte = 0; byte < 256; byte++)
        linear[byte] = pk_srgb_to_linear(byte / 255.0f);
}
