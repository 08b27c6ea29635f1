#include "superfx/format/letter.h"

enum { MIN_CORNERS = 3 };

int pk_count_letter_corners(const pk_letter *letter)
{
    int count = 0;
    for (int p = 0; p < letter->piece_count; p++)
        count += letter->pieces[p].corner_count;
    return count;
}

int pk_letter_size_bytes(const pk_letter *letter)
{
    return 2 + PK_LETTER_SELECTORS + 2 * letter->vertex_count +
           (1 + PK_LETTER_ORDERS) * letter->piece_count + 2 * pk_count_letter_corners(letter);
}

void pk_write_letter(pk_writer *out, const pk_letter *letter)
{
    pk_put8(out, letter->vertex_count);
    for (int v = 0; v < letter->vertex_count; v++) {
        pk_put8(out, (uint8_t)letter->vertices[v].x);
        pk_put8(out, (uint8_t)letter->vertices[v].y);
    }
    pk_put8(out, letter->piece_count);
    for (int p = 0; p < letter->piece_count; p++) {
        const pk_letter_piece *piece = &letter->pieces[p];
        pk_put8(out, piece->corner_count);
        for (int c = 0; c < piece->corner_count; c++)
            pk_put8(out, 2u * piece->corners[c]);
        pk_put_bytes(out, piece->slots, piece->corner_count);
    }
    pk_put_bytes(out, letter->selectors, PK_LETTER_SELECTORS);
    for (int step = 0; step < letter->piece_count; step++)
        for (int key = 0; key < PK_LETTER_ORDERS; key++)
            pk_put8(out, letter->orders[key][step]);
}

static bool read_vertices(pk_job *job, pk_reader *in, pk_letter *letter)
{
    letter->vertex_count = pk_get8(in);
    if (letter->vertex_count == 0 || letter->vertex_count > PK_LETTER_MAX_VERTICES)
        return pk_fail(job, "the letter has %d vertices; the game takes 1 to %d",
                       letter->vertex_count, PK_LETTER_MAX_VERTICES);
    for (int v = 0; v < letter->vertex_count; v++) {
        letter->vertices[v].x = (int8_t)pk_get8(in);
        letter->vertices[v].y = (int8_t)pk_get8(in);
    }
    return true;
}

static bool read_piece(pk_job *job, pk_reader *in, pk_letter *letter, int index)
{
    pk_letter_piece *piece = &letter->pieces[index];
    piece->corner_count = pk_get8(in);
    if (piece->corner_count < MIN_CORNERS || piece->corner_count > PK_LETTER_MAX_CORNERS)
        return pk_fail(job, "piece %d has %d corners; the game takes %d to %d", index,
                       piece->corner_count, MIN_CORNERS, PK_LETTER_MAX_CORNERS);
    for (int c = 0; c < piece->corner_count; c++) {
        int point = pk_get8(in);
        if (point % 2 != 0 || point / 2 >= letter->vertex_count)
            return pk_fail(job,
                           "piece %d names point $%02X, which is not twice the index of one "
                           "of the %d vertices",
                           index, point, letter->vertex_count);
        piece->corners[c] = (uint8_t)(point / 2);
    }
    for (int c = 0; c < piece->corner_count; c++) {
        int slot = piece->slots[c] = pk_get8(in);
        if (slot != PK_SLOT_HIDDEN && (slot < PK_SLOT_CAP || slot > PK_SLOT_LAST_WALL))
            return pk_fail(job,
                           "a wall of piece %d has colour $%02X; it must be 0, or $%02X to $%02X",
                           index, slot, PK_SLOT_CAP, PK_SLOT_LAST_WALL);
    }
    return true;
}

static bool read_pieces(pk_job *job, pk_reader *in, pk_letter *letter)
{
    letter->piece_count = pk_get8(in);
    if (letter->piece_count == 0 || letter->piece_count > PK_LETTER_MAX_PIECES)
        return pk_fail(job, "the letter has %d pieces; the game takes 1 to %d", letter->piece_count,
                       PK_LETTER_MAX_PIECES);
    for (int p = 0; p < letter->piece_count; p++)
        if (!read_piece(job, in, letter, p))
            return false;
    int used = pk_face_buffer_bytes(letter->piece_count, pk_count_letter_corners(letter));
    if (used > PK_LETTER_FACE_BUFFER_BYTES)
        return pk_fail(job, "the letter's faces take %d bytes, and the game's buffer holds %d",
                       used, PK_LETTER_FACE_BUFFER_BYTES);
    return true;
}

static bool read_orders(pk_job *job, pk_reader *in, pk_letter *letter)
{
    int face_count = 2 * letter->piece_count + pk_count_letter_corners(letter);
    for (int s = 0; s < PK_LETTER_SELECTORS; s++)
        if ((letter->selectors[s] = pk_get8(in)) >= face_count)
            return pk_fail(job, "selector %d names face %d, but there are only %d faces", s,
                           letter->selectors[s], face_count);
    for (int step = 0; step < letter->piece_count; step++)
        for (int key = 0; key < PK_LETTER_ORDERS; key++)
            if ((letter->orders[key][step] = pk_get8(in)) >= letter->piece_count)
                return pk_fail(job, "order %d names piece %d, but there are only %d pieces", key,
                               letter->orders[key][step], letter->piece_count);
    return true;
}

bool pk_read_letter(pk_job *job, pk_bytes bytes, pk_letter *letter)
{
    *letter = (pk_letter){0};
    pk_reader in = {.bytes = bytes};
    const char *earlier_error = job->error;
    bool valid = read_vertices(job, &in, letter) && read_pieces(job, &in, letter) &&
                 read_orders(job, &in, letter);
    if (in.overrun) {
        job->error = earlier_error; /* a complaint about the zeros past the end would mislead */
        return pk_fail(job, "the letter is cut short after %zu bytes", bytes.size);
    }
    if (valid && in.offset < bytes.size)
        return pk_fail(job, "the letter ends after %zu of the %zu bytes; a file holds one letter",
                       in.offset, bytes.size);
    return valid;
}

static void unpack_piece(const pk_letter_piece *piece, pk_letter_face *faces)
{
    uint8_t count = piece->corner_count;
    pk_letter_face *front = &faces[0], *back = &faces[1], *walls = &faces[2];
    *front = *back = (pk_letter_face){count, PK_SLOT_CAP};
    for (int c = 0; c < count; c++) {
        uint8_t from = 2 * piece->corners[c], to = 2 * piece->corners[(c + 1) % count];
        front->points[c] = from;
        back->points[count - 1 - c] = from + 1;
        walls[c] = (pk_letter_face){4, piece->slots[c], {from, from + 1, to + 1, to}};
    }
}

void pk_unpack_letter(const pk_letter *letter, pk_letter_faces *faces)
{
    faces->count = 0;
    for (int p = 0; p < letter->piece_count; p++) {
        faces->first_of_piece[p] = (uint8_t)faces->count;
        unpack_piece(&letter->pieces[p], &faces->faces[faces->count]);
        faces->count += 2 + letter->pieces[p].corner_count;
    }
    faces->first_of_piece[letter->piece_count] = (uint8_t)faces->count;
}
