#include "import/svg_path.h"

#include "base/limits.h"

#include <ctype.h>

typedef struct tracer {
    const pk_svg_document *document;
    const pk_svg_element *element;
    const pk_svg_space *space;
    pk_svg_path *path;
    pk_svg_point at, start, control; /* `control` is the last curve's last one */
    char last_command;               /* in lower case */
} tracer;

static void add_step(tracer *pen, pk_svg_verb verb, pk_svg_point first, pk_svg_point second,
                     pk_svg_point to)
{
    const pk_svg_matrix *m = &pen->space->to_page;
    pk_svg_step step = {verb, pk_svg_apply(m, first), pk_svg_apply(m, second), pk_svg_apply(m, to)};
    pen->at = to;
    pk_job *job = pen->document->job;
    if (job->error)
        return;
    if (!isfinite(step.first.x + step.first.y + step.second.x + step.second.y + step.to.x +
                  step.to.y))
        pk_fail(job, "%s: its coordinates overflow; correct them",
                pk_svg_label(pen->document->arena, pen->element));
    else if (pen->path->count == PK_MAX_OUTLINE_POINTS)
        pk_fail(job, "the drawing is past the limit of %d points; simplify it",
                PK_MAX_OUTLINE_POINTS);
    else
        PK_PUSH(pen->document->arena, pen->path, step);
}

static void move_to(tracer *pen, pk_svg_point to)
{
    add_step(pen, PK_SVG_MOVE, to, to, to);
    pen->start = to;
}

static void line_to(tracer *pen, pk_svg_point to)
{
    add_step(pen, PK_SVG_LINE, to, to, to);
}

static void close_subpath(tracer *pen)
{
    add_step(pen, PK_SVG_CLOSE, pen->start, pen->start, pen->start);
}

