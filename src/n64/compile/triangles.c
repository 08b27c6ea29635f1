#include "n64/compile/triangles.h"

#include "base/maths.h"
#include "n64/format/layout.h"

enum {
    /* A snake takes a quarter of the bytes, but 28 more cycles to start and end. From this length
     * it saves more time on the memory bus, which the RDP shares, and on the RSP together than it
     * costs. */
    SHORTEST_SNAKE = 17,
    MOST_LINKED = 255, /* triangles searched at once; few batches have more */
    NO_TRIANGLE = MOST_LINKED,
};

/* Gathers separate triangles into commands. */
typedef struct triangle_writer {
    pk_writer *out;
    const pk_n64_dialect *dialect;
    pk_n64_triangles waiting;
} triangle_writer;

/* A snake is any path across shared edges. Edge n runs from corner n to the next. */
typedef struct triangle_graph {
    const pk_planned_triangle *triangles;
    int count;
    uint8_t neighbours[MOST_LINKED][3];
    bool is_taken[MOST_LINKED + 1]; /* NO_TRIANGLE always is */
} triangle_graph;

static void flush(triangle_writer *writer)
{
    if (writer->waiting.count > 0)
        pk_put_gfx(writer->out, pk_sp_triangles(writer->dialect, &writer->waiting));
    writer->waiting.count = 0;
}

static void put_separate(triangle_writer *writer, const pk_planned_triangle *triangle)
{
    memcpy(writer->waiting.slots[writer->waiting.count++], triangle->slots, sizeof triangle->slots);
    if (writer->waiting.count == 2 || !pk_n64_has(writer->dialect, PK_SP_TRI2))
        flush(writer);
}

/* Where several triangles have the same edge, only the last is linked across it. */
static void link_triangles(triangle_graph *graph)
{
    uint8_t owners[PK_N64_MOST_SLOTS][PK_N64_MOST_SLOTS];
    memset(owners, NO_TRIANGLE, sizeof owners);
    for (int i = 0; i < graph->count; i++)
        for (int edge = 0; edge < 3; edge++)
            owners[graph->triangles[i].slots[edge]][graph->triangles[i].slots[(edge + 1) % 3]] = i;
    for (int i = 0; i < graph->count; i++)
        for (int edge = 0; edge < 3; edge++) {
            int from = graph->triangles[i].slots[edge],
                to = graph->triangles[i].slots[(edge + 1) % 3];
            graph->neighbours[i][edge] = owners[from][to] == i ? owners[to][from] : NO_TRIANGLE;
        }
    graph->is_taken[NO_TRIANGLE] = true;
}

static int count_ways_on(const triangle_graph *graph, int triangle)
{
    const uint8_t *around = graph->neighbours[triangle];
    return 3 - graph->is_taken[around[0]] - graph->is_taken[around[1]] - graph->is_taken[around[2]];
}

/* Goes on to the neighbour with the fewest ways on, which hugs the border and strands the fewest
 * triangles; but into a dead end only when there is no other way. */
static int extend_path(triangle_graph *graph, uint8_t *path, int length)
{
    enum { DEAD_END = 3 };
    for (;;) {
        int best = NO_TRIANGLE, fewest = DEAD_END + 1;
        for (int edge = 0; edge < 3; edge++) {
            int next = graph->neighbours[path[length - 1]][edge];
            if (graph->is_taken[next])
                continue;
            int ways = count_ways_on(graph, next) ? count_ways_on(graph, next) : DEAD_END;
            if (ways < fewest) {
                best = next;
                fewest = ways;
            }
        }
        if (best == NO_TRIANGLE)
            return length;
        graph->is_taken[best] = true;
        path[length++] = best;
    }
}

/* Grows a path from both sides of `start`, and returns its length. */
static int find_path(triangle_graph *graph, int start, uint8_t *path)
{
    path[0] = start;
    graph->is_taken[start] = true;
    int length = extend_path(graph, path, 1);
    for (int i = 0; i < length / 2; i++) {
        uint8_t other = path[length - 1 - i];
        path[length - 1 - i] = path[i];
        path[i] = other;
    }
    return extend_path(graph, path, length);
}

static int edge_towards(const triangle_graph *graph, int triangle, int neighbour)
{
    const uint8_t *around = graph->neighbours[triangle];
    return around[0] == neighbour ? 0 : around[1] == neighbour ? 1 : 2;
}

static void put_snake(const triangle_writer *writer, const triangle_graph *graph,
                      const uint8_t *path, int length)
{
    pk_n64_triangles snake = {.form = PK_SNAKE_HEAD};
    int room = PK_SNAKE_HEAD_TRIANGLES, newest = 0;
    for (int i = 0; i < length; i++) {
        /* The new corner faces the triangle before. The first has none, and puts it on its way out.
         */
        int first = i ? edge_towards(graph, path[i], path[i - 1]) + 2
                      : edge_towards(graph, path[0], path[1]);
        uint8_t *slots = snake.slots[snake.count];
        for (int corner = 0; corner < 3; corner++)
            slots[corner] = graph->triangles[path[i]].slots[(first + corner) % 3];
        snake.left_turns |= (i == 0 || slots[2] == newest) << snake.count;
        snake.goes_on = i < length - 1;
        newest = slots[0];
        if (++snake.count == room || !snake.goes_on) {
            pk_put_gfx(writer->out, pk_sp_triangles(writer->dialect, &snake));
            snake = (pk_n64_triangles){.form = PK_SNAKE_BODY};
            room = PK_SNAKE_BODY_TRIANGLES;
        }
    }
}

static void put_with_snakes(triangle_writer *writer, const pk_planned_triangle *triangles,
                            int count)
{
    triangle_graph graph = {.triangles = triangles, .count = count};
    link_triangles(&graph);
    bool is_in_snake[MOST_LINKED] = {0};
    for (int start = 0; start < count; start++) {
        uint8_t path[MOST_LINKED];
        int length = graph.is_taken[start] ? 0 : find_path(&graph, start, path);
        if (length < SHORTEST_SNAKE)
            continue;
        put_snake(writer, &graph, path, length);
        for (int i = 0; i < length; i++)
            is_in_snake[path[i]] = true;
    }
    for (int i = 0; i < count; i++)
        if (!is_in_snake[i])
            put_separate(writer, &triangles[i]);
}

void pk_n64_put_triangles(pk_writer *out, const pk_n64_dialect *dialect,
                          const pk_planned_triangle *triangles, uint32_t count, bool is_flat)
{
    triangle_writer writer = {out, dialect};
    uint32_t done = 0;
    while (pk_n64_has(dialect, PK_SP_TRISNAKE) && !is_flat && count - done >= SHORTEST_SNAKE) {
        int linked = pk_min((int)(count - done), MOST_LINKED);
        put_with_snakes(&writer, triangles + done, linked);
        done += linked;
    }
    for (; done < count; done++)
        put_separate(&writer, &triangles[done]);
    flush(&writer);
}
