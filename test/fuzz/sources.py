#!/usr/bin/env python3
"""Mutates the tokens of the tests' sources, near pragmas, marked loops and
array notation. The compiler may refuse a mutant, but must not crash or hang."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["test/frontend", "test/e2e/programs", "examples"]
SECONDS = 30

COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
TOKEN = re.compile(r'#\s*\w+|"(?:\\.|[^"\\\n])*"|\w+|::|->|\+\+|--|&&|\|\||'
                   r"[-+*/<>=!&|^]=|\S")
DIALECT = re.compile(r"[pP]ragma|ilk_for|\[[^\]?]*:|__sec_|target\s*\(|_Simd")
# These take too long to read.
CXX_HEADER = re.compile(r"#include <\w+>")
WORDS = """( ) [ ] { } , ; : : :: ? = += < > * & - ! . ... 0 1 [:] [0:1] () {}
    [[ ]] _Cilk_for _Cilk_spawn _Cilk_sync _Simd for if else do case default
    try catch return break goto sizeof int auto struct template __attribute__
    __declspec __sec_reduce_add __sec_reduce __sec_implicit_index target gfx in
    out pin nocopy length alloc_if signal wait reduction private linear map
    teams distribute parallel simd collapse data declare end atomic
    99999999999999999999 "" _Pragma("omp\0target") _Pragma("omp\0barrier")
    _Pragma("offload\0target(gfx)") _Pragma("simd") _Pragma("unroll")
    _Pragma("pack()")""".split()


def corpus() -> list[Path]:
    paths = [path for folder in FOLDERS
             for path in sorted((ROOT / folder).glob("*.c*"))
             if path.suffix in (".c", ".cpp")]
    return [path for path in paths if DIALECT.search(path.read_text())
            and not CXX_HEADER.search(path.read_text())]


def change(lines: list[list[str]], at: int, dice: random.Random) -> None:
    line, other = lines[at], dice.choice(lines)
    # A directive keeps its first token, lest only the preprocessor be tested.
    first = 1 if line and line[0].startswith("#") else 0
    start = dice.randint(first, len(line))
    end = start + dice.choice([1, 1, 1, 2, 3, 6])
    word = dice.choice(WORDS).replace("\0", " ")
    match dice.randrange(9):
        case 0 | 1:
            del line[start:end]
        case 2:
            del line[start:]
        case 3:
            line.insert(start, word)
        case 4:
            line[start:end] = [word]
        case 5:
            line[start:start] = line[start:end]
        case 6:
            source = dice.randint(1, max(1, len(other)))
            line[start:end] = other[source:source + dice.randint(1, 8)]
        case 7:
            lines[at] = list(other)
        case 8:
            lines[at] = []


def mutate(text: str, dice: random.Random) -> str:
    rows = COMMENT.sub(" ", text.replace("\\\n", " ")).splitlines()
    lines = [TOKEN.findall(row) for row in rows]
    original = [list(line) for line in lines]
    near = [at for at, row in enumerate(rows)
            if DIALECT.search(row) or at and DIALECT.search(rows[at - 1])]
    near = near or list(range(len(rows)))
    for at in dice.choices(near, k=dice.choice([1, 1, 1, 2, 4, 16])):
        change(lines, at, dice)
    rows = [row if line == before else " ".join(line)
            for row, line, before in zip(rows, lines, original)]
    if dice.randrange(10) == 0:
        del rows[dice.choice(near) + 1:]
    return "\n".join(rows) + "\n"


def outcome(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return "a hang"
    if b"Stack dump" in done.stderr or b"due to signal" in done.stderr:
        return "a crash"
    if done.returncode == 1 and b"error: " in done.stderr:
        return "refused"
    return f"status {done.returncode}" if done.returncode else "accepted"


def attempt(compiler: str, path: Path, seed: int) -> str:
    """A mutant depends only on the file and the seed."""
    dice = random.Random(f"{path.name} {seed}")
    text = mutate(path.read_text(), dice)
    language = "c++" if path.suffix == ".cpp" else dice.choice(["c", "c++"])
    options = ["-fsyntax-only", "-w", "-x", language,
               f"-ferror-limit={dice.choice([0, 0, 1])}",
               "-fno-crash-diagnostics", f"-I{path.parent}"]
    if "pragma omp" in text or dice.randrange(4) == 0:
        options.append(dice.choice(["-qopenmp-offload", "-qoffload-all"]))
    with tempfile.NamedTemporaryFile("w") as mutant:
        print(text, end="", file=mutant, flush=True)
        result = outcome([compiler, *options, mutant.name])
    if result in ("accepted", "refused"):
        return result
    print(f"FAILED: {result} on seed {seed} of {path}, with", *options)
    print(text, flush=True)
    return "failed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path,
                        help="to mutate, instead of the tests' sources")
    parser.add_argument("--compiler", default=str(ROOT / "build/bin/gfxcc"))
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--seeds", type=int, default=1, metavar="N",
                        help="how many mutants to make of each file")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    paths = options.files or corpus()
    results = Counter(attempt(options.compiler, path, seed)
                      for seed in seeds for path in paths)
    print(f"{results['accepted']} accepted, {results['refused']} refused, "
          f"{results['failed']} failed")
    return 1 if results["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
