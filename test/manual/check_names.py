#!/usr/bin/env python3
"""Checks that the paths, flags and variables in the manual's code exist.

A path must match a file of the project or of the build. A flag must be known to
the tool that it follows or, where it stands alone, to the compiler or any tool
of ours. A variable, macro or function must occur in the product's sources.
"""

import argparse
import fnmatch
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pages import CODE, ROOT, all_pages, blocks, prose, source_folders

# What the manual names, but only other programs or other builds define.
OUTSIDE = {
    "build/bin/gfx-llvm-spirv",  # With the SPIR-V Translator
    "--gc-sections", "--icf",  # The linker
    "--extra-arg", "--removed-arg",  # clang-tidy
    "-use_fast_math",  # nvcc
    "-qoffload=mandatory",  # Intel's compiler
}

NAME = re.compile(r"(?:(?<=-D)|\b)(?:GFX|CILK|ACC|OMP|CMAKE|_GFX|__gfx)_\w+\*?")
PATH = re.compile(r"(?:(?<=-[IL])|(?<=\$PWD/)|(?<= \./)|(?<![\w./~$*+-]))\.?\w[\w-]*/[\w./*+-]*")
FLAG = re.compile(r"(?<![^\s\[\"'=])--?[A-Za-z][\w+-]*(?:[=,][^\s\[\]\"']*)?")
# In another program's command, these are on their way to the compiler.
PASSED_ON = re.compile(r"-[qfmR][\w-]{4}|-acc\b|-stdpar")
COMPILER = re.compile(r"gfxcc|gfxc\+\+|clang(\+\+)?(-\d+)?")
REFUSAL = re.compile(r"unknown (argument|\w* ?option)|unsupported (argument|option)|must be 'gfx'"
                     r"|[ ']-[eu] \w")  # clang takes -emit for '-e mit'.


