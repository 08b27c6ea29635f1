/* `info -o`: the page as headless Chromium reads it, and the plain forms. */
#include "support/pictures.h"

#define MATERIAL "</td><img/src=x/onerror=alert(1)><script>document.title='lost'</script>&amp;"

static void write_model(pk_job *job)
{
    write_scratch_text(job, "<b>m.obj",
                       "mtllib m.mtl\nusemtl " MATERIAL
                       "\nv -1 -1 1\nv 1 -1 1\nv 0 -1 -1\nv 0 1 0\n"
                       "vt 0 0\nvt 1 0\nvt 0.5 1\n"
                       "f 1/1 2/2 4/3\nf 2/1 3/2 4/3\nf 3/1 1/2 4/3\nf 3/1 2/2 1/3\n");
    write_scratch_text(job, "m.mtl", "newmtl " MATERIAL "\nKd 1 1 1\nmap_Kd <i>a.png\n");
    write_picture(job, "<i>a.png", noisy_picture(job, 16, 8, 1));
}

/* A page beside the report shows it in a frame, and writes down what the browser made of it. */
static const char *inspect(pk_job *job)
{
    write_scratch_text(
        job, "probe.html",
        "<iframe src=report.html onload=\"const page = this.contentDocument;"
        "const all = (what, get) => [...page.querySelectorAll(what)].map(get).join('|');"
        "document.body.textContent = ['title ' + page.title,"
        "'consoles ' + all('h2', e => e.textContent) + ';',"
        "'pictures ' + all('img', e => e.naturalWidth + 'x' + e.naturalHeight) + ';',"
        "'foreign ' + all('script, b, i, [onerror], [href], [src]:not([src^=data])',"
        " e => e.tagName) + ';', all('td, figcaption', e => e.textContent)].join('\\n')\">"
        "</iframe>");
    command_result result = run_command(
        job, "HOME=\"$PWD\" timeout -k 2 90 chromium --headless --disable-gpu --disable-quic "
             "--no-first-run --disable-background-networking --disable-component-update "
             "--disable-sync --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
             "--allow-file-access-from-files $([ \"$(id -u)\" = 0 ] && echo --no-sandbox) "
             "--dump-dom \"file://$PWD/probe.html\"");
    assert_command_succeeded(result);
    return result.output;
}

static void the_page_has_every_console_and_keeps_names_as_text(void **state)
{
    pk_job *job = *state;
    write_model(job);
    assert_command_succeeded(run_command(job, "polykiln info '<b>m.obj' -o report.html"));
    const char *seen = inspect(job);
    assert_contains(seen, "title &lt;b&gt;m.obj\n");
    assert_contains(seen, "consoles n64|gamecube, wii|snes;");
    assert_contains(seen, "pictures 320x240|16x8|16x8|640x480|16x8|16x8|256x224;");
    assert_contains(seen, "foreign ;");
    assert_contains(seen, "&lt;script&gt;document.title='lost'&lt;/script&gt;&amp;amp;");
    assert_contains(seen, "|&lt;i&gt;a.png|");
}

static void the_ending_picks_the_form(void **state)
{
    pk_job *job = *state;
    write_model(job);
    assert_command_succeeded(run_command(
        job, "polykiln build '<b>m.obj' -t wii -o m.bin && polykiln info m.bin -o r.html && "
             "grep -q 'data:image/png' r.html && "
             "polykiln info m.bin -o r.txt && polykiln info m.bin | cmp - r.txt && "
             "polykiln info m.bin -o r.json && polykiln info m.bin --json | cmp - r.json"));
    static const struct {
        int status;
        const char *arguments, *message;
    } cases[] = {
        {2, "m.bin -o out.pdf", ".html, .json or .txt"},
        {2, "m.bin --json -o out.html", "end 'out.html' in .json"},
        {2, "m.bin --disassemble -o out.json", "end 'out.json' in .txt"},
        {2, "m.bin --depfile out.d", "name one with -o"},
        {2, "-o out.html", "no input file"},
        {1, "none.obj -o out.html", "none.obj: cannot read"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        command_result result = run_command(job, "polykiln info %s", cases[i].arguments);
        assert_contains(result.errors, cases[i].message);
        assert_int_equal(result.status, cases[i].status);
    }
    assert_string_equal(run_command(job, "ls out.*").output, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_page_has_every_console_and_keeps_names_as_text),
        TEST(the_ending_picks_the_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
