/* SVG to prisms. Most drawings lie on a white page of 100 x 100, which fixes their scale. */
#include "base/plane.h"
#include "base/random.h"
#include "support/outlines.h"
#include "support/support.h"

static bool load(pk_job *job, const char *text, pk_scene *scene)
{
    pk_options options = pk_default_options();
    return load_prisms(job, (pk_file){"a.svg", {(const uint8_t *)text, strlen(text)}}, &options,
                       scene);
}

static const char *on_page(pk_job *job, const char *content)
{
    return pk_format(
        &job->arena,
        "<svg viewBox='0 0 100 100'><path style='fill:#fff!important' d='M0 0H100V100H0'/>%s</svg>",
        content);
}

static pk_scene draw(pk_job *job, const char *content)
{
    pk_scene scene;
    load(job, on_page(job, content), &scene);
    assert_job_succeeded(job);
    return scene;
}

static const char *color_at(const pk_scene *scene, float x, float y)
{
    for (uint32_t i = 0; i < scene->prisms.count; i++)
        if (winding_at(&scene->prisms.items[i].outline, (pk_vec2){x / 100 - 0.5f, 0.5f - y / 100}))
            return scene->materials.items[scene->prisms.items[i].material].name;
    return "nothing";
}

static double area_of(const pk_scene *scene, const char *color)
{
    for (uint32_t i = 0; i < scene->prisms.count; i++)
        if (strcmp(scene->materials.items[i].name, color) == 0)
            return outline_area(&scene->prisms.items[i].outline) * 100 * 100;
    return 0;
}

typedef struct black_area {
    const char *content;
    double area;
    float x, y; /* a point inside */
} black_area;

static void shapes_have_the_area_and_place_that_geometry_gives(void **state)
{
    static const black_area cases[] = {
        {"<rect x='10' y='20' width='30' height='5'/>", 150, 39, 24},
        {"<rect width='50%' height='.5in' rx='10'/>", 2400 - (4 - PK_PI) * 100, 49, 30},
        {"<rect width='25.4mm' height='6pt'/>", 96 * 8, 95, 7},
        {"<circle cx='50' cy='40' r='30'/>", PK_PI * 900, 50, 11},
        {"<ellipse cx='50' cy='50' rx='40' ry='20'/>", PK_PI * 800, 89, 50},
        {"<polygon points='0,0 40,0 0,30'/>", 600, 38, 1},
        {"<polyline points='0 0 40 0 40 30'/>", 600, 39, 28},
        {"<path d='m10 10 20 0v20h-20zm30 0h1e1v.1e2H40z'/>", 500, 45, 15},
        {"<path d='M20 50a30 30 0 0160 0z'/>", PK_PI * 450, 50, 21},
        {"<path d='M20 50A1 1 0 0 0 80 50'/>", PK_PI * 450, 50, 79},
        {"<path d='M50 50h30a30 30 0 1 1-30-30'/>", PK_PI * 675, 30, 70},
        {"<path d='M50 50h30a30 30 0 0 0-30-30'/>", PK_PI * 225, 70, 30},
        {"<path d='M50 10A40 20 90 0 1 50 90'/>", PK_PI * 400, 69, 50},
        {"<path d='M0 50Q25 0 50 50T100 50'/>", 2 * 50 * 25 * 2 / 3.0, 75, 74},
        {"<path d='M0 50c0-40 50-40 50 0s50 40 50 0'/>", 2 * 50 * 40 * 0.6, 75, 79},
        {"<path d='M0 0H50V50H0zM10 10H40V40H10z'/>", 2500, 25, 25},
        {"<path d='M0 0H50V50H0zM10 10H40V40H10z' fill-rule='evenodd'/>", 1600, 5, 25},
        {"<g transform='translate(50,20) scale(2 -1)'><rect width='5' height='10'/></g>", 100, 59,
         11},
        {"<rect width='30' height='10' transform='rotate(90 20 20)'/>", 300, 35, 29},
        {"<rect width='10' height='30' transform='skewX(45)'/>", 300, 35, 29},
        {"<rect width='10' height='10' transform='matrix(0 2 3 0 5 6)'/>", 600, 34, 25},
        {"<use xlink:href='#a' x='50'/><defs><rect id='a' width='9' height='9'/></defs>", 81, 58,
         8},
        {"<symbol id='s' viewBox='0 0 1 1'><rect width='1' height='1'/></symbol><use href='#s' "
         "width='60' height='20'/>",
         400, 39, 19},
        {"<svg x='10' width='60' height='20' viewBox='1 1 1 1' preserveAspectRatio='none'><rect "
         "x='1' y='1' width='1' height='1'/></svg>",
         1200, 69, 19},
        {"<rect x='80' y='-50' width='99' height='60'/>", 200, 99, 9},
        {"<g visibility='hidden'><rect width='50' height='50'/><rect width='9' height='9' "
         "visibility='visible'/></g><g display='none'><circle r='70' display='inline'/></g>",
         81, 8, 8},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_scene scene = draw(*state, cases[i].content);
        assert_near(area_of(&scene, "#000000"), cases[i].area, cases[i].area * 0.005);
        assert_near(area_of(&scene, "#000000") + area_of(&scene, "#ffffff"), 10000, 0.001);
        assert_string_equal(color_at(&scene, cases[i].x, cases[i].y), "#000000");
    }
}

