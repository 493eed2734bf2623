"""The ways to build a test program, and the devices to run it on.

  cpu                The CPU back end.
  pocl               OpenCL on PoCL, if build/deps/pocl exists.
  cuda               An NVIDIA GPU.
  level_zero, intel-opencl
                     An Intel GPU. These two have not been tried on hardware.
  intel-cpu          Intel's OpenCL runtime for CPUs, if it is installed.
  capture            Intel's Level Zero driver posing as Skylake, under the
                     validation layer. Kernels are built and launched but do
                     not execute, so output is not compared.
  skl-, tgllp-, dg1- The same driver posing as each, with GFX_JIT=0: NAME-spirv
                     on the embedded SPIR-V, and NAME-aot on a native binary.
                     On the last two, a loop may fall back because of double.
  ze-ROLE            The test driver in one role or profile of
                     test/drivers/level_zero/Role.h.
  ze-meteor-lake-auto
                     That profile under GFX_DEVICE=auto, which must take
                     OpenCL. IntelLayer.cpp has PoCL pose as the same GPU.

A suffix gives a device further settings. Not every device has each.

  -copy              GFX_ZERO_COPY=0.
  -embedded          GFX_JIT=0.
  -jit               GFX_HOST_JIT_WORK=0. The log must show that each offloaded
                     loop ran recompiled code, unless it may print, and that
                     no compile failed.
  -heavy             GFX_FORCE_HEAVY=1. Likewise, and that code must assume its
                     trip counts.
  -plans             The same, with each kernel under a random legal plan.
  -verify            GFX_VERIFY=1, which must raise no alarm.
  -pieces            So low a GFX_LAUNCH_WORK that most loops run in pieces.
  -aot               GFX_JIT=0, built with -mgpu-arch. Every launch must log
                     code=aot. cuda-aot needs nvidia-smi and ptxas.
  -sanitizer, -racecheck
                     Under compute-sanitizer's memcheck or racecheck. Memcheck
                     misses a stray access inside a pooled allocation.

By default, a device that differs little from another takes only a fixed share
of the programs. One that lit's -Ddevices names takes them all.
"""

import os
import shutil
import subprocess
import zlib
from collections.abc import Mapping
from ctypes.util import find_library
from dataclasses import dataclass, field, replace
from pathlib import Path

BUILDS = {
    "O0": ["-O0", "-g"],
    "O2": ["-O2"],
    "fast": ["-O3", "-ffast-math"],
}

# The machines that the test driver plays.
PROFILES = ("meteor-lake", "arrow-lake", "lunar-lake", "arc-a", "battlemage",
            "ponte-vecchio")


@dataclass(frozen=True)
class Device:
    """A back end, its driver and the settings that it runs under."""

    name: str
    backend: str
    present: bool
    settings: Mapping[str, str] = field(default_factory=dict)
    # Whether it stands for hardware that a machine may lack.
    hardware: bool = False
    # Whether kernels really execute, so that results can be compared.
    computes: bool = True
    # Whether it is another device of the list under further settings.
    variant: bool = False
    # The only build that runs on it, to save time.
    only_build: str | None = None
    # Its name for -mgpu-arch, if it is to run a native binary.
    architecture: str | None = None
    # What the log must give as the origin of every kernel's code.
    code: str | None = None
    # An option of gfx-jit. Every offloaded loop must run code made with it.
    assumes: str | None = None
    # Whether loops that use double have to run on it.
    fp64: bool = True
    # A tool, with its options, that runs a program and checks its kernels.
    checker: tuple[str, ...] = ()
    # It runs one program in so many, unless devices are asked for.
    share: int = 1
    # Likewise, whether it runs each program as only one of O0 and fast.
    alternates: bool = False

    @property
    def environment(self) -> dict[str, str]:
        return {"GFX_DEVICE": self.backend, **self.settings}

    @property
    def features(self) -> set[str]:
        """The words by which a script can tell this device from others."""
        words = {self.name, self.backend}
        if self.backend != "cpu":
            words.add("gpu")
        if self.backend in ("opencl", "level_zero"):
            words.add("spirv")
        if self.backend != "cpu" and "TEST_ZE_ROLE" not in self.settings:
            words.add("real-driver")
        if self.checker:
            words.add("checked")
        return words

    def takes(self, program: str, build: str) -> bool:
        lot = zlib.crc32(program.encode())
        if self.alternates and build == ("O0", "fast")[lot % 2]:
            return False
        lot = lot // 2 + len(self.name) + len(build)
        return self.only_build in (None, build) and lot % self.share == 0

    def with_settings(self, suffix: str, **settings: str) -> "Device":
        return replace(self, name=f"{self.name}-{suffix}", variant=True,
                       settings={**self.settings, **settings})


