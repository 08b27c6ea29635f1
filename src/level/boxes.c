/* A binary tree is split by the surface area heuristic over bins (Wald, "On fast construction of
 * SAH-based bounding volume hierarchies", 2007), and stored with up to four children a box. */
#include "level/boxes.h"

#include "base/index.h"

enum { BINS = 16, WIDTH = 4, SMALLEST_LEAF = 2, LARGEST_LEAF = 12, DEEPEST = 48 };
enum { TRIANGLES_PER_CELL = 16 };

typedef struct branch {
    pk_bounds box;
    uint32_t first, count;
    struct branch *halves; /* two, or NULL */
} branch;

static float on_axis(pk_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static float half_area(pk_bounds box)
{
    pk_vec3 size = pk_subtract(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static void add_box(branch *sum, pk_bounds box, uint32_t count)
{
    if (!count)
        return;
    pk_enclose(&sum->box, box.min);
    pk_enclose(&sum->box, box.max);
    sum->count += count;
}

/* Faces whose bin on the axis is below `bin` go first. */
typedef struct cut {
    int axis, bin;
    float start, bins_per_unit, cost;
} cut;

static int bin_of(const cut *plane, const pk_boxed_face *face)
{
    float place = on_axis(pk_add(face->box.min, face->box.max), plane->axis);
    return pk_min((int)((place - plane->start) * plane->bins_per_unit), BINS - 1);
}

static void try_axis(const pk_boxed_face *faces, uint32_t count, cut plane, cut *best)
{
    branch bins[BINS], above = {PK_EMPTY_BOUNDS}, below = above;
    for (int bin = 0; bin < BINS; bin++)
        bins[bin] = above;
    for (uint32_t i = 0; i < count; i++)
        add_box(&bins[bin_of(&plane, &faces[i])], faces[i].box, 1);
    float costs_above[BINS];
    for (int bin = BINS - 1; bin > 0; bin--) {
        add_box(&above, bins[bin].box, bins[bin].count);
        costs_above[bin] = above.count ? half_area(above.box) * (float)above.count : INFINITY;
    }
    for (plane.bin = 1; plane.bin < BINS; plane.bin++) {
        add_box(&below, bins[plane.bin - 1].box, bins[plane.bin - 1].count);
        plane.cost = half_area(below.box) * (float)below.count + costs_above[plane.bin];
        if (plane.cost < best->cost)
            *best = plane;
    }
}

/* Returns how many faces go in the first half. */
static uint32_t divide(pk_boxed_face *faces, uint32_t count)
{
    pk_bounds places = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < count; i++)
        pk_enclose(&places, pk_add(faces[i].box.min, faces[i].box.max));
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float start = on_axis(places.min, axis), span = on_axis(places.max, axis) - start;
        if (span > 0)
            try_axis(faces, count, (cut){axis, 0, start, BINS / span}, &best);
    }
    if (!best.bin)
        return count / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        pk_boxed_face face = faces[i];
        if (bin_of(&best, &face) < best.bin) {
            faces[i] = faces[below];
            faces[below++] = face;
        }
    }
    return below;
}

static branch grow(pk_arena *arena, pk_boxed_face *faces, uint32_t first, uint32_t count, int depth)
{
    branch made = {PK_EMPTY_BOUNDS, first};
    if (count <= SMALLEST_LEAF) {
        for (uint32_t i = first; i < first + count; i++)
            add_box(&made, faces[i].box, 1);
        return made;
    }
    uint32_t below = depth < DEEPEST ? divide(faces + first, count) : count / 2;
    made.halves = PK_NEW(arena, branch, 2);
    made.halves[0] = grow(arena, faces, first, below, depth + 1);
    made.halves[1] = grow(arena, faces, first + below, count - below, depth + 1);
    for (int half = 0; half < 2; half++)
        add_box(&made, made.halves[half].box, made.halves[half].count);
    return made;
}

/* Opens the largest child until there are WIDTH, and puts the highest first. */
static int list_children(const branch *parent, uint32_t leaf_size, const branch *children[WIDTH])
{
    int count = 1;
    children[0] = parent;
    while (count < WIDTH) {
        int largest = -1;
        for (int i = 0; i < count; i++)
            if (children[i]->count > leaf_size &&
                (largest < 0 || half_area(children[i]->box) > half_area(children[largest]->box)))
                largest = i;
        if (largest < 0)
            break;
        children[count++] = &children[largest]->halves[1];
        children[largest] = &children[largest]->halves[0];
    }
    for (int i = 1; i < count; i++)
        for (int k = i; k > 0 && children[k]->box.max.y > children[k - 1]->box.max.y; k--) {
            const branch *higher = children[k];
            children[k] = children[k - 1];
            children[k - 1] = higher;
        }
    return count;
}

static size_t count_boxes(const branch *parent, uint32_t leaf_size)
{
    const branch *children[WIDTH];
    size_t count = 1;
    for (int i = parent->count > leaf_size ? list_children(parent, leaf_size, children) : 0; i--;)
        count += count_boxes(children[i], leaf_size);
    return count;
}

