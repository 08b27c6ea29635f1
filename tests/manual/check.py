"""Holds the manual to the polykiln on the PATH: check.py links|reference|examples [PAGE...]"""

import sys
from pathlib import Path

from links import check_links
from pages import Page, all_pages
from reference import check_reference
from shown import check_examples

CHECKS = {"links": check_links, "reference": check_reference, "examples": check_examples}


def main() -> None:
    pages = [Page(Path(name).resolve()) for name in sys.argv[2:]] or all_pages()
    faults = list(CHECKS[sys.argv[1]](pages))
    for fault in faults:
        print(fault)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