def pocl(build: Path) -> Device:
    vendors = build / "deps/pocl/etc/OpenCL/vendors"
    return Device("pocl", "opencl", vendors.is_dir(), {
        "OCL_ICD_VENDORS": str(vendors),
        # PoCL is slow to compile. Its cache is keyed on the SPIR-V, so every
        # run may share one.
        "POCL_CACHE_DIR": str(build / "deps/pocl-cache"),
        "POCL_LLVM_VERIFY": "0",
        "POCL_WORK_GROUP_METHOD": "loops",
        "POCL_WORK_GROUP_SPECIALIZATION": "0",
    }, alternates=True)


def intel_cpu_devices(build: Path) -> list[Device]:
    """Intel's OpenCL runtime for CPUs, which has sub-groups. Its licence keeps
    it optional, so it is listed only where someone has installed it."""
    top = build / "deps/intel-cpu"
    vendors = top / "etc/OpenCL/vendors"
    if not vendors.is_dir():
        return []
    device = Device("intel-cpu", "opencl", True, {
        "OCL_ICD_VENDORS": str(vendors),
        # It needs a newer libstdc++ than the program may have loaded.
        "LD_PRELOAD": str(top / "lib/libstdc++.so.6"),
    })
    return [device, device.with_settings("copy", GFX_ZERO_COPY="0"),
            replace(device.with_settings("heavy", GFX_FORCE_HEAVY="1"),
                    only_build="O2", assumes="--count="),
            replace(device.with_settings("plans", GFX_FORCE_HEAVY="1",
                                         GFX_PLAN="random:1"), only_build="O2")]


def test_driver_devices(build: Path) -> list[Device]:
    """The roles of test/drivers/level_zero, which runs kernels on PoCL.
    Loader 1.8's validation layer would refuse every read-only memmap."""
    library = build / "bin/backend-test-files/libgfx_test_ze.so"
    engine = pocl(build)
    present = (engine.present and library.exists()
               and find_library("ze_loader") is not None)

    def playing(role: str, scripts: bool = False) -> Device:
        return Device(f"ze-{role}", "level_zero", present, {
            **engine.settings,
            "ZE_ENABLE_ALT_DRIVERS": str(library),
            "TEST_ZE_ROLE": role,
        }, variant=not scripts, only_build="O2", share=1 if scripts else 4,
            fp64=role != "arc-a")

    def through_opencl(device: Device) -> Device:
        layer = library.with_name("libgfx_intel_layer.so")
        return replace(device.with_settings(
            "auto", GFX_DEVICE="auto", OPENCL_LAYERS=str(layer),
            TEST_ZE_DEVICE_ID="0x7d55", CUDA_VISIBLE_DEVICES="-1"),
            backend="opencl")

    return [*(playing(role, scripts=True)
              for role in ("memmap", "discrete")),
            *map(playing, ("usm", "memmap-ignored", "import", "import-pages",
                           "import-moved", "import-copies-only", *PROFILES)),
            through_opencl(playing("meteor-lake"))]


def has_intel_gpu() -> bool:
    vendors = Path("/sys/class/drm").glob("renderD*/device/vendor")
    return any(vendor.read_text().strip() == "0x8086" for vendor in vendors)


def embedded_only(device: Device, architecture: str | None = None) -> Device:
    """The device without a JIT, on a native binary or else on SPIR-V."""
    code = "aot" if architecture else "spirv"
    return replace(device.with_settings(code, GFX_JIT="0"), only_build="O2",
                   architecture=architecture, code=code)


def specialising_devices(cpu: Device, gpus: list[Device]) -> list[Device]:
    """The tests' sizes would reach neither the CPU's JIT nor any plan."""
    jit = replace(cpu.with_settings("jit", GFX_HOST_JIT_WORK="0"),
                  only_build="O2", assumes="--small")
    heavy = [replace(device.with_settings("heavy", GFX_FORCE_HEAVY="1"),
                     only_build="O2", assumes="--count=")
             for device in [replace(jit, name=cpu.name), *gpus]]
    plans = [replace(device, name=device.name.replace("heavy", "plans"),
                     settings={**device.settings, "GFX_PLAN": "random:1"},
                     assumes="--plan=", share=1 if device.hardware else 4)
             for device in heavy]
    return [jit, *heavy, *plans]


def capture_devices(present: bool) -> list[Device]:
    """Intel's driver, posing as GPUs that are not there."""
    def posing(name: str, family: str) -> Device:
        return Device(name, "level_zero", present, {
            "NEOReadDebugKeys": "1",
            "SetCommandStreamReceiver": "1",
            "ProductFamilyOverride": family,
            "ZE_ENABLE_VALIDATION_LAYER": "1",
            "ZE_ENABLE_PARAMETER_VALIDATION": "1",
        }, computes=False, fp64=family == "skl", share=4)

    # Skylake, because later integrated GPUs lack double precision.
    devices = [posing("capture", "skl")]
    for family in ("skl", "tgllp", "dg1"):
        device = posing(family, family)
        devices += [embedded_only(device), embedded_only(device, family)]
    return devices


def find_cuda_tool(name: str) -> str | None:
    toolkits = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"),
                "/usr/local/cuda"]
    path = [*os.get_exec_path(), *(f"{top}/bin" for top in toolkits if top)]
    return shutil.which(name, path=os.pathsep.join(path))