static void assert_areas(pk_job *job, const char *attributes, const black_area *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pk_scene scene =
            draw(job, pk_format(&job->arena, "<g %s>%s</g>", attributes, cases[i].content));
        assert_near(area_of(&scene, "#000000"), cases[i].area, cases[i].area * 0.007);
        assert_string_equal(color_at(&scene, cases[i].x, cases[i].y), "#000000");
    }
    assert_string_equal(notes_of(job), "");
}

static void strokes_have_the_area_that_geometry_gives(void **state)
{
    static const black_area cases[] = {
        {"<line x1='20' y1='50' x2='80' y2='50'/>", 600, 21, 54},
        {"<path d='M20 50H80' stroke-linecap='square'/>", 700, 16, 54},
        {"<path d='M20 50H80' stroke-linecap='round'/>", 600 + PK_PI * 25, 16, 50},
        {"<path d='M9 9M50 50z' stroke-linecap='round' stroke-width='40'/>", PK_PI * 400, 50, 69},
        {"<rect x='20' y='20' width='60' height='60'/>", 4900 - 2500, 16, 16},
        {"<polygon points='20 20 80 20 80 80 20 80' stroke-linejoin='bevel'/>", 2350, 18, 18},
        {"<path d='M20 20H80V80H20z' stroke-linejoin='round'/>", 2300 + PK_PI * 25, 17, 17},
        {"<path d='M20 20H80V80H20z' stroke-miterlimit='1.4'/>", 2350, 18, 18},
        {"<polyline points='20 20 80 20 80 80 20 80 20 20'/>", 2375, 84, 84},
        {"<path d='M20 50H80H50'/>", 600, 79, 54},
        {"<circle cx='50' cy='50' r='30'/>", PK_PI * 600, 50, 16},
        {"<circle cx='50' cy='50' r='10' stroke-width='60'/>", PK_PI * 1600, 50, 50},
        {"<circle cx='25' cy='50' r='15' transform='scale(2 1)'/>", PK_PI * 600, 11, 50},
        {"<path d='M2 5H8' transform='scale(10)' vector-effect='non-scaling-stroke'/>", 600, 21,
         54},
        {"<path d='M10 50H90' stroke-dasharray='20,10'/>", 600, 41, 50},
        {"<path d='M10 50H90' stroke-dasharray='20' stroke-dashoffset='-5'/>", 400, 34, 50},
        {"<path d='M20 50H81' stroke-dasharray='0 20' stroke-linecap='square'/>", 400, 64, 54},
        {"<path d='M20 20H80V80H20z' fill='red' paint-order='stroke'/>", 4900 - 3600, 19, 50},
        {"<path d='M20 20H80V80H20z' fill='red' paint-order='fill stroke'/>", 2400, 24, 50},
    };
    assert_areas(*state, "fill='none' stroke='black' stroke-width='10'", cases, PK_COUNT(cases));
}

