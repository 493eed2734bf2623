#!/usr/bin/env python3
"""Checks that each relative link leads somewhere, and that every page, example,
compiler flag and variable is within one click of the README."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT, anchors, links


def all_pages() -> list[Path]:
    folders = [folder for folder in ROOT.iterdir()
               if folder.is_dir() and not folder.name.startswith(("build", "."))]
    return sorted([*ROOT.glob("*.md"),
                   *(page for folder in folders for page in folder.rglob("*.md"))])


def destination(page: Path, link: str) -> Path:
    return (page.parent / (link.partition("#")[0] or page.name)).resolve()


def broken_links(page: Path) -> Iterator[str]:
    for link in links(page):
        file, anchor = destination(page, link), link.partition("#")[2]
        if not file.exists() or not file.is_relative_to(ROOT):
            yield f"{page}: '{link}' names no file of the project"
        elif anchor and anchor not in anchors(file):
            yield f"{page}: '{link}' names no heading"


def out_of_reach() -> Iterator[str]:
    readme = ROOT / "README.md"
    linked = {readme, *(destination(readme, link) for link in links(readme))}
    for file in [*ROOT.glob("docs/*.md"), *ROOT.glob("examples/*")]:
        if file not in linked:
            yield f"{readme}: there is no link to {file}"

    manual = "".join(page.read_text() for page in all_pages() if page in linked)
    for source, pattern in [("runtime/support/Options.cpp", r'"((?:GFX|CILK)_\w+)"'),
                            ("utils/gfxcc.in", r"(?<= )-(?:q|mgpu|fplugin-arg)[\w-]+")]:
        names = set(re.findall(pattern, (ROOT / source).read_text()))
        if not names:
            yield f"{source}: it no longer holds the names that this test looks for"
        for name in sorted(names):
            if not re.search(rf"{name}(?![\w-])", manual):
                yield f"{source}: no page that the README links to has {name}"


if __name__ == "__main__":
    problems = [problem for page in all_pages() for problem in broken_links(page)]
    sys.exit("\n".join([*problems, *out_of_reach()]) or None)
