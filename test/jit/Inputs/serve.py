"""Plays the runtime's part for gfx-jit --serve."""
import os
import socket
import subprocess
import sys
from pathlib import Path

inputs, jit = Path(sys.argv[1]), sys.argv[2]
ours, theirs = socket.socketpair()
assert ours.fileno() == 3
line = ours.dup()
os.dup2(theirs.fileno(), 3)
streams = [os.memfd_create("stream") for _ in range(3)]
server = subprocess.Popen([jit, "--serve"], stdin=streams[0], stdout=streams[1], stderr=streams[2],
                          pass_fds=[3])
ours.close()
theirs.close()


def serve(command, kernel):
    for stream in streams:
        os.ftruncate(stream, 0)
    os.pwrite(streams[0], "\0".join([*command, "", ""]).encode() + kernel, 0)
    line.send(b"\0")
    line.recv(1)
    return os.pread(streams[1], 1 << 24, 0)


JOBS = [("dot.ll", "--target=sm_90", "--count=0:9000000", "--disjoint=0", "--plan=plain"),
        ("triad.ll", "--target=sm_80", "--count=0:77", "--value=3:0"),
        ("dot.ll", "--target=sm_90", "--finish=2"),
        ("dot.ll", "--target=sm_90")]
for name, *options in JOBS:
    kernel = (inputs / name).read_bytes()
    assert serve([jit, *options], kernel) == subprocess.check_output([jit, *options], input=kernel)
print(len(JOBS), "answers agree")
serve([jit, "--target=none"], b"")
print(f"status {server.wait()}:", os.pread(streams[2], 999, 0).decode())