/* With round ends and joins, a stroke is all that lies within half its width of the line. */
static void a_round_stroke_covers_what_is_near_its_line(void **state)
{
    enum { POINTS = 7 };
    pk_job *job = *state;
    pk_random random = {7};
    for (int round = 0; round < 60; round++) {
        pk_vec2 points[POINTS];
        uint32_t radius = 1 + pk_random_below(&random, 20), spread = round % 3 ? 50 : 6;
        pk_writer path = {.arena = &job->arena};
        pk_print(&path,
                 "<path fill='none' stroke='black' stroke-linecap='round' "
                 "stroke-linejoin='round' stroke-width='%u' d='M",
                 2 * radius);
        for (int i = 0; i < POINTS; i++) {
            points[i].x = (float)(25 + pk_random_below(&random, spread));
            points[i].y = (float)(25 + pk_random_below(&random, spread));
            pk_print(&path, " %g %g", points[i].x, points[i].y);
        }
        pk_put_text(&path, round % 2 ? "z'/>" : "'/>");
        pk_scene scene = draw(job, pk_written_text(&path));
        for (int trial = 0; trial < 200; trial++) {
            pk_vec2 at = {0.51f + (float)pk_random_below(&random, 99), 0};
            at.y = 0.52f + (float)pk_random_below(&random, 99);
            float nearest = INFINITY;
            for (int i = 0; i < POINTS - 1 + round % 2; i++)
                nearest = pk_minf(
                    nearest,
                    pk_distance_to_segment((pk_segment){points[i], points[(i + 1) % POINTS]}, at));
            if (fabsf(nearest - (float)radius) > 0.1f)
                assert_string_equal(color_at(&scene, at.x, at.y),
                                    nearest < (float)radius ? "#000000" : "#ffffff");
        }
    }
}

#define WHOLE "width='100' height='100'"

static void clips_and_masks_cut_shapes(void **state)
{
    static const black_area cases[] = {
        {"<clipPath id='c'><circle cx='50' cy='50' r='20' fill='none'/></clipPath>"
         "<rect x='-1e5' width='2e5' height='50' clip-path='url(#c)'/>",
         PK_PI * 200, 50, 31},
        {"<clipPath id='c' transform='scale(2)'><path d='M0 0H9V9H0'/><path d='M0 9V20H9V9'/>"
         "</clipPath><g transform='translate(50)' clip-path='url(#c)'><rect " WHOLE "/></g>",
         720, 67, 39},
        {"<clipPath id='c'><path d='M0 0H50V50H0zM10 10H40V40H10z' clip-rule='evenodd'/></clipPath>"
         "<rect " WHOLE " clip-path='url(#c)'/>",
         1600, 5, 25},
        {"<clipPath id='a'><path d='M0 0H30V99H0'/></clipPath><clipPath id='b'><path d='M0 "
         "0H99V20H0'/></clipPath>"
         "<g clip-path='url(#a)'><rect " WHOLE " clip-path='url(#b)'/></g>"
         "<rect x='90' width='9' height='99' clip-path='url(#b)'/>",
         780, 95, 19},
        {"<mask id='m'><rect width='50' height='50' fill='white'/><rect width='10' height='10'/>"
         "</mask><rect " WHOLE " mask='url(#m)'/>",
         2400, 11, 11},
        {"<mask id='m' style='mask-type:alpha'><rect width='50' height='50' fill='navy'/></mask>"
         "<rect " WHOLE " mask='url(#m)'/>",
         2500, 49, 49},
    };
    pk_job *job = *state;
    assert_areas(job, "", cases, PK_COUNT(cases));
    pk_scene scene = draw(job, "<mask id='m'><rect " WHOLE " fill='#333'/></mask><rect " WHOLE
                               " mask='url(#m)'/>");
    assert_string_equal(color_at(&scene, 50, 50), "#cccccc");

    assert_true(load(job,
                     "<svg><clipPath id='c'><path d='M5 5h2v1h-2'/></clipPath><rect " WHOLE
                     " clip-path='url(#c)'/></svg>",
                     &scene));
    assert_near(area_of(&scene, "#000000"), 5000, 30);
}

