#!/usr/bin/env python3
"""Compiles every plan of some kernels, and fits the cost model to their times. See README.md."""
import argparse
import json
import math
import os
import random
import re
import statistics
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SCORE = Path(__file__).resolve().parents[3] / "jit/plan/Score.cpp"
NAMES = ["Issues", "Lines", "Sectors", "Bytes", "Chain", "Waits", "Exchanges", "Barriers", "Groups",
         "Overlap", "Margin"]
START = 2000
# A plan that is slower than this many times the best says nothing about a close choice.
RELEVANT = 4
# Few kernels depend on some of the rates, so a change must earn this much.
DRIFT = 0.01


@dataclass
class Plan:
    text: str
    usual: bool
    demands: list[float]
    microseconds: float


Kernels = dict[str, list[Plan]]


def jit(script: Path, *options: str) -> str:
    return subprocess.run(["sh", script, *options], stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def list_plans(script: Path) -> list[tuple[str, ...]]:
    return re.findall(r"(?m)^. *\d+  (.*) \| (.*)$", jit(script, "--plans", "--demands"))


def grid(script: Path, *options: str) -> list[str]:
    """The size of a group, and the number of them."""
    return re.findall(r"=(\d+)", jit(script, *options, "--emit=plan"))[:2]


def prepare(script: Path, folder: Path, arch: str) -> None:
    if not script.with_suffix(".ptx").exists():
        return
    plans = [text for text, _ in list_plans(script)]
    # Launches of different sizes may have the same code.
    checksum = zlib.crc32(script.with_suffix(".ptx").read_bytes())
    home = folder / f"{checksum:08x}-{grid(script)[1]}"
    if len(plans) < 3 or "--count=" not in script.read_text() or home.exists():
        return
    home.mkdir(parents=True)
    (home / "kernel.json").write_text(json.dumps({"script": str(script), "plans": plans}))
    for number, text in enumerate(plans):
        size, groups = grid(script, f"--plan={text}")
        source = home / "plan.ptx"
        source.write_text(jit(script, f"--plan={text}"))
        subprocess.run(["ptxas", f"-arch={arch}", source, "-o",
                        home / f"{number}-{groups}-{size}.cubin"], check=True)
        source.unlink()


def read(folder: Path, times: Path) -> Kernels:
    """The demands are those of today's gfx-jit, so that the model can be changed."""
    measured: dict[str, dict[int, float]] = {}
    for key, number, time in map(str.split, times.read_text().splitlines()):
        if float(time) > 0:
            measured.setdefault(key, {}).setdefault(int(number), float(time))
    kernels = {}
    for key, row in measured.items():
        record = json.loads((folder / key / "kernel.json").read_text())
        known = {record["plans"][number]: time for number, time in row.items()}
        plans = [Plan(text, numbers[0] == "1", list(map(float, numbers.split()[1:])), known[text])
                 for text, numbers in list_plans(Path(record["script"])) if text in known]
        if plans and plans[-1].text.startswith("plain"):
            kernels[record["script"]] = plans
    return kernels


def predict(plan: Plan, rates: list[float]) -> float:
    times = [amount * rate for amount, rate in zip(plan.demands, rates)]
    parts = [*times[:4], sum(times[4:8]), times[8]]
    return START + math.pow(sum(part ** rates[9] for part in parts), 1 / rates[9])


def choose(plans: list[Plan], rates: list[float]) -> Plan:
    return min(plans, key=lambda plan: predict(plan, rates)
               / (rates[10] if plan.usual and plan is not plans[-1] else 1))


def loss(plans: list[Plan], rates: list[float]) -> float:
    """What the choice loses, and how far off the ratios of the predictions are."""
    best = min(plan.microseconds for plan in plans)
    errors = [math.log(predict(plan, rates) / 1000 / plan.microseconds)
              for plan in plans if plan.microseconds < RELEVANT * best]
    middle = statistics.median(errors)
    return (math.log(choose(plans, rates).microseconds / best) + abs(middle) / 20
            + statistics.mean(abs(error - middle) for error in errors))


def fit(kernels: list[list[Plan]], start: list[float]) -> list[float]:
    def cost(rates: list[float]) -> float:
        drift = sum(math.log(new / old) ** 2 for new, old in zip(rates, start))
        return statistics.mean(loss(plans, rates) for plans in kernels) + DRIFT * drift

    dice = random.Random(1)
    rates, least = start, cost(start)
    for _ in range(1500):
        trial = [rate * math.exp(dice.gauss(0, 0.25)) if dice.random() < 0.25 else rate
                 for rate in rates]
        trial[9:] = [min(max(trial[9], 1), 8), max(rates[10] * dice.gauss(1, 0.01), 1)]
        if (total := cost(trial)) < least:
            rates, least = trial, total
    return rates


def summarize(title: str, kernels: list[list[Plan]], rates: list[float]) -> None:
    def speed(picks: list[Plan]) -> float:
        return statistics.geometric_mean(
            min(plan.microseconds for plan in plans) / pick.microseconds
            for plans, pick in zip(kernels, picks))

    print(f"{title}: {len(kernels)} kernels; of the best plan's speed, the model gets "
          f"{speed([choose(plans, rates) for plans in kernels]):.1%}, the first usual plan "
          f"{speed([next(p for p in plans if p.usual) for plans in kernels]):.1%}, and the plain "
          f"plan {speed([plans[-1] for plans in kernels]):.1%}")


def report(kernels: Kernels) -> None:
    source = SCORE.read_text()
    present = [float(re.findall(rf"\b{name} = ([\d.]+)", source)[0]) for name in NAMES]
    # A program's kernels resemble each other, so they go to the same half.
    halves = [[plans for script, plans in kernels.items()
               if zlib.crc32(Path(script).parent.name.encode()) % 2 == half] for half in (0, 1)]
    fitted = fit(halves[0], present)
    for name, rates in (("Present", present), ("Fitted", fitted)):
        print(name, ", ".join(f"{each} = {rate:.3g}" for each, rate in zip(NAMES, rates)))
        summarize("  fitting half", halves[0], rates)
        summarize("  other half", halves[1], rates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the cubins")
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--prepare", type=Path, nargs="+", metavar="SCRIPT",
                     help="scripts that GFX_DUMP has left")
    job.add_argument("--fit", type=Path, metavar="TIMES", help="what driver.c has written")
    parser.add_argument("--arch", default="sm_90")
    options = parser.parse_args()
    if options.fit:
        report(read(options.folder, options.fit))
        return
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda script: prepare(script.resolve(), options.folder, options.arch),
                      options.prepare))


if __name__ == "__main__":
    main()
