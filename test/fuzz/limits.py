#!/usr/bin/env python3
"""Gives the compiler constructs of absurd length or depth. It must refuse each
with an error that states a limit."""

import re
import subprocess
import sys

N = 20000
OFFLOAD = "#pragma offload target(gfx) "
TARGET = "#pragma omp target teams distribute parallel for "
CILK_FOR = "\n_Cilk_for (int i = 0; i < n; i++) a[i] = 1;"
FOR = "\nfor (int i = 0; i < n; i++)\n"
LONG, DEEP = "more than 4096 tokens", "more than 256 deep"


def nest(opening: str, inside: str, closing: str, depth: int = N) -> str:
    return opening * depth + inside + closing * depth


CASES = [
    (OFFLOAD + "in(a : length(n)) " * N + CILK_FOR, LONG),
    (OFFLOAD + f"if({nest('(', 'n', ')', 2000)})" + CILK_FOR, DEEP),
    ("#pragma simd reduction(+ : n)\n" * N + CILK_FOR, "at most 256 pragmas"),
    (f"_Cilk_for (int i = 0; {nest('(', 'i < n', ')')}; i++);", LONG),
    (nest("__attribute__((", "", "))") + "int x;", DEEP),
    (TARGET + "map(a[0:n]) " * N + FOR + ";", LONG),
    (TARGET + f"map(a[0:{nest('(', 'n', ')', 2000)}])" + FOR + ";", DEEP),
    (TARGET + f"collapse({N})" + FOR * N + ";", DEEP),
    (TARGET + (FOR + "#pragma omp parallel for") * N + FOR + ";", DEEP),
    ("#pragma omp target data map(a[0:n])\n" * N + ";", DEEP),
    ("a[0:n] = " * N + "1;", LONG),
    ("a[0:n] = " + "a[0:n] ? 1 : " * N + "1;", LONG),
    (f"a[0:n] = {nest('a[', 'a[0:n]', ']', 1000)};", DEEP),
    (f"n = {nest('__sec_reduce_add(', 'a[0:n]', ')')};", LONG),
    ("if (a[0:n]) " * N + "a[0:n] = 1;", DEEP),
    ("if (a[0:n]) a[0:n] = 1; else " * N + ";", DEEP),
]


def is_refused(compiler: str, body: str, limit: str) -> bool:
    done = subprocess.run(
        [compiler, "-qopenmp-offload", "-fsyntax-only", "-x", "c", "-",
         "-fno-caret-diagnostics", "-fno-crash-diagnostics"],
        input=f"void f(int *a, int n) {{\n{body}\n}}\n", text=True,
        capture_output=True, timeout=120)
    if done.returncode == 1 and re.fullmatch(f".* error: .*{limit}\n",
                                             done.stderr):
        return True
    print(f"FAILED with status {done.returncode}: {body[:100]}...",
          done.stderr[:1000], sep="\n")
    return False


if __name__ == "__main__":
    sys.exit(not all([is_refused(sys.argv[1], *case) for case in CASES]))
