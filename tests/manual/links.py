"""Links, anchors and the paths of the checkout that the pages name."""

import re
from collections.abc import Iterator

from pages import CHECKOUT, Page

CHECKOUT_PATH = r"(bench|cmake|docs|examples|packaging|runtime|scripts|src|tests)/[\w./*-]*"


def check_links(pages: list[Page]) -> Iterator[str]:
    anchors = {page.path: page.anchors() for page in pages}
    linked, listed = set(), {CHECKOUT / "README.md"}
    for page in pages:
        for link in page.links():
            if link.text.startswith("https://"):
                continue
            file, _, anchor = link.text.partition("#")
            target = (page.path.parent / file).resolve() if file else page.path
            linked.add(target)
            if page.name == "README.md":
                listed.add(target)
            if not target.exists() or (anchor and anchor not in anchors.get(target, ())):
                yield f"{link.place}: {link.text} leads nowhere"
        for span in page.code():
            if re.fullmatch(CHECKOUT_PATH, span.text) and not any(CHECKOUT.glob(span.text)):
                yield f"{span.place}: the checkout has no {span.text}"

    for path in sorted(set(CHECKOUT.glob("docs/*.md")) - listed):
        yield f"README.md: no link to docs/{path.name}"
    for path in sorted(set(CHECKOUT.glob("docs/pictures/*")) - linked):
        yield f"no page shows docs/pictures/{path.name}"