def checked_devices(cuda: Device) -> list[Device]:
    """The GPU under compute-sanitizer. The runtime expects some driver calls
    to fail, and its child gfx-jit uses no GPU."""
    program = find_cuda_tool("compute-sanitizer")

    def under(suffix: str, tool: str) -> Device:
        return replace(
            cuda, name=f"cuda-{suffix}", only_build="O2",
            present=cuda.present and program is not None,
            checker=(program or "compute-sanitizer", "--tool", tool,
                     "--error-exitcode", "87", "--report-api-errors", "no",
                     "--target-processes", "application-only"))

    return [under("sanitizer", "memcheck"), under("racecheck", "racecheck")]


def nvidia_architecture() -> str | None:
    """That of the first GPU, if there is also a ptxas to build for it."""
    if not (shutil.which("nvidia-smi") and find_cuda_tool("ptxas")):
        return None
    query = subprocess.run(
        ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"],
        capture_output=True, text=True)
    if query.returncode or not query.stdout:
        return None
    return "sm_" + query.stdout.split()[0].replace(".", "")


def all_devices(build: Path) -> list[Device]:
    """Finds devices without the runtime's help, so that a back end which
    overlooks its device fails the tests instead of escaping them."""
    level_zero = all(map(find_library, ["ze_loader", "ze_intel_gpu"]))
    intel_opencl = Path("/etc/OpenCL/vendors/intel.icd")
    computing = [
        Device("cpu", "cpu", True),
        pocl(build),
        Device("cuda", "cuda", Path("/dev/nvidiactl").exists(), hardware=True),
        Device("level_zero", "level_zero", level_zero and has_intel_gpu(),
               hardware=True),
        Device("intel-opencl", "opencl",
               intel_opencl.exists() and has_intel_gpu(),
               {"OCL_ICD_VENDORS": str(intel_opencl)}, hardware=True),
    ]
    devices = []
    for device in computing:
        devices.append(device)
        if "gpu" in device.features:
            devices.append(device.with_settings("copy", GFX_ZERO_COPY="0"))
        if "spirv" in device.features:
            devices.append(replace(device.with_settings("embedded", GFX_JIT="0"),
                                   share=2))
    cpu, on_pocl, cuda = computing[:3]
    devices += [
        cpu.with_settings("verify", GFX_VERIFY="1"),
        cuda.with_settings("verify", GFX_VERIFY="1"),
        replace(on_pocl.with_settings("verify", GFX_VERIFY="1",
                                      GFX_ZERO_COPY="0"), only_build="O2"),
    ]
    devices += specialising_devices(cpu, [on_pocl, cuda])
    # So little work in one launch that nearly every loop runs in pieces.
    devices += [replace(device.with_settings("pieces", GFX_LAUNCH_WORK="20000"),
                        only_build="O2", share=1 if device.hardware else 4)
                for device in (on_pocl, cuda)]
    sm = nvidia_architecture() if cuda.present else None
    if sm:
        devices.append(embedded_only(cuda, sm))
    devices += intel_cpu_devices(build)
    devices += checked_devices(cuda)
    devices += capture_devices(level_zero)
    devices += test_driver_devices(build)
    return devices


@dataclass(frozen=True)
class Matrix:
    """What one run of the suite covers."""

    builds: Mapping[str, list[str]]
    devices: list[Device]
    spirv_val: str | None
    # SPIRV-LLVM-Translator, to read each module back.
    translator: str | None
    # Of all devices, whether or not they are here.
    features: set[str]

    def for_program(self, program: str, build: str) -> "Matrix":
        return replace(self, devices=[device for device in self.devices
                                      if device.takes(program, build)])


def pick(kind: str, wanted: str | None, available: list[str]) -> list[str]:
    names = wanted.split(",") if wanted else available
    for name in names:
        if name not in available:
            raise ValueError(f"there is no {kind} '{name}' here; "
                             f"choose from {', '.join(available)}")
    return names


def select(build: Path, params: Mapping[str, str]) -> Matrix:
    """Applies lit's parameters 'builds', 'devices' and 'strict'."""
    devices = all_devices(build)
    spirv_val = shutil.which("spirv-val")
    missing = [d.name for d in devices if not d.present and not d.hardware]
    missing += [] if spirv_val else ["spirv-val"]
    translator = (shutil.which("llvm-spirv-19")
                  or shutil.which(f"{build}/deps/pocl/bin/llvm-spirv-19"))
    missing += [] if translator else ["llvm-spirv-19"]
    if missing and "strict" in params:
        raise ValueError(f"a strict run needs {', '.join(missing)}")

    present = {device.name: device for device in devices if device.present}
    builds = pick("build", params.get("builds"), list(BUILDS))
    wanted = params.get("devices")
    names = pick("device", None if wanted == "all" else wanted, list(present))
    if wanted:
        present = {name: replace(present[name], share=1, alternates=False)
                   for name in names}
    return Matrix({name: BUILDS[name] for name in builds},
                  [present[name] for name in names], spirv_val, translator,
                  {word for device in devices for word in device.features})
