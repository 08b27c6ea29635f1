#include "support/outlines.h"

#include "base/plane.h"
#include "support/support.h"

static pk_segment edge_of(const pk_contour *contour, uint32_t index)
{
    return (pk_segment){contour->points[index].at,
                        contour->points[(index + 1) % contour->count].at};
}

double contour_area(const pk_contour *contour)
{
    double area = 0;
    for (uint32_t i = 0; i < contour->count; i++)
        area +=
            pk_double_area((pk_vec2){0, 0}, edge_of(contour, i).from, edge_of(contour, i).to) / 2;
    return area;
}

double outline_area(const pk_outline *outline)
{
    double area = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        area += contour_area(&outline->items[i]);
    return area;
}

int hole_count(const pk_outline *outline)
{
    int count = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        count += contour_area(&outline->items[i]) < 0;
    return count;
}

int corner_count(const pk_outline *outline)
{
    int count = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        for (uint32_t k = 0; k < outline->items[i].count; k++)
            count += outline->items[i].points[k].is_corner;
    return count;
}

int winding_at(const pk_outline *outline, pk_vec2 point)
{
    int winding = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        for (uint32_t k = 0; k < outline->items[i].count; k++) {
            pk_segment edge = edge_of(&outline->items[i], k);
            int rise = (edge.to.y > point.y) - (edge.from.y > point.y);
            if (rise && rise * pk_double_area(edge.from, edge.to, point) > 0)
                winding += rise;
        }
    }
    return winding;
}

float distance_to_outline(const pk_outline *outline, pk_vec2 point)
{
    float least = INFINITY;
    for (uint32_t i = 0; i < outline->count; i++)
        for (uint32_t k = 0; k < outline->items[i].count; k++)
            least = pk_minf(least, pk_distance_to_segment(edge_of(&outline->items[i], k), point));
    return least;
}

static bool straddles(pk_segment line, pk_segment other)
{
    return pk_double_area(line.from, line.to, other.from) *
               pk_double_area(line.from, line.to, other.to) <
           0;
}

void assert_no_crossings(const pk_outline *outline)
{
    int crossings = 0;
    for (const pk_contour *a = outline->items; a < outline->items + outline->count; a++)
        for (const pk_contour *b = outline->items; b <= a; b++)
            for (uint32_t i = 0; i < a->count; i++)
                for (uint32_t k = 0; k < b->count; k++)
                    crossings += straddles(edge_of(a, i), edge_of(b, k)) &&
                                 straddles(edge_of(b, k), edge_of(a, i));
    assert_int_equal(crossings, 0);
}

bool load_prisms(pk_job *job, pk_file source, const pk_options *options, pk_scene *scene)
{
    return pk_load_scene_for(job, &(pk_target){.accepts_prisms = true}, source, options, scene);
}

bool load_text_prisms(pk_job *job, const char *text, const char *font, pk_scene *scene)
{
    pk_options options = pk_default_options();
    options.text = text;
    return load_prisms(job, font ? read_file(job, font) : (pk_file){0}, &options, scene);
}
