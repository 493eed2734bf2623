#!/usr/bin/env python3
"""Turns the results of run.sh into Markdown tables and a bar plot.

A loop's share of the roofline is the least time that the measured copy and multiply-add rates
allow, over gfx-offload's time. A loop that mostly reads can pass the copy rate.
"""
import importlib
import json
import statistics
import sys
from pathlib import Path

from compare import NOT_KERNEL_TIME

from command_line import make_parser

Times = dict[str, dict[str, float]]  # Milliseconds by loop, then by contender.

LABELS = {"cuda": "Hand-written CUDA", "cuda-libs": "NVIDIA's libraries", "gfx": "gfx-offload",
          "gfx-omp": "gfx-offload, OpenMP source", "cub": "CUB",
          "clang-omp": "clang OpenMP", "gcc-omp": "GCC OpenMP"}
# Speeds are relative to the faster of these that ran.
BASELINES = ["cuda", "cub", "clang-omp", "gcc-omp"]
N, AREA, ENTRIES = 100000007, 12000**2, 2000000 * 39.5
# Least bytes, operations and their precision at the large sizes. A division or a math call counts
# as one operation. Mandelbrot takes 47.4 steps per point.
WORK: dict[str, tuple[float, float, str]] = {
    "triad": (24 * N, 2 * N, "fp64"),
    "dot": (16 * N, 2 * N, "fp64"),
    "sgemm": (12 * 4000**2, 2 * 4000**3, "fp32"),
    "gemv": (4 * AREA, 2 * AREA, "fp32"),
    "transpose": (8 * AREA, 0, "fp32"),
    "jacobi2d": (8 * AREA, 5 * AREA, "fp32"),
    "heat3d": (8 * (450**3 + 448**3), 8 * 448**3, "fp64"),
    "blur": (2 * AREA, 50 * AREA, "fp32"),
    "nbody": (28 * 130000, 18 * 130000**2, "fp32"),
    "black_scholes": (16 * N, 22 * N, "fp32"),
    "mandelbrot": (4 * 6000**2, 8 * 47.4 * 6000**2, "fp32"),
    "histogram": (4 * N, 0, "fp32"),
    "spmv": (8 * ENTRIES + 12 * 2000000, 2 * ENTRIES, "fp32"),
    "dgemm_nt": (8 * (1101 * 1203 + 2304 * 1001), 2 * 1101 * 1203 * 1001, "fp64"),
    "dgemv_columns": (8 * 120011 * 1002, 2 * 120011 * 1001, "fp64"),
    "rank1_update": (8 * 13001 * 9999, 2 * 13001 * 9999, "fp32"),
    "particles": (52 * 20000003, 14 * 20000003, "fp32"),
    "softmax": (8 * 50021 * 2001, 5 * 50021 * 2001, "fp32"),
    "value_range": (4 * 250000013, 2 * 250000013, "fp32"),
    "bin_values": (8 * 130000001, 130000001, "fp64"),
    "fir": (8 * 50000017, 2 * 61 * 50000017, "fp32"),
    "scan": (8 * 10**8, 0, "fp32"),
}


def read_times(path: Path) -> Times:
    times: Times = json.loads(path.read_text())["ms"]
    for loop, row in times.items():
        if None in row.values():
            sys.exit(f"{path}: a contender computed {loop} wrongly")
    return times


def speed(row: dict[str, float], contender: str) -> float:
    return min(row[name] for name in BASELINES if name in row) / row[contender]


def share(loop: str, ms: float, ceilings: dict[str, float]) -> str:
    if not ceilings or loop not in WORK:
        return "-"
    size, operations, precision = WORK[loop]
    seconds, limit = max((size / ceilings["bytes"], "memory"),
                         (operations / ceilings[precision], precision))
    return f"{1000 * seconds / ms:.0%} ({limit})"


def table(times: Times, ceilings: dict[str, float]) -> str:
    names = list(next(iter(times.values())))
    rows = [["Loop", *(f"{LABELS[name]}, ms" for name in names), "Speed-up", "Share of roofline"]]
    rows.append(["---"] + ["---:"] * (len(names) + 2))
    for loop, row in times.items():
        rows.append([loop, *(f"{ms:.3g}" for ms in row.values()), f"{speed(row, 'gfx'):.2f}×",
                     share(loop, row["gfx"], ceilings)])
    if counted := [row for loop, row in times.items() if loop not in NOT_KERNEL_TIME]:
        means = [statistics.geometric_mean(speed(row, name) for row in counted) for name in names]
        rows.insert(2 + len(counted), ["**speed, geometric mean**",
                                       *(f"**{mean:.2f}×**" for mean in means), "", ""])
    return "".join(f"| {' | '.join(row if ceilings else row[:-1])} |\n" for row in rows)


def plot(sets: list[Times], path: Path) -> None:
    # Imported by name, so that neither the tables nor the type check need matplotlib.
    pyplot = importlib.import_module("matplotlib.pyplot")
    pyplot.rcParams["svg.fonttype"] = "none"
    rows = {loop: row for times in sets for loop, row in times.items()}
    speeds = {loop: speed(row, "gfx") for loop, row in rows.items() if loop not in NOT_KERNEL_TIME}
    first = next(iter(rows.values()))
    baseline = " or ".join(LABELS[name] for name in BASELINES if name in first)
    figure, axes = pyplot.subplots(figsize=(7, 1 + 0.27 * len(speeds)), layout="constrained")
    bars = axes.barh(list(speeds), list(speeds.values()), color="#2b6cb0")
    axes.bar_label(bars, fmt="%.2f×", padding=3)
    axes.axvline(1, color="black", linewidth=0.8, zorder=0)
    axes.set_xlabel(f"Speed of gfx-offload ({baseline} = 1)")
    axes.margins(x=0.1, y=0.01)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("folder", type=Path, help="where run.sh left its JSON files")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg")
    options = parser.parse_args()
    paths = [options.folder / f"{name}.json"
             for name in ("core", "more", "shapes", "algorithms", "program")]
    rates = options.folder / "ceilings.json"
    sets = [read_times(path) for path in paths if path.exists()]
    if not sets:
        sys.exit(f"{options.folder} has no results of run.sh")
    ceilings = json.loads(rates.read_text()) if rates.exists() else {}
    print("\n".join(table(times, ceilings) for times in sets), end="")
    if options.plot:
        plot(sets, options.plot)


if __name__ == "__main__":
    main()
