"""Reads as much of Markdown as the manual's tests need."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.M)
CODE = re.compile(r"``.*?``|`[^`]*`")


@dataclass(frozen=True)
class Block:
    line: int
    # What follows the opening fence.
    words: list[str]
    text: str


def source_folders(root: Path = ROOT) -> list[Path]:
    return [folder for folder in root.iterdir() if folder.is_dir()
            and (folder.name == ".ci" or not folder.name.startswith(("build", ".")))]


def all_pages(root: Path = ROOT) -> list[Path]:
    return sorted([*root.glob("*.md"),
                   *(page for folder in source_folders(root) for page in folder.rglob("*.md"))])


def blocks(page: Path) -> Iterator[Block]:
    text = page.read_text()
    for found in FENCED.finditer(text):
        yield Block(text.count("\n", 0, found.start()) + 1, found[2].split(),
                    re.sub(f"^{found[1]}", "", found[3], flags=re.M))


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def links(page: Path) -> list[str]:
    """The targets of relative links."""
    targets = re.findall(r"\]\(([^)\s]+)\)", CODE.sub("", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives to headings."""
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), flags=re.M)}