def output(*command: str | Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, cwd=folder, text=True, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def text_of(files: Iterable[Path]) -> str:
    return "\n".join(file.read_text(errors="ignore") for file in files)


def stem(flag: str) -> str:
    return re.split("[=,]", flag)[0]


class Project:
    """What exists."""

    def __init__(self, build: Path) -> None:
        self.build = build
        found = [path for folder in source_folders() for path in [folder, *folder.rglob("*")]]
        self.folders = {path.name for path in found if path.is_dir()}
        self.paths = [f"/{path.relative_to(ROOT)}" for path in found]
        files = [path for path in found if path.is_file() and path.suffix not in (".md", ".pyc")
                 and path.parent != Path(__file__).resolve().parent]
        product = [file for file in [ROOT / "CMakeLists.txt", *files]
                   if file.relative_to(ROOT).parts[0] not in ("test", "docs", "examples")]
        source = text_of(product)
        cmake = re.sub("<.*?>", "*", output("cmake", "--help-variable-list")).split()
        self.cmake = [name for name in cmake if name.startswith("CMAKE_")]
        self.names = set(NAME.findall(source))
        self.test_names = set(NAME.findall(text_of({*files} - {*product})))

        helps = {tool: output(build / "bin" / tool, "--help") for tool in ["gfx-info", "gfx-jit"]}
        helps["gfx-jit"] += " ".join(re.findall(r'"--.*?"', text_of(ROOT.glob("jit/*.cpp"))))
        for file in files:
            if file.suffix in (".py", ".sh"):
                lines = re.findall(r"(?:add_argument|usage=).*", file.read_text())
                helps[str(file.relative_to(ROOT))] = " ".join(["--help --version", *lines])
        helps["plugin"] = " -".join(["", *re.findall(r'cl::[^;(]*\(\s*"(gfx-.*?)"', source)])
        self.flags = {tool: {stem(flag) for flag in FLAG.findall(text)}
                      for tool, text in helps.items()}
        listed = output(build / "bin/gfxcc", "--autocomplete=-")
        self.clang_flags = set(re.findall(r"^\S+", listed, flags=re.M))

    def has_path(self, path: str) -> bool:
        """It may start below the root, as a page on one folder writes it."""
        pattern = re.sub(r"\b[A-Z]{4,}\b(?!\.md)", "*", path.rstrip("./"))
        first, _, rest = pattern.partition("/")
        if first == "build":
            return not re.match(r"(bin|lib)\b", rest) or any(self.build.glob(rest))
        start = "/" if (ROOT / first).is_dir() else "*/"
        return first not in self.folders or bool(fnmatch.filter(self.paths, start + pattern))

    def has_name(self, name: str, page: Path) -> bool:
        known = self.names | self.test_names if page.stem == "testing" else self.names
        return (bool(fnmatch.filter(known, re.sub("_$", "_*", name)))
                or any(fnmatch.fnmatch(name, pattern) for pattern in self.cmake))

    def compiles_with(self, flag: str) -> bool:
        """The manual may leave a flag's value out."""
        if {flag, flag + "="} & self.clang_flags or re.match("-[DILl].|-Wl,", flag):
            return True
        check = [str(self.build / "bin/gfxcc"), "-fsyntax-only", "-xc", "/dev/null"]
        forms = [flag] if "=" in flag else [flag, flag + "="]
        return not flag.startswith("-o") and any(
            not REFUSAL.search(output(*check, form, "/dev/null")) for form in forms)


def snippets(page: Path) -> Iterator[tuple[str, bool]]:
    """Each piece of code, and whether it may be a command."""
    for code in CODE.findall(prose(page)):
        yield " ".join(code.strip("`").split()), True
    for block in blocks(page):
        for line in block.text.replace("\\\n", " ").splitlines():
            if "sh" in block.words or ("console" in block.words and line.startswith("$ ")):
                yield line.removeprefix("$ ").partition(" # ")[0], True
            else:
                yield line, False


def flags(code: str, project: Project) -> Iterator[tuple[str, bool]]:
    """Each flag that no tool of ours accounts for, and whether the compiler may."""
    for command in re.split(r"[|;&]|\$\(", code):
        words = re.sub(r"^(\s|\w+=\S*|env |sudo |time |python3 |\./)*", "", command).split() or [""]
        program = words[0] if words[0] in project.flags else words[0].rpartition("/")[2]
        stands_alone = bool(re.match(r"\[?-", words[0]))
        for flag in FLAG.findall(command):
            if program in project.flags:
                if stem(flag) not in project.flags[program]:
                    yield flag, False
            elif stands_alone:
                # One letter, as in -N or --i, is as likely to be an expression.
                if len(flag.lstrip("-")) > 1 and not any(
                        stem(flag) in known for known in project.flags.values()):
                    yield flag, True
            elif COMPILER.fullmatch(program):
                if stem(flag) not in project.flags["plugin"]:
                    yield flag, True
            else:
                value = flag.partition("=")[2]
                yield from ((part, True) for part in [flag, value] if PASSED_ON.match(part))


def problems(pages: list[Path], project: Project) -> Iterator[tuple[Path, str, str]]:
    to_compile: list[tuple[Path, str]] = []
    for page in pages:
        for code, is_command in snippets(page):
            yield from ((page, "name", name) for name in NAME.findall(code)
                        if not project.has_name(name, page))
            if is_command:
                yield from ((page, "path", path) for path in PATH.findall(" " + code)
                            if not project.has_path(path))
                for flag, for_compiler in flags(code, project):
                    if for_compiler:
                        to_compile.append((page, flag))
                    else:
                        yield page, "flag", flag
    asked = list({flag for _, flag in to_compile})
    with ThreadPoolExecutor(4) as pool:
        accepted = dict(zip(asked, pool.map(project.compiles_with, asked)))
    yield from ((page, "flag", flag) for page, flag in to_compile if not accepted[flag])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lib", type=Path, required=True, help="the build's lib folder")
    parser.add_argument("pages", nargs="*", type=Path, help="all of them by default")
    options = parser.parse_args()
    found = problems(options.pages or all_pages(), Project(options.lib.resolve().parent))
    sys.exit("\n".join(f"{page}: there is no {kind} '{word}'" for page, kind, word in
                       sorted(set(found)) if not {word, stem(word)} & OUTSIDE) or None)


if __name__ == "__main__":
    main()
