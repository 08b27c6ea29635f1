/* Lines and words of the text formats. The text is followed by a zero byte, so a word may be handed
 * to strtof. */
#pragma once

#include "base/bytes.h"

static inline bool pk_is_blank(uint8_t character)
{
    return character <= ' ';
}

static inline pk_bytes pk_after(pk_bytes text, size_t count)
{
    return (pk_bytes){text.data + count, text.size - count};
}

static inline pk_bytes pk_trim(pk_bytes text)
{
    while (text.size && pk_is_blank(text.data[0]))
        text = pk_after(text, 1);
    while (text.size && pk_is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* Takes a line, which may end in LF, CRLF or CR, off the front of `text`, and trims it. */
static inline pk_bytes pk_take_line(pk_bytes *text)
{
    size_t length = strcspn((const char *)text->data, "\r\n");
    pk_bytes line = {text->data, length < text->size ? length : text->size};
    *text = pk_after(*text, line.size);
    *text = pk_after(*text, pk_starts_with(*text, "\r\n") ? 2 : text->size > 0);
    return pk_trim(line);
}

/* Takes a word off the front of `text`. It is empty if there are no more. */
static inline pk_bytes pk_take_word(pk_bytes *text)
{
    while (text->size && pk_is_blank(text->data[0]))
        *text = pk_after(*text, 1);
    pk_bytes word = {text->data, 0};
    while (word.size < text->size && !pk_is_blank(word.data[word.size]))
        word.size++;
    *text = pk_after(*text, word.size);
    return word;
}

static inline bool pk_is_word(pk_bytes word, const char *expected)
{
    return word.size == strlen(expected) && pk_starts_with(word, expected);
}

static inline char *pk_word_text(pk_arena *arena, pk_bytes word)
{
    return pk_format(arena, "%.*s", (int)word.size, (const char *)word.data);
}