static void fills_follow_the_cascade(void **state)
{
    static const struct {
        const char *before, *attributes, *color;
    } cases[] = {
        {"<g>", "fill='#1a3'", "#11aa33"},
        {"<g>", "fill='RebeccaPurple'", "#663399"},
        {"<g>", "fill='rgb(100%, 0%, 20%)'", "#ff0033"},
        {"<g>", "fill='hsl(210deg 100% 40%)'", "#0066cc"},
        {"<g>", "fill='#123456 icc-color(x, 1, 0)'", "#123456"},
        {"<g fill='red'>", "", "#ff0000"},
        {"<g fill='red'>", "fill='none'", "#ffffff"},
        {"<g color='teal'>", "fill='currentColor'", "#008080"},
        {"<g opacity='.5'>", "fill-opacity='40%'", "#cccccc"},
        {"<g>", "fill='rgba(0,0,255,.2)'", "#ccccff"},
        {"<g>", "fill='red' style='stroke:none; fill : blue'", "#0000ff"},
        {"<style>.b,.c{fill:lime}rect{fill:red}</style><g>", "class='a c' fill='blue'", "#00ff00"},
        {"<style>.a{fill:lime}</style><g>", "class='aa'", "#000000"},
        {"<style>#g>rect{fill:red}svg>rect{fill:blue!important}</style><g id='g'>", "", "#ff0000"},
        {"<style>svg rect{fill:red!important}</style><g>", "style='fill:blue'", "#ff0000"},
        {"<style>/*rect{fill:red}*/@media print{rect{fill:red}}</style><g>", "", "#000000"},
        {"<linearGradient id='a'><stop offset='.5' stop-color='#c80000'/><stop offset='1' "
         "stop-color='#0000c8'/></linearGradient><radialGradient id='b' href='#a'/><g>",
         "fill='url(#b)'", "#960032"},
        {"<g>", "fill='url(#lost) gold'", "#ffd700"},
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_scene scene = draw(job, pk_format(&job->arena, "%s<rect width='9' height='9' %s/></g>",
                                             cases[i].before, cases[i].attributes));
        assert_string_equal(color_at(&scene, 5, 5), cases[i].color);
    }
    assert_string_equal(notes_of(job), "");
}

/* One drawing, a red square with a blue quarter, in each editor's manner. */
static const char *const saved_files[] = {
    "\xEF\xBB\xBF<?xml version='1.0' encoding='UTF-8' standalone='no'?>\r\n"
    "<svg:svg width='210mm' height='297mm' viewBox='0 0 210 297'><sodipodi:namedview id='v'/>"
    "<svg:metadata><rdf:RDF/></svg:metadata><svg:g inkscape:groupmode='layer' "
    "transform='translate(-5,-5)'>"
    "<svg:path style='fill:#ff0000;fill-opacity:1;stroke:none;stroke-width:0.26' d='m 15,15 h 80 v "
    "80 H 15 Z'/>"
    "<svg:rect style='fill:#0000ff' x='15' y='15' width='40' height='40' "
    "ry='0'/></svg:g></svg:svg>",

    ("<?xml version='1.0' encoding='windows-1252'?><!-- \xA9 --><!DOCTYPE svg PUBLIC '-//W3C//DTD "
     "SVG 1.1//EN' "
     "'svg11.dtd' [<!ENTITY ns_ai 'ai'><!ENTITY st1 'fill:#0000FF;'>]>"
     "<svg x='0px' y='0px' viewBox='0 0 64 64' style='enable-background:new 0 0 64 64;'>"
     "<style type='text/css'><![CDATA[\n\t.st0{fill:#FF0000;}\n]]></style><switch>"
     "<foreignObject requiredExtensions='&ns_ai;'/><g i:extraneous='self'>"
     "<path class='st0' d='M64,64H0V0h64V64z'/><polygon style='&st1;' points='0,0 32,0 32,32 "
     "\n\t0,32 '/>"
     "</g></switch><i:pgf id='adobe'>eJzs</i:pgf></svg>"),

    ("<svg width='24' height='24' viewBox='0 0 24 24' fill='none'><g clip-path='url(#clip0)'>"
     "<path fill-rule='evenodd' clip-rule='evenodd' d='M2 2H22V22H2V2Z' fill='#FF0000'/>"
     "<rect x='2' y='2' width='10' height='10' fill='blue'/></g><defs><clipPath id='clip0'>"
     "<rect width='24' height='24' fill='white'/></clipPath></defs></svg>"),
};

