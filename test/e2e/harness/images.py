"""Reads the kernel images in a binary, as include/gfx/abi.h lays them out."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass

HEADER = struct.Struct("<8sII16xIIII")
PARAM_SIZE = 8
PART = struct.Struct("<III20x")
PLAN_SIZE = 40
START = b"GFXIMAGE" + struct.pack("<I", 1)
LOCATION, SPIRV = 0, 2
LOG_PARAM = 3


@dataclass(frozen=True)
class Image:
    location: str
    spirv: bytes
    # Whether it may print or fail an assertion.
    logs: bool

    @property
    def line(self) -> int:
        return int(self.location.rpartition(":")[2])


def read_image(image: bytes) -> Image:
    *_, param_count, part_count = HEADER.unpack_from(image)
    params_end = HEADER.size + param_count * PARAM_SIZE
    table = image[params_end:]
    parts = {
        kind: image[offset:offset + size]
        for kind, offset, size
        in PART.iter_unpack(table[:part_count * PART.size])
    }
    return Image(parts[LOCATION].rstrip(b"\0").decode(),
                 parts.get(SPIRV, b"")[PLAN_SIZE:],
                 LOG_PARAM in image[HEADER.size:params_end:PARAM_SIZE])


def find_images(binary: bytes) -> Iterator[Image]:
    for match in re.finditer(re.escape(START), binary):
        yield read_image(binary[match.start():])
