"""Reads what a test's source says about how it must behave."""

import re
from dataclasses import dataclass
from pathlib import Path

DIRECTIVE = re.compile(r"^\W*E2E:(.*)$", re.MULTILINE)
# From an offload pragma to the keyword of the loop that it governs, or to the
# end of its array statement.
REGION = re.compile(r"^[ \t]*#pragma offload target.*?(?:[cC]ilk_for|;)",
                    re.MULTILINE | re.DOTALL)
# Likewise for an OpenMP target region, up to its first semicolon.
TARGET = re.compile(r"^[^/\n]*\bomp target(?! (?:data|enter|exit|update))[^;]*",
                    re.MULTILINE)
# Likewise for a combined OpenACC construct.
COMPUTE = re.compile(r"^[^/\n]*\bacc (?:parallel|serial|kernels) loop[^;]*",
                     re.MULTILINE)


@dataclass(frozen=True)
class Source:
    path: Path
    text: str

    @staticmethod
    def read(path: Path) -> "Source":
        return Source(path, path.read_text())

    @property
    def is_script(self) -> bool:
        return "RUN:" in self.text

    @property
    def directives(self) -> list[str]:
        return " ".join(DIRECTIVE.findall(self.text)).split()

    @property
    def flags(self) -> list[str]:
        return [word for word in self.directives if word.startswith("-")]

    @property
    def keywords(self) -> set[str]:
        return set(self.directives) - set(self.flags)

    @property
    def regions(self) -> list[range]:
        """For each offloaded loop, the lines that messages may give for it."""
        def line(offset: int) -> int:
            return self.text.count("\n", 0, offset) + 1

        return [range(line(match.start()), line(match.end()) + 1)
                for pattern in (REGION, TARGET, COMPUTE)
                for match in pattern.finditer(self.text)]
