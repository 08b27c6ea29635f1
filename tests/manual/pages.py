"""The manual's pages, as GitHub's own parser reads them."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

CHECKOUT = Path(__file__).resolve().parents[2]


@dataclass
class Passage:
    place: str  # as file:line
    text: str
    language: str = ""  # a fence's, or "inline"


def text_of(element: ElementTree.Element) -> str:
    return "".join(leaf.text or "" for leaf in element.iter() if leaf.tag in ("text", "code"))


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path.relative_to(CHECKOUT))
        self.tree = ElementTree.fromstring(
            subprocess.check_output(["cmark-gfm", "-e", "table", "-t", "xml", "--sourcepos", path]))
        for element in self.tree.iter():
            element.tag = element.tag.partition("}")[2]

    def place_of(self, element: ElementTree.Element) -> str:
        return f"{self.name}:{element.get('sourcepos', '').partition(':')[0]}"

    def code(self) -> Iterator[Passage]:
        """Blocks and spans, in the order of reading."""
        for element in self.tree.iter():
            if element.tag in ("code", "code_block"):
                language = "inline" if element.tag == "code" else element.get("info", "")
                yield Passage(self.place_of(element), element.text or "", language)

    def links(self) -> Iterator[Passage]:
        for element in self.tree.iter():
            if element.tag in ("link", "image"):
                yield Passage(self.place_of(element), element.attrib["destination"])
            elif element.tag in ("html_inline", "html_block"):
                for target in re.findall(r'(?:src|href)="([^"]*)"', element.text or ""):
                    yield Passage(self.place_of(element), target)

    def anchors(self) -> set[str]:
        return {re.sub(r"[^\w -]", "", text_of(heading).lower()).replace(" ", "-")
                for heading in self.tree.iter("heading")}

    def defined_in_tables(self, heading: str) -> Iterator[Passage]:
        """The code in the first column of each table whose first heading starts so."""
        for header, *rows in self.tree.iter("table"):
            if text_of(header[0]).startswith(heading):
                for span in (span for row in rows for span in row[0].iter("code")):
                    yield Passage(self.place_of(span), span.text or "")


def all_pages() -> list[Page]:
    patterns = "*.md", "docs/*.md", "examples/*.md", "examples/*/*.md"
    return [Page(path) for pattern in patterns for path in sorted(CHECKOUT.glob(pattern))]
