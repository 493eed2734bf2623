"""Builds one test program and compares it with its serial version.

A comment line in the program, such as "// E2E: host -qno-offload", changes the
rules:

  fallback  Each loop must draw a warning and give the right answer on the
            host. With GFX_CPU_BACKUP=0 the program must stop with status 1.
  rounds    In the fast build only, floats and doubles that SHOW prints may
            differ by 1e-4 of the largest in their row.
  host      No loop may leave the CPU.
  -FLAG     A further option for gfxcc.
"""

import itertools
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .images import find_images
from .matrix import Device, Matrix
from .rounding import forgive_rounding
from .source import Source

KEYWORDS = {"rounds", "fallback", "host"}
HANG_SECONDS = 600
DECISION = re.compile(r"^gfx: .*:(\d+): device=(\w+).* code=\w+", re.MULTILINE)
WARNING = re.compile(r":(\d+):\d+: warning: this loop stays on the host")
ORIGIN = re.compile(r"^gfx: .*: device=(?!cpu)\S+ code=(\w+)", re.MULTILINE)
FALLBACK = re.compile(r"^gfx: .*?:(\d+): fallback to the host: (.*)",
                      re.MULTILINE)
COMPILED = re.compile(r"^gfx: .*:(\d+): device=\S+ code=(?:jit|cache) (.*)",
                      re.MULTILINE)
# The reason that code could not be had, although other code has run.
NOT_COMPILED = re.compile(r"^gfx: .*: device=\S+ code=.* \(.*\)$", re.MULTILINE)
USES_DOUBLE = re.compile(r"it uses double at .*:\d+:\d+, which")


class Failure(Exception):
    """A test's outcome, with what a person needs to reproduce it."""


@dataclass(frozen=True)
class Paths:
    source: Path
    build: Path
    llvm: Path


@dataclass(frozen=True)
class Outcome:
    command: str
    stdout: str
    stderr: str

    def require(self, condition: object, complaint: str) -> None:
        if not condition:
            raise Failure(f"$ {self.command}\n{complaint}\n"
                          f"{self.stderr[-4000:]}")


