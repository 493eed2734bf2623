#!/usr/bin/env python3
"""Checks that each relative link leads somewhere, that the README links to every
page, that every example is within two clicks of it, and that one page has every
compiler flag and variable. Given the folder of an installed manual, it checks
only the links there."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT, all_pages, anchors, links

README = ROOT / "README.md"
OPTIONS = ROOT / "docs/reference/options.md"


def destination(page: Path, link: str) -> Path:
    return Path(os.path.normpath(page.parent / (link.partition("#")[0] or page.name)))


def destinations(page: Path) -> set[Path]:
    return {destination(page, link) for link in links(page)}


def broken_links(root: Path) -> Iterator[str]:
    if not (root / README.name).exists():
        yield f"{root}: there is no {README.name}"
    for page in all_pages(root):
        for link in links(page):
            file, anchor = destination(page, link), link.partition("#")[2]
            if not file.exists() or not file.is_relative_to(root):
                yield f"{page}: '{link}' names no file under {root}"
            elif anchor and anchor not in anchors(file):
                yield f"{page}: '{link}' names no heading"


def out_of_reach() -> Iterator[str]:
    linked = destinations(README)
    for page in sorted({*ROOT.glob("docs/**/*.md")} - linked):
        yield f"{README}: there is no link to {page}"

    reached = linked.union(*(destinations(page) for page in all_pages() if page in linked))
    for example in sorted(ROOT.glob("examples/*")):
        if not any(file.is_relative_to(example) for file in reached):
            yield f"{README}: neither it nor a page that it links to has a link to {example}"


def missing_options() -> Iterator[str]:
    reference = OPTIONS.read_text() if OPTIONS.exists() else ""
    for source, pattern in [
            ("runtime/**/*.cpp", r'"((?:GFX|CILK|ACC|OMP)_\w+)"'),
            ("utils/gfxcc.in", r"(?<=[ (])-(?:q|mgpu|fplugin-arg)[\w-]+"),
            # The flags of other compilers, which the wrapper takes for its own.
            ("utils/gfxcc.in", r"(?<= )-[\w-]{2,}(?=[^)\n]*\) (?:arg=|.*continue))")]:
        names = {name for file in ROOT.glob(source)
                 for name in re.findall(pattern, file.read_text())}
        if not names:
            yield f"{source}: it no longer holds the names that this test looks for"
        for name in sorted(names):
            if not re.search(rf"(?<![\w-]){name}(?![\w-])", reference):
                yield f"{OPTIONS}: it lacks {name}, of {source}"


if __name__ == "__main__":
    problems = (broken_links(Path(sys.argv[1]).resolve()) if sys.argv[1:]
                else [*broken_links(ROOT), *out_of_reach(), *missing_options()])
    sys.exit("\n".join(dict.fromkeys(problems)) or None)
