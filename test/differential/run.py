#!/usr/bin/env python3
"""Compares generated programs, on some devices, with their serial versions."""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "test/e2e"))
from batch import Batch, BuildError, Result, Tools  # noqa: E402
from generator.program import generate  # noqa: E402
from harness.matrix import all_devices, pick  # noqa: E402

LEAST_OFFLOADED = 0.9
PROGRAMS_IN_BINARY = 50
# What the log shows of a launch that reached the riskier code.
SIGNS = {"ran generated code": r"code=(jit|cache)",
         "had sizes compiled in": r"--count=", "ran in pieces": r"pieces=",
         "had a plan forced": r"--plan=", "had launches fused": r"fused with"}


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?::(\d+))?", text)
    seeds = range(int(match[1]), int(match[2] or int(match[1]) + 1)
                  ) if match else None
    if not seeds:
        raise argparse.ArgumentTypeError(
            f"'{text}' is neither a seed nor A:B with A below B")
    return seeds


def seed_list(text: str) -> list[int]:
    return sorted({seed for part in text.split(",") for seed in seed_range(part)})


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", help="names from "
                        "test/e2e/harness/matrix.py, with commas between "
                        "(default: cpu)")
    parser.add_argument("--seeds", type=seed_list, required=True,
                        metavar="A[:B],...", help="seeds, and ranges from A up to B")
    parser.add_argument("--jobs", type=int,
                        default=len(os.sched_getaffinity(0)))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="leave the sources and binaries there")
    parser.add_argument("--show", action="store_true",
                        help="only print the programs")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    devices = {device.name: device
               for device in all_devices(options.build.resolve())
               if device.present and device.computes
               and not device.architecture and not device.checker}
    try:
        options.devices = [devices[name] for name in
                           pick("device", options.device, list(devices))]
    except ValueError as error:
        parser.error(str(error))
    return options


def print_failure(result: Result) -> None:
    program = result.program
    print(f"FAILED: seed {program.seed} on {result.device}, as "
          f".{program.language} with {' '.join(program.options)}: {result.fault}",
          *dict.fromkeys(result.log), program.source, sep="\n", flush=True)


def summarize(device: str, results: list[Result]) -> bool:
    # A program that fails may not have reached its loops.
    sound = [result for result in results if not result.fault]
    loops = sum(len(result.program.loops) for result in sound)
    offloaded = sum(not result.offloaded.isdisjoint(lines)
                    for result in sound for lines in result.program.loops)
    share = offloaded / loops if loops else 1
    print(f"{device}: {len(sound)} of {len(results)} programs agree; "
          f"{offloaded} of {loops} loops offloaded ({share:.1%})")
    print("  programs that " + ", ".join(
        f"{label}: {sum(result.shows(sign) for result in results)}"
        for label, sign in SIGNS.items()))

    reasons: Counter[str] = Counter()
    examples: dict[str, int] = {}
    for result in results:
        for reason in {re.sub(r"\d+", "N", text) for text in result.excuses}:
            reasons[reason] += 1
            examples.setdefault(reason, result.program.seed)
    for reason, count in reasons.most_common(8):
        print(f"  {count}, such as seed {examples[reason]}: {reason}")
    if failed := [result.program.seed for result in results if result.fault]:
        print("  seeds that failed:", ",".join(map(str, sorted(failed))))
    if share < LEAST_OFFLOADED:
        print(f"FAILED: under {LEAST_OFFLOADED:.0%} of loops were offloaded")
    return len(sound) == len(results) and share >= LEAST_OFFLOADED


def run(options: argparse.Namespace, scratch: Path) -> bool:
    scratch.mkdir(parents=True, exist_ok=True)
    tools, seeds = Tools(options.build.resolve(), scratch), options.seeds
    size = min(PROGRAMS_IN_BINARY, -(-len(seeds) // options.jobs))

    def check_from(first: int) -> list[Result]:
        programs = [generate(seed) for seed in seeds[first:first + size]]
        batch = Batch(programs, tools,
                      scratch / f"{programs[0].seed}-{programs[-1].seed}")
        return [result for device in options.devices
                for result in batch.run(device)]

    results = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for batch in pool.map(check_from, range(0, len(seeds), size)):
            results += batch
            for result in batch:
                if result.fault:
                    print_failure(result)
    return all([summarize(device.name, [result for result in results
                                        if result.device == device.name])
                for device in options.devices])


def main() -> None:
    options = parse_options()
    if options.show:
        print(*(generate(seed).source for seed in options.seeds), sep="\n")
        return
    with tempfile.TemporaryDirectory(prefix="gfx-differential-") as scratch:
        try:
            sys.exit(not run(options, options.keep or Path(scratch)))
        except (BuildError, OSError) as error:
            sys.exit(f"run.py: {error}")


if __name__ == "__main__":
    main()
