"""Gives a program a bad value of each variable that the manual lists."""
import os
import re
import subprocess
import sys

FLAG = "2", "0 or 1"
BAD = {
    "GFX_DEVICE": ("gpu", "auto, cuda, level_zero, opencl or cpu"),
    "GFX_CPU_BACKUP": FLAG,
    "GFX_ZERO_COPY": FLAG,
    "GFX_SHARED_HEAP": FLAG,
    "GFX_JIT": FLAG,
    "GFX_SPECIALIZE": FLAG,
    "GFX_LOG_OFFLOAD": FLAG,
    "GFX_VERIFY": FLAG,
    "GFX_FORCE_HEAVY": FLAG,
    "GFX_RUN_AHEAD": FLAG,
    "GFX_JIT_THREADS": ("many", "a number from 0 to 256"),
    "GFX_PLAN": ("tile", "plain or random:SEED"),
    "GFX_SHOW_TIME": FLAG,
    "GFX_DEVICE_MEMORY": ("1G", "a number from 1 to"),
    "GFX_LAUNCH_WORK": ("0", "a number from 1 to"),
    "GFX_GPU_TIMEOUT": ("1m", "a number from 0 to 86400"),
    "GFX_JIT_TIMEOUT": ("0", "a number from 1 to 86400"),
    "GFX_HOST_JIT_WORK": ("-1", "a number from 0 to"),
    "GFX_CACHE_SIZE": ("1e9", "a number from 0 to"),
    "GFX_MAX_THREAD_COUNT": ("0", "a number from 1 to"),
    "CILK_NWORKERS": ("all", "a number from 1 to 4096"),
    "GFX_LIBDEVICE": ("/dev/null/x", "the path of a readable libdevice.10.bc"),
    "GFX_TRACE": ("/dev/null/x", "a file that can be written (Not a directory)"),
    "GFX_DUMP": ("/dev/null/x", "a folder that can be made and written (Not a directory)"),
}
# A cache that cannot be used only costs a compile.
NEVER_BAD = {"GFX_CACHE_DIR"}

program, manual = sys.argv[1:]
listed = re.findall(r"^\| `((?:GFX|CILK)_\w+)` \|", open(manual, encoding="utf-8").read(), re.M)
assert set(listed) == set(BAD) | NEVER_BAD, set(listed) ^ set(BAD)
for name, (value, good) in BAD.items():
    run = subprocess.run([program], env=os.environ | {name: value}, capture_output=True, text=True)
    assert run.returncode == 1, (name, run)
    assert f"error: {name}='{value}' is not valid: use {good}" in run.stderr, run.stderr
