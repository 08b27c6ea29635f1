#include "console.h"

enum { COLUMNS = 3, ROWS = 5, DOT = 2, ADVANCE = (COLUMNS + 1) * DOT };

/* An octal digit for each row. */
static uint32_t glyph_of(char letter)
{
    static const uint16_t digits[10] = {075557, 026227, 071747, 071317, 055711,
                                        074717, 074757, 071111, 075757, 075717};
    static const uint16_t capitals[26] = {025755, 065656, 034443, 065556, 074647, 074644, 034553,
                                          055755, 072227, 011152, 055655, 044447, 057755, 065555,
                                          025552, 065644, 025563, 065655, 034216, 072222, 055557,
                                          055552, 055775, 055255, 055222, 071247};
    if (letter >= '0' && letter <= '9')
        return digits[letter - '0'];
    if (letter >= 'A' && letter <= 'Z')
        return capitals[letter - 'A'];
    return letter == '.' ? 000002 : 0;
}

void pk_console_draw_text(pk_console *console, int x, int y, const char *text)
{
    pk_n64_output *output = &console->player.output;
    pk_n64_send(output, pk_dp_pipe_sync());
    pk_n64_send(output, pk_dp_set_other_mode(PK_G_CYC_FILL, 0));
    pk_n64_send(output, pk_dp_set_scissor(0, 0, PK_N64_WIDTH, PK_N64_HEIGHT));
    pk_n64_send(output, pk_dp_set_color_image(PK_N64_WIDTH, console->color_image));
    pk_n64_send(output, pk_dp_set_fill_color(UINT32_MAX));
    for (; *text; text++, x += ADVANCE)
        for (int dot = 0; dot < COLUMNS * ROWS; dot++) {
            uint32_t left = x + dot % COLUMNS * DOT, top = y + dot / COLUMNS * DOT;
            if (glyph_of(*text) >> (COLUMNS * ROWS - 1 - dot) & 1)
                pk_n64_send(output, pk_dp_fill_rectangle(left, top, left + DOT - 1, top + DOT - 1));
        }
}
