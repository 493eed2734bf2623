"""The options that every benchmark script has: --help and --version."""
import argparse
from pathlib import Path


def make_parser(description: str | None) -> argparse.ArgumentParser:
    project = (Path(__file__).resolve().parents[2] / "CMakeLists.txt").read_text()
    version = project.partition("project(GfxOffload VERSION")[2].split()[0]
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--version", action="version", version=f"gfx-offload {version}")
    return parser