@dataclass
class Program:
    source: Source
    flags: list[str]
    paths: Paths
    environment: Mapping[str, str]
    scratch: Path

    @property
    def binary(self) -> Path:
        return self.scratch / "program"

    def binary_for(self, device: Device) -> Path:
        return self.scratch / "native" if device.architecture else self.binary

    @property
    def falls_back(self) -> bool:
        return "fallback" in self.source.keywords

    @property
    def offloaded(self) -> list[range]:
        """The loops that have to run on the device."""
        if self.falls_back or "host" in self.source.keywords:
            return []
        return self.source.regions

    def check(self, matrix: Matrix) -> None:
        """Raises a Failure that lists every device on which it is wrong."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        expected = self.serial_output()
        self.build()
        # Loops that stay on the host have no code to try, or to check.
        devices = [device for device in matrix.devices
                   if self.offloaded or not (device.code or device.checker)]
        self.build_native([d for d in devices if d.architecture])
        failures = []
        try:
            self.check_images(matrix)
        except Failure as failure:
            failures.append(f"---- embedded SPIR-V\n{failure}")
        for device in devices:
            try:
                self.check_on(device, expected)
            except Failure as failure:
                failures.append(f"---- {device.name}\n{failure}")
        for capture in self.scratch.glob("*.aub"):
            capture.unlink()
        if failures:
            raise Failure("\n".join(failures))

    def run(self, command: Sequence[str | Path], status: int = 0,
            **settings: str) -> Outcome:
        words = [f"{name}={value}" for name, value in settings.items()]
        shown = shlex.join(["env", *words, *map(str, command)])
        try:
            process = subprocess.run(
                command, env={**self.environment, **settings},
                cwd=self.scratch, stdin=subprocess.DEVNULL,
                capture_output=True, text=True, errors="replace",
                timeout=HANG_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(f"$ {shown}\n{error}") from error
        outcome = Outcome(shown, process.stdout, process.stderr)
        outcome.require(process.returncode == status,
                        f"the status is {process.returncode}, not {status}")
        return outcome

    def compile(self, c: Path, cxx: Path, flags: list[str],
                output: Path) -> Outcome:
        is_c = self.source.path.suffix == ".c"
        compiler = [str(c)] if is_c else [str(cxx), "-std=c++20"]
        return self.run([
            *compiler, "-ffp-contract=off",
            f"-I{self.paths.source}/test/e2e/Inputs", *flags,
            self.source.path, "-lm", "-o", output])

    def serial_output(self) -> str:
        serial = self.scratch / "serial"
        self.compile(self.paths.llvm / "clang", self.paths.llvm / "clang++",
                     [f"-I{self.paths.source}/include", "-DSERIAL",
                      "-D__declspec(x)="], serial)
        outcome = self.run([serial])
        outcome.require(outcome.stdout and "WRONG" not in outcome.stdout,
                        f"the serial version prints '{outcome.stdout}'")
        return outcome.stdout

    def build(self) -> None:
        tools = self.paths.build / "bin"
        outcome = self.compile(tools / "gfxcc", tools / "gfxc++",
                               self.flags + self.source.flags, self.binary)
        if not self.falls_back:
            outcome.require(not outcome.stderr, "the compiler is not silent")
            return
        warned = set(map(int, WARNING.findall(outcome.stderr)))
        for region in self.source.regions:
            outcome.require(warned.intersection(region),
                            f"no warning for the loop at line {region[-1]}")

    def build_native(self, devices: list[Device]) -> None:
        """Builds one program that has a binary for each of the devices."""
        if not devices:
            return
        tools = self.paths.build / "bin"
        flags = [f"-mgpu-arch={device.architecture}" for device in devices]
        outcome = self.compile(tools / "gfxcc", tools / "gfxc++",
                               self.flags + self.source.flags + flags,
                               self.binary_for(devices[0]))
        for line in outcome.stderr.splitlines():
            outcome.require("warning:" not in line or "it uses double" in line,
                            "the compiler warns of more than double")

    def check_images(self, matrix: Matrix) -> None:
        images = [image for image in find_images(self.binary.read_bytes())
                  if image.spirv]
        for region in self.offloaded:
            if not any(image.line in region for image in images):
                raise Failure(f"no SPIR-V for the loop at line {region[-1]}")
        for number, image in enumerate(images):
            module = self.scratch / f"kernel{number}-line{image.line}.spv"
            module.write_bytes(image.spirv)
            if matrix.spirv_val:
                self.run([matrix.spirv_val, "--target-env", "spv1.2", module])
            if matrix.translator:
                self.run([matrix.translator, "-r", "--spirv-ext=-all", module,
                          "-o", module.with_suffix(".bc")])

    def run_on(self, device: Device, settings: Mapping[str, str]) -> Outcome:
        if not device.checker:
            return self.run([self.binary_for(device)], 0, **settings)
        # Otherwise the report would be mixed with the program's output.
        log = self.scratch / f"{device.name}.log"
        log.touch()
        try:
            return self.run([*device.checker, "--log-file", log.name,
                             self.binary_for(device)], 0, **settings)
        except Failure as failure:
            report = log.read_text(errors="replace")[:4000]
            raise Failure(f"{failure}\n{report}") from failure

    def check_on(self, device: Device, expected: str) -> None:
        settings = {**device.environment, "GFX_LOG_OFFLOAD": "1",
                    "GFX_CACHE_DIR": str(self.scratch / "cache"),
                    "GFX_CPU_BACKUP": "0"}
        if self.falls_back and device.backend != "cpu":
            refused = self.run([self.binary], 1, **settings)
            refused.require(self.source.path.name in refused.stderr,
                            "the error does not say which loop it is about")
            del settings["GFX_CPU_BACKUP"]

        if not device.fp64:
            settings.pop("GFX_CPU_BACKUP", None)

        outcome = self.run_on(device, settings)
        if device.computes:
            actual = outcome.stdout
            relaxed = "-ffast-math" in self.flags
            if relaxed and "rounds" in self.source.keywords:
                actual = forgive_rounding(expected, actual)
            outcome.require(actual == expected, difference(expected, actual))
        self.check_log(device, outcome)

    def check_log(self, device: Device, outcome: Outcome) -> None:
        decisions = DECISION.findall(outcome.stderr)
        lines = {int(line) for line, backend in decisions
                 if backend == device.backend}
        outcome.require("(gfx-jit failed" not in outcome.stderr,
                        "gfx-jit failed, and other code ran instead")
        if device.code:
            outcome.require(
                set(ORIGIN.findall(outcome.stderr)) <= {device.code},
                f"a kernel's code is not '{device.code}'")
        if device.assumes:
            self.check_specialised(device, device.assumes, outcome)
        if not device.fp64 and not self.falls_back:
            for line, reason in FALLBACK.findall(outcome.stderr):
                outcome.require(USES_DOUBLE.match(reason),
                                f"the loop at line {line} fell back: {reason}")
                lines.add(int(line))
        for region in self.offloaded:
            outcome.require(lines.intersection(region),
                            f"the loop at line {region[-1]} did not run there")
        if "host" in self.source.keywords:
            outcome.require(all(backend == "cpu" for _, backend in decisions),
                            "a loop left the host")

    def check_specialised(self, device: Device, fact: str,
                          outcome: Outcome) -> None:
        failures = NOT_COMPILED.findall(outcome.stderr)
        outcome.require(not failures, "\n".join(failures[:3]))
        lines = {int(line) for line, facts in COMPILED.findall(outcome.stderr)
                 if fact in facts}
        if device.backend == "cpu":
            # Only the host version can print.
            images = find_images(self.binary.read_bytes())
            lines.update(image.line for image in images if image.logs)
        for region in self.offloaded:
            outcome.require(lines.intersection(region),
                            f"the loop at line {region[-1]} ran no code that "
                            f"was compiled with {fact}")


def difference(expected: str, actual: str) -> str:
    """The first few lines that differ."""
    pairs = itertools.zip_longest(expected.splitlines(), actual.splitlines())
    wrong = (f"serial:   {want}\nparallel: {got}"
             for want, got in pairs if want != got)
    return "\n".join(itertools.islice(wrong, 6))
