"""The options and the settings' keys: what the manual lists is what the program takes."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pages import CHECKOUT, Page
from program import all_options, command_names, options_in, options_of, run

# Those of CMake and of Tiny3D's importer.
FOREIGN_OPTIONS = {"--prefix", "--base-scale", "--asset-path"}
PAGES_OF_OTHER_KEYS = {"docs/bin-format.md"}  # a report's

# An unknown key in each kind of object, which makes polykiln list that object's keys.
UNKNOWN = {"?????????": 0}
COMBINER = [{"color": [0, 0, 0, "SHADE"], "alpha": [0, 0, 0, "SHADE"]}]
MATERIAL_PROBES: list[object] = [UNKNOWN, {"fast64": {"combiner": COMBINER} | UNKNOWN},
                                 {"fast64": {"combiner": COMBINER, "tiles": [UNKNOWN]}},
                                 {"tev": [UNKNOWN]}, {"tev": [{"color": UNKNOWN}]}]
PROBES = [{"lights": [UNKNOWN]}, *({"materials": {"*": probe}} for probe in MATERIAL_PROBES)]


def check_options(pages: list[Page]) -> Iterator[str]:
    spans = list(Page(CHECKOUT / "docs/command-line.md").code())
    described = options_in(" ".join(span.text for span in spans))
    for option in sorted(all_options() - described):
        yield f"docs/command-line.md: {option} is not described"

    known = all_options() | {"--version"} | FOREIGN_OPTIONS
    values = {item for command in command_names() for item in options_of(command).items()}
    for span in (span for page in pages for span in page.code() if span.text.startswith("--")):
        for option in sorted(options_in(span.text) - known):
            yield f"{span.place}: there is no option {option}"
    for span in spans:
        if re.fullmatch(r"--\S+ \w+(\|\w+)+", span.text) and span.text.islower():
            option, choices = span.text.split()
            if not any(name == option and set(value.split("|")) == set(choices.split("|"))
                       for name, value in values):
                yield f"{span.place}: the help has other choices for {option}"


def keys_taken() -> set[str]:
    keys: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        for probe in PROBES:
            Path(folder, "probe.json").write_text(json.dumps(probe))
            said = run(f"polykiln info '{CHECKOUT}/examples/logo.glb' -t wii --settings probe.json",
                       Path(folder)).stderr
            listed = re.search(r"choose from: ([\w-]+(, [\w-]+)*)$", said)
            assert listed, f"no whole list of keys in: {said}"
            keys.update(listed[1].split(", "))
    return keys


def check_keys(pages: list[Page]) -> Iterator[str]:
    taken = keys_taken()
    described = set()
    for key in (key for page in pages if page.name not in PAGES_OF_OTHER_KEYS
                for key in page.defined_in_tables("key")):
        described.add(key.text.replace("_", "-"))
        if key.text.replace("_", "-") not in taken:
            yield f"{key.place}: there is no setting {key.text}"
    for name in sorted(taken - described):
        yield f"docs/settings.md: no table of keys, here or on another page, has {name}"


def check_reference(pages: list[Page]) -> Iterator[str]:
    yield from check_options(pages)
    yield from check_keys(pages)