static void editors_files_give_the_same_prisms(void **state)
{
    for (size_t i = 0; i < PK_COUNT(saved_files); i++) {
        pk_scene scene;
        assert_true(load(*state, saved_files[i], &scene));
        assert_int_equal(scene.prisms.count, 2);
        assert_near(area_of(&scene, "#ff0000"), 7500, 0.01);
        assert_near(area_of(&scene, "#0000ff"), 2500, 0.01);
        assert_string_equal(color_at(&scene, 1, 1), "#0000ff");
    }
}

static void what_is_left_out_is_named(void **state)
{
    pk_job *job = *state;
    draw(job, "<style>a:hover{fill:red}</style><g stroke='url(#p)'><line "
              "id='rule'/><line/></g>\n<text>Hi</text>"
              "<image id='photo'/><g id='c' clip-path='url(#x)'/><g id='m' mask='url(#x)'/>"
              "<g id='f' style='filter:url(#x)'/><use id='u' href='b.svg#a'/><pattern id='p'/>"
              "<g marker-end='url(#x)'><path id='arrow'/></g>"
              "<rect id='tiled' fill='url(#p)'/><circle id='edge' r='9'/>");
    static const char *const notes[] = {"line#rule (and 2 more): a paint",
                                        "text on line 2: text",
                                        "image#photo",
                                        "g#c: its clip",
                                        "g#m: its mask",
                                        "g#f: its filter",
                                        "use#u",
                                        "path#arrow: its markers",
                                        "circle#edge: what lies outside",
                                        "'a:hover'"};
    for (size_t i = 0; i < PK_COUNT(notes); i++)
        assert_contains(notes_of(job), notes[i]);
}

static void bad_drawings_are_refused_by_name(void **state)
{
    static const char *const cases[][2] = {
        {"<svg><path d='M0 0H9V9' fill='none' stroke='red' stroke-width='0'/></svg>",
         "nothing on the page is painted"},
        {"<svg><path d='M0 0L9 9'/></svg>", "nothing on the page is painted"},
        {"<svg viewBox='0 0 1 1'><circle cx='9' r='1'/></svg>", "nothing on the page is painted"},
        {"<svg>\n<path d='M0 0", "line 2: this is not whole"},
        {"<html/>", "not an SVG drawing"},
        {"<svg><path id='p' d='M0 0L1 x'/></svg>", "path#p: its outline cannot be read at 'L1 x'"},
        {"<svg><path d='M0 0z 1'/></svg>", "its outline"},
        {"<svg><rect width='wide'/></svg>", "rect on line 1: its width"},
        {"<svg><rect fill='reed'/></svg>", "its colour cannot be read at 'reed'"},
        {"<svg><g transform='spin(3)'/></svg>", "its transform"},
        {"<svg><circle r='1e300' transform='scale(1e300)'/></svg>", "overflow"},
        {"<svg><clipPath id='c'><g id='g' clip-path='url(#c)'/></clipPath><use href='#g'/></svg>",
         "g#g: it copies itself"},
        {"<svg viewBox='0 0 1 1'><path d='M0 0H9999' stroke='red' stroke-dasharray='.01'/></svg>",
         "limit of 500000 points"},
        {"<svg><g id='a'><use id='u' href='#a'/></g></svg>", "use#u: it copies itself"},
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        assert_false(load(job, cases[i][0], &(pk_scene){0}));
        assert_failed_with(job, cases[i][1]);
    }
}

static void other_files_are_never_read(void **state)
{
    pk_job *job = *state;
    const char *other = write_scratch_text(job, "other.xml", "<circle r='9'/>");
    assert_false(load(
        job,
        pk_format(&job->arena, "<!DOCTYPE svg [<!ENTITY e SYSTEM '%s'>]><svg>&e;</svg>", other),
        &(pk_scene){0}));
    assert_failed_with(job, "nothing on the page is painted");
}

