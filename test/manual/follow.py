#!/usr/bin/env python3
"""Follows pages of the manual as a reader would, in a stand-in for a checkout.

A fenced block is acted on according to the words after its opening fence:

  sh              Its commands must succeed.
  console         Each "$ command" must succeed and print the lines below it.
    fails         ...but each must end with status 1.
    gpu           ...but with --no-gpu the output may be anything.
    device        ...but with --no-gpu it is left out, since it would fail.
    llvm-22       ...but with --llvm-19 the output may be anything.
    table         ...but in any order and among others, as times decide that.
  LANG file=NAME  It is saved as NAME.
  diff file=NAME  Each hunk must match exactly one place in NAME, and changes it.

In output, "..." stands for any part of a line or, alone, for any lines. Runs of
blanks count as one.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, Block, blocks


class Mismatch(Exception):
    """The page says something that is not so."""


def squeeze(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def matches(shown: str, printed: str) -> bool:
    pattern = "".join(r"(?:.*\n)*" if line == "..."
                      else ".*".join(map(re.escape, line.split("..."))) + r"\n"
                      for line in squeeze(shown))
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in squeeze(printed))))


def has_lines(shown: str, printed: str) -> bool:
    return all(matches(f"...\n{line}\n...", printed) for line in squeeze(shown))


def patch(file: Path, diff: str) -> None:
    text = "\n" + file.read_text()
    for hunk in filter(None, re.split(r"^@@.*\n", diff, flags=re.M)):
        old, new = ("".join(f"\n{line[1:]}" for line in hunk.splitlines()
                            if not line.startswith(other)) + "\n" for other in "+-")
        if text.count(old) != 1:
            raise Mismatch(f"{file.name} has this {text.count(old)} times:{old}")
        text = text.replace(old, new)
    file.write_text(text[1:])


class Reader:
    """A shell session, whose folder and exported variables last."""

    def __init__(self, home: Path, build: Path, has_gpu: bool, llvm_19: bool) -> None:
        self.has_gpu = has_gpu
        self.llvm_19 = llvm_19
        self.state = home / "environment"
        self.variables = {**os.environ, "HOME": str(home),
                          "PWD": str(make_checkout(home, build))}

    def run(self, command: str, status: int = 0) -> str:
        if self.llvm_19:
            command = for_llvm_19(command)
        script = f'trap "env -0 > \\"$0\\"" EXIT\nset -e\n{command}'
        done = subprocess.run(["bash", "-c", script, self.state], text=True,
                              cwd=self.variables["PWD"], env=self.variables,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
        print(f"$ {command.rstrip()}\n{done.stdout}", end="")
        if done.returncode != status:
            raise Mismatch(f"the status is {done.returncode}, not {status}")
        self.variables = dict(entry.split("=", 1)
                              for entry in self.state.read_text().split("\0") if entry)
        return done.stdout

    def converse(self, block: Block) -> None:
        before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*\n)", block.text, flags=re.M)
        if before:
            raise Mismatch("a console block must start with '$ '")
        for command, shown in zip(parts[::2], parts[1::2]):
            printed = self.run(command, status=int("fails" in block.words))
            compare = has_lines if "table" in block.words else matches
            excused = (("gpu" in block.words and not self.has_gpu)
                       or ("llvm-22" in block.words and self.llvm_19))
            if not excused and not compare(shown, printed):
                raise Mismatch(f"the page shows other output:\n{shown}")

    def follow(self, block: Block) -> None:
        names = [word[5:] for word in block.words if word.startswith("file=")]
        if "device" in block.words and not self.has_gpu:
            return
        if "sh" in block.words:
            self.run(block.text)
        elif "console" in block.words:
            self.converse(block)
        elif names and "diff" in block.words:
            patch(Path(self.variables["PWD"], names[0]), block.text)
        elif names:
            Path(self.variables["PWD"], names[0]).write_text(block.text)


def make_checkout(home: Path, build: Path) -> Path:
    """Its set-up scripts are the real ones, but install and build nothing, and
    test.sh stops before it would start this test again."""
    checkout = home / "gfx-offload"
    (checkout / "utils").mkdir(parents=True)
    (checkout / "build").symlink_to(build)
    for folder in ["examples", "include"]:
        (checkout / folder).symlink_to(ROOT / folder)
    for script in ["run.sh", "test.sh", "setup.sh"]:
        shutil.copy(ROOT / "utils" / script, checkout / "utils")
    with open(checkout / "utils/setup.sh", "a") as setup:
        setup.write("build_product() { :; }\nbuild_tests() { exit 0; }\n")
    return checkout


def for_llvm_19(command: str) -> str:
    """What the pages tell a reader with LLVM 19 to change."""
    command = re.sub(r"-fpass-plugin=(\S+)", r"\g<0> -fplugin=\1", command)
    command = re.sub(r"cmake --install build --prefix (\.\./\S+)",
                     r'\g<0> && ln -sf "$PWD/build/bin/gfx-llvm-spirv" \1/lib/gfx-offload/bin',
                     command)
    return command.replace("clang-22", "clang-19")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lib", type=Path, required=True, help="the build's lib folder")
    parser.add_argument("--llvm-19", action="store_true", help="that build is for LLVM 19")
    parser.add_argument("--no-gpu", action="store_true", help="no device will be found")
    parser.add_argument("pages", nargs="+", help="paths from the project's root")
    options = parser.parse_args()
    for page in options.pages:
        with tempfile.TemporaryDirectory() as home:
            reader = Reader(Path(home), options.lib.resolve().parent,
                            not options.no_gpu, options.llvm_19)
            for block in blocks(ROOT / page):
                try:
                    reader.follow(block)
                except Mismatch as problem:
                    sys.exit(f"{page}:{block.line}: {problem}")


if __name__ == "__main__":
    main()