static uint32_t put_floors_first(pk_boxed_face *faces, uint32_t count)
{
    uint32_t floors = 0;
    for (uint32_t i = 0; i < count; i++) {
        pk_boxed_face face = faces[i];
        if (face.is_floor) {
            faces[i] = faces[floors];
            faces[floors++] = face;
        }
    }
    return floors;
}

/* Returns whether the branch holds a floor. */
static bool put_branch(pk_writer *boxes, const branch *parent, pk_boxed_face *faces,
                       uint32_t leaf_size)
{
    for (int i = 0; i < 6; i++)
        pk_put16(boxes, (uint16_t)(int)on_axis(i < 3 ? parent->box.min : parent->box.max, i % 3));
    size_t link_offset = boxes->size;
    pk_put32(boxes, 0);
    pk_box_link link = {0};
    if (parent->count <= leaf_size) {
        link = (pk_box_link){parent->count, put_floors_first(faces + parent->first, parent->count),
                             parent->first};
    } else {
        const branch *children[WIDTH];
        for (int i = 0, count = list_children(parent, leaf_size, children); i < count; i++)
            link.floor_count |= put_branch(boxes, children[i], faces, leaf_size);
        link.index = (uint32_t)(boxes->size / sizeof(pk_stored_box));
    }
    uint32_t counts = link.triangle_count << PK_BOX_COUNT_BITS | link.floor_count;
    pk_write32(boxes->data + link_offset, counts << PK_BOX_INDEX_BITS | link.index);
    return link.floor_count;
}

typedef struct grid {
    uint32_t shift, columns, rows;
} grid;

static grid lay_grid(pk_bounds box, uint32_t triangle_count)
{
    uint32_t width = (uint32_t)(box.max.x - box.min.x), depth = (uint32_t)(box.max.z - box.min.z);
    for (uint32_t shift = 1;; shift++) {
        grid cells = {shift, (width >> shift) + 1, (depth >> shift) + 1};
        if (cells.columns * cells.rows <= 1 + triangle_count / TRIANGLES_PER_CELL)
            return cells;
    }
}

/* Of a branch's leaves with floors in a square, the first or the last; PK_NONE if there is none. */
static uint32_t find_leaf(const pk_stored_box *boxes, uint32_t index, int x, int z, int side,
                          bool finds_last)
{
    const pk_stored_box *box = &boxes[index];
    pk_box_link link = pk_link_of(box);
    if (!link.floor_count || pk_coordinate(&box->least, 0) >= x + side ||
        pk_coordinate(&box->most, 0) < x || pk_coordinate(&box->least, 2) >= z + side ||
        pk_coordinate(&box->most, 2) < z)
        return PK_NONE;
    if (link.triangle_count)
        return index;
    uint32_t children[WIDTH], count = 0, leaf = PK_NONE;
    for (uint32_t child = index + 1; child < link.index;) {
        children[count++] = child;
        child = pk_box_after(child, pk_link_of(&boxes[child]), false);
    }
    for (uint32_t i = 0; i < count && leaf == PK_NONE; i++)
        leaf = find_leaf(boxes, children[finds_last ? count - 1 - i : i], x, z, side, finds_last);
    return leaf;
}

static void put_cells(pk_writer *out, const pk_stored_box *boxes, grid cells)
{
    int side = 1 << cells.shift;
    for (uint32_t i = 0; i < cells.columns * cells.rows; i++) {
        int x = pk_coordinate(&boxes->least, 0) + (int)(i % cells.columns) * side;
        int z = pk_coordinate(&boxes->least, 2) + (int)(i / cells.columns) * side;
        uint32_t first = find_leaf(boxes, 0, x, z, side, false);
        pk_put32(out, first == PK_NONE ? 0 : first);
        pk_put32(out, first == PK_NONE ? 0 : find_leaf(boxes, 0, x, z, side, true) + 1);
    }
}

void pk_put_boxes(pk_writer *out, pk_collision *head, pk_boxed_face *faces, uint32_t count,
                  size_t budget_bytes)
{
    pk_arena scratch = pk_scratch(out->arena);
    branch root = grow(&scratch, faces, 0, count, 0);
    grid cells = lay_grid(root.box, count);
    size_t cell_bytes = sizeof(pk_stored_cell) * cells.columns * cells.rows;
    uint32_t leaf_size = SMALLEST_LEAF;
    while (leaf_size < LARGEST_LEAF &&
           count_boxes(&root, leaf_size) * sizeof(pk_stored_box) + cell_bytes > budget_bytes)
        leaf_size++;
    pk_writer boxes = {.arena = &scratch};
    put_branch(&boxes, &root, faces, leaf_size);
    pk_put_bytes(out, boxes.data, boxes.size);
    put_cells(out, (const pk_stored_box *)boxes.data, cells);
    pk_write32(head->box_count.bytes, boxes.size / sizeof(pk_stored_box));
    pk_write16(head->columns.bytes, cells.columns);
    pk_write16(head->rows.bytes, cells.rows);
    head->cell_shift = (uint8_t)cells.shift;
    pk_release(&scratch);
}
