"""Tells the rounding that -ffast-math allows from a wrong answer."""

import itertools
import re
import struct

ROW = re.compile(r"(line \d+: .*:)((?: [0-9a-f]{8})+)\n")
TOLERANCE = 1e-4


def are_close(expected: bytes, actual: bytes, code: str) -> bool:
    """Reads both as the struct module's 'f' or 'd'. Integers look like tiny
    numbers or NaNs, and so get no tolerance."""
    size = struct.calcsize(code)
    if len(expected) != len(actual) or len(expected) % size:
        return False
    pairs = [(expected[at:at + size], actual[at:at + size])
             for at in range(0, len(expected), size)]

    def value(bits: bytes) -> float:
        number = float(struct.unpack(code, bits)[0])
        return number if 1e-12 < abs(number) < 1e18 else 0

    allowed = TOLERANCE * max(abs(value(want)) for want, _ in pairs)
    return all(want == got or (value(want) and value(got) and
                               abs(value(want) - value(got)) <= allowed)
               for want, got in pairs)


def differ_by_rounding(expected: str, actual: str) -> bool:
    want, got = ROW.fullmatch(expected), ROW.fullmatch(actual)
    if not want or not got or want[1] != got[1]:
        return False
    rows = [b"".join(bytes.fromhex(word)[::-1] for word in row[2].split())
            for row in (want, got)]
    return any(are_close(rows[0], rows[1], code) for code in "fd")


def forgive_rounding(expected: str, actual: str) -> str:
    """`actual`, with the expected rows where only rounding differs."""
    pairs = itertools.zip_longest(expected.splitlines(True),
                                  actual.splitlines(True), fillvalue="")
    return "".join(want if differ_by_rounding(want, got) else got
                   for want, got in pairs)