static pk_svg_point mix(pk_svg_point a, pk_svg_point b, double share)
{
    return (pk_svg_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* An arc of the unit circle under `ellipse`, as curves of at most an eighth of a turn. */
static void add_arc(tracer *pen, const pk_svg_matrix *ellipse, double start_radians,
                    double sweep_radians, pk_svg_point to)
{
    int count = (int)fmin(fmax(ceil(fabs(sweep_radians) / (PK_PI / 4) - 1e-6), 1), 8);
    double step = sweep_radians / count, handle = 4.0 / 3 * tan(step / 4);
    for (int i = 0; i < count; i++) {
        double c0 = cos(start_radians + i * step), s0 = sin(start_radians + i * step);
        double c1 = cos(start_radians + (i + 1) * step), s1 = sin(start_radians + (i + 1) * step);
        add_step(pen, PK_SVG_CURVE,
                 pk_svg_apply(ellipse, (pk_svg_point){c0 - handle * s0, s0 + handle * c0}),
                 pk_svg_apply(ellipse, (pk_svg_point){c1 + handle * s1, s1 - handle * c1}),
                 i + 1 < count ? pk_svg_apply(ellipse, (pk_svg_point){c1, s1}) : to);
    }
}

/* SVG 1.1, appendix F.6, worked in the space where the ellipse is the unit circle. */
static void arc_to(tracer *pen, pk_svg_point radii, double tilt_degrees, bool is_large,
                   bool sweeps_up, pk_svg_point to)
{
    double c = cos(tilt_degrees * (PK_PI / 180)), s = sin(tilt_degrees * (PK_PI / 180));
    double dx = (pen->at.x - to.x) / 2, dy = (pen->at.y - to.y) / 2, rx = fabs(radii.x),
           ry = fabs(radii.y);
    if (rx == 0 || ry == 0 || (dx == 0 && dy == 0)) {
        line_to(pen, to);
        return;
    }
    double x = (c * dx + s * dy) / rx, y = (c * dy - s * dx) / ry;
    double growth = fmax(hypot(x, y), 1), half_chord = hypot(x, y) / growth;
    double reach =
        sqrt(1 - half_chord * half_chord) / half_chord * (is_large == sweeps_up ? -1 : 1);
    pk_svg_point middle = mix(pen->at, to, 0.5), centre = {reach * y / growth, -reach * x / growth};
    pk_svg_matrix ellipse = {c * rx * growth, s * rx * growth, -s * ry * growth,
                             c * ry * growth, middle.x,        middle.y};
    ellipse = pk_svg_multiply(ellipse, (pk_svg_matrix){1, 0, 0, 1, centre.x, centre.y});
    double small_radians = 2 * asin(half_chord);
    add_arc(pen, &ellipse, atan2(y / growth - centre.y, x / growth - centre.x),
            (is_large ? 2 * PK_PI - small_radians : small_radians) * (sweeps_up ? 1 : -1), to);
}

/* An arc's two flags are single digits, which need nothing after them. */
static bool read_arguments(const char **text, char command, double *numbers)
{
    static const char commands[] = "zhvmltsqca";
    static const int counts[] = {0, 1, 1, 2, 2, 2, 4, 4, 6, 7};
    const char *known = command ? strchr(commands, command) : NULL;
    for (int i = 0; known && i < counts[known - commands]; i++) {
        *text = pk_svg_skip(*text);
        bool is_flag = command == 'a' && (i == 3 || i == 4);
        if (is_flag && (**text == '0' || **text == '1'))
            numbers[i] = *(*text)++ - '0';
        else if (is_flag || !pk_svg_read_numbers(text, &numbers[i], 1))
            return false;
    }
    return known;
}

static void run_command(tracer *pen, char command, bool is_relative, const double *n)
{
    pk_svg_point at = pen->at, origin = is_relative ? at : (pk_svg_point){0, 0}, given[3];
    for (int i = 0; i < 3; i++)
        given[i] = (pk_svg_point){origin.x + n[2 * i], origin.y + n[2 * i + 1]};
    bool is_smooth = pen->last_command && strchr(command == 's' ? "cs" : "qt", pen->last_command);
    pk_svg_point mirrored = is_smooth ? mix(pen->control, at, 2) : at;
    pen->last_command = command;
    switch (command) {
    case 'z':
        close_subpath(pen);
        break;
    case 'm':
        move_to(pen, given[0]);
        break;
    case 'l':
        line_to(pen, given[0]);
        break;
    case 'h':
        line_to(pen, (pk_svg_point){given[0].x, at.y});
        break;
    case 'v':
        line_to(pen, (pk_svg_point){at.x, origin.y + n[0]});
        break;
    case 'c':
    case 's':
        pen->control = given[command == 'c'];
        add_step(pen, PK_SVG_CURVE, command == 'c' ? given[0] : mirrored, pen->control,
                 given[1 + (command == 'c')]);
        break;
    case 'q':
    case 't': {
        pk_svg_point to = given[command == 'q'];
        pen->control = command == 'q' ? given[0] : mirrored;
        add_step(pen, PK_SVG_CURVE, mix(pen->control, at, 1 / 3.0), mix(pen->control, to, 1 / 3.0),
                 to);
        break;
    }
    default:
        arc_to(pen, (pk_svg_point){n[0], n[1]}, n[2], n[3] != 0, n[4] != 0,
               (pk_svg_point){origin.x + n[5], origin.y + n[6]});
    }
}

/* Numbers with no letter before them repeat `letter`. */
static void trace_data(tracer *pen, const char *attribute, char letter)
{
    const char *text = pk_svg_attribute(pen->element, attribute);
    if (!text || strcmp(text, "none") == 0)
        return;
    for (text = pk_svg_skip(text); *text && !pen->document->job->error; text = pk_svg_skip(text)) {
        const char *start = text;
        if (isalpha((uint8_t)*text))
            letter = *text++;
        char command = (char)tolower(letter);
        double numbers[7] = {0};
        if ((!pen->last_command && command != 'm') || !read_arguments(&text, command, numbers) ||
            text == start) {
            pk_svg_refuse(pen->document, pen->element, "outline", start);
            return;
        }
        run_command(pen, command, command == letter, numbers);
        if (command == 'm')
            letter = letter == 'm' ? 'l' : 'L';
    }
}

double pk_svg_length(const pk_svg_document *document, const pk_svg_element *element,
                     const char *name, double whole, double absent)
{
    const char *text = pk_svg_attribute(element, name);
    if (text && *text && strcmp(text, "auto") != 0 && !pk_svg_parse_length(text, whole, &absent))
        pk_svg_refuse(document, element, name, text);
    return absent;
}

static pk_svg_point read_pair(const tracer *pen, const char *x, const char *y, double absent)
{
    return (pk_svg_point){
        pk_svg_length(pen->document, pen->element, x, pen->space->viewport.x, absent),
        pk_svg_length(pen->document, pen->element, y, pen->space->viewport.y, absent)};
}

/* Either radius stands for the other. */
static pk_svg_point read_radii(const tracer *pen)
{
    pk_svg_point radii = read_pair(pen, "rx", "ry", -1);
    return (pk_svg_point){fmax(radii.x < 0 ? radii.y : radii.x, 0),
                          fmax(radii.y < 0 ? radii.x : radii.y, 0)};
}

static void trace_rectangle(tracer *pen)
{
    pk_svg_point low = read_pair(pen, "x", "y", 0), size = read_pair(pen, "width", "height", 0);
    if (size.x <= 0 || size.y <= 0)
        return;
    pk_svg_point r = read_radii(pen), high = {low.x + size.x, low.y + size.y};
    r = (pk_svg_point){fmin(r.x, size.x / 2), fmin(r.y, size.y / 2)};
    if (r.x == 0 || r.y == 0)
        r = (pk_svg_point){0, 0};
    const pk_svg_point sides[4][2] = {{{low.x + r.x, low.y}, {high.x - r.x, low.y}},
                                      {{high.x, low.y + r.y}, {high.x, high.y - r.y}},
                                      {{high.x - r.x, high.y}, {low.x + r.x, high.y}},
                                      {{low.x, high.y - r.y}, {low.x, low.y + r.y}}};
    move_to(pen, sides[0][0]);
    for (int i = 0; i < 4; i++) {
        line_to(pen, sides[i][1]);
        if (r.x > 0)
            arc_to(pen, r, 0, false, true, sides[(i + 1) % 4][0]);
    }
    close_subpath(pen);
}

static void trace_ellipse(tracer *pen, pk_svg_point radii)
{
    pk_svg_point centre = read_pair(pen, "cx", "cy", 0), start = {centre.x + radii.x, centre.y};
    if (radii.x <= 0 || radii.y <= 0)
        return;
    move_to(pen, start);
    add_arc(pen, &(pk_svg_matrix){radii.x, 0, 0, radii.y, centre.x, centre.y}, 0, 2 * PK_PI, start);
    close_subpath(pen);
}

bool pk_svg_is_shape(const pk_svg_element *element)
{
    static const char *const names[] = {"path",    "rect",     "circle", "ellipse",
                                        "polygon", "polyline", "line"};
    return pk_find_name(element->name, names, PK_COUNT(names)) >= 0;
}

bool pk_trace_svg_shape(const pk_svg_document *document, const pk_svg_element *element,
                        const pk_svg_space *space, pk_svg_path *path)
{
    tracer pen = {.document = document, .element = element, .space = space, .path = path};
    if (pk_svg_is(element, "path")) {
        trace_data(&pen, "d", 0);
    } else if (pk_svg_is(element, "polygon") || pk_svg_is(element, "polyline")) {
        trace_data(&pen, "points", 'M');
        if (pen.last_command && pk_svg_is(element, "polygon"))
            close_subpath(&pen);
    } else if (pk_svg_is(element, "line")) {
        move_to(&pen, read_pair(&pen, "x1", "y1", 0));
        line_to(&pen, read_pair(&pen, "x2", "y2", 0));
    } else if (pk_svg_is(element, "rect")) {
        trace_rectangle(&pen);
    } else if (pk_svg_is(element, "ellipse")) {
        trace_ellipse(&pen, read_radii(&pen));
    } else if (pk_svg_is(element, "circle")) {
        double radius = pk_svg_length(document, element, "r", pk_svg_diagonal(space), 0);
        trace_ellipse(&pen, (pk_svg_point){radius, radius});
    }
    return !document->job->error;
}
