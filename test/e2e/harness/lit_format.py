"""Presents the suite to lit. A program is one test for each build, which runs
on all devices. A script is one test for each device that it names.

A script's environment selects its device, and sets GFX_CPU_BACKUP=0 and
GFX_LOG_OFFLOAD=1. %backend is the value of GFX_DEVICE. Scripts do not run on
variants such as -copy.

A device's features are its name, its back end, "gpu" unless it is the CPU,
"spirv" if it takes SPIR-V, and "real-driver" for any gpu but the test driver.
%if tests them, and a line such as "E2E: gpu" keeps a script to the devices that
have one. Only "E2E: capture" runs a script on that device. Only "E2E: checked"
runs one under compute-sanitizer, whose command is %checker.
"""

import copy
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

from .matrix import Matrix, select
from .program import KEYWORDS, Failure, Paths, Program
from .source import Source


class Case(lit.Test.Test):  # type: ignore[misc]
    """One of the tests that a file gives, named FILE@LABEL."""

    def __init__(self, suite: Any, path: tuple[str, ...], config: Any,
                 source: Source, label: str) -> None:
        super().__init__(suite, (*path[:-1], f"{path[-1]}@{label}"), config)
        self.source = source
        self.label = label

    def getSourcePath(self) -> str:
        return str(self.source.path)


class Format(lit.formats.FileBasedTest):  # type: ignore[misc]
    def __init__(self, matrix: Matrix, paths: Paths, shell: Any) -> None:
        self.matrix = matrix
        self.paths = paths
        self.shell = shell

    def getTestsForPath(self, suite: Any, path: tuple[str, ...],
                        lit_config: Any, config: Any) -> Iterator[Case]:
        for test in super().getTestsForPath(suite, path, lit_config, config):
            source = Source.read(Path(test.getSourcePath()))
            known = self.matrix.features if source.is_script else KEYWORDS
            for word in source.keywords - known:
                lit_config.fatal(f"{source.path}: unknown directive '{word}'")
            if source.is_script:
                yield from self.script_cases(suite, path, config, source)
            else:
                for build in self.matrix.builds:
                    yield Case(suite, path, config, source, build)

    def script_cases(self, suite: Any, path: tuple[str, ...], config: Any,
                     source: Source) -> Iterator[Case]:
        for device in self.matrix.devices:
            suits = device.computes or device.name in source.keywords
            if device.checker:
                suits = "checked" in source.keywords
            if (suits and not device.variant
                    and device.features.issuperset(source.keywords)):
                own = copy.copy(config)
                own.available_features = (config.available_features
                                          | device.features)
                own.environment = {**config.environment, **device.environment,
                                   "GFX_CPU_BACKUP": "0",
                                   "GFX_LOG_OFFLOAD": "1"}
                own.substitutions = [("%backend", device.backend),
                                     ("%checker", shlex.join(device.checker)),
                                     *config.substitutions]
                yield Case(suite, path, own, source, device.name)

    def execute_script(self, test: Case, lit_config: Any) -> Any:
        """Fails on a violation of the test driver's rules, even in a command
        whose status the script ignores."""
        with tempfile.NamedTemporaryFile("r") as violations:
            test.config.environment["TEST_ZE_VIOLATIONS"] = violations.name
            result = self.shell.execute(test, lit_config)
            if found := violations.read():
                return lit.Test.Result(lit.Test.FAIL, result.output + found)
        return result

    def execute(self, test: Case, lit_config: Any) -> Any:
        if test.source.is_script:
            return self.execute_script(test, lit_config)
        place = Path(test.getExecPath())
        program = Program(test.source, self.matrix.builds[test.label],
                          self.paths, test.config.environment,
                          place.parent / "Output" / place.name)
        try:
            program.check(
                self.matrix.for_program(test.source.path.name, test.label))
        except Failure as failure:
            return lit.Test.Result(lit.Test.FAIL, str(failure))
        return lit.Test.Result(lit.Test.PASS)


def create(config: Any, lit_config: Any) -> Format:
    paths = Paths(Path(config.gfx_source_dir), Path(config.gfx_build_dir),
                  Path(config.llvm_tools_dir))
    try:
        matrix = select(paths.build, lit_config.params)
    except ValueError as error:
        lit_config.fatal(str(error))
    names = ", ".join(device.name for device in matrix.devices)
    print(f"End-to-end devices: {names}")
    return Format(matrix, paths, config.test_format)
