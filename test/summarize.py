"""Adds up the JUnit reports of lit and GoogleTest into one closing line."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

# A test says in its name that it cannot run without a GPU.
NEEDS_GPU = re.compile("cuda|hardware", re.IGNORECASE)


def outcomes(report: Path, strict: bool) -> Iterator[str]:
    if not report.exists():
        print(f"{report.stem} ended without a report")
        yield "failed"
        return
    for case in ElementTree.parse(report).iter("testcase"):
        name = f"{case.get('classname')}/{case.get('name')}"
        if case.find("failure") is not None:
            print(f"failed: {name}")
            yield "failed"
        elif case.find("skipped") is None and case.get("status") != "notrun":
            yield "passed"
        elif strict and not NEEDS_GPU.search(name):
            print(f"skipped, although it needs no GPU: {name}")
            yield "failed"
        else:
            yield "skipped"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strict", action="store_true",
                        help="only a test that needs a GPU may be skipped")
    parser.add_argument("reports", nargs="+", type=Path)
    options = parser.parse_args()
    counts = Counter(outcome for report in options.reports
                     for outcome in outcomes(report, options.strict))
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
