"""Builds many generated programs into one binary, and runs it on a device."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from generator.program import Program
from harness.matrix import Device

INPUTS = Path(__file__).resolve().parent / "Inputs"
HANG_SECONDS = 300
HEADERS = {"-qopenmp-offload=gfx": "omp.h", "-qopenacc": "openacc.h"}
# A program's file name, in the compiler's messages and the log, has its seed.
MESSAGE = re.compile(r"^(?:gfx: )?seed-(\d+):(\d+):(?:\d+:)? (.*)", re.M)
ERROR = re.compile(r"^seed-(\d+):\d+:(?:\d+:)? (?:fatal )?error: .*", re.M)
VERDICT = re.compile(r"^(\d+) (.*)", re.M)
LAUNCH = re.compile(r"device=(\w+)\S* code=(\w+)")
# The runtime hides these behind other code, but no program here deserves one.
BROKEN_CODE = re.compile(r"gfx-jit|code=.*\(")
# The serial version also proves that a program's arithmetic is defined.
SERIAL = ["-DSERIAL", "-O1", "-fsanitize-trap=all",
          "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,"
          "float-cast-overflow"]


class BuildError(Exception):
    pass


@dataclass
class Result:
    """What became of one program on one device."""

    program: Program
    device: str
    # What went wrong, if anything did.
    fault: str = ""
    log: list[str] = field(default_factory=list)
    # The lines of the loops whose every launch ran on the device.
    offloaded: set[int] = field(default_factory=set)
    # Warnings and fallbacks of the loops that should have run there.
    excuses: list[str] = field(default_factory=list)

    def shows(self, pattern: str) -> bool:
        return any(re.search(pattern, line) for line in self.log)


def call(command: Sequence[str | Path], **settings: str
         ) -> tuple[int | None, str, str]:
    """The status, or None after a hang; then the two outputs."""
    with subprocess.Popen(
            command, env={**os.environ, **settings}, text=True,
            errors="replace", stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(timeout=HANG_SECONDS)
            return process.returncode, output, errors
        except subprocess.TimeoutExpired:
            process.kill()
            return None, *process.communicate()


def build_step(*command: str | Path) -> str:
    status, _, errors = call(command)
    if status != 0:
        raise BuildError(errors or "the compiler hangs")
    return errors


class Tools:
    """What every batch is built with."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.gfxcc, self.gfxcxx = build / "bin/gfxcc", build / "bin/gfxc++"
        self.driver = folder / "driver.o"
        build_step(self.gfxcc, "-O2", "-c", INPUTS / "driver.c",
                   "-o", self.driver)
        # The clang that gfxcc runs, without the plugin.
        self.clang = call([self.gfxcc, "-print-prog-name=clang"])[1].strip()


class Batch:
    def __init__(self, programs: list[Program], tools: Tools,
                 folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.programs = programs
        self.warnings = ""
        # The compiler's errors, for each seed that does not build.
        self.refusals: dict[int, str] = {}
        files = defaultdict(list)
        for program in programs:
            files[program.options, program.language].append(program)
        objects = self.compile(
            [tools.clang, "-isystem", INPUTS.parents[2] / "include", *SERIAL, "-w"],
            "serial.cpp", programs)
        for (options, language), members in files.items():
            header = [f"-include{HEADERS[each]}" for each in options
                      if each in HEADERS]
            objects += self.compile([tools.gfxcc, *options, *header],
                                    f"loops{''.join(options)}.{language}", members)
        build_step(tools.gfxcxx, "-rdynamic", tools.driver, *objects,
                   "-o", folder / "programs")

    def compile(self, compiler: list[str | Path], name: str,
                programs: list[Program]) -> list[Path]:
        """Objects for the programs that build. After a crash, which names no
        program, it tries each half."""
        if not programs:
            return []
        source = self.folder / f"{programs[0].seed}-{programs[-1].seed}-{name}"
        source.write_text('#include "program.h"\n' + "".join(
            f'#line 1 "seed-{program.seed}"\n{program.source}'
            for program in programs))
        try:
            self.warnings += build_step(
                *compiler, "-ffp-contract=off", "-Wno-everything",
                "-Wpass-failed", "-Wbackend-plugin", "-ferror-limit=0",
                "-fno-crash-diagnostics", f"-I{INPUTS}", "-c", source,
                "-o", f"{source}.o")
            return [Path(f"{source}.o")]
        except BuildError as error:
            output = str(error)
        for found in ERROR.finditer(output):
            self.refusals.setdefault(int(found[1]), found[0])
        rest = [each for each in programs if each.seed not in self.refusals]
        if len(rest) < len(programs):
            return self.compile(compiler, name, rest)
        if half := len(programs) // 2:
            return (self.compile(compiler, name, programs[:half])
                    + self.compile(compiler, name, programs[half:]))
        self.refusals[programs[0].seed] = output[-3000:]
        return []

    def run(self, device: Device) -> Iterator[Result]:
        groups = defaultdict(list)
        for program in self.programs:
            if refusal := self.refusals.get(program.seed):
                yield Result(program, device.name, f"does not build\n{refusal}")
            else:
                groups[settings_for(program, device)].append(program)
        for settings, left in groups.items():
            while left:
                results = self.run_process(left, device, dict(settings))
                left = left[len(results):]
                yield from results

    def run_process(self, programs: list[Program], device: Device,
                    settings: Mapping[str, str]) -> list[Result]:
        """The results up to the first program that ends the process."""
        status, output, errors = call(
            [self.folder / "programs", *(str(each.seed) for each in programs)],
            **{**device.environment, **settings}, GFX_LOG_OFFLOAD="1",
            GFX_CPU_BACKUP="1", GFX_CACHE_DIR=str(self.folder / "cache"))
        verdicts = dict(VERDICT.findall(output))
        messages = MESSAGE.findall(self.warnings + errors)
        results = [
            judge(program, device, verdicts.get(str(program.seed), "stopped"),
                  [(int(line), text) for seed, line, text in messages
                   if int(seed) == program.seed])
            for program in programs[:max(len(verdicts), 1)]]
        if status != 0:
            ending = "in a hang" if status is None else f"with status {status}"
            rest = [line for line in errors.splitlines()
                    if not MESSAGE.match(line)]
            results[-1].fault = "\n".join(
                [f"{results[-1].fault or 'stopped'} {ending}", *rest[-20:]])
        return results


def settings_for(program: Program, device: Device
                 ) -> tuple[tuple[str, str], ...]:
    if device.backend != "cpu":
        return program.gpu_settings
    return () if "GFX_HOST_JIT_WORK" in device.settings else program.cpu_settings


def judge(program: Program, device: Device, verdict: str,
          messages: list[tuple[int, str]]) -> Result:
    result = Result(program, device.name)
    elsewhere: set[int] = set()
    for line, text in messages:
        result.log.append(f"line {line}: {text}")
        if (text.startswith(("fallback", "warning"))
                and any(line in lines for lines in program.loops)):
            result.excuses.append(text)
        if BROKEN_CODE.search(text):
            result.fault = f"has no code: {text}"
        if launch := LAUNCH.match(text):
            is_there = launch[1] == device.backend and " serial" not in text
            (result.offloaded if is_there else elsewhere).add(line)
        elif text.startswith("fallback"):
            elsewhere.add(line)
    result.offloaded -= elsewhere
    if verdict != "agrees":
        result.fault = verdict
    return result