static void copies_of_copies_and_deep_nests_are_refused(void **state)
{
    pk_job *job = *state;
    pk_writer copies = {.arena = &job->arena}, nest = {.arena = &job->arena};
    for (int i = 0; i < 60; i++)
        pk_print(&copies, "<g id='g%d'><use href='#g%d'/><use href='#g%d'/></g>", i, i + 1, i + 1);
    assert_false(load(job, on_page(job, pk_written_text(&copies)), &(pk_scene){0}));
    assert_failed_with(job, "too many to follow");
    for (int i = 0; i < 1000; i++)
        pk_put_text(&nest, "<g>");
    assert_false(load(job, on_page(job, pk_written_text(&nest)), &(pk_scene){0}));
    assert_failed_with(job, "256 levels");
}

static void default_attributes_cannot_multiply_a_file(void **state)
{
    pk_job *job = *state;
    pk_writer text = {.arena = &job->arena};
    pk_print(&text, "<!DOCTYPE svg [<!ATTLIST g class CDATA '%020000d'>]><svg>", 0);
    for (int i = 0; i < 5000; i++)
        pk_put_text(&text, "<g/>");
    assert_false(load(job, pk_written_text(&text), &(pk_scene){0}));
    assert_failed_with(job, "limit of 16 MB");
}

static void corrupt_drawings_give_a_mesh_or_an_error(void **state)
{
    static const char noise[] = "0123456789999ee..--  ,%#(){};:*/azMcsqtv";
    pk_job *job = *state;
    const char *rich =
        on_page(job, "<style>g>.a,#b{fill:hsl(9,80%,40%)}</style><linearGradient id='l'><stop "
                     "offset='20%' stop-color='#f008'/></linearGradient>"
                     "<g transform='rotate(30 50 50)skewX(10)'><path id='p' class='a' d='M10 10c20 "
                     "0 30 40 50 30s10 20 20 30q-9 20-30 10t-20 0a25 15 30 10-9-40z'/></g>"
                     "<use href='#p' x='12' fill='url(#l)'/><rect x='20' width='40' height='70' "
                     "rx='12' opacity='.5' stroke='red' stroke-width='3' stroke-dasharray='40 9' "
                     "clip-path='url(#c)'/><clipPath id='c'><use href='#p'/></clipPath>");
    pk_random random = {4};
    pk_options options = pk_default_options();
    options.bevel_metres = 0.01f;
    int built = 0;
    for (int round = 0; round < 2000; round++) {
        pk_job own = pk_make_job();
        char *text = pk_format(&own.arena, "%s", round % 2 ? rich : saved_files[round % 3]);
        size_t size = strlen(text);
        for (int i = 0; i <= round % 5; i++) {
            char *at = text + pk_random_below(&random, (uint32_t)size);
            if (strchr(noise, *at) || round % 7 == 0)
                *at = noise[pk_random_below(&random, sizeof noise - 1)];
        }
        pk_scene scene;
        bool loaded =
            pk_load_scene(&own, (pk_file){"a.svg", {(uint8_t *)text, size}}, &options, &scene);
        assert_true(loaded ? scene.meshes.items[0].triangle_count > 0 : own.error != NULL);
        built += loaded;
        pk_release(&own.arena);
    }
    assert_in_range(built, 200, 1800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(shapes_have_the_area_and_place_that_geometry_gives),
        TEST(strokes_have_the_area_that_geometry_gives),
        TEST(a_round_stroke_covers_what_is_near_its_line),
        TEST(clips_and_masks_cut_shapes),
        TEST(default_attributes_cannot_multiply_a_file),
        TEST(fills_follow_the_cascade),
        TEST(editors_files_give_the_same_prisms),
        TEST(what_is_left_out_is_named),
        TEST(bad_drawings_are_refused_by_name),
        TEST(other_files_are_never_read),
        TEST(copies_of_copies_and_deep_nests_are_refused),
        TEST(corrupt_drawings_give_a_mesh_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
