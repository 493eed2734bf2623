#!/usr/bin/env python3
"""Runs a program once for each driver call that it makes, with that call
failing. The program must print "right", or stop with an error and status 1.

Each call fails in turn with each of RESULTS. On Level Zero, the test driver's
TEST_ZE_FAIL does that, and on OpenCL and CUDA, FaultyDriver.cpp. A run that
falls back must keep no more handles than a sound one, unless the device is
lost. OpenCL's events are not counted.

test/e2e/scripts/driver_faults*.test have the commands, of which most try only a
sample. Without --every, they try every fault.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

RESULTS = ["memory", "lost", "unknown"]
SECONDS = 120

# For each kind of handle, the calls that make one and those that release one.
HANDLES = {
    "memory": ("zeMemAlloc\\w*|cuMem(Host)?Alloc|clCreateBuffer",
               "zeMemFree|cuMemFree\\w*|clReleaseMemObject"),
    "pin": ("zexDriverImport\\w*|cuMemHostRegister",
            "zexDriverRelease\\w*|cuMemHostUnregister"),
    "context": ("zeContextCreate|cuDevicePrimaryCtxRetain|clCreateContext",
                "zeContextDestroy|cuDevicePrimaryCtxRelease|clReleaseContext"),
    "queue": ("zeCommandListCreate\\w*|cuStreamCreate|clCreateCommandQueue\\w*",
              "zeCommandListDestroy|cuStreamDestroy|clReleaseCommandQueue"),
    "module": ("zeModuleCreate|cuModuleLoadData|clCreateProgram\\w*",
               "zeModuleDestroy|cuModuleUnload|clReleaseProgram"),
    "kernel": ("zeKernelCreate|clCreateKernel",
               "zeKernelDestroy|clReleaseKernel"),
    "link": ("cuLinkCreate", "cuLinkDestroy"),
    "event pool": ("zeEventPoolCreate", "zeEventPoolDestroy"),
    "event": ("zeEventCreate|cuEventCreate", "zeEventDestroy|cuEventDestroy"),
}


@dataclass(frozen=True)
class Run:
    status: int | str
    out: str
    err: str
    # One name for each call, followed by " failed" if it was made to fail.
    calls: list[str]

    @property
    def right(self) -> bool:
        return self.status == 0 and self.out == "right\n"

    def live(self, kind: str) -> int:
        make, release = HANDLES[kind]
        return sum(bool(re.fullmatch(make, call))
                   - bool(re.fullmatch(release, call.split()[0]))
                   for call in self.calls)


def run(program: str, fault: str, **more: str) -> Run:
    """Without a fault, nothing may fall back."""
    ours = "TEST_DRIVER" if "TEST_DRIVER" in os.environ else "TEST_ZE"
    with tempfile.NamedTemporaryFile("r") as trace:
        settings = {**os.environ, **more, f"{ours}_FAIL": fault,
                    f"{ours}_CALLS": trace.name,
                    "GFX_CPU_BACKUP": "1" if fault else "0"}
        try:
            done = subprocess.run([program], env=settings, text=True,
                                  capture_output=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            return Run("a hang", "", "", [])
        return Run(done.returncode, done.stdout, done.stderr,
                   trace.read().splitlines())


def judge(faulty: Run, kept: dict[str, int], call: str,
          result: str) -> str | None:
    """What is wrong, if anything. A program that ends keeps its pools and its
    code, so a leak is a handle beyond those that sound runs keep."""
    if faulty.status == 1 and re.search("^gfx: .*error: .*[a-z]", faulty.err,
                                        re.MULTILINE) and not faulty.out:
        return None
    if not faulty.right:
        return f"status {faulty.status}"
    if f"{call} failed" not in faulty.calls:
        return "the call was not reached"
    # What a lost device holds is abandoned, since releasing it may hang.
    if result == "lost" or " is lost" in faulty.err:
        return None
    leaked = [kind for kind in HANDLES if faulty.live(kind) > kept[kind]]
    return f"leaked: {', '.join(leaked)}" if leaked else None


def faults(calls: list[str], every: int) -> Iterator[tuple[str, int, str]]:
    """One in `every` of the calls and results, and each function once."""
    for call, count in Counter(calls).items():
        cases = [(call, number + 1, result)
                 for number in range(count) for result in RESULTS]
        start = sum(call.encode()) % min(every, len(cases))
        yield from cases[start::every]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--every", type=int, default=1, metavar="N",
                        help="try one in N of the faults of each function")
    parser.add_argument("--only", default="", metavar="REGEX",
                        help="fail only the functions that match")
    parser.add_argument("--cold", action="store_true",
                        help="start each run with an empty cache")
    options = parser.parse_args()
    if options.every < 1:
        parser.error("--every must be at least 1")

    with tempfile.TemporaryDirectory() as folder:
        def attempt(fault: str, **more: str) -> Run:
            cache = tempfile.mkdtemp(dir=folder) if options.cold else folder
            return run(options.program, fault, GFX_CACHE_DIR=cache, **more)

        attempt("")
        sound = attempt("")
        others = [attempt("", GFX_ZERO_COPY="0")]
        # After a failed trial, pins are asked for and declined.
        if os.environ.get("TEST_ZE_ROLE") == "memmap":
            others.append(attempt("", TEST_ZE_ROLE="memmap-ignored"))
        kept = {kind: max(each.live(kind) for each in [sound, *others])
                for kind in HANDLES}
        calls = [call.split()[0] for call in sound.calls
                 if re.search(options.only, call)]
        if not sound.right or not calls:
            print(f"FAILED without a fault, after {len(calls)} calls:",
                  sound.err, sep="\n")
            return 1
        outcomes: Counter[str] = Counter()
        for call, number, result in faults(calls, options.every):
            faulty = attempt(f"{call}:{number}:{result}")
            if problem := judge(faulty, kept, call, result):
                print(f"FAILED: {call}:{number}:{result}: {problem}",
                      faulty.out + faulty.err, sep="\n")
            outcomes["failed" if problem else str(faulty.status)] += 1
    print(f"{len(calls)} calls of {len(set(calls))} functions: "
          f"{outcomes['0']} right, {outcomes['1']} stopped, "
          f"{outcomes['failed']} failed")
    return 1 if outcomes["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
