# Configures the lit tests: their tools, substitutions and environment.
import os
import shlex
from pathlib import Path

import lit.formats

source = Path(config.gfx_source_dir)
build = Path(config.gfx_build_dir)
llvm = Path(config.llvm_tools_dir)
plugin = build / "lib/GfxOffload.so"

config.name = "gfx-offload"
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "unit", "drivers", "package", "tidy"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

# Each test starts with an empty cache of its own.
config.test_format = lit.formats.ShTest(
    preamble_commands=["rm -rf %t.cache && export GFX_CACHE_DIR=%t.cache"]
)
config.environment["XDG_CACHE_HOME"] = str(build / "test/Output/cache")
config.environment["PATH"] = f"{llvm}:{config.environment['PATH']}"
for name in ["CUDA_HOME", "CUDA_PATH", "CUDA_VISIBLE_DEVICES"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.available_features.add(f"llvm-{config.llvm_version}")
load_plugin = [f"-fpass-plugin={plugin}"]
if config.llvm_version == 19:
    load_plugin.append(f"-fplugin={plugin}")

# Debian installs the OpenMP libraries of only one LLVM at a time.
openmp = next((folder for folder in [llvm.parent, *sorted(Path("/usr/lib").glob("llvm-*"))]
               if (folder / "lib/libomp.so").exists()), llvm.parent)
libomp = [f"-L{openmp}/lib", f"-Wl,-rpath,{openmp}/lib"]

# A name comes before any other that is a prefix of it.
for name, words in {
    "%gfxcc": [build / "bin/gfxcc"],
    "%gfxcxx": [build / "bin/gfxc++"],
    "%gfx-info": [build / "bin/gfx-info"],
    "%gfx-jit": [build / "bin/gfx-jit"],
    "%clangxx": [llvm / "clang++"],
    "%clang": [llvm / "clang"],
    "%openmp-clang": [openmp / "bin/clang", *libomp],
    "%libomp": libomp + [f"-idirafter{folder}" for folder in openmp.glob("lib/clang/*/include")],
    "%opt": [llvm / "opt", f"-load-pass-plugin={plugin}"],
    "%load-plugin": load_plugin,
    "%plugin": [plugin],
    "%include": [source / "include"],
    "%examples": [source / "examples"],
    "%lib": [build / "lib"],
}.items():
    config.substitutions.append((name, shlex.join(map(str, words))))
